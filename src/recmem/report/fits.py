"""The report's sections on fits, nested tests, model comparison and flags."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from recmem.comparison.choice import ALPHA
from recmem.fitting import records
from recmem.report import apa
from recmem.report.blocks import Block, Section
from recmem.report.context import Results
from recmem.report.study_tables import (
    DOUBTS,
    aggregate_table,
    by_session,
    comparison_table,
    nested_table,
    table1,
)
from recmem.report.terms import in_session, model_name, symbol_name, with_labels
from recmem.report.verdict import comparison_sentence, rejections

FLAGS = {
    records.BOUND: "an estimate lies on a bound, which is common and no fault",
    records.NOT_IDENTIFIED: "the design cannot identify a parameter, so it has no estimate",
    records.NOT_UNIQUE: "a distant value of a parameter fits equally well",
    records.SPARSE: "more than a quarter of the expected counts are under 1",
    records.NOT_CONVERGED: "the last descent did not settle",
    records.IMPOSSIBLE: "a response occurs that the model rules out, so the true G² is infinite",
}
RESTRICTIONS = {
    ("evsd", "uvsd"): "the UVSD's restriction to σ = 1",
    ("uvsd", "uvsd-extended"): "the UVSD's restriction to one σ for all strengths",
    ("2htm-dn0", "2htm"): "the 2HTM's restriction to Dn = 0",
}
NO_DESIGN = "the study file does not say what each count is (task, scale and trees)"


def fits_section(results: Results) -> Section:
    tables = results.tables
    goodness, means = tables["goodness_of_fit"], tables["mean_parameters"]
    blocks: list[Block] = []
    for session, own in goodness[goodness.model.isin(results.models)].groupby(
        "session", sort=False
    ):
        sums = [
            f"G²({fit.df:,}) = {apa.decimal(fit.g2)} for {model_name(fit.model)}"
            for fit in own.itertuples()
        ]
        blocks.append(
            in_session(
                session,
                f"the fits of {own.participants.max()} participants sum to {apa.listing(sums)}.",
            )
        )
    unknown = means[means.model.isin(results.models) & (means.participants == 0)]
    for (session, model), own in unknown.groupby(["session", "model"], sort=False):
        reason = (
            " Without NEW-NEW pairs σ cannot be told from the scale of μ and τ."
            if "sigma" in set(own.symbol) and results.task == "2afc"
            else ""
        )
        blocks.append(
            in_session(
                session,
                f"the design does not identify {apa.listing(list(own.parameter))} of "
                f"{model_name(model)}, so no estimate is given. The fit and its df still "
                f"hold.{reason}",
            )
        )
    blocks.append(table1(goodness, means, results.models, results.families, results.note))
    blocks += _diagram(results)
    pair = list(map(model_name, results.models[:2]))
    ranked = " − ".join(f"G²({model})" for model in pair)
    caption = (
        "Figure 4. Observed and predicted responses of the participants with the lowest, median "
        f"and highest {ranked}."
    )
    if results.task:
        low, high = ("left", "right") if results.task == "2afc" else ("new", "old")
        caption += f" Within each tree the bars run from sure “{low}” to sure “{high}”."
    blocks.append(results.picture("figure4_ratings", caption))
    if "figure5_rocs" in results.figures:
        caption = (
            "Figure 5. ROCs of the aggregate data, and the models' fits to those data, joined by "
            "straight lines."
        )
        if results.task == "2afc" and "neither" not in set(
            tables["aggregate_predictions"].stimulus
        ):
            caption += " There are no NEW-NEW pairs, so the ROCs against them are left out."
        blocks.append(results.picture("figure5_rocs", caption))
    else:
        blocks.append(f"Figure 5, the ROCs, is left out: {NO_DESIGN}.")
    return Section("Fits and parameters", blocks)


def _diagram(results: Results) -> list[Block]:
    number, other = (
        ("3", "1, which is for old/new")
        if results.task == "2afc"
        else ("1", "3, which is for 2AFC")
    )
    if (name := f"figure{number}_models") not in results.figures:
        return [
            "Figures 1 and 3 are left out: they show the built-in 2HTM and UVSD, which this "
            "study does not fit."
        ]
    caption = (
        f"Figure {number}. The models at the mean of the participants' estimates, in the first of "
        "any conditions. Each branch of a tree ends in a response and the distribution of its "
        f"confidence. Figure {other}, does not apply."
    )
    return [results.picture(name, caption)]


def _nested_sentence(test: Any, results: Results) -> str:
    restricted, general = model_name(test.restricted), model_name(test.general)
    families = results.families[test.restricted], results.families[test.general]
    if test.general == f"{test.restricted}-unshared":
        claim = f"sharing the memory parameters of {restricted} between conditions"
    elif test.restricted == f"{test.general}-shared":
        claim = f"sharing the response parameters of {general} too"
    else:
        claim = RESTRICTIONS.get(families, f"restricting {general} to {restricted}")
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
    selective = (summary.general == summary.restricted + "-unshared") | (
        summary.restricted == summary.general + "-shared"
    )
    sentences = [
        [_nested_sentence(t, results) for t in rows.itertuples()]
        for rows in (summary[selective], summary[~selective])
    ]
    blocks: list[Block] = []
    if sentences[0]:
        blocks += _baseline_sentences(results.tables["goodness_of_fit"])
        blocks += [
            "Selective influence: first the memory parameters are shared between conditions, and "
            "then the rest.",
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
        blocks.append("The extended UVSD is left out: with one strength it is the UVSD.")
    if len(summary):
        blocks.append(nested_table(results.tables["nested_summary"], results.note))
    return Section("Selective influence and nested tests", blocks)


def comparison_section(results: Results) -> Section:
    comparisons, aggregate = results.tables["comparisons"], results.tables["aggregate"]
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
    for session, own in aggregate[aggregate.model.isin(results.models)].groupby(
        "session", sort=False
    ):
        fits = [
            f"{model_name(fit.model)} has G²({fit.df}) = {apa.decimal(fit.g2)} (critical value "
            f"{apa.decimal(fit.critical_value)})"
            for fit in own.itertuples()
        ]
        blocks.append(
            in_session(session, f"with the counts summed over participants, {apa.listing(fits)}.")
        )
    return Section("Model comparison", [*blocks, aggregate_table(aggregate, results.note)])


def _extended_sentences(results: Results) -> Iterator[str]:
    means, goodness = results.tables["mean_parameters"], results.tables["goodness_of_fit"]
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


def cautions_section(results: Results) -> Section:
    keys = ["session", "participant", "model"]
    flagged = pd.concat([results.tables[name][[*keys, "flag"]] for name in ("fits", "parameters")])
    rows = [
        [
            session,
            model_name(model),
            *(str(own.participant[own.flag.str.contains(flag)].nunique()) for flag in FLAGS),
        ]
        for (session, model), own in flagged.groupby(["session", "model"], sort=False)
    ]
    meanings = " ".join(f"{flag.capitalize()}: {meaning}." for flag, meaning in FLAGS.items())
    header = ["Model", *(flag.capitalize() for flag in FLAGS)]
    blocks: list[Block] = [
        by_session("Participants with each flag", header, rows, f"{meanings} {results.note}")
    ]
    exclusions = results.tables["exclusions"]
    if exclusions.empty:
        return Section("Flags and exclusions", [*blocks, "Nothing was excluded from the counts."])
    reasons = exclusions.groupby("reason", sort=False).agg(
        trials=("trials", "sum"), people=("participant", "nunique")
    )
    lines = [
        f"{reason}: {row.trials:,} trials of {row.people} participants"
        for reason, row in reasons.iterrows()
    ]
    return Section(
        "Flags and exclusions",
        [*blocks, "Excluded from the counts (exclusions.csv lists them by participant):", lines],
    )
