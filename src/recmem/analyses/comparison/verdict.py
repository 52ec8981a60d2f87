"""The report's first section: which model the data favour, and how far to trust that."""

from typing import Any

import pandas as pd

from recmem.presentation import apa
from recmem.presentation.blocks import Block, Section
from recmem.presentation.results import Results
from recmem.presentation.terms import in_session, model_name
from recmem.stats.choice import ALPHA, lowest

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
    sessions = list(goodness[goodness.model.isin(results.models)].groupby("session", sort=False))
    blocks: list[Block] = []
    if len(results.models) > 2:
        blocks += [in_session(session, _ranking(own)) for session, own in sessions]
    if len(results.models) > 1:
        first, second = results.models[:2]
        main = comparisons[(comparisons["first"] == first) & (comparisons["second"] == second)]
        blocks += map(comparison_sentence, main[main.criterion == "aic"].itertuples())
    blocks += [in_session(session, _absolute_fit(own)) for session, own in sessions]
    if "mimicry_summary" in results.tables:
        summaries = results.tables["mimicry_summary"].itertuples()
        blocks += [in_session(summary.session, _trust(summary)) for summary in summaries]
    families = {results.families[model] for model in results.models}
    if "2htm" in families and "2htm-free" not in families:
        blocks.append(COMPRESSION_CAVEAT)
    return Section("Verdict", blocks)


def _ranking(goodness: pd.DataFrame) -> str:
    by_aic, by_bic = (
        apa.listing([model_name(model) for model in goodness.model[lowest(scores.to_numpy())]])
        for scores in (goodness.aic, goodness.bic)
    )
    shares = [
        f"{model_name(f.model)} for {apa.percent(f.aic_win_share)}" for f in goodness.itertuples()
    ]
    tied = 1 - goodness.aic_win_share.sum()
    ties = f", with {apa.percent(tied)} tied" if round(tied * goodness.participants.max()) else ""
    return (
        f"the sum of the participants' AICs is lowest for {by_aic}, and that of their BICs for "
        f"{by_bic}. Of all {len(shares)} models, AIC prefers {apa.listing(shares)} of the "
        f"participants{ties}."
    )


def _absolute_fit(goodness: pd.DataFrame) -> str:
    if goodness["sparse"].any():
        return (
            "most tables are sparse. χ² is a poor reference there, so nothing is concluded from "
            "the tests of fit (the key 'bootstrap' gives other p values), and AIC can charge too "
            "much for parameters that the data hardly use."
        )
    if goodness.misfit_share.isna().all():
        return "no degrees of freedom are left for a test of fit."
    sparse = goodness.sparse_fits.max()
    doubt = f" The tables of up to {sparse} of them are sparse, where χ² is a poor reference."
    return (
        f"the test of fit rejects {rejections(goodness)} of the participants.{doubt * bool(sparse)}"
    )


def _trust(mimicry: Any) -> str:
    text = (
        f"mimicry recovers the generating model in {apa.percent(mimicry.recovery)} of single "
        f"participants' simulated data sets and in {apa.percent(mimicry.group_recovery)} of the "
        "group's. With each participant's optimal cutoff in place of AIC, "
        f"{model_name(mimicry.first)} wins for {apa.percent(mimicry.first_win_share_at_cutoff)}."
    )
    doubt = " Recovery is too close to chance for one participant's verdict to mean much."
    return text + doubt * (mimicry.recovery < 0.65)
