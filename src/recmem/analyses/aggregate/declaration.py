"""Declares the steps of fitting the summed counts."""

from recmem.steps import costs
from recmem.steps.declaration import ENGINE_MB, Declaration, Step, figure, tables

ANALYSIS = Declaration(
    "aggregate",
    "Summed counts",
    steps=(
        Step(
            "aggregate",
            "recmem.analyses.aggregate.tables:aggregate_tables",
            tables("aggregate", "aggregate_predictions"),
            "Fits to the counts summed over participants, with the compromise critical value of "
            "G² (aggregate), and their expected counts (aggregate_predictions).",
            arguments=lambda study: {"lineup": study.lineup, "datasets": study.datasets},
            cost=lambda study: costs.pooled(study, ENGINE_MB, costs.thorough_fit_seconds(study)),
        ),
        figure(
            "figure5_rocs",
            "recmem.analyses.aggregate.figure:draw_rocs",
            "ROCs of the summed counts for each strength, with both models' fits to them.",
            lambda study: {"models": study.lineup.names},
            needs=("aggregate_predictions",),
            unless=lambda study: "" if study.index.task else "the counts have no design",
        ),
    ),
)
