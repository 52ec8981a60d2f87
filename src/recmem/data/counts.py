"""From files of counts to a data set per participant."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from recmem.base import limits
from recmem.base.errors import InputError
from recmem.base.text import listed, quoted
from recmem.data.count_table import NO_TRIALS, CountRow, open_counts, read_count_table
from recmem.data.design import ONLY_SESSION, DataSet, Design
from recmem.data.mdt import read_mdt
from recmem.data.selection import EMPTY_FILE, Exclusions, Filter
from recmem.data.source import Source
from recmem.data.table import Table

TOTAL = re.compile(r"\b(totals?|sums?|all|overall|aggregated?|gesamt|summe)\b", re.IGNORECASE)


def read_counts(
    source: Source, origin: str, category_names: Collection[str], table: Table | None = None
) -> tuple[list[DataSet], Exclusions]:
    """From `table`, or else from the files that `source` names."""
    keep, design = Filter(source, origin), source.stated_design()
    exclusions: Exclusions = defaultdict(int)
    rows = list(
        read_count_table(table, source, keep)
        if table
        else _rows(source, keep, category_names, exclusions)
    )
    keep.check_all_met()
    kept: dict[tuple[str, str], CountRow] = {}
    for number, row in enumerate(rows, 1):
        who = row.session, str(number) if row.participant is None else row.participant
        if reason := _reason_to_exclude(row, rows):
            exclusions[*who, reason] += sum(row.counts)
        elif kept.setdefault(who, row) is not row:
            raise InputError(
                f"{row.where}: participant {quoted(who[1])} already has counts, at "
                f"{kept[who].where}. Add the two up, or name the column that tells them apart "
                "as the 'session'."
            )
    if not kept:
        raise InputError(f"{source.counts} holds no counts.")
    _check_not_shares(list(kept.values()))
    first = rows[0]
    order = _design_order(first, design, bool(source.reverse), origin)
    categories = tuple(first.categories[place] for place in order)
    datasets = []
    for who, row in kept.items():
        counts = _in_order_of(first, row)
        datasets.append(DataSet(*who, tuple(counts[place] for place in order), categories, design))
    return datasets, exclusions


def _rows(
    source: Source, keep: Filter, names: Collection[str], exclusions: Exclusions
) -> Iterator[CountRow]:
    number = 0
    for path in source.files():
        is_mdt = path.suffix.lower() == ".mdt"
        if is_mdt and source.keep:
            raise InputError(f"{keep.origin}: 'keep' needs columns, and {path} has none.")
        rows = (
            read_mdt(path)
            if is_mdt
            else read_count_table(open_counts(path, source, names), source, keep)
        )
        before = number
        for row in rows:
            number += 1
            limits.refuse_above(limits.DATA_SETS, number, "rows of counts", source.counts)
            limits.refuse_above(limits.COUNTS, number * len(row.counts), "counts", source.counts)
            yield row
        if number == before:
            exclusions[ONLY_SESSION, source.file_label(path) or path.name, EMPTY_FILE] = 0


def _check_not_shares(rows: list[CountRow]) -> None:
    """Counts may have a constant added, such as .5, but a share says nothing of its trials."""
    fractions = {round(count % 1, 6) for row in rows for count in row.counts}
    if fractions == {0}:
        return
    largest, hundreds = max(max(row.counts) for row in rows), [sum(r.counts) / 100 for r in rows]
    percent = len(fractions) > 1 and all(h > 0.5 and abs(h - round(h)) < 0.003 for h in hundreds)
    if largest <= 1 or (largest <= 100 and percent):
        raise InputError(
            f"{rows[0].where}: these look like {'proportions' if largest <= 1 else 'percentages'}. "
            "Multiply them out to counts, since every test depends on the number of trials."
        )


def _reason_to_exclude(row: CountRow, rows: list[CountRow]) -> str:
    if not row.excluded and not any(row.counts):
        return NO_TRIALS
    if not row.excluded and (row is rows[0] or row is rows[-1]) and _is_total(row, rows):
        return "total of the other rows"
    return row.excluded


def _is_total(row: CountRow, rows: list[CountRow]) -> bool:
    """Among a few rows a sum can be chance, so there the label must say it too."""
    if len(rows) < (2 if TOTAL.search(row.participant or "") else 5):
        return False
    sums = map(sum, zip(*(_in_order_of(row, other) for other in rows), strict=True))
    return np.allclose(list(sums), np.multiply(2, row.counts), rtol=0)


def _in_order_of(first: CountRow, row: CountRow) -> Sequence[float]:
    if row.categories == first.categories:
        return row.counts
    by_name = dict(zip(row.categories, row.counts, strict=True))
    if sorted(by_name) != sorted(first.categories) or len(by_name) < len(row.counts):
        odd = sorted(set(row.categories) ^ set(first.categories)) or row.categories
        raise InputError(
            f"{row.where}: the categories differ from those at {first.where}, in {listed(odd)}."
        )
    return [by_name[name] for name in first.categories]


def _design_order(row: CountRow, design: Design | None, reverse: bool, origin: str) -> list[int]:
    """The place among the file's categories of each of the design's."""
    as_given = list(range(len(row.counts)))
    if design is None:
        return as_given
    names = design.categories
    if len(names) != len(row.counts):
        raise InputError(
            f"{origin}: {len(design.trees)} trees of {design.scale} points make {len(names)} "
            f"counts, but {row.where} has {len(row.counts)}: {listed(row.categories)}. "
            "List columns that are not counts under 'columns: {ignore: [...]}'."
        )
    places = {name.casefold(): place for place, name in enumerate(row.categories)}
    by_name = [places.get(name.casefold(), -1) for name in names]
    order = by_name if sorted(by_name) == as_given else as_given
    if any(named not in (-1, place) for named, place in zip(by_name, order, strict=True)):
        missing = [name for name, place in zip(names, by_name, strict=True) if place < 0]
        raise InputError(
            f"{origin}: {row.where} has some of the columns that 'trees' names, in another order, "
            f"but not {listed(missing)}. Spell 'trees' as the header does."
        )
    trees = np.reshape(order, (-1, design.scale))
    return list((trees[:, ::-1] if reverse else trees).flat)
