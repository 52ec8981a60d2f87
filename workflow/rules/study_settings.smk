def table_settings(more=lambda plan: {}):
    return planned(lambda plan, wildcards: {"simulated": bool(plan.note), **more(plan)})


def named_models(analysis):
    return table_settings(lambda plan: {"models": plan.lineups[analysis].names})


def example_settings(plan):
    return {"seed": CONFIG.seed, **vars(plan.study.example)}


def state_settings(plan):
    return {"model": plan.lineup.threshold_model, "range": plan.study.rt.range}


def rt_model_settings(plan):
    return {"trimmed_fit": plan.study.rt.trimmed_fit}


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
    return {
        "planning": plan.study.planning.model_dump(exclude={"shard_size"}),
        "models": plan.lineups["planning"].names,
    }


def note_settings(wildcards):
    return {"note": PLANS[wildcards.study].note}


def presentation_settings(wildcards):
    plan = PLANS[wildcards.study]
    return {
        "note": plan.note,
        "models": plan.lineup.names,
        "families": {name: recipe.family for name, recipe in plan.lineup.recipes.items()},
        "task": plan.index.task,
    }


def figure_settings(name):
    return lambda wildcards: presentation_settings(wildcards) | {"figure": name}


def report_settings(plan, wildcards):
    return presentation_settings(wildcards) | {
        "name": plan.name,
        "seed": CONFIG.seed,
        "example": bool(plan.study.example),
        "rt": state_settings(plan),
    }
