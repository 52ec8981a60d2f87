"""Simulated experiments in one design of the planner's grid."""

from collections.abc import Mapping, Sequence

import numpy as np

from recmem.base.arrays import Floats
from recmem.data.design import DataSet
from recmem.fitting.identification import identify
from recmem.models.lineup import Lineup
from recmem.simulation.designs import Cell, planned_data
from recmem.simulation.people import People, fitted_people, in_design, stated_people
from recmem.simulation.replicates import Replicates
from recmem.simulation.resampling import Refitter, simulate
from recmem.simulation.samples import Samples
from recmem.stats.choice import penalties


def run_experiments(
    lineup: Lineup,
    pilots: Sequence[DataSet],
    stated: Mapping[str, Mapping[str, Sequence[float]]],
    cell: Cell,
    participants: int,
    experiments: Replicates,
) -> Samples:
    """Arrays by experiment and participant, filed under the cell's name.

    The keys are (criterion, generator), with a score for each fitted model along the last axis,
    and ("error", generator, parameter), the estimate minus the truth.
    """
    planned = planned_data(pilots[0], cell, lineup.named)
    populations = {}
    for name, recipe in lineup.recipes.items():
        if name in stated:
            source = stated_people(recipe, pilots[0], stated[name])
        else:
            source = fitted_people(recipe, pilots)
        populations[name] = in_design(source, recipe, planned)
    refit = Refitter(experiments.count)
    people = [
        _one_each(populations, cell, place, experiments, refit) for place in range(participants)
    ]
    arrays = {key: np.stack([person[key] for person in people], axis=1) for key in people[0]}
    trials = np.full(experiments.count, float(sum(planned.counts)))
    return Samples("", cell.name, arrays | refit.tallies | {("trials",): trials})


def _one_each(
    populations: dict[str, People],
    cell: Cell,
    place: int,
    experiments: Replicates,
    refit: Refitter,
) -> dict[tuple[str, ...], Floats]:
    """The participant at one place in every experiment, under each generating model."""
    arrays: dict[tuple[str, ...], Floats] = {}
    for name, population in populations.items():
        engine = population.engine
        totals = engine.totals(np.array([population.data.counts], float))[0]
        streams = experiments.streams("planning", cell.name, name, place)
        truth = population.points[[s.integers(len(population.points)) for s in streams]]
        counts = simulate(engine, truth, totals, streams)
        fits = {other: refit(p.engine, counts) for other, p in populations.items()}
        g2 = np.column_stack([fit.g2 for fit in fits.values()])
        ranks = np.array([identify(p.engine, totals).rank for p in populations.values()], float)
        for criterion, penalty in penalties(ranks, np.sum(population.data.counts)).items():
            arrays[criterion, name] = g2 + penalty
        errors = (engine.quantities(fits[name].points) - engine.quantities(truth)).T
        facts = zip(
            engine.model.quantities.items(),
            identify(engine, totals).identified,
            errors,
            strict=True,
        )
        for (parameter, quantity), identified, error in facts:
            if identified and quantity.reported and quantity.expression.operation != "number":
                arrays["error", name, parameter] = error
    return arrays
