"""Declares the steps of testing groups, conditions and covariates."""

from recmem.steps import costs
from recmem.steps.declaration import FIGURE_MB, Declaration, Step, figure, tables

ANALYSIS = Declaration(
    "effects",
    "Effects",
    sections=("recmem.analyses.effects.section:effects_section",),
    leads=("recmem.analyses.effects.outline:effects_lead",),
    methods=("recmem.analyses.effects.outline:effects_method",),
    steps=(
        Step(
            "effects_tables",
            "recmem.analyses.effects.tables:effects_tables",
            tables("effects", "effect_scores", "effect_remarks"),
            "The tests of group, condition, strength and covariates on each measure and parameter "
            "(effects), the values tested (effect_scores), and what was left out (effect_remarks).",
            needs=("parameters",),
            arguments=lambda study: {
                "lineup": study.lineup,
                "datasets": study.datasets,
                "people": study.index.people,
                "group_columns": study.settings.group_columns,
                "covariates": study.settings.covariates,
            },
            cost=lambda study: costs.pooled(study, FIGURE_MB, 2),
        ),
        figure(
            "effects",
            "recmem.analyses.effects.figure:draw_effects",
            "Each participant's measures and main parameters, by group, condition and strength.",
            lambda study: {"families": study.lineup.families},
            needs=("effect_scores",),
            cost=lambda study: costs.pooled(study, FIGURE_MB, 3),
        ),
        figure(
            "covariates",
            "recmem.analyses.effects.figure:draw_covariates",
            "Each participant's main measures and parameters against each covariate.",
            lambda study: {"families": study.lineup.families, "people": study.index.people},
            needs=("effects", "effect_scores"),
            unless=lambda study: "" if study.settings.covariates else "there are no covariates",
            cost=lambda study: costs.pooled(study, FIGURE_MB, 2),
        ),
    ),
)
