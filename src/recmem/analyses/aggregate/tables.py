"""Fits the models to each session's summed counts."""

import pandas as pd

from recmem.data.aggregate import aggregated
from recmem.data.design import DataSet
from recmem.fitting.describe import fit_records
from recmem.fitting.tables import fits_table, predictions_table
from recmem.models.lineup import Lineup
from recmem.stats.classical import compromise_critical_value


def aggregate_tables(lineup: Lineup, datasets: list[DataSet]) -> dict[str, pd.DataFrame]:
    records = fit_records(lineup, aggregated(datasets))
    fits, named = fits_table(records), [r for r in records if r.model in lineup.names]
    critical = list(map(compromise_critical_value, fits.df, fits.trials))
    return {
        "aggregate": fits.drop(columns="participant").assign(critical_value=critical),
        "aggregate_predictions": predictions_table(named).drop(columns="participant"),
    }
