"""Declares the steps of the FIA penalty."""

from recmem.steps import costs
from recmem.steps.declaration import Declaration, Step, tables

ANALYSIS = Declaration(
    "fia",
    "Comparison",
    prepare="recmem.analyses.fia.applies:has_tree_model",
    sections=("recmem.analyses.fia.section:fia_section",),
    leads=("recmem.analyses.fia.outline:fia_lead",),
    methods=("recmem.analyses.fia.outline:fia_method",),
    steps=(
        Step(
            "fia",
            "recmem.analyses.fia.penalty:fia_tables",
            (*tables("fia"), "work/criteria/fia_scores.msgpack"),
            "The Fisher information approximation of each processing-tree model: G² / 2 plus a "
            "penalty for flexibility. Lower is better.",
            needs=("fits",),
            arguments=lambda study: {"lineup": study.lineup, "datasets": study.datasets},
            unless=lambda study: "" if study.prepared["fia"] else "no model is a processing tree",
            cost=lambda study: costs.pooled(study, 600, 5),
        ),
    ),
)
