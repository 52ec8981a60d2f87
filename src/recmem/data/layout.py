"""Where a table starts in its file, and what separates its cells."""

import csv
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from recmem.base.errors import InputError
from recmem.base.text import listed
from recmem.data.cells import folded, is_number, number

DELIMITERS = "\t;,| "  # of two that fit equally well, the earlier is less likely to be in a cell
HEAD_ROWS = 200

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Layout:
    header: tuple[str, ...]
    skipped: int  # the rows above the first row of data
    width: int


def split(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    rows: list[list[str]] = []
    try:
        for row in islice(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), HEAD_ROWS):
            rows.append([cell.strip() for cell in row])
    except csv.Error:  # a huge cell, as jsPsych writes: the rows so far must do
        pass
    return rows


def find_delimiter(lines: Sequence[str], expected: Collection[str]) -> str:
    """The one that reveals the expected names, or else cuts most rows into equally many cells."""
    wanted = set(map(folded, expected))

    def fit(delimiter: str) -> tuple[int, float]:
        rows = [row for row in split(lines, delimiter) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return -1, 0
        width, alike = widths.most_common(1)[0]
        named = max(names_found(row, wanted) for row in rows)
        # R's header is one cell short. Spaces also stand inside cells, so they must fit better.
        return named, alike + (widths[width - 1] > 0) - (1.5 if delimiter == " " else 0)

    return max(DELIMITERS, key=fit)


def find_layout(rows: Rows, expected: Collection[str], where: object) -> Layout:
    """`rows` are the first of a table, and not all empty."""
    wanted = set(map(folded, expected))
    place = _header_row(rows, wanted)
    header = list(rows[place])
    below = [row for row in rows[place + 1 :] if any(row)]
    if _is_data(header, wanted):
        numbers = list(map(number, filter(is_number, header)))
        if len(numbers) > 3 and numbers == sorted(set(numbers)):
            raise InputError(
                f"{where}, row {place + 1}: {listed(header)} could be counts or the numbers of "
                "categories. Start the table with a header of names, such as c1, c2, c3."
            )
        names = [f"V{column}" for column in range(1, _extent(header) + 1)]  # as R names them
        return Layout(tuple(names), place, max(map(len, rows)))
    header = header[: _extent(header)]
    if _has_row_names(len(rows[place]), below):
        header.insert(0, "")
    width = max(len(header), len(rows[place]), *map(len, below))
    return Layout(tuple(header), place + 1, width)


def _has_row_names(headings: int, below: Rows) -> bool:
    """R's write.table gives them no heading. Some of its rows may end in an empty cell."""
    longer = sum(_extent(row) > headings for row in below)
    return 2 * longer > len(below) and all(_extent(r) <= headings + 1 <= len(r) for r in below)


def _header_row(rows: Rows, wanted: set[str]) -> int:
    """The row with most of the expected names, or else the fullest above the numbers."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(sorted(filter(None, filled), reverse=True)).most_common(1)[0][0]
    places = [place for place, size in enumerate(filled) if size >= max(usual - 1, min(usual, 2))]
    named = [names_found(row, wanted) for row in rows]
    if max(named) > 1:
        return named.index(max(named))
    if telling := [place for place in places if named[place]]:
        return max(telling, key=filled.__getitem__)
    numeric = (i for i, place in enumerate(places) if 2 * _numbers(rows[place]) >= filled[place])
    above = places[: next(numeric, 0)]
    wordy = [place for place in above if not _numbers(rows[place])] or above
    return max(wordy, key=lambda place: (filled[place], place), default=places[0])


def _is_data(row: Sequence[str], wanted: set[str]) -> bool:
    """Whether the first row holds counts. A header may number its categories, from 0 or 1."""
    numbers = list(filter(is_number, row))
    if 2 * len(numbers) <= sum(map(bool, row)) or set(numbers) <= wanted:
        return False
    if names_found([cell for cell in row if cell not in numbers], wanted):
        return False
    return not any(
        set(numbers) == {str(first + i) for i in range(len(numbers))} for first in (0, 1)
    )


def names_found(row: Sequence[str], wanted: set[str]) -> int:
    return len(wanted.intersection(map(folded, row)))


def _numbers(row: Sequence[str]) -> int:
    return sum(map(is_number, row))


def _extent(row: Sequence[str]) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)
