"""Simulating from fitted models and fitting again: the core of mimicry, recovery and the bootstrap.

Each replicate has its own random stream, so blocks of any size give the same numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recmem.arrays import Floats
from recmem.comparison.samples import Samples
from recmem.data.design import DataSet
from recmem.fitting.engine import Engine
from recmem.fitting.fits import engines_for, fit_lineup
from recmem.fitting.search import QUICK, THOROUGH, Fits, search
from recmem.models.lineup import Lineup
from recmem.seeds import stream


@dataclass(frozen=True)
class Replicates:
    seed: int
    study: str
    first: int
    last: int  # both count from 1

    @property
    def count(self) -> int:
        return self.last - self.first + 1

    def streams(self, *purpose: str | int) -> list[np.random.Generator]:
        numbers = range(self.first, self.last + 1)
        return [stream(self.seed, self.study, *purpose, number) for number in numbers]


class Refitter:
    """Fits simulated data, searches harder where a fit fails, and keeps count of both."""

    def __init__(self, replicates: int) -> None:
        self.retried, self.failed = np.zeros((2, replicates))

    def __call__(self, engine: Engine, counts: Floats) -> Fits:
        fits = search(engine, counts, QUICK)
        if (failed := ~fits.converged).any():
            again = search(engine, counts[failed], THOROUGH, fits.points[failed, None])
            fits.points[failed], fits.g2[failed] = again.points, again.g2
            fits.converged[failed] = again.converged
        self.retried += failed.reshape(len(self.retried), -1).sum(axis=1)
        self.failed += (~fits.converged).reshape(len(self.failed), -1).sum(axis=1)
        return fits

    @property
    def tallies(self) -> dict[tuple[str, ...], Floats]:
        return {("retried",): self.retried, ("failed",): self.failed}


def simulate(
    engine: Engine, points: Floats, totals: Floats, streams: Sequence[np.random.Generator]
) -> Floats:
    """A data set for each stream, from one point or from a point each."""
    probabilities = engine.probabilities(points, len(totals))
    return engine.draw(np.broadcast_to(probabilities, (len(streams), len(totals))), totals, streams)


def cross_fit(lineup: Lineup, data: DataSet, replicates: Replicates) -> Samples:
    """Resample the counts, fit every model, simulate from each fit, and fit every model to each.

    Under ("g2",) is an array indexed by replicate, generating model and fitted model.
    """
    engines, refit = engines_for(lineup, data), Refitter(replicates.count)
    first, counts = next(iter(engines.values())), np.array([data.counts], float)
    totals, who = first.totals(counts)[0], (data.participant, data.session)
    resampled = first.draw(
        counts.repeat(replicates.count, 0), totals, replicates.streams(*who, "resample")
    )
    g2 = []
    for name, generator in engines.items():
        streams = replicates.streams(*who, "generate", name)
        simulated = simulate(generator, refit(generator, resampled).points, totals, streams)
        g2.append([refit(engine, simulated).g2 for engine in engines.values()])
    arrays = {("g2",): np.moveaxis(np.array(g2), 2, 0), **refit.tallies}
    return Samples(data.session, data.participant, arrays)


def parametric_bootstrap(lineup: Lineup, data: DataSet, replicates: Replicates) -> Samples:
    """Simulate from each of a participant's fits, and refit that model and those that contain it.

    The keys are ("g2", generator, fitted) and ("estimate", model, parameter).
    """
    (batch,) = fit_lineup(lineup, [data])
    refit = Refitter(replicates.count)
    arrays: dict[tuple[str, ...], Floats] = {}
    for name, engine in batch.engines.items():
        generals = [b for a, b in lineup.nested if a == name and b in batch.engines]
        if not generals and name not in lineup.names:
            continue
        streams = replicates.streams(data.participant, data.session, "bootstrap", name)
        counts = simulate(engine, batch.fits[name].points, engine.totals(batch.counts)[0], streams)
        fits = refit(engine, counts)
        arrays["g2", name, name] = fits.g2
        for general in generals:
            arrays["g2", name, general] = refit(batch.engines[general], counts).g2
        if name in lineup.names:
            values = zip(engine.model.quantities, engine.quantities(fits.points).T, strict=True)
            arrays |= {("estimate", name, key): value for key, value in values}
    return Samples(data.session, data.participant, arrays | refit.tallies)
