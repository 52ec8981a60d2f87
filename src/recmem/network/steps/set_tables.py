"""Tabulates the effect across the sets of items."""

import pandas as pd

from recmem.network.stimulus_sets import across_sets, set_effects


def set_tables(
    errors: pd.DataFrame, further_sets: list[pd.DataFrame], seed: int
) -> list[pd.DataFrame]:
    """`errors` are those of the run's own items, which are set 1."""
    effects = set_effects(pd.concat([errors.assign(set=1, seed=seed), *further_sets]))
    return [effects, across_sets(effects)]
