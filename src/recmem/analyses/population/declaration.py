"""Declares the steps of the population models."""

from typing import Any

from recmem.analyses.population.plan import Sample
from recmem.analyses.population.sampling_steps import BYTES_PER_VALUE, sampling_steps
from recmem.analyses.population.settings import PopulationSettings
from recmem.steps.declaration import ENGINE_MB, Cost, Declaration, Step, figure, tables
from recmem.steps.loaded_study import LoadedStudy

HERE = "recmem.analyses.population"


def _check(study: Any) -> None:
    study.check_models("population.models", study.population.models)


def _samples(study: LoadedStudy) -> list[Sample]:
    return list(study.prepared["population"].samples)


def _unless(study: LoadedStudy) -> str:
    plan = study.prepared["population"]
    return "" if plan.samples else f"there is no population model, since {plan.omitted[0][2]}"


def _summary_cost(study: LoadedStudy) -> Cost:
    values = sum(sample.people * sample.traits for sample in _samples(study))
    seconds = 1 + len(_samples(study)) + values * 5e-4
    return Cost(seconds, ENGINE_MB + values * BYTES_PER_VALUE / 1e6)


ANALYSIS = Declaration(
    "population",
    "Population",
    settings=PopulationSettings,
    default="on",
    in_config=True,
    check=_check,
    prepare=f"{HERE}.prepare:prepare_population",
    sections=(f"{HERE}.section:population_section",),
    leads=("recmem.analyses.population.outline:population_lead",),
    methods=("recmem.analyses.population.outline:population_method",),
    steps=(
        *sampling_steps("population", _samples, _unless),
        Step(
            "population_tables",
            f"{HERE}.tables:population_tables",
            (
                *tables("population", "population_effects", "population_participants"),
                *tables("population_spread", "population_checks", "population_priors"),
                *tables("population_sampling"),
                "work/population_replicates.csv",
                "draws/",
            ),
            "The population models: the typical person's values (population), effects, shrunken "
            "estimates, SDs and correlations, checks of fit, priors, and how sampling went.",
            needs=("posteriors=population_posteriors",),
            arguments=lambda study: {
                "people": study.index.people,
                "group_columns": list(study.settings.group_columns),
                "seed": study.seed,
                "study": study.name,
                "note": study.note,
            },
            cost=_summary_cost,
        ),
        Step(
            "population_omissions",
            f"{HERE}.omissions:omissions_table",
            tables("population_omissions"),
            "The sessions and models that have no population model, with the reason.",
            arguments=lambda study: {"omitted": study.prepared["population"].omitted},
            unless=lambda study: "" if study.prepared["population"].omitted else "there are none",
        ),
        figure(
            "population_shrinkage",
            f"{HERE}.figures:draw_shrinkage",
            "Each participant's own estimate against the one from the population model.",
            lambda study: {"families": study.lineup.families},
            needs=("parameters", "population_participants"),
        ),
        figure(
            "population_checks",
            f"{HERE}.figures:draw_checks",
            "Posterior predictive checks of the means (T1) and covariances (T2) of the counts.",
            needs=("population_checks", "population_replicates"),
        ),
    ),
)
