"""Keeps a few extreme estimates from deciding a test."""

import numpy as np

from recmem.base.arrays import Bools, Floats, Ints

FENCE = 1.5  # Tukey's, in interquartile ranges


def winsorised(values: Floats, cells: Ints, trusted: Bools) -> Floats:
    """Moves each value that lies beyond all ordinary ones to the most extreme of those.

    A value is ordinary if it is trusted and its distance from its cell's median is within Tukey's
    fences. One range serves every cell, so the order of the values stays, and so does a cell
    that lies far from the others.
    """
    if not trusted.any():
        return np.full(len(values), np.nan)
    kept, cells = values[trusted], cells[trusted]
    distances = kept.copy()
    for cell in np.unique(cells):
        distances[cells == cell] -= np.median(kept[cells == cell])
    low, high = np.quantile(distances, [0.25, 0.75])
    reach = FENCE * (high - low)
    if reach > 1e-4:  # otherwise most lie on a bound, and the fences would flatten all the rest
        kept = kept[(distances >= low - reach) & (distances <= high + reach)]
    return np.clip(values, kept.min(), kept.max())
