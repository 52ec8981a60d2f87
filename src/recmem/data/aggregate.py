"""Counts summed over participants."""

from recmem.data.design import DataSet, levels


def aggregated(datasets: list[DataSet]) -> list[DataSet]:
    """Each session's counts, summed over its participants."""
    summed = []
    for session in levels(data.session for data in datasets):
        own = [data for data in datasets if data.session == session]
        counts = tuple(map(sum, zip(*(data.counts for data in own), strict=True)))
        summed.append(DataSet(session, "aggregate", counts, own[0].categories, own[0].design))
    return summed
