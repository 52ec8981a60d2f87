"""A study's data, from whichever kind of file holds them."""

import glob
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from recmem import limits
from recmem.data.counts import CountRow, read_counts
from recmem.data.design import DataSet, Design
from recmem.data.mdt import read_mdt
from recmem.data.plausibility import check_direction, check_rt_unit
from recmem.data.selection import Filter, expected_names
from recmem.data.source import Source
from recmem.data.table import open_table, table_of
from recmem.data.tally import tally
from recmem.data.trials import ROLES, Exclusions, read_trials
from recmem.errors import InputError
from recmem.text import listed, quoted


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
        return _from_counts(source, origin, category_names)
    tables = (open_table(path, expected_names(source, ROLES)) for path in source.files())
    name_by_file = glob.has_magic(source.trials or "")
    return _from_trials(*read_trials(tables, source, origin, name_by_file), source, origin, rt_unit)


def data_from_trials(frame: pd.DataFrame, source: Source, origin: str, rt_unit: str = "ms") -> Data:
    trials, exclusions = read_trials([table_of(frame, "The table of trials")], source, origin)
    return _from_trials(trials, exclusions, source, origin, rt_unit)


def _from_trials(
    trials: pd.DataFrame, exclusions: Exclusions, source: Source, origin: str, rt_unit: str
) -> Data:
    assert source.task and source.scale  # or no trials could have been read
    if source.reverse:
        trials["rating"] = source.scale + 1 - trials["rating"]
    datasets, category = tally(trials, source.task, source.scale, origin)
    trials["category"] = category.astype(np.int32)
    if "rt" in trials:
        times = trials.pop("rt").to_numpy()
        # Programs write 0, -1 or -999 where they timed nothing.
        if (timed := times > 0).any():
            check_rt_unit(times[timed], rt_unit, origin)
            trials["rt"] = np.where(timed, times * (1000 if rt_unit == "s" else 1), np.nan)
    return _checked(datasets, trials, exclusions, source, origin)


def _from_counts(source: Source, origin: str, category_names: Collection[str]) -> Data:
    keep, design = Filter(source, origin), source.stated_design()
    exclusions: Exclusions = Counter()
    datasets: list[DataSet] = []
    seen: dict[tuple[str, str], str] = {}
    first = None
    for number, row in enumerate(_count_rows(source, keep, category_names), 1):
        limits.refuse_above(limits.DATA_SETS, number, "rows of counts", source.counts)
        limits.refuse_above(limits.COUNTS, number * len(row.counts), "counts", source.counts)
        if first is None:
            first, order = row, _scale_order(row, design, bool(source.reverse), origin)
            categories = tuple(row.categories[place] for place in order)
        who = row.session, str(number) if row.participant is None else row.participant
        if row.excluded or not any(row.counts):
            exclusions[*who, row.excluded or "no trials"] += sum(row.counts)
            continue
        if who in seen:
            raise InputError(
                f"{row.where}: participant {quoted(who[1])} already has counts, at {seen[who]}. "
                "Add the two up, or name the column that tells them apart as the 'session'."
            )
        seen[who] = row.where
        counts = _in_order_of(first, row)
        datasets.append(DataSet(*who, tuple(counts[place] for place in order), categories, design))
    keep.check_all_met()
    if not datasets:
        raise InputError(f"{source.counts} holds no counts.")
    return _checked(datasets, None, exclusions, source, origin)


def _count_rows(source: Source, keep: Filter, names: Collection[str]) -> Iterator[CountRow]:
    for path in source.files():
        is_mdt = path.suffix.lower() == ".mdt"
        yield from read_mdt(path) if is_mdt else read_counts(path, source, keep, names)


def _in_order_of(first: CountRow, row: CountRow) -> Sequence[int]:
    if row.categories == first.categories:
        return row.counts
    by_name = dict(zip(row.categories, row.counts, strict=True))
    if sorted(by_name) != sorted(first.categories) or len(by_name) < len(row.counts):
        odd = sorted(set(row.categories) ^ set(first.categories)) or row.categories
        raise InputError(
            f"{row.where}: the categories differ from those at {first.where}, in {listed(odd)}."
        )
    return [by_name[name] for name in first.categories]


def _scale_order(row: CountRow, design: Design | None, reverse: bool, origin: str) -> Iterable[int]:
    """The place among the file's categories of each of the design's."""
    if design is None:
        return range(len(row.counts))
    names = design.categories
    if len(names) != len(row.counts):
        raise InputError(
            f"{origin}: {len(design.trees)} trees of {design.scale} points make {len(names)} "
            f"counts, but {row.where} has {len(row.counts)}: {listed(row.categories)}. "
            "List columns that are not counts under 'columns: {ignore: [...]}'."
        )
    places = {name.casefold(): place for place, name in enumerate(row.categories)}
    order = [places.get(name.casefold(), -1) for name in names]
    if sorted(order) != list(range(len(names))):  # the header has names of its own
        order = list(range(len(names)))
    return list(np.reshape(order, (-1, design.scale))[:, :: -1 if reverse else 1].flat)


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
