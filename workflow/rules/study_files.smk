import re
import shutil

import filelock

from recmem.workflow.job import STAGING
from recmem.workflow.plan import spans

RUNNING = filelock.FileLock(".snakemake/recmem.lock", blocking=False, thread_local=False)
# The tables that each analysis writes.
TABLES = {
    "fits": ["fits", "nested_tests", "predictions"],
    "parameters": ["parameters", "mean_parameters"],
    "aggregate": ["aggregate", "aggregate_predictions"],
    "comparison": ["goodness_of_fit", "nested_summary", "comparisons"],
    "data": ["exclusions"],
    "example": ["trials"],
    "fia": ["fia"],
    "rt_trials": ["rt_trials"],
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


wildcard_constraints:
    study="|".join(map(re.escape, PLANS)) or "(?!)",
    participant=r"\w+",
    chunk=r"\d+",
    first=r"\d+",
    last=r"\d+",


def analyses(plan):
    """Those of TABLES that a study's design and settings allow."""
    study = plan.study
    if not study.has_data:
        return ["planning"]
    optional = {
        "example": study.example,
        "fia": plan.index.has_tree_model,
        "rt_trials": plan.has_rt,
        "mimicry": plan.has_mimicry,
        "recovery": study.recovery,
        "bootstrap": study.bootstrap,
        "planning": study.planning,
    }
    return [analysis for analysis in TABLES if optional.get(analysis, True)]


def figures(plan):
    tables = {name for analysis in analyses(plan) for name in TABLES[analysis]}
    diagram = any(recipe.is_drawable for recipe in plan.lineup.named) and plan.index.task
    optional = {
        "figure1_models": diagram == "old-new",
        "figure3_models": diagram == "2afc",
        "figure5_rocs": plan.index.task,
    }
    drawable = [name for name, (_, sources) in FIGURES.items() if tables.issuperset(sources)]
    return [name for name in drawable if optional.get(name, True)]


def study_outputs(study):
    """Every final output of a study but its report, by name."""
    plan, folder = PLANS[study], f"results/{study}"
    names = [name for analysis in analyses(plan) for name in TABLES[analysis]]
    outputs = {name: f"{folder}/tables/{name}.csv" for name in names}
    for name in figures(plan):
        outputs |= {f"{name}_{kind}": f"{folder}/figures/{name}.{kind}" for kind in ("png", "pdf")}
    if plan.study.has_data:
        for name in PAPER_TABLES:
            outputs |= {
                f"{name}_{kind}": f"{folder}/tables/{name}.{kind}" for kind in ("md", "tex")
            }
        outputs["equations"] = f"{folder}/equations"
    return outputs | rt_outputs(study)


def all_targets():
    return [f"results/{study}/report.html" for study in PLANS] + network_targets()


def prepare_run():
    """Claim the folder, and clear away what earlier settings or an interrupted run left in it.

    Unlike Snakemake's own lock, this one ends with the process, even a killed one.
    """
    try:
        RUNNING.acquire()
    except filelock.Timeout:
        sys.exit("Error: another Snakemake is running in this folder. Wait for it to end.")
    shutil.rmtree(STAGING, ignore_errors=True)
    patterns = [str(file) for each in workflow.rules for file in each.output]
    final = [
        re.sub(r"\{study[^}]*\}", "{study}", p)
        for p in patterns
        if re.search("/(tables|figures)/", p)
    ]
    leftovers = set(network_leftovers())
    for study, plan in PLANS.items():
        possible = {pattern.replace("{study}", study) for pattern in final if "{study}" in pattern}
        leftovers |= possible - set(study_outputs(study).values()) | plan.unused_files
    for path in leftovers:
        Path(path).unlink(missing_ok=True)


def table_paths(*names):
    return {name: f"results/{{study}}/tables/{name}.csv" for name in names}


def table_outputs(analysis, category):
    return {
        name: described(path, f"{analysis}_tables", category, f"{name}.csv")
        for name, path in table_paths(*TABLES[analysis]).items()
    }


def planned(function):
    """Turn a function of a study's plan and the wildcards into one of the wildcards."""
    return lambda wildcards: function(PLANS[wildcards.study], wildcards)


def models_of(analysis):
    return planned(lambda plan, wildcards: plan.lineup_files[analysis])


def every_participant(wildcards):
    return list(PLANS[wildcards.study].index.participants.values())


def chunk_files(stage_name):
    def files(plan, wildcards):
        folder = f"results/{wildcards.study}/work/{stage_name}"
        return [f"{folder}/{chunk}.pickle" for chunk in range(len(plan.chunks))]

    return planned(files)


def shards_of(analysis):
    def files(plan, wildcards):
        settings = getattr(plan.study, analysis)
        total = getattr(
            settings,
            {"bootstrap": "samples", "planning": "experiments"}.get(analysis, "replicates"),
        )
        owners = plan.cells if analysis == "planning" else plan.index.participants
        folder = f"results/{wildcards.study}/work/{analysis}"
        return [
            f"{folder}/{owner}/{span}.pickle"
            for owner in owners
            for span in spans(total, settings.shard_size)
        ]

    return planned(files)


def table_settings(more=lambda plan: {}):
    return planned(lambda plan, wildcards: {"simulated": bool(plan.note), **more(plan)})


def named_models(analysis):
    return table_settings(lambda plan: {"models": plan.study.lineups(plan.lineup)[analysis].names})


def replicate_settings(wildcards):
    first, last = int(wildcards.first), int(wildcards.last)
    return {"seed": CONFIG.seed, "study": wildcards.study, "first": first, "last": last}


def experiment_settings(plan, wildcards):
    return {
        "parameters": plan.study.planning.parameters,
        "cell": vars(plan.cells[wildcards.cell]),
        "participants": max(plan.study.planning.participants),
        "experiments": replicate_settings(wildcards),
    }


def planning_settings(plan):
    models = plan.study.lineups(plan.lineup)["planning"].names
    return {"planning": plan.study.planning.model_dump(exclude={"shard_size"}), "models": models}


def presentation_settings(wildcards):
    plan = PLANS[wildcards.study]
    families = {name: recipe.family for name, recipe in plan.lineup.recipes.items()}
    return {
        "note": plan.note,
        "models": plan.lineup.names,
        "families": families,
        "task": plan.index.task,
    }


def report_settings(plan, wildcards):
    facts = {"name": wildcards.study, "seed": CONFIG.seed, "example": bool(plan.study.example)}
    return (
        presentation_settings(wildcards)
        | facts
        | {"rt": plan.study.rt.model_dump(exclude={"shard_size"})}
    )


def study_needs(mem_mb, minutes=5):
    """For a job that holds every participant's results: about 3 kB for each count and model."""

    def counts(plan):
        return len(plan.index.participants) * plan.index.most_categories * len(plan.lineup.recipes)

    return needs(
        planned(lambda plan, wildcards: mem_mb + counts(plan) * 5e-4 + plan.trial_count * 1e-4),
        planned(lambda plan, wildcards: minutes + counts(plan) / 1e6 + plan.trial_count / 1e6),
    )


def fitting_needs(quick_fits):
    """For a job that makes this many quick fits. One takes about 1 ms with 60 categories."""

    def minutes(plan, wildcards):
        size = max(plan.index.most_categories / 60, 1) ** 2
        return 5 + quick_fits(plan, wildcards) * size * 0.02 / 60

    return needs(600, planned(minutes))


def chunk_fits(plan, wildcards):
    return 20 * len(plan.chunks[int(wildcards.chunk)]) * len(plan.lineup.recipes)


def shard_fits(analysis):
    def fits(plan, wildcards):
        models = len(plan.study.lineups(plan.lineup)[analysis].recipes)
        people = max(plan.study.planning.participants) if analysis == "planning" else 1
        each = 2 * models if analysis == "bootstrap" else models * (models + 1)
        return (int(wildcards.last) - int(wildcards.first) + 1) * people * each / 2

    return fits


def participant_counts(wildcards):
    return PLANS[wildcards.study].index.participants[wildcards.participant]


def comparison_inputs(study):
    outputs = study_outputs(study)
    return {name: outputs[name] for name in ("fits", "nested_tests", "fia") if name in outputs}


def state_settings(plan):
    return {"model": plan.lineup.threshold_model, "range": plan.study.rt.range}


def figure_settings(name):
    return lambda wildcards: presentation_settings(wildcards) | {"figure": name}


def paper_table_outputs():
    stems = {name: f"results/{{study}}/tables/{name}" for name in PAPER_TABLES}
    return {
        name: [described(f"{stem}.md", "paper_tables", "Paper-style tables", name), f"{stem}.tex"]
        for name, stem in stems.items()
    }
