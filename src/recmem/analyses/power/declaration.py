"""Declares the step that finds the power of a nested test."""

from recmem.analyses.power.settings import PowerSettings
from recmem.steps import costs
from recmem.steps.declaration import ENGINE_MB, Cost, Declaration, Step, tables
from recmem.steps.loaded_study import LoadedStudy


def _cost(study: LoadedStudy) -> Cost:
    own = study.settings.power
    fits = (
        4 * own.samples * (max(1, len(own.trials)) + len(own.targets)) * (4 if own.between else 1)
    )
    return Cost(1 + fits * costs.quick_fit_seconds(study.index.size), ENGINE_MB)


ANALYSIS = Declaration(
    "power",
    "Power",
    settings=PowerSettings,
    default="off",
    needs_data=False,
    prepare="recmem.analyses.power.question:prepare_question",
    sections=("recmem.analyses.power.section:power_section",),
    leads=("recmem.analyses.power.outline:power_lead",),
    methods=("recmem.analyses.power.outline:power_method",),
    steps=(
        Step(
            "power",
            "recmem.analyses.power.tables:power_tables",
            tables("power", "power_parameters"),
            "The power of a nested ΔG² test and the trials that a target needs (power), at these "
            "true values (power_parameters).",
            arguments=lambda study: {
                "question": study.prepared["power"],
                "settings": study.settings.power,
                "seed": study.seed,
            },
            cost=_cost,
        ),
    ),
)
