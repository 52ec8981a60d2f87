"""Whether one model lies inside another, and whether χ² holds for the test between them."""

from functools import lru_cache

import numpy as np

from recmem.base.arrays import Floats
from recmem.base.errors import InputError
from recmem.fitting.embedding import embed
from recmem.fitting.engine import Engine
from recmem.fitting.identification import identify, row_space
from recmem.fitting.records import BOUND, NOT_IDENTIFIED, ORDER
from recmem.fitting.starts import generic_points

POINTS, TRIALS = 8, 1000.0


def nesting_flag(restricted: Engine, general: Engine, totals: Floats) -> str:
    return _nesting_flag(restricted, general, tuple(totals > 0))


@lru_cache(maxsize=256)
def _nesting_flag(restricted: Engine, general: Engine, seen: tuple[bool, ...]) -> str:
    totals, points = TRIALS * np.array(seen), generic_points(restricted, POINTS)
    inside = embed(restricted, points, general, np.tile(totals, (len(points), 1)))
    if np.quantile(inside.g2, 0.8) > 0.01:
        inner, outer = restricted.model.name, general.model.name
        raise InputError(
            f"Model {inner} is not nested in {outer}: it predicts data that {outer} cannot fit. "
            "Write each pair under 'nested' as [restricted, general], or compare these two by AIC."
        )
    rank = identify(general, totals).rank
    if rank == identify(restricted, totals).rank:
        return ORDER
    lower, upper, _ = general.box
    # A fit that should end on a bound comes only so close when the likelihood is flat there.
    exact = np.where(inside.points - lower < 1e-3, lower, inside.points)
    exact = np.where(upper - exact < 1e-3, upper, exact)
    jacobians = general.slopes(exact)[0][:, totals[general.model.columns] > 0]
    if max(len(row_space(jacobian * general.widths)) for jacobian in jacobians) < rank:
        return NOT_IDENTIFIED
    return BOUND if general.at_bounds(exact).any(axis=1).all() else ""
