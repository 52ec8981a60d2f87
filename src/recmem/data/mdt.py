"""multiTree's data files: for each data set a title, `category count` lines, and `===`."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from recmem.base import limits
from recmem.base.errors import InputError
from recmem.base.text import quoted, read_text
from recmem.data import cells
from recmem.data.count_table import CountRow
from recmem.data.design import ONLY_SESSION, levels

END = re.compile(r"==+")
NUMBERED_COUNT = re.compile(r"[0-9]+\s+[0-9]+([.,][0-9]+)?")

Lines = list[tuple[int, str]]


def read_mdt(path: Path) -> Iterator[CountRow]:
    """Titles name the participants, if each data set has its own."""
    stripped = enumerate(map(str.strip, read_text(path).split("\n")), 1)
    lines = [(row, text) for row, text in stripped if text]
    runs = groupby(lines, lambda line: bool(END.fullmatch(line[1])))
    sets = [list(run) for is_end, run in runs if not is_end]
    titles = ["" if NUMBERED_COUNT.fullmatch(own[0][1]) else own[0][1] for own in sets]
    named = all(titles) and len(set(titles)) == len(titles)
    for title, own in zip(titles, sets, strict=True):
        where = f"{path}, line {own[0][0]}"
        counts = _counts(own[1:] if title else own, path)
        if not counts:
            raise InputError(f"{where}: no counts follow the title {quoted(title)}.")
        names = tuple(levels(counts) if all(map(str.isdecimal, counts)) else counts)
        in_order = tuple(counts[name] for name in names)
        yield CountRow(where, ONLY_SESSION, title if named else None, names, in_order)


def _counts(lines: Lines, path: Path) -> dict[str, float]:
    counts: dict[str, float] = {}
    limits.refuse_above(limits.CATEGORIES, len(lines), "categories", path)
    for row, text in lines:
        where, fields = f"{path}, line {row}", text.split()
        if len(fields) != 2:
            raise InputError(f"{where}: {quoted(text)} should be a category and its count.")
        if fields[0] in counts:
            raise InputError(
                f"{where}: the category {quoted(fields[0])} appears twice. "
                "End each data set with a line of ===."
            )
        try:
            counts[fields[0]] = cells.count(fields[1])
        except ValueError as problem:
            place = f"{where}, category {quoted(fields[0])}"
            raise InputError(f"{place}: {quoted(fields[1])} {problem}.") from None
    return counts
