"""Writes the report's section on flags and exclusions."""

import pandas as pd

from recmem.fitting import records
from recmem.presentation.blocks import Block, Section
from recmem.presentation.results import Results
from recmem.presentation.tables import by_session
from recmem.presentation.terms import model_name

FLAGS = {
    records.BOUND: "an estimate lies on a bound, which is common and no fault",
    records.NOT_IDENTIFIED: "the design cannot identify a parameter, so it has no estimate",
    records.NOT_UNIQUE: "a distant value of a parameter fits equally well",
    records.SPARSE: "more than a quarter of the expected counts are under 1",
    records.NOT_CONVERGED: "the last descent did not settle",
    records.IMPOSSIBLE: "a response occurs that the model rules out, so the true G² is infinite",
}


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
