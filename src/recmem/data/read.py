"""A study's data, from whichever kind of file holds them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from recmem.data.counts import read_counts
from recmem.data.design import NEVER_TIMED, UNTIMED, DataSet
from recmem.data.plausibility import check_direction, check_rt_unit, check_scale
from recmem.data.selection import Exclusions, expected_names
from recmem.data.source import Source
from recmem.data.table import Table, open_table, table_of
from recmem.data.tally import tally
from recmem.data.trials import ROLES, read_trials


@dataclass(frozen=True)
class Data:
    """`trials` has a row per counted trial, and is None for a file of counts.

    Its columns are session, participant, condition, strength and stimulus (categoricals), rating
    (after any reversal), category (the place in that data set's counts) and, where the study has
    response times, rt (in ms, NaN where missing).
    """

    datasets: list[DataSet]
    trials: pd.DataFrame | None
    exclusions: pd.DataFrame  # session, participant, reason, trials


def read_data(
    source: Source, origin: str, rt_unit: str = "ms", category_names: Collection[str] = ()
) -> Data:
    """`origin` names the study file in messages.

    `category_names` are those of the study's .eqn models. They tell a header of numbers, such as
    11, 12, 21, 22, from a first row of counts.
    """
    if source.counts:
        datasets, exclusions = read_counts(source, origin, category_names)
        return _checked(datasets, None, exclusions, source, origin)
    expected = expected_names(source, ROLES)
    tables = ((open_table(path, expected), source.file_label(path)) for path in source.files())
    return _from_trials(tables, source, origin, rt_unit)


def data_from_trials(frame: pd.DataFrame, source: Source, origin: str, rt_unit: str = "ms") -> Data:
    return _from_trials([(table_of(frame, "The table of trials"), None)], source, origin, rt_unit)


def data_from_counts(frame: pd.DataFrame, source: Source, origin: str) -> Data:
    datasets, exclusions = read_counts(source, origin, (), table_of(frame, "The table of counts"))
    return _checked(datasets, None, exclusions, source, origin)


def _from_trials(
    tables: Iterable[tuple[Table, str | None]], source: Source, origin: str, rt_unit: str
) -> Data:
    trials, exclusions, two_steps = read_trials(tables, source, origin)
    assert source.task and source.scale  # or no trials could have been read
    if not source.confirm_scale:
        check_scale(trials, source.scale, source.lowest, two_steps, origin)
    if source.reverse:
        trials["rating"] = source.scale + 1 - trials["rating"]
    datasets, category = tally(trials, source.task, source.scale, origin)
    trials["category"] = category.astype(np.int32)
    if "rt" in trials:
        times = trials.pop("rt")
        # Programs write 0, -1 or -999 where they timed nothing.
        if (times := times.where(times > 0)).notna().any():
            check_rt_unit(times, trials["participant"], rt_unit, origin)
            trials["rt"] = times * (1000 if rt_unit == "s" else 1)
            exclusions |= _untimed(trials)
    return _checked(datasets, trials, exclusions, source, origin)


def _untimed(trials: pd.DataFrame) -> dict[tuple[str, str, str], int]:
    missing = trials.rt.isna().groupby([trials.session, trials.participant], observed=True)
    return {
        (session, participant, NEVER_TIMED if untimed == size else UNTIMED): untimed
        for (session, participant), untimed, size in missing.agg(["sum", "size"]).itertuples()
        if untimed
    }


def _checked(
    datasets: list[DataSet],
    trials: pd.DataFrame | None,
    exclusions: Exclusions,
    source: Source,
    origin: str,
) -> Data:
    if source.reverse is None:
        check_direction(datasets, origin)
    rows = sorted((*who, count) for who, count in exclusions.items())
    return Data(
        datasets, trials, pd.DataFrame(rows, columns=["session", "participant", "reason", "trials"])
    )
