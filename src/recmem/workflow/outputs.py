"""The tables and figures that a study's design and settings allow."""

from recmem.workflow.plan import Plan

# The tables that each analysis writes.
TABLES = {
    "fits": ["fits", "nested_tests", "predictions"],
    "parameters": ["parameters", "mean_parameters"],
    "aggregate": ["aggregate", "aggregate_predictions"],
    "comparison": ["goodness_of_fit", "nested_summary", "comparisons"],
    "data": ["exclusions", "column_order"],
    "example": ["trials"],
    "fia": ["fia"],
    "rt_trials": ["rt_trials"],
    "rt_means": ["rt_means", "rt_states", "rt_anova"],
    "rt_model": ["rt_model", "rt_random"],
    "rt_effects": ["rt_effects", "rt_bootstrap"],
    "mimicry": ["mimicry", "mimicry_sums", "mimicry_summary"],
    "recovery": ["recovery", "recovery_summary"],
    "bootstrap": ["bootstrap_tests", "bootstrap_summary", "bootstrap_parameters"],
    "planning": ["planning", "planning_parameters", "planning_designs"],
}
# Each figure's title and the tables that it is drawn from.
FIGURES = {
    "figure1_models": ("Figure 1", ["mean_parameters"]),
    "figure3_models": ("Figure 3", ["mean_parameters"]),
    "figure4_ratings": ("Figure 4", ["fits", "predictions"]),
    "figure5_rocs": ("Figure 5", ["aggregate_predictions"]),
    "figure6_mimicry": ("Figure 6", TABLES["mimicry"]),
    "recovery": ("Model recovery", ["recovery_summary"]),
    "bootstrap": ("Bootstrap", ["bootstrap_tests"]),
    "planning": ("Planning", ["planning", "planning_designs"]),
}
PAPER_TABLES = ["table1", "table_nested", "table_comparisons"]
IMAGES, MARKUPS = ("png", "pdf"), ("md", "tex")


def study_outputs(plan: Plan) -> dict[str, str]:
    """Every final output of a study but its report, by name."""
    outputs = {name: f"tables/{name}.csv" for name in _tables(plan)}
    for name in _figures(plan):
        outputs |= _in_formats(name, f"figures/{name}", IMAGES)
    if plan.study.has_data:
        outputs["equations"] = "equations"
        for name in PAPER_TABLES:
            outputs |= _in_formats(name, f"tables/{name}", MARKUPS)
    if plan.has_rt:
        outputs["rt_remarks"] = "rt/remarks.json"
        outputs |= _in_formats("rt", "figures/figure7_rt", IMAGES)
    if plan.has_p_detect:
        outputs |= _in_formats("rt", "tables/table2", MARKUPS)
    return {name: f"results/{plan.name}/{path}" for name, path in outputs.items()}


def _in_formats(name: str, stem: str, formats: tuple[str, ...]) -> dict[str, str]:
    return {f"{name}_{suffix}": f"{stem}.{suffix}" for suffix in formats}


def _tables(plan: Plan) -> list[str]:
    study = plan.study
    if not study.has_data:
        return TABLES["planning"]
    optional = {
        "example": study.example,
        "fia": plan.index.has_tree_model,
        "rt_trials": plan.has_rt,
        "rt_means": plan.has_rt,
        "rt_model": plan.has_p_detect,
        "rt_effects": plan.has_p_detect,
        "mimicry": plan.has_mimicry,
        "recovery": study.recovery,
        "bootstrap": study.bootstrap,
        "planning": study.planning,
    }
    return [name for key, names in TABLES.items() if optional.get(key, True) for name in names]


def _figures(plan: Plan) -> list[str]:
    diagram = any(recipe.is_drawable for recipe in plan.lineup.named) and plan.index.task
    optional = {
        "figure1_models": diagram == "old-new",
        "figure3_models": diagram == "2afc",
        "figure5_rocs": plan.index.task,
    }
    tables = set(_tables(plan))
    drawable = [name for name, (_, sources) in FIGURES.items() if tables.issuperset(sources)]
    return [name for name in drawable if optional.get(name, True)]
