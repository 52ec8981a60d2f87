"""The parametric bootstrap of a likelihood-ratio test between two mixed models."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from recmem.base.arrays import Floats
from recmem.base.seeds import stream
from recmem.rt.mixed import Cells, MixedModel
from recmem.simulation.replicates import Replicates

Sample = tuple[str, int, float, bool]  # effect, number, χ², whether both fits converged


@dataclass(frozen=True)
class Nulls:
    """The full model's fixed design and, for each effect to test, the fit without it."""

    cells: Cells
    full: Floats
    reduced: Mapping[str, tuple[Floats, Floats]]  # its fixed design and its covariance factors


def bootstrap(nulls: Nulls, samples: range, seed: int, study: str = "") -> Iterator[Sample]:
    """Simulate from each reduced fit and refit both models.

    The test statistic depends on neither the reduced model's fixed effects nor the unit of time,
    so the covariance factors are all that the simulation takes from the fit.
    """
    model = MixedModel(nulls.cells)
    for sample in samples:
        for effect, (fixed, factors) in nulls.reduced.items():
            products = model.simulate(factors, stream(seed, study, "rt bootstrap", effect, sample))
            reduced = model.fit(fixed, [model.near(factors)], products)
            full = model.fit(nulls.full, [model.near(reduced.factors)], products)
            if full.deviance > reduced.deviance:
                full = model.fit(nulls.full, [reduced.factors], products)
            chi2 = max(reduced.deviance - full.deviance, 0.0)
            yield effect, sample, chi2, reduced.converged and full.converged


def shard(nulls: Nulls | None, replicates: Replicates) -> list[Sample]:
    samples = range(replicates.first, replicates.last + 1)
    return list(bootstrap(nulls, samples, replicates.seed, replicates.study)) if nulls else []
