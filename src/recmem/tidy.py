"""Tidy CSV tables, at full precision and safe to open in a spreadsheet."""

import re
from pathlib import Path

import pandas as pd

# A spreadsheet runs such text as a formula unless it follows an apostrophe. Text that already
# starts with an apostrophe gets one too, so that distinct labels stay distinct.
FORMULA = re.compile(r"(?![+-]?\d*\.?\d+$)[=+\-@\t\r']")
# Columns that hold users' text or may be blank, in any table.
LABELS = (
    *("session", "participant", "condition", "strength", "group", "category", "parameter"),
    *("model", "first", "second", "restricted", "general", "generator", "chosen"),
    *("winner", "winner_at_cutoff", "flag", "symbol", "stimulus"),
)


def write_csv(table: pd.DataFrame, path: Path, simulated: bool = False) -> None:
    inert = table.assign(simulated=True) if simulated else table.copy(deep=False)
    for name in table.select_dtypes(["object", "string", "category"]):
        cells = table[name].unique()
        risky = [cell for cell in cells if isinstance(cell, str) and FORMULA.match(cell)]
        if risky:
            inert[name] = table[name].astype(object).replace({cell: f"'{cell}" for cell in risky})
    inert.to_csv(path, index=False, lineterminator="\n")


def read_csv(path: Path) -> pd.DataFrame:
    """The reverse of `write_csv`: labels such as `007` and `NA` come back as they went in."""
    header = pd.read_csv(path, nrows=0).columns
    labels = [name for name in header if name in LABELS]
    table = pd.read_csv(
        path,
        dtype=dict.fromkeys(labels, str),
        keep_default_na=False,
        na_values={name: [""] for name in header if name not in labels},
    )
    return table.assign(**{name: table[name].str.removeprefix("'") for name in labels})
