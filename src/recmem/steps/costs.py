"""Estimates what work costs. The estimates decide how it is cut, and so change no result."""

from recmem.steps.declaration import TABLE_MB, Cost
from recmem.steps.loaded_study import LoadedStudy, Size

QUICK_FITS_PER_THOROUGH = 24  # for its intervals; the search itself takes about half of that


def quick_fit_seconds(size: Size) -> float:
    """Of one model, to all the sessions of one simulated person.

    It is the mean of the 2HTM and the UVSD, within a factor of two on 6 to 20 points and up to
    six conditions. The 2HTM takes most of it.
    """
    return 4e-5 + 2e-7 * size.categories * size.parameters


def thorough_fit_seconds(study: LoadedStudy) -> float:
    """Of every model, to one real person."""
    return len(study.lineup.recipes) * QUICK_FITS_PER_THOROUGH * quick_fit_seconds(study.index.size)


def pooled(study: LoadedStudy, megabytes: float = TABLE_MB, seconds: float = 1) -> Cost:
    """Of a job that holds every participant's trials or fits."""
    fitted = len(study.index.counts) * study.index.size.categories * len(study.lineup.recipes)
    values = fitted + study.index.trial_count
    return Cost(seconds + values * 5e-6, megabytes + values * 5e-4)


def merging(study: LoadedStudy, bytes_each: float, people: int = 0) -> Cost:
    """Of a job that holds every shard, for so many people or else for the study's."""
    total = bytes_each * (people or len(study.index.counts))
    return Cost(1 + total / 5e7, TABLE_MB + total / 1e6)
