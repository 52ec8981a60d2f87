"""Draws and refits the samples of the parametric bootstrap."""

from recmem.base.arrays import Floats
from recmem.data.design import DataSet
from recmem.fitting.fits import fit_lineup
from recmem.models.lineup import Lineup
from recmem.simulation.replicates import Replicates
from recmem.simulation.resampling import Refitter, simulate
from recmem.simulation.samples import Samples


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
        streams = replicates.streams(*data.stream_key, "bootstrap", name)
        counts = simulate(engine, batch.fits[name].points, engine.totals(batch.counts)[0], streams)
        fits = refit(engine, counts)
        arrays["g2", name, name] = fits.g2
        for general in generals:
            arrays["g2", name, general] = refit(batch.engines[general], counts).g2
        if name in lineup.names:
            values = zip(engine.model.quantities, engine.quantities(fits.points).T, strict=True)
            arrays |= {("estimate", name, key): value for key, value in values}
    return Samples(data.session, data.participant, arrays | refit.tallies, data.group)
