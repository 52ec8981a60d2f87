"""Declares the jobs that sample population models: one for each chain, and one that joins them."""

from collections.abc import Callable

from recmem.analyses.population.plan import Sample
from recmem.analyses.population.settings import PopulationSettings
from recmem.steps.declaration import ENGINE_MB, Arguments, Cost, Made, Step
from recmem.steps.loaded_study import LoadedStudy

BYTES_PER_VALUE = 30_000  # of one person's one trait or quantity, over all the draws kept


def sampling_steps(
    name: str, samples: Callable[[LoadedStudy], list[Sample]], unless: Callable[[LoadedStudy], str]
) -> tuple[Step, Step]:
    """They make NAME_posteriors, with a part for each sample."""

    def chains(study: LoadedStudy) -> dict[str, Arguments]:
        return {
            f"{sample.part}_{number}": _arguments(study, sample, "draws") | {"number": number}
            for sample in samples(study)
            for number in _numbers(study)
        }

    def posteriors(study: LoadedStudy) -> dict[str, Arguments]:
        return {
            sample.part: _arguments(study, sample, "most_draws")
            | {"chains": [Made(f"{name}_chains", f"{sample.part}_{n}") for n in _numbers(study)]}
            for sample in samples(study)
        }

    return (
        Step(
            f"{name}_chain",
            "recmem.analyses.population.chains:run_chain",
            (f"work/{name}_chains/{{part}}.msgpack",),
            parts=chains,
            unless=unless,
            cost=lambda study: _cost(study, samples(study), 1),
        ),
        Step(
            f"{name}_convergence",
            "recmem.analyses.population.convergence:settle",
            (f"work/{name}_posteriors/{{part}}.msgpack",),
            parts=posteriors,
            unless=unless,
            # Most models need no further draws, and a few need many times as many.
            cost=lambda study: _cost(study, samples(study), 2),
        ),
    )


def _arguments(study: LoadedStudy, sample: Sample, *keys: str) -> Arguments:
    """Only the settings that a job uses, so that no other can make it rerun."""
    own = study.settings.population.model_dump(include={"warmup", "priors", *keys})
    return {
        "recipe": study.lineup.recipes[sample.model],
        "datasets": sample.datasets,
        "covariates": sample.covariates,
        "settings": PopulationSettings(**own),
        "seed": study.seed,
        "study": study.name,
    }


def _numbers(study: LoadedStudy) -> range:
    return range(1, study.settings.population.chains + 1)


def _cost(study: LoadedStudy, samples: list[Sample], extra_seconds: float) -> Cost:
    own = study.settings.population
    draws = own.chains * (own.warmup + own.draws)
    seconds = sum(extra_seconds + draws * sample.seconds_per_draw for sample in samples)
    values = max(sample.people * sample.traits for sample in samples)
    return Cost(seconds, ENGINE_MB + values * BYTES_PER_VALUE / 1e6)
