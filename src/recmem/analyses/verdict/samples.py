"""Simulates one person's share of the verdict's studies, and of the tests' references."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from recmem.analyses.verdict.generator import Generator, generators_of
from recmem.base.arrays import Floats
from recmem.data.design import DataSet
from recmem.fitting.fits import engines_for
from recmem.models.lineup import Lineup
from recmem.simulation.replicates import Replicates
from recmem.simulation.resampling import Refitter, simulate
from recmem.simulation.samples import Samples


def verdict_samples(
    lineup: Lineup, data: DataSet, replicates: Replicates, generators: list[Generator]
) -> Samples:
    """Fits every model to data from each population model. Keys are ("g2", generator, fitted)."""
    engines, refit = engines_for(lineup, data), Refitter(replicates.count)
    arrays: dict[tuple[str, ...], Floats] = {}
    for name, generator in generators_of(data, generators).items():
        totals = engines[name].totals(np.array([data.counts], float))[0]
        streams = replicates.streams(*data.stream_key, "verdict", name)
        counts = engines[name].draw(generator.weights(data, replicates), totals, streams)
        arrays |= {("g2", name, other): refit(engines[other], counts).g2 for other in engines}
    return Samples(data.session, data.participant, arrays | refit.tallies, data.group)


def reference_samples(
    lineup: Lineup, data: DataSet, replicates: Replicates, found: Mapping[str, Any]
) -> Samples:
    """Simulates from each model under test, and refits it and those that contain it.

    A person's own fit follows their noise, so it generates only where no population model does.
    """
    engines, refit = engines_for(lineup, data), Refitter(replicates.count)
    generators = generators_of(data, found.get("generators", []))
    observed = np.array([data.counts], float)
    arrays: dict[tuple[str, ...], Floats] = {}
    for name, engine in engines.items():
        generals = [outer for inner, outer in lineup.nested if inner == name and outer in engines]
        if generals or name in lineup.names:
            totals = engine.totals(observed)[0]
            streams = replicates.streams(*data.stream_key, "reference", name)
            if name in generators:
                counts = engine.draw(generators[name].weights(data, replicates), totals, streams)
            else:
                counts = simulate(engine, Refitter(1)(engine, observed).points, totals, streams)
            arrays |= {("g2", name, m): refit(engines[m], counts).g2 for m in (name, *generals)}
    return Samples(data.session, data.participant, arrays | refit.tallies, data.group)
