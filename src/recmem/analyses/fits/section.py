"""Writes the report's section on fits and parameters."""

from recmem.analyses.fits.table1 import table1
from recmem.fitting.tables import of_everyone
from recmem.presentation import apa
from recmem.presentation.blocks import Block, Section
from recmem.presentation.results import Results
from recmem.presentation.shown import not_shown
from recmem.presentation.terms import in_session, model_name

NO_DESIGN = "the study file does not say what each count is (task, scale and trees)"


def fits_section(results: Results) -> Section:
    tables = results.tables
    goodness, means = tables["goodness_of_fit"], of_everyone(tables["mean_parameters"])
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
    facts = results.models, results.families, results.note
    blocks.append(table1(goodness, tables["mean_parameters"], *facts, tables))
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
    rest = not_shown(tables["aggregate_predictions"], "session", "condition")
    blocks.append(results.picture("figure4_ratings", caption + rest))
    if "figure5_rocs" in results.figures:
        caption = (
            "Figure 5. ROCs of the aggregate data, and the models' fits to those data, joined by "
            "straight lines."
        )
        if results.task == "2afc" and "neither" not in set(
            tables["aggregate_predictions"].stimulus
        ):
            caption += " There are no NEW-NEW pairs, so the ROCs against them are left out."
        rest = not_shown(tables["aggregate_predictions"], "session", "group", "condition")
        blocks.append(results.picture("figure5_rocs", caption + rest))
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
        f"Figure {number}. The models at the values of Table 1, in the first of "
        "any conditions. Each branch of a tree ends in a response and the distribution of its "
        f"confidence. Figure {other}, does not apply."
    )
    means = results.tables["mean_parameters"]
    return [results.picture(name, caption + not_shown(means, "session"))]
