"""Declares the steps of the measures without a model."""

from recmem.steps import costs
from recmem.steps.declaration import Declaration, Step, figure, tables

ANALYSIS = Declaration(
    "roc",
    "Measures without a model",
    sections=("recmem.analyses.roc.section:roc_section",),
    leads=("recmem.analyses.roc.outline:roc_lead",),
    methods=("recmem.analyses.roc.outline:roc_method",),
    steps=(
        Step(
            "roc_tables",
            "recmem.analyses.roc.tables:roc_tables",
            tables("roc", "roc_points"),
            "Each participant's hit and false-alarm rates, d′, c, AUC, d_a and zROC slope (roc), "
            "and each group's mean ROC (roc_points).",
            arguments=lambda study: {"datasets": study.datasets},
            unless=lambda study: "" if study.index.task else "the counts have no design",
            cost=costs.pooled,
        ),
        figure(
            "zroc",
            "recmem.analyses.roc.figure:draw_zroc",
            "The zROC of each group, condition and strength, with its least-squares line.",
            needs=("roc_points",),
        ),
    ),
)
