import re

from recmem.workflow.outputs import FIGURES, PAPER_TABLES, TABLES, study_outputs
from recmem.workflow.plan import spans

# The setting that holds the number of replicates of each sharded analysis.
REPLICATE_KEYS = {
    "mimicry": "replicates",
    "recovery": "replicates",
    "bootstrap": "samples",
    "planning": "experiments",
}


wildcard_constraints:
    study="|".join(map(re.escape, PLANS)) or "(?!)",
    participant=r"\w+",
    chunk=r"\d+",
    first=r"\d+",
    last=r"\d+",


def planned(function):
    """Turn a function of a study's plan and the wildcards into one of the wildcards."""
    return lambda wildcards: function(PLANS[wildcards.study], wildcards)


def table_paths(*names):
    return {name: f"results/{{study}}/tables/{name}.csv" for name in names}


def table_outputs(analysis, category):
    return {
        name: described(path, f"{analysis}_tables", category, f"{name}.csv")
        for name, path in table_paths(*TABLES[analysis]).items()
    }


def paper_table_outputs():
    stems = {name: f"results/{{study}}/tables/{name}" for name in PAPER_TABLES}
    return {
        name: [described(f"{stem}.md", "paper_tables", "Paper-style tables", name), f"{stem}.tex"]
        for name, stem in stems.items()
    }


def report_inputs(wildcards):
    return study_outputs(PLANS[wildcards.study])


def comparison_inputs(wildcards):
    outputs = report_inputs(wildcards)
    return {name: outputs[name] for name in ("fits", "nested_tests", "fia") if name in outputs}


def models_of(analysis):
    return planned(lambda plan, wildcards: plan.lineup_files[analysis])


def participant_counts(wildcards):
    return PLANS[wildcards.study].index.participants[wildcards.participant]


def every_participant(wildcards):
    return list(PLANS[wildcards.study].index.participants.values())


def chunk_files(stage_name):
    def files(plan, wildcards):
        folder = f"results/{plan.name}/work/{stage_name}"
        return [f"{folder}/{chunk}.pickle" for chunk in range(len(plan.chunks))]

    return planned(files)


def replicates(plan, analysis):
    return getattr(getattr(plan.study, analysis), REPLICATE_KEYS[analysis])


def shards_of(analysis):
    def files(plan, wildcards):
        shards = spans(replicates(plan, analysis), getattr(plan.study, analysis).shard_size)
        owners = plan.cells if analysis == "planning" else plan.index.participants
        folder = f"results/{plan.name}/work/{analysis}"
        return [f"{folder}/{owner}/{span}.pickle" for owner in owners for span in shards]

    return planned(files)


def rt_shards(plan, wildcards):
    shards = spans(plan.study.rt.bootstrap, plan.study.rt.shard_size)
    return [f"results/{plan.name}/rt/bootstrap/{span}.json" for span in shards]
