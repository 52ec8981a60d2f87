"""Tabulates the participants' fits."""

import pandas as pd

from recmem.fitting import tables
from recmem.fitting.records import Record


def fit_tables(records: list[Record], models: list[str]) -> dict[str, pd.DataFrame]:
    return {
        "fits": tables.fits_table(records),
        "nested_tests": tables.nested_table(records),
        "predictions": tables.predictions_table([r for r in records if r.model in models]),
    }


def parameter_tables(records: list[Record]) -> dict[str, pd.DataFrame]:
    parameters = tables.parameters_table(records)
    return {"parameters": parameters, "mean_parameters": tables.mean_parameters(parameters)}
