"""Declares the steps of describing what went into the analyses."""

from recmem.steps import costs
from recmem.steps.declaration import Declaration, Step, tables

LAYOUT = "work/report/layout.msgpack"

ANALYSIS = Declaration(
    "inputs",
    "Data",
    sections=("recmem.analyses.inputs.section:cautions_section",),
    leads=("recmem.analyses.inputs.outline:inputs_lead",),
    methods=("recmem.analyses.inputs.outline:inputs_method",),
    steps=(
        Step(
            "example_trials",
            "recmem.simulation.example:example_trials",
            tables("trials"),
            "The example's trials, with the true probability of the detect-old state.",
            arguments=lambda study: {"seed": study.seed, **vars(study.settings.example)},
            unless=lambda study: "" if study.settings.example else "it is not the example",
            cost=costs.pooled,
        ),
        Step(
            "describe_data",
            "recmem.analyses.inputs.description:describe_data",
            (*tables("people", "exclusions", "column_order"), "equations/", LAYOUT),
            "Each person's group and covariates (people), what was left out, by participant and "
            "reason (exclusions), and the category that each "
            "column was taken for where its name did not say (column_order).",
            arguments=lambda study: {
                "lineup": study.lineup,
                "datasets": study.datasets,
                "people": study.index.people,
                "exclusions": study.index.exclusions,
                "covariates": list(study.settings.covariates),
                "binned": bool(study.settings.bins),
            },
            cost=costs.pooled,
        ),
    ),
)
