"""The findings of the network branch in words. Each says whether it agrees with the paper."""

import pandas as pd

from recmem.network.labels import MATERIAL_NAMES, SCHEME_NAMES
from recmem.network.report.results import Results
from recmem.network.report.sets import interval
from recmem.network.retention_table import final_retention
from recmem.network.settings import ROLES
from recmem.presentation import apa
from recmem.presentation.blocks import Section
from recmem.stats.choice import ALPHA


def verdict(results: Results) -> Section:
    findings = [
        *(_net2_finding(results, material) for material in MATERIAL_NAMES),
        *(_sets_findings(results) if results.settings.stimulus_sets > 1 else []),
        _matching_finding(results.tables["matching"]),
        _retention_finding(results.tables["retention"]),
    ]
    if results.settings.behaviour.file:
        findings.append(_behaviour_finding(results))
    else:
        findings.append(
            "No human data were given (network.behaviour.file), so every result here is a "
            "simulation."
        )
    question = (
        "NET1 learns one list of items, the targets, and then turns random input into "
        "pseudo-patterns. Only those that look more like the other list, the controls, are kept. "
        "Musca, Rousset and Ans found that a new network, NET2, trained on these alone still does "
        "better on the targets; that noisy copies of the targets give the opposite result; and "
        "that matching models show no such advantage."
    )
    return Section("Verdict", [question, findings])


def _net2_finding(results: Results, material: str) -> str:
    target, control, test = results.net2(material)
    return (
        f"Trained on {MATERIAL_NAMES[material].lower()}, "
        f"{_net2_outcome(material, control - target, test.p)}: RMS error {target:.3f} on "
        f"targets and {control:.3f} on controls, {_f_test(test)}."
    )


def _sets_findings(results: Results) -> list[str]:
    return [
        f"Across {test.sets} sets of items and trained on {MATERIAL_NAMES[test.material].lower()}, "
        f"{_net2_outcome(test.material, test.advantage, test.p)}: control minus target error "
        f"{apa.decimal(test.advantage, 4)}, 95% CI {interval(test)}."
        for _, test in results.tables["stimulus_set_tests"].iterrows()
    ]


def _net2_outcome(material: str, target_advantage: float, p: float) -> str:
    winner = _favoured(target_advantage, p)
    expected = "targets" if material == "pseudo" else "controls"
    outcome = f"did better on the {winner}" if winner else "showed no reliable difference"
    return f"NET2 {outcome}, {_beside_paper(winner == expected)}"


def _matching_finding(tests: pd.DataFrame) -> str:
    ahead = tests[tests.t > 0]
    reliable = int((ahead.p < ALPHA).sum())
    outcome = f"in {reliable} of" if reliable else "in none of"
    return (
        f"The matching models favoured the targets significantly {outcome} {len(tests)} tests, "
        f"{_beside_paper(not reliable)}. The sign favoured the targets in "
        f"{len(ahead)}, and the largest t was {apa.decimal(tests.t.max())}."
    )


def _retention_finding(retention: pd.DataFrame) -> str:
    means = final_retention(retention)

    def errors(column: str) -> str:
        return apa.listing(
            [
                f"{error:.3f} with {SCHEME_NAMES[key].lower()}"
                for key, error in means[column].items()
            ]
        )

    return (
        f"After NET1 learned a second list, its RMS error on the first was {errors('first_rms')}. "
        f"On the second list it was {apa.listing([f'{error:.3f}' for error in means.second_rms])}."
    )


def _behaviour_finding(results: Results) -> str:
    # Each group counts the same, as in the ANOVA.
    means = results.tables["long_responses"].groupby(["list", "group"]).long.mean()
    target, control = (means[role].mean() for role in ROLES)
    test = results.tables["behaviour_tests"].set_index("effect").loc["list"]
    winner = _favoured(target - control, test.p)
    outcome = f"more often to the {winner}" if winner else "not reliably more often to either list"
    return (
        f"Participants answered “long” {outcome}, {_beside_paper(winner == 'targets')}: "
        f"{target:.2f} times to targets and {control:.2f} to controls, {_f_test(test)}."
    )


def _favoured(target_advantage: float, p: float) -> str | None:
    if not p < ALPHA:
        return None
    return "targets" if target_advantage > 0 else "controls"


def _beside_paper(agrees: bool) -> str:
    return "as in the paper" if agrees else "unlike in the paper"


def _f_test(test: pd.Series) -> str:
    return apa.f_test(test.f, test.df_effect, test.df_error, test.p)
