"""The report of the network branch: our results beside those of Musca, Rousset & Ans."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from recmem.network.labels import MATERIAL_NAMES, SCHEME_NAMES
from recmem.network.settings import ROLES, NetworkSettings
from recmem.report import apa
from recmem.report.blocks import Block, Picture, Section, Table
from recmem.report.network_choices import choices

ALPHA = 0.05
TITLE = "False memories from pseudo-patterns"
EFFECT_NAMES = {"list": "List (target or control)", "group": "Group", "group:list": "Group × list"}


@dataclass(frozen=True)
class Results:
    """Tables and figures go by the names of their files."""

    tables: Mapping[str, pd.DataFrame]
    figures: Mapping[str, Path]
    settings: NetworkSettings
    paper: dict[str, Any]


def network_sections(results: Results) -> list[Section]:
    people = [_behaviour(results)] if results.settings.behaviour.file else []
    return [
        _verdict(results),
        _material(results),
        _simulation(results),
        _matching(results),
        _retention(results),
        *people,
        Section("Our choices", [choices(results.settings)]),
    ]


def _verdict(results: Results) -> Section:
    findings = [
        *(_net2_finding(results, material) for material in MATERIAL_NAMES),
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


def _material(results: Results) -> Section:
    paper, tallies = results.paper, results.tables["selection"]
    # A base that is full before the checkpoint has the same tally at both stages.
    tallies = tallies.drop_duplicates(["material", "target_list", "candidates"], keep="last")
    rows = [
        [
            f"{MATERIAL_NAMES[row.material]} {row.target_list}",
            "Base full" if row.stage == "end" else "Checkpoint",
            *(f"{count:,}" for count in row["candidates":"passed_r3"]),
            apa.decimal(row.r3_margin, 6),
        ]
        for _, row in tallies.iterrows()
    ]
    counts = [f"{paper['candidates']:,}", apa.MISSING, apa.MISSING, f"{paper['base_size']:,}"]
    table = Table(
        "Candidates that passed the selection rules",
        ["Base", "Stage", "Candidates", "R1", "R1 and R2", "All three", "R3 margin"],
        [*rows, ["The paper", "Base full", *counts, apa.MISSING]],
        "R1: closer to a control than to any target. R2: an RMS distance above "
        f"{results.settings.selection.min_distance:g} from every pattern kept. R3: the targets' "
        "mean Euclidean distance to the base's centroid exceeds the controls', by the margin shown. "
        f"The checkpoint is at {results.settings.selection.checkpoint:,} candidates; a base that "
        "was full by then has one row.",
        text_columns=2,
    )
    epochs = [
        f"{row.epochs:,} epochs for list {row.target_list}"
        for row in results.tables["net1"].itertuples()
    ]
    caption = "Figure 1. Examples of the items and of the selected pseudo-patterns."
    return Section(
        "Items and patterns",
        [
            Picture(caption, results.figures["figure1_items"]),
            f"NET1 took {apa.listing(epochs)}. Each finished base was checked against the three "
            "rules in double precision.",
            table,
        ],
    )


def _simulation(results: Results) -> Section:
    rows = []
    for material, name in MATERIAL_NAMES.items():
        target, control, test = _net2_result(results, material)
        means = (apa.decimal(value, 4) for value in (target, control, control - target))
        rows.append([name, *means, *_test_cells(test, 7)])
    paper = results.paper["simulation"]["list"]
    # F · MSE is the effect's sum of squares: half the networks times the squared difference.
    implied = (paper["f"] * paper["mse"] / (paper["df_error"] / 2 + 1)) ** 0.5
    blank = [apa.MISSING] * 2
    rows.append(["The paper: pseudo-patterns", *blank, f"≈ {implied:.2f}", *_test_cells(paper, 6)])
    net2 = results.settings.net2
    table = Table(
        "NET2's mean RMS error, and the effect of list",
        ["Training material", "Targets", "Controls", "Difference", "F", "df", "MSE", "p"],
        rows,
        "Mixed ANOVA of base (between networks) by target or control list (within). The paper's "
        "difference is implied by its F and MSE. For distorted patterns it reports a slight but "
        "significant advantage of the controls, and no figures.",
    )
    caption = (
        f"Figure 2. NET2's error on items that it has never seen: means of {net2.replications} "
        "networks a base, with standard errors on the bars. Base A has list A as its targets. The "
        "two panels on the right have scales of their own."
    )
    caveat = (
        f"The paper does not say how long NET2 was trained; here it had {net2.epochs:,} epochs. The "
        "size of the effect depends on that choice, so agreement in size is calibration and not "
        "replication. The F test treats the items and bases as fixed: it speaks of new networks, "
        "not of new stimuli."
    )
    picture = Picture(caption, results.figures["figure2_errors"])
    return Section("What NET2 learns", [picture, table, caveat])


def _matching(results: Results) -> Section:
    tests = results.tables["matching"]
    columns = tests.groupby(["model", "target_list"], sort=False)
    cells = [
        [f"{apa.decimal(row.t)} ({apa.p_cell(row.p)})" for row in column.itertuples()]
        for _, column in columns
    ]
    table = Table(
        f"Target minus control similarity: t({tests.df.iloc[0]}), with p in parentheses",
        ["γ", *(f"{model.capitalize()} {name}" for (model, name), _ in columns)],
        [[f"{gamma:,g}", *row] for gamma, *row in zip(tests.gamma.unique(), *cells, strict=True)],
        "Two-sample t tests over items, two-sided and uncorrected. The paper reports that neither "
        "model favoured the targets at any γ.",
    )
    caption = (
        "Similarity of the items to the pseudo-patterns (exemplar model) or to their mean "
        "(centroid model). Above zero the targets are the more similar."
    )
    return Section("Matching models", [Picture(caption, results.figures["matching"]), table])


def _retention(results: Results) -> Section:
    retention = results.tables["retention"]
    means = _final_retention(retention)
    rows = [
        [
            SCHEME_NAMES[scheme],
            *(apa.decimal(row.first_rms, 3), apa.percent(row.first_identified)),
            *(apa.decimal(row.second_rms, 3), apa.percent(row.second_identified)),
        ]
        for scheme, row in means.iterrows()
    ]
    start = retention[retention.epoch == 0]
    table = Table(
        f"After {retention.epoch.max():,} epochs on the second list",
        ["Scheme", "First: RMS", "First: identified", "Second: RMS", "Second: identified"],
        rows,
        "Means of both orders of the lists. An item is identified when its output is nearer to it "
        f"than to any other item. At the start the error was {start.first_rms.mean():.3f} on the "
        f"learned list and {start.second_rms.mean():.3f} on the unlearned one.",
    )
    caption = (
        "NET1 learns a second list with no rehearsal, with stored pseudo-items (Robins) or with "
        "two reverberating networks (Ans & Rousset). The paper describes these schemes and reports "
        "no figures for them."
    )
    picture = Picture(caption, results.figures["retention"])
    return Section("Self-refreshing memory", [picture, table])


def _behaviour(results: Results) -> Section:
    counts, tests = results.tables["long_responses"], results.tables["behaviour_tests"]
    rows = [
        [name, source, *_test_cells(test, 3)]
        for effect, name in EFFECT_NAMES.items()
        for source, test in (
            ("Your data", tests.set_index("effect").loc[effect]),
            ("The paper", results.paper["behaviour"][effect]),
        )
    ]
    header = ["Effect", "Source", "F", "df", "MSE", "p"]
    behaviour = results.settings.behaviour
    people = counts.groupby(["group", "participant"])[["trials", "unanswered", "late"]].sum()
    total, silent = people.sum(), people.index[people.trials == people.unanswered + people.late]
    blocks: list[Block] = [
        f"{behaviour.file} holds {total.trials:,} test trials of {len(people):,} participants. "
        f"Of these, {total.unanswered:,} lack a response or a response time and {total.late:,} "
        f"were answered after {behaviour.deadline_ms:g} ms; neither kind is counted.",
        Picture(
            "Figure 3. Mean number of “long” responses, with standard errors between participants.",
            results.figures["figure3_long_responses"],
        ),
        Table("ANOVA of “long” responses", header, rows, text_columns=2),
    ]
    if len(silent):
        names = apa.listing([f"{name} (group {group})" for group, name in silent])
        blocks.insert(1, f"With no response in time, and so with counts of 0: {names}.")
    return Section("Duration judgments", blocks)


def _net2_result(results: Results, material: str) -> tuple[float, float, pd.Series]:
    errors = results.tables["errors"].set_index("material").loc[material]
    test = results.tables["error_tests"].set_index(["material", "effect"]).loc[(material, "list")]
    return errors.target_rms.mean(), errors.control_rms.mean(), test


def _net2_finding(results: Results, material: str) -> str:
    target, control, test = _net2_result(results, material)
    winner = _favoured(control - target, test.p)
    expected = "targets" if material == "pseudo" else "controls"
    outcome = f"did better on the {winner}" if winner else "showed no reliable difference"
    return (
        f"Trained on {MATERIAL_NAMES[material].lower()}, NET2 {outcome}, "
        f"{'as in' if winner == expected else 'unlike in'} the paper: RMS error {target:.3f} on "
        f"targets and {control:.3f} on controls, {_f_test(test)}."
    )


def _matching_finding(tests: pd.DataFrame) -> str:
    ahead = tests[tests.t > 0]
    reliable = int((ahead.p < ALPHA).sum())
    outcome = f"in {reliable} of" if reliable else "in none of"
    return (
        f"The matching models favoured the targets significantly {outcome} {len(tests)} tests, "
        f"{'unlike in' if reliable else 'as in'} the paper. The sign favoured the targets in "
        f"{len(ahead)}, and the largest t was {apa.decimal(tests.t.max())}."
    )


def _retention_finding(retention: pd.DataFrame) -> str:
    means = _final_retention(retention)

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
        f"Participants answered “long” {outcome}, {'as in' if winner == 'targets' else 'unlike in'} "
        f"the paper: {target:.2f} times to targets and {control:.2f} to controls, {_f_test(test)}."
    )


def _final_retention(retention: pd.DataFrame) -> pd.DataFrame:
    final = retention[retention.epoch == retention.epoch.max()]
    return final.groupby("scheme", sort=False).mean(numeric_only=True)


def _favoured(target_advantage: float, p: float) -> str | None:
    if not p < ALPHA:
        return None
    return "targets" if target_advantage > 0 else "controls"


def _f_test(test: pd.Series) -> str:
    return apa.f_test(test.f, test.df_effect, test.df_error, test.p)


def _test_cells(test: Mapping[str, float], mse_places: int) -> list[str]:
    return [
        apa.decimal(test["f"], 0 if test["f"] >= 1000 else 3),
        f"{test['df_effect']:g}, {test['df_error']:g}",
        apa.decimal(test["mse"], mse_places) if "mse" in test else apa.MISSING,
        apa.p_cell(test["p"]) if "p" in test else apa.MISSING,
    ]
