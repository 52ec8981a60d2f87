"""Counts summed over participants."""

from dataclasses import replace

from recmem.data.design import DataSet, label_order


def aggregated(datasets: list[DataSet]) -> list[DataSet]:
    """The counts of each session and group, summed over its participants."""
    cells: dict[tuple[str, str], list[DataSet]] = {}
    for data in sorted(datasets, key=lambda d: (label_order(d.session), label_order(d.group))):
        cells.setdefault((data.session, data.group), []).append(data)
    return [
        replace(
            own[0],
            participant="aggregate",
            counts=tuple(map(sum, zip(*(data.counts for data in own), strict=True))),
        )
        for own in cells.values()
    ]
