"""The report's first section: which model the data favour, and how far to trust that."""

from typing import Any

import pandas as pd

from recmem.comparison.choice import ALPHA
from recmem.report import apa
from recmem.report.blocks import Block, Section
from recmem.report.context import Results
from recmem.report.terms import in_session, model_name

COMPRESSION_CAVEAT = (
    "The 2HTM here ties its confidence distributions together by a compression function that is "
    "recmem's reconstruction of the paper's. A verdict against it may be a verdict against that "
    "function: add 2htm-free to the study's models to fit it without one."
)


def comparison_sentence(pair: Any) -> str:
    """One row of comparisons.csv in words."""
    first, second = model_name(pair.first), model_name(pair.second)
    ties = f", with {pair.ties} tied" if pair.ties else ""
    untied = pair.participants - pair.ties
    leader = second if pair.v > untied * (untied + 1) / 4 else first
    outcome = f"favours {leader}" if pair.p < ALPHA else "shows no significant difference"
    return in_session(
        pair.session,
        f"{pair.criterion.upper()} prefers {first} for "
        f"{pair.first_wins} of {pair.participants} participants "
        f"({apa.percent(pair.first_wins / pair.participants)}) and {second} for {pair.second_wins} "
        f"({apa.percent(pair.second_wins / pair.participants)}){ties}. A Wilcoxon test {outcome}, "
        f"V = {pair.v:.10g}, {apa.p_value(pair.p)}.",
        pair.joint,
    )


def rejections(goodness: pd.DataFrame) -> str:
    tested = goodness.dropna(subset="misfit_share").itertuples()
    return apa.listing([f"{model_name(f.model)} for {apa.percent(f.misfit_share)}" for f in tested])


def verdict_section(results: Results) -> Section:
    goodness, comparisons = results.tables["goodness_of_fit"], results.tables["comparisons"]
    named = goodness[goodness.model.isin(results.models)]
    blocks: list[Block] = []
    if len(results.models) > 2:
        for session, own in named.groupby("session", sort=False):
            best = [
                apa.listing([model_name(m) for m in own.model[own[c] <= own[c].min() + 0.01]])
                for c in ("aic", "bic")
            ]
            shares = [
                f"{model_name(f.model)} for {apa.percent(f.aic_win_share)}"
                for f in own.itertuples()
            ]
            blocks.append(
                in_session(
                    session,
                    f"the summed AIC is lowest for {best[0]} and the summed BIC "
                    f"for {best[1]}. By participant, AIC prefers {apa.listing(shares)}.",
                )
            )
    if len(results.models) > 1:
        first, second = results.models[:2]
        main = comparisons[(comparisons["first"] == first) & (comparisons["second"] == second)]
        blocks += map(comparison_sentence, main[main.criterion == "aic"].itertuples())
    for session, own in named.groupby("session", sort=False):
        if own["sparse"].any():
            blocks.append(
                in_session(
                    session,
                    "most tables are sparse. χ² is a poor reference there, so "
                    "nothing is concluded from the tests of fit; the key 'bootstrap' gives other p "
                    "values.",
                )
            )
        elif own.misfit_share.notna().any():
            blocks.append(
                in_session(
                    session, f"the test of fit rejects {rejections(own)} of the participants."
                )
            )
    blocks += _recovery_warnings(results)
    families = {results.families[model] for model in results.models}
    if "2htm" in families and "2htm-free" not in families:
        blocks.append(COMPRESSION_CAVEAT)
    return Section("Verdict", blocks or ["The model is saturated, so there is no test of its fit."])


def _recovery_warnings(results: Results) -> list[str]:
    if (summary := results.tables.get("mimicry_summary")) is None:
        return []
    return [
        in_session(
            s.session,
            f"mimicry recovers the generating model in "
            f"{apa.percent(s.recovery)} of single participants' simulated data sets and in "
            f"{apa.percent(s.group_recovery)} of the group's.",
        )
        + (
            " That is too close to chance for one participant's verdict to mean much."
            if s.recovery < 0.65
            else ""
        )
        for s in summary.itertuples()
    ]
