"""The p value of a G² statistic."""

from typing import Any

import numpy as np
from scipy.special import chdtrc


def chi_square_p(g2: Any, df: Any) -> Any:
    return np.where(df > 0, chdtrc(np.maximum(df, 1), g2), np.nan)
