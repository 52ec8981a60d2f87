"""Data that can be read, but hardly as the study file says."""

import numpy as np
import pandas as pd

from recmem.base.errors import InputError
from recmem.base.text import quoted
from recmem.data.cells import likely_unit
from recmem.data.design import SIDES, DataSet

# Nobody is this many times faster or slower than another.
SPEED_RATIO = 200
# Below chance by this many standard errors is rare by luck: 1 participant in 200.
FAR_BELOW_CHANCE = -2.58


def check_rt_unit(
    times: pd.Series,
    participants: pd.Series,
    unit: str,
    origin: str,
    key: str = "'rt: {{unit: {}}}'",
) -> None:
    """`key` spells the setting of the unit, for the remedy."""
    medians = times.groupby(participants, observed=True).median()
    if medians.max() > SPEED_RATIO * medians.min():
        raise InputError(
            f"{origin}: the median response time is {medians.min():g} for participant "
            f"{quoted(medians.idxmin())} and {medians.max():g} for {quoted(medians.idxmax())}, "
            "which looks like a mix of seconds and milliseconds. Convert the data to one unit."
        )
    if (likely := likely_unit(median := medians.median())) != unit:
        words = {"s": "seconds", "ms": "milliseconds"}
        raise InputError(
            f"{origin}: the median response time is {median:g}, which looks like {words[likely]}, "
            f"not {words[unit]}. Set {key.format(likely)}."
        )


def check_direction(datasets: list[DataSet], origin: str) -> None:
    scores = [score for score in map(_discrimination, datasets) if score is not None]
    below = sum(score < FAR_BELOW_CHANCE for score in scores)
    if 2 * below > len(scores) and (design := datasets[0].design):
        low, high = SIDES[design.task]
        raise InputError(
            f"{origin}: {below} of {len(scores)} participants are far below chance, so the scale "
            f"looks reversed. If 1 means sure {high}, set 'reverse: true'. If the stimuli {low} "
            f"and {high} are swapped, correct 'codes' or 'trees'. If the data are right as they "
            "are, set 'reverse: false'."
        )


def _discrimination(dataset: DataSet) -> float | None:
    """The z score of the correlation between the stimulus and the rating."""
    if not (design := dataset.design):
        return None
    counts = np.reshape(dataset.counts, (-1, design.scale))
    sign = dict(zip(SIDES[design.task], (-1, 1), strict=True))
    side = np.array([sign.get(tree.stimulus, 0) for tree in design.trees])
    rating = np.arange(design.scale)
    by_tree, by_rating, total = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    side, rating = side - side @ by_tree / total, rating - rating @ by_rating / total
    spread = np.sqrt((side**2 @ by_tree) * (rating**2 @ by_rating) / total)
    return float(side @ counts @ rating / spread) if spread else None
