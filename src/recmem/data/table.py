"""Tables as users save them: CSV, TSV, R's write.table, workbooks, or a DataFrame.

    table = open_table(path, expected=["participant", "rt"])
    participant, rt = table.require("participant"), table.require("rt")
    for block in table.blocks([participant, rt]):
        names = block.convert(participant, str)
        times = block.numbers(rt)

A block is a run of rows, so memory does not grow with the file. Its cells are text without outer
spaces, and it knows their row numbers: a conversion that fails names the file, row and value.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineWorkbook

from recmem.base import limits
from recmem.base.arrays import Bools, Floats, Ints
from recmem.base.errors import InputError
from recmem.base.text import listed, open_text, quoted, require_file, suggestion, unreadable
from recmem.data import cells
from recmem.data.delimited import read_delimited
from recmem.data.layout import HEAD_ROWS, Layout, find_delimiter, find_layout, names_found, split

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
BLOCK_CELLS = 2_000_000


@dataclass(frozen=True)
class Column:
    """Each distinct text once, so that it is interpreted once."""

    texts: list[str]
    codes: Ints


@dataclass(frozen=True)
class Block:
    name: str
    header: tuple[str, ...]
    rows: Ints  # as a spreadsheet numbers them
    columns: dict[int, Column]

    def __len__(self) -> int:
        return len(self.rows)

    def only(self, place: int) -> "Block":
        return Block(self.name, self.header, self.rows, {place: self.columns[place]})

    def where(self, kept: Bools) -> "Block":
        if kept.all():
            return self
        columns = {}
        for place, column in self.columns.items():
            codes, used = pd.factorize(column.codes[kept])
            columns[place] = Column([column.texts[code] for code in used.tolist()], codes)
        return Block(self.name, self.header, self.rows[kept], columns)

    def convert(
        self, place: int, meaning: Callable[[str], Any], kind: Any = object
    ) -> NDArray[Any]:
        """The meaning of each cell. `meaning` refuses one with ValueError("is not ...")."""
        column = self.columns[place]
        values = []
        for text in column.texts:
            try:
                values.append(meaning(text))
            except ValueError as problem:
                row = self.rows[np.argmax(column.codes == len(values))]
                raise InputError(
                    f"{self.name}, row {row}, column {quoted(self.header[place])}: "
                    f"{quoted(text) if text else 'an empty cell'} {problem}."
                ) from None
        return np.array(values, dtype=kind)[column.codes]

    def numbers(self, place: int) -> Floats:
        """Measurements, with NaN for the usual spellings of a missing value."""
        thousands = cells.thousands_mark(self.columns[place].texts)

        def measurement(text: str) -> float:
            value = cells.number(text, thousands)
            if math.isnan(value) and not cells.is_missing(text):
                raise ValueError("is not a number. Leave the cell empty if the value is missing")
            return value

        return self.convert(place, measurement, float)


@dataclass(frozen=True)
class Table:
    """Columns go by their place in `header`, since names may repeat or be empty."""

    name: str
    header: tuple[str, ...]
    read: Callable[[list[int]], Iterable[tuple[Ints, dict[int, Column]]]]

    def find(self, name: str) -> int | None:
        """The column of that name, in any letter case unless that leaves a choice."""
        for spelling in (str, cells.folded):
            wanted = spelling(name)
            places = [place for place, own in enumerate(self.header) if spelling(own) == wanted]
            if len(places) > 1:
                raise InputError(
                    f"{self.name} has {len(places)} columns called {quoted(name)}. Keep one."
                )
            if places:
                return places[0]
        return None

    def require(self, name: str, remedy: str = "") -> int:
        if (place := self.find(name)) is None:
            raise InputError(
                f"{self.name} has no column {quoted(name)}.{suggestion(name, self.header)} "
                f"Its columns are {listed(self.header, 60)}. {remedy}".strip()
            )
        return place

    def blocks(self, places: Iterable[int]) -> Iterator[Block]:
        """The rows that hold anything in these columns."""
        for rows, columns in self.read(sorted(set(places))):
            block = Block(self.name, self.header, rows, columns)
            empty, heading = np.ones((2, len(block)), dtype=bool)
            for place in columns:
                if empty.any():
                    empty &= block.convert(place, "".__eq__, bool)
                if heading.any():  # files joined end to end repeat their header
                    heading &= block.convert(place, self.header[place].__eq__, bool)
            if len(block := block.where(~(empty | heading))):
                limits.refuse_above(limits.ROWS, block.rows[-1] - HEAD_ROWS, "rows", self.name)
                yield block


def open_table(path: Path, expected: Collection[str] = ()) -> Table:
    """`expected` are names that the header may hold, which help to find it below a title."""
    if path.suffix.lower() in WORKBOOKS:
        return _open_workbook(path, expected)
    try:
        with open_text(path) as file:
            lines = list(islice(file, 5 * HEAD_ROWS))
    except UnicodeError:
        raise unreadable(path) from None
    delimiter = find_delimiter(lines, expected)
    head = split(lines, delimiter)
    if not any(map(any, head)):
        raise InputError(f"{path} is empty.")
    layout = find_layout(head, expected, path)
    return Table(str(path), layout.header, partial(_read_text, path, delimiter, layout))


def table_of(frame: pd.DataFrame, name: str) -> Table:
    """A DataFrame as a table, with its rows numbered from 1 and any labels in its index first."""
    levels = [level for level in frame.index.names if level and level not in frame.columns]
    if levels:
        frame = frame.reset_index(levels)
    elif frame.index.names == [None] and pd.api.types.is_string_dtype(frame.index):
        frame = frame.reset_index(names=[""])
    header = tuple(str(column).strip() for column in frame.columns)
    return Table(name, header, partial(_read_frame, frame, 1))


def _read_frame(
    frame: pd.DataFrame, first_row: int, places: list[int]
) -> Iterator[tuple[Ints, dict[int, Column]]]:
    size = BLOCK_CELLS // max(len(places), 1)
    for start in range(0, len(frame), size):
        part = frame.iloc[start : start + size]
        rows = first_row + start + np.arange(len(part))
        yield rows, {place: _column(part.iloc[:, place]) for place in places}


def _column(values: pd.Series) -> Column:
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return Column(list(map(_as_text, distinct.tolist())), codes)


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):  # a workbook stores participant 7 as 7.0
        return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
    return "" if pd.isna(value) else str(value)


def _read_text(
    path: Path, delimiter: str, layout: Layout, places: list[int]
) -> Iterator[tuple[Ints, dict[int, Column]]]:
    for part in read_delimited(path, delimiter, layout, places, BLOCK_CELLS):
        yield part.index.to_numpy(), {place: _column(part[place]) for place in places}


def _open_workbook(path: Path, expected: Collection[str]) -> Table:
    require_file(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False)
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise InputError(f"{path} cannot be read as a workbook ({error}). Save it again.") from None
    layouts = {}
    for name, sheet in sheets.items():
        head = sheet.to_python(skip_empty_area=False, nrows=HEAD_ROWS)
        if any(map(any, texts := [list(map(_as_text, row)) for row in head])):
            layouts[name] = find_layout(texts, expected, path)
    name = _data_sheet(path, layouts, expected)
    layout = layouts[name]
    frame = pd.DataFrame(
        sheets[name].to_python(skip_empty_area=False)[layout.skipped :], dtype=object
    )
    return Table(str(path), layout.header, partial(_read_frame, frame, layout.skipped + 1))


def _data_sheet(path: Path, layouts: dict[str, Layout], expected: Collection[str]) -> str:
    wanted = set(map(cells.folded, expected))

    def fit(name: str) -> tuple[int, bool]:
        header = layouts[name].header
        return names_found(header, wanted), len(header) > 1

    if not layouts:
        raise InputError(f"{path} is empty.")
    best = [name for name in layouts if fit(name) == max(map(fit, layouts))]
    if len(best) > 1:
        raise InputError(
            f"{path} has several sheets that could hold the data: {listed(best)}. "
            "Put the data on one sheet, or each sheet in a file of its own."
        )
    return best[0]
