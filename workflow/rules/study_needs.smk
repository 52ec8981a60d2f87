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
