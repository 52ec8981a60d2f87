"""The report's sections on fits, nested tests, model comparison and flags."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from recmem.analyses.comparison.paper_tables import comparison_table, nested_table
from recmem.analyses.comparison.verdict import comparison_sentence, rejections
from recmem.fitting import records
from recmem.fitting.tables import of_everyone
from recmem.presentation import apa
from recmem.presentation.blocks import Block, Section
from recmem.presentation.results import Results
from recmem.presentation.tables import DOUBTS
from recmem.presentation.terms import in_session, model_name, symbol_name, ties_name, with_labels
from recmem.stats.choice import ALPHA


def ties_in_words(test: Any, results: Results) -> str:
    """What a row of nested_summary.csv tests, as the subject of a sentence."""
    general = model_name(test.general)
    ties = ties_name(test.ties, bool(results.families[test.general]))
    if test.kind:
        ties = " and ".join(re.sub(r", (?=[^,]*$)", " and ", part) for part in ties.split("; "))
    if test.kind == records.MEMORY:
        return f"in {model_name(test.restricted)}, sharing {ties}"
    if test.kind == records.RESPONSE:
        return f"in {general}, sharing {ties}"
    return f"restricting {general} to {model_name(test.restricted)} ({ties})"


def _nested_sentence(test: Any, results: Results) -> str:
    claim = ties_in_words(test, results)
    opening = in_session(
        test.session,
        f"{claim} raises the summed misfit by ΔG²({test.df:,}) = {apa.decimal(test.delta_g2)}",
    )
    for doubt in (records.NOT_IDENTIFIED, records.ORDER, records.SPARSE):
        if doubt in test.flag:
            return f"{opening}; {DOUBTS[doubt]}."
    side = "above" if test.delta_g2 > test.critical_value else "below"
    return (
        f"{opening}, {apa.p_value(test.p)}, which is "
        f"{'' if test.p < ALPHA else 'not '}significant and {side} the compromise critical value "
        f"of {apa.decimal(test.critical_value)}. It is rejected for "
        f"{apa.percent(test.rejected_share)} of the participants."
    )


def _baseline_sentences(goodness: pd.DataFrame) -> list[str]:
    baselines = goodness[goodness.model.str.endswith("-unshared") & ~goodness["sparse"]]
    return [
        in_session(
            session,
            f"with nothing shared between conditions, the test of fit rejects "
            f"{rejections(own)} of the participants.",
        )
        for session, own in baselines.dropna(subset="misfit_share").groupby("session", sort=False)
    ]


def nested_section(results: Results) -> Section:
    summary = results.tables["nested_summary"]
    selective = summary.kind != ""
    sentences = [
        [_nested_sentence(t, results) for t in rows.itertuples()]
        for rows in (summary[selective], summary[~selective])
    ]
    blocks: list[Block] = []
    if sentences[0]:
        blocks += _baseline_sentences(results.tables["goodness_of_fit"])
        blocks += [
            "Selective influence: each test shares parameters between conditions, either of memory "
            "or of responding. It says nothing about those that it does not name.",
            sentences[0],
        ]
    else:
        blocks.append(
            "The test of selective influence is left out: it needs two conditions within a "
            "session, and built-in models without restrictions."
        )
    if sentences[1]:
        blocks += ["Further restrictions:", sentences[1]]
    if "uvsd-extended" in results.families and "uvsd-extended" not in set(
        results.tables["goodness_of_fit"].model
    ):
        blocks.append("The extended UVSD is left out: in this design it is the UVSD.")
    if len(summary):
        blocks.append(nested_table(summary, results.families, results.note))
    return Section("Selective influence and nested tests", blocks)


def comparison_section(results: Results) -> Section:
    comparisons = results.tables["comparisons"]
    blocks: list[Block] = []
    if len(comparisons):
        main = comparisons[comparisons["first"] == results.models[0]]
        blocks += [
            [comparison_sentence(pair) for pair in main[main.criterion == "aic"].itertuples()],
            comparison_table(comparisons, results.note),
        ]
    else:
        blocks.append("No models are compared: the study names only one.")
    if len(comparisons) and not comparisons.joint.any():
        blocks.append(
            "There is no joint comparison of sessions: it needs participants who took every one "
            "of at least two."
        )
    blocks += _extended_sentences(results)
    if len(fia := results.tables.get("fia", [])):
        means = fia.groupby("model", sort=False).penalty.mean()
        penalties = [
            f"{apa.decimal(penalty)} for {model_name(model)}" for model, penalty in means.items()
        ]
        blocks.append(
            f"The mean FIA penalty, which is added to G² / 2, is {apa.listing(penalties)}."
        )
    return Section("Model comparison", blocks)


def _extended_sentences(results: Results) -> Iterator[str]:
    means, goodness = (
        of_everyone(results.tables["mean_parameters"]),
        results.tables["goodness_of_fit"],
    )
    for fit in goodness[goodness.model == "uvsd-extended"].itertuples():
        own = means[(means.model == fit.model) & (means.session == fit.session)]
        estimates = [
            f"{with_labels(symbol_name(m.symbol), m.strength)} = {apa.decimal(m.mean)}"
            for m in own[own.symbol.isin(["mu", "sigma"])].dropna(subset="mean").itertuples()
        ]
        yield (
            in_session(
                fit.session,
                f"the extended UVSD has a summed G²({fit.df:,}) = "
                f"{apa.decimal(fit.g2)}{', with mean ' * bool(estimates)}{apa.listing(estimates)}.",
            )
        )
