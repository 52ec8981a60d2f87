FIA_MB, FIA_MINUTES = 600, 15
# A quick fit takes 5e-8 s for each category and squared parameter. Allow four times that.
MINUTES_PER_FIT_SIZE = 4 * 5e-8 / 60
QUICK_FITS_PER_THOROUGH = 16


def study_needs(mem_mb, minutes=0):
    """For a job that holds every participant's trials or fits."""

    def values(plan):
        fitted = len(plan.index.participants) * plan.index.size.categories
        return fitted * len(plan.lineup.recipes) + plan.index.trial_count

    return needs(
        planned(lambda plan, wildcards: mem_mb + values(plan) * 5e-4),
        planned(lambda plan, wildcards: MINUTES_TO_START + minutes + values(plan) / 1e6),
    )


def fitting_needs(analysis, quick_fits):
    def minutes(plan, wildcards):
        size = fit_size(plan, analysis)
        work = quick_fits(plan, wildcards) * size.categories * size.parameters**2
        return MINUTES_TO_START + work * MINUTES_PER_FIT_SIZE

    return needs(ENGINE_MB, planned(minutes))


def chunk_needs():
    def quick_fits(plan, wildcards):
        people = len(plan.chunks[int(wildcards.chunk)])
        return people * len(plan.lineup.recipes) * QUICK_FITS_PER_THOROUGH

    return fitting_needs("fits", quick_fits)


def shard_needs(analysis):
    def quick_fits(plan, wildcards):
        models = len(plan.lineups[analysis].recipes)
        each = 2 * models if analysis == "bootstrap" else models * (models + 1)
        people = max(plan.study.planning.participants) if analysis == "planning" else 1
        return shard_length(wildcards) * people * each

    return fitting_needs(analysis, quick_fits)


def merging_needs(analysis):
    """For a job that holds every shard: G² of each pair of models, or every estimate."""

    def megabytes(plan, wildcards):
        models, people = len(plan.lineups[analysis].named), len(plan.index.participants)
        if analysis == "planning":
            people = max(plan.study.planning.participants) * len(plan.cells)
        bytes_each = models * {
            "bootstrap": 150 * fit_size(plan, analysis).parameters,
            "planning": 50 * fit_size(plan, analysis).parameters,
        }.get(analysis, 100 * models)
        return TABLE_MB + people * replicates(plan, analysis) * bytes_each / 1e6

    return needs(
        planned(megabytes),
        planned(lambda plan, wildcards: MINUTES_TO_START + megabytes(plan, wildcards) / 200),
    )


def rt_needs(mem_mb, mb_per_million_trials):
    def millions(wildcards):
        return PLANS[wildcards.study].index.trial_count / 1e6

    return needs(
        lambda wildcards: mem_mb + mb_per_million_trials * millions(wildcards),
        lambda wildcards: MINUTES_TO_START + millions(wildcards),
    )


def rt_shard_minutes(plan, wildcards):
    return MINUTES_TO_START + shard_length(wildcards) * plan.index.trial_count / 5e7


def shard_length(wildcards):
    return int(wildcards.last) - int(wildcards.first) + 1


def fit_size(plan, analysis):
    return plan.index.planned_size if analysis == "planning" else plan.index.size
