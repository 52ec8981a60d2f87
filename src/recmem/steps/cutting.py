"""Cuts work into jobs that are long beside their start-up, and short enough to share the cores."""

from collections.abc import Callable
from typing import Any, NamedTuple

from recmem.base.fingerprints import digest
from recmem.models.lineup import Lineup
from recmem.simulation.replicates import Replicates
from recmem.steps.costs import quick_fit_seconds
from recmem.steps.declaration import ENGINE_MB, Arguments, Cost, Step
from recmem.steps.loaded_study import LoadedStudy
from recmem.steps.references import Code

LONGEST_SECONDS = 24


class Simulation(NamedTuple):
    lineup: Lineup  # only the models that it uses, so that no other can make it rerun
    replicates: int
    shard_size: int
    fits_each: int  # for one replicate of one person
    shared_mb: float = 0  # of what every shard loads


def by_people(study: LoadedStudy, seconds_each: float) -> dict[str, Arguments]:
    """Parts that each get the `datasets` of a run of people."""
    most = study.participants_per_job or max(1, int(LONGEST_SECONDS / seconds_each))
    counts = {digest(person.encode())[:10]: own for person, own in study.index.counts.items()}
    return {
        run[0]: {"datasets": [data for person in run for data in counts[person]]}
        for run in _runs(list(counts), most)
    }


def by_replicates(study: LoadedStudy, total: int, size: int) -> dict[str, Arguments]:
    """Parts that each get a run of `replicates`. Asking for more keeps those already made."""
    return {
        name: {"replicates": Replicates(study.seed, study.name, span.start, span.stop - 1)}
        for name, span in spans(total, size).items()
    }


def shards(study: LoadedStudy, total: int, size: int, seconds_each: float) -> dict[str, Arguments]:
    """Parts cut both ways. `seconds_each` is for one replicate of one person."""
    blocks = by_replicates(study, total, size)
    return {
        f"{who}_{span}": people | replicates
        for who, people in by_people(study, min(total, size) * seconds_each).items()
        for span, replicates in blocks.items()
    }


def spans(total: int, size: int) -> dict[str, range]:
    runs = (range(done + 1, min(done + size, total) + 1) for done in range(0, total, size))
    return {f"{run[0]}-{run[-1]}": run for run in runs}


def _runs(hashes: list[str], most: int) -> list[list[str]]:
    """Cuts at the lowest hash near the middle, so that few cuts move when someone comes or goes."""
    if len(hashes) <= most:
        return [hashes]
    margin = max(1, len(hashes) // 4)
    cut = min(range(margin, len(hashes) - margin + 1), key=hashes.__getitem__)
    return _runs(hashes[:cut], most) + _runs(hashes[cut:], most)


def simulation_step(
    name: str, simulate: str, plan: Callable[[LoadedStudy], Simulation], **keys: Any
) -> Step:
    """The shards that call `simulate(lineup, data, replicates)`. They make NAME_samples."""

    def seconds_each(study: LoadedStudy) -> float:
        return plan(study).fits_each * quick_fit_seconds(study.index.size)

    def cost(study: LoadedStudy) -> Cost:
        seconds = len(study.index.counts) * plan(study).replicates * seconds_each(study)
        return Cost(seconds, ENGINE_MB + plan(study).shared_mb)

    return Step(
        name,
        "recmem.simulation.samples:for_everyone",
        (f"work/{name}_samples/{{part}}.msgpack",),
        arguments=lambda study: {"simulate": Code(simulate), "lineup": plan(study).lineup},
        parts=lambda s: shards(s, plan(s).replicates, plan(s).shard_size, seconds_each(s)),
        cost=cost,
        **keys,
    )
