"""The Fisher information approximation (FIA) to minimum description length, for tree models."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.special import logsumexp
from scipy.stats import qmc

from recmem.base.arrays import Floats
from recmem.data.design import DataSet
from recmem.fitting.engine import Engine
from recmem.fitting.fits import batches
from recmem.fitting.identification import identify
from recmem.fitting.interpreter import jacobians, values
from recmem.fitting.tables import KEYS
from recmem.models.lineup import Lineup

DRAWS = 2**15
MOST_PARAMETERS = 50  # beyond them, so few draws say little about the integral
BLOCK_BYTES = 30_000_000


def fia_table(fits: pd.DataFrame, lineup: Lineup, datasets: Sequence[DataSet]) -> pd.DataFrame:
    """For each fit of a named tree model, `penalty` and `fia`, which is G² / 2 plus the penalty."""
    penalty = {
        (data.session, data.participant, name): fia_penalty(engine, totals)
        for batch in batches(lineup.only(lineup.names), datasets)
        for name, engine in batch.engines.items()
        for data, totals in zip(batch.datasets, engine.totals(batch.counts), strict=True)
    }
    keys = zip(fits.session, fits.participant, fits.model, strict=True)
    penalties = np.array([penalty.get(key, np.nan) for key in keys])
    table = fits[[*KEYS, "g2"]].assign(penalty=penalties, fia=fits.g2 / 2 + penalties)
    return table.dropna().reset_index(drop=True)


def fia_penalty(engine: Engine, totals: Floats) -> float:
    """k/2 ln(N/2π) + ln ∫ √det I(θ) dθ. NaN unless the model is an identified processing tree."""
    model, size = engine.model, engine.tape.parameters
    if size > MOST_PARAMETERS or not model.is_processing_tree:
        return np.nan
    if identify(engine, totals).rank < size:
        return np.nan
    trials = sum(totals[tree[0]] for tree in model.trees)
    shares = tuple(totals[model.columns] / trials)
    return size / 2 * np.log(trials / (2 * np.pi)) + _log_volume(engine, shares)


@lru_cache(maxsize=1024)
def _log_volume(engine: Engine, shares: tuple[float, ...]) -> float:
    size, (lower, upper, _) = engine.tape.parameters, engine.box
    if not size:
        return 0.0
    # The integrand soars at the bounds, as the arcsine density that the points follow does.
    angles = np.pi * (qmc.Sobol(size, rng=0).random(DRAWS) + 2.0**-31)
    points = lower + (upper - lower) * np.sin(angles / 2) ** 2
    logs = np.log(np.pi / 2 * (upper - lower) * np.sin(angles)).sum(axis=1)
    block = max(1, BLOCK_BYTES // (8 * size * len(shares)))
    for rows in np.split(np.arange(DRAWS), range(block, DRAWS, block)):
        p = values(engine.tape, points[rows])
        scaled = (
            jacobians(engine.tape, points[rows])
            * np.sqrt(shares / np.maximum(p, 1e-300))[..., None]
        )
        logs[rows] += np.linalg.slogdet(scaled.transpose(0, 2, 1) @ scaled)[1] / 2
    return logsumexp(logs) - np.log(DRAWS)
