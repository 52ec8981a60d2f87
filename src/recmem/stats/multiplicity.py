"""Corrects p values for their number."""

import numpy as np

from recmem.base.arrays import Floats


def holm(p: Floats) -> Floats:
    """Holm's (1979) adjusted p values. statsmodels' collect garbage, at 0.3 s for each family."""
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)
