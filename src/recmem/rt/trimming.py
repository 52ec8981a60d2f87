"""The rule for outlying response times, which only the second fit beside Table 2 applies."""

import numpy as np
import pandas as pd

FASTEST_MS = 200
DEVIATIONS = 3


def trimmed(trials: pd.DataFrame) -> pd.DataFrame:
    """Drop the fast RTs, and then those far from the participant's mean log RT."""
    logs = np.log(trials.rt.where(trials.rt >= FASTEST_MS))
    own = logs.groupby(trials.participant, observed=True)
    far = (logs - own.transform("mean")).abs() > DEVIATIONS * own.transform("std")
    return trials[logs.notna() & ~far]
