"""A job's tidy tables, which go by the names of its inputs and outputs."""

from pathlib import Path

import pandas as pd

from recmem.tidy import read_csv, write_csv
from recmem.workflow.job import Job


def read_tables(job: Job, but: tuple[str, ...] = ()) -> dict[str, pd.DataFrame]:
    return {
        name: read_csv(path).drop(columns="simulated", errors="ignore")
        for name, path in vars(job.input).items()
        if isinstance(path, Path) and path.suffix == ".csv" and name not in but
    }


def write_tables(job: Job, tables: dict[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        write_csv(table, getattr(job.output, name), job.settings["simulated"])
