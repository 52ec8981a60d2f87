"""Fits the models to each session's summed counts."""

import pandas as pd

from recmem.stats.classical import compromise_critical_value


def aggregate_table(fits: pd.DataFrame) -> pd.DataFrame:
    """The fits to each session's summed counts, beside their compromise critical value."""
    critical = list(map(compromise_critical_value, fits.df, fits.trials))
    return fits.drop(columns="participant").assign(critical_value=critical)
