"""The probability that each response came from the 2HTM's detect-old state."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from recmem.base.arrays import Floats
from recmem.data.design import UNSTUDIED, WHO
from recmem.fitting.records import Record

UNSTUDIED_LEVEL, STUDIED_LEVEL = "new", "studied"


def detection_probabilities(record: Record) -> Floats:
    """For each category, Do·δo(k) / P(response) if it is correct for a studied item, or else 0."""
    design = record.data.design
    assert design  # the 2HTM cannot be fitted without one
    levels = design.scale // 2
    expected = record.expected.reshape(-1, design.scale)
    detected = np.zeros(expected.shape)
    for row, tree in enumerate(design.trees):
        if tree.studied and expected[row].any():
            cell = set(zip(design.factors, tree.levels, strict=False))
            value = {
                e.symbol: e.estimate
                for e in record.estimates
                if e.strength in ("", tree.strength) and cell.issuperset(e.levels)
            }
            delta_o = [value.get(f"delta_o{k + 1}", 1) for k in range(levels)]
            detected[row, -levels:] = value["Do"] * np.array(delta_o)
            detected[row] = detected[row, :: -1 if tree.stimulus == "left" else 1]
    if np.isnan(detected).any():  # the design does not identify the state
        return np.full(expected.size, np.nan)
    shares = detected * expected.sum(axis=1, keepdims=True) / np.maximum(expected, 1e-300)
    return np.minimum(shares, 1).ravel()


def timed_trials(
    trials: pd.DataFrame, records: list[Record], model: str, limits: Sequence[float] | None
) -> pd.DataFrame:
    return rt_trials(trials, [record for record in records if record.model == model], limits)


def rt_trials(
    trials: pd.DataFrame, threshold_fits: Sequence[Record], limits: Sequence[float] | None
) -> pd.DataFrame:
    """The trials with an RT inside `limits`. Without a 2HTM fit, `p_detect` is NaN."""
    trials = trials[trials.rt.between(*(limits or (-np.inf, np.inf)))].reset_index(drop=True)
    p_detect, categories = np.full(len(trials), np.nan), trials.category.to_numpy()
    rows_of = trials.groupby(WHO, observed=True).indices
    for record in threshold_fits:
        rows = rows_of.get(record.data.key, [])
        p_detect[rows] = detection_probabilities(record)[categories[rows]]
    labels = trials.strength.cat.categories
    unstudied = UNSTUDIED_LEVEL
    while unstudied in labels:
        unstudied += "_"
    strength = trials.strength.cat.set_categories(labels.union([unstudied, STUDIED_LEVEL]))
    strength = strength.mask(strength == "", STUDIED_LEVEL).mask(
        trials.stimulus.isin(UNSTUDIED), unstudied
    )
    columns = trials[["participant", "session", "group", "condition"]]
    return columns.assign(strength=strength, rt=trials.rt, p_detect=p_detect)
