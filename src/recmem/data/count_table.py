"""Tables with a row per participant and a column per category."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from recmem.base import limits
from recmem.base.arrays import Ints
from recmem.base.errors import InputError
from recmem.data import cells
from recmem.data.design import ONLY_SESSION
from recmem.data.selection import Filter, expected_names, filtered_by, find_columns, label
from recmem.data.source import Source
from recmem.data.table import Block, Table, open_table

ROLES = ("session", "participant")


@dataclass(frozen=True)
class CountRow:
    where: str
    session: str
    participant: str | None  # None where the file names nobody
    categories: tuple[str, ...]
    counts: tuple[int, ...]
    excluded: str = ""  # the reason


def open_counts(path: Path, source: Source, category_names: Collection[str]) -> Table:
    return open_table(path, [*expected_names(source, ROLES), *category_names])


def read_count_table(table: Table, source: Source, keep: Filter) -> Iterator[CountRow]:
    places, filters = find_columns(table, source, ROLES, keep.origin), keep.places(table)
    remedy = f"Correct 'columns.ignore' in {keep.origin}."
    ignored = [table.require(name, remedy) for name in source.columns.ignore]
    others = {*places.values(), *filters.values(), *ignored, table.find("simulated")}
    counted = [place for place, name in enumerate(table.header) if name and place not in others]
    unnamed = [place for place, name in enumerate(table.header) if not name]
    categories = _category_names(table, counted)
    for block in table.blocks([*places.values(), *filters.values(), *counted, *unnamed]):
        for place in unnamed:
            if any(table.header[:place]):
                block.convert(place, _refuse_unnamed)
            elif any(block.columns[place].texts):  # the row names of R, or the index of pandas
                places.setdefault("participant", place)
        reasons = np.full(len(block), "", dtype=object)
        for name, place in reversed(filters.items()):
            reasons[~keep.passes(block, name, place, places.values())] = filtered_by(name)
        kept = reasons == ""
        counts = np.zeros((len(block), len(counted)), dtype=np.int64)
        good, dropped = block.where(kept), block.where(~kept)
        for column, place in enumerate(counted):
            counts[kept, column] = _counts(good, place)
            counts[~kept, column] = dropped.convert(place, _count_or_zero, np.int64)
        for place in places.values():
            good.convert(place, label)
        labels = {role: block.convert(place, str) for role, place in places.items()}
        for i, row in enumerate(block.rows):
            session = labels["session"][i] if "session" in labels else ONLY_SESSION
            participant = labels["participant"][i] if "participant" in labels else None
            own = tuple(counts[i].tolist())
            yield CountRow(
                f"{table.name}, row {row}", session, participant, categories, own, reasons[i]
            )


def _category_names(table: Table, counted: list[int]) -> tuple[str, ...]:
    limits.refuse_above(limits.CATEGORIES, len(counted), "categories", table.name)
    names = tuple(table.header[place] for place in counted)
    if len(names) < 2:
        raise InputError(f"{table.name} needs a column of counts for each response category.")
    return names


def _counts(block: Block, place: int) -> Ints:
    if not any(
        cells.is_number(text) or cells.is_missing(text) for text in block.columns[place].texts
    ):
        block.convert(place, _refuse_text)
    return block.convert(place, cells.count, np.int64)


def _refuse_text(_: str) -> None:
    raise ValueError(
        "is not a count. If the column holds something else, name it under 'columns' as "
        "'participant' or 'session', or list it under 'ignore'"
    )


def _refuse_unnamed(text: str) -> None:
    if text:
        raise ValueError("stands in a column without a name. Name the column or remove it")


def _count_or_zero(text: str) -> int:
    try:
        return cells.count(text)
    except ValueError:
        return 0
