"""Local minimisation from many starts: Levenberg and Marquardt's method, within bounds.

Eight descents share each pass over the tape. A lane that finishes takes up the next start.
"""

from typing import NamedTuple

import numpy as np

from recmem.base.arrays import Bools, Floats, Ints
from recmem.fitting.interpreter import LANES, play, slots_for, vectors
from recmem.fitting.objective import Quadratic, expand
from recmem.fitting.step import Box, Scratch, propose
from recmem.fitting.tape import Tape
from recmem.kernels.compiled import inlined, kernel
from recmem.kernels.simd import Mask, load, store, where

FIRST_DAMPING = 30.0
LEAST_DAMPING = 1e-9
HOPELESS = 0.005  # a step that closes less of the gap to the rival ends a descent
# Rows of the array that holds each lane's progress.
LOSS, TRIAL_LOSS, EXPECTED_GAIN, DAMPING, GAIN_RATIO = range(5)


class Tasks(NamedTuple):
    """Start number t is fitted to row `owner[t]` of `observed`, `weights` and `rival`."""

    starts: Floats
    owner: Ints
    observed: Floats
    weights: Floats
    rival: Floats  # the lowest loss known; a descent that levels out far above it stops early
    categories: int
    tolerance: float
    patience: int  # the most steps that a descent may take


class Descents(NamedTuple):
    points: Floats
    loss: Floats
    converged: Bools
    steps: Ints


class Lanes(NamedTuple):
    task: Ints  # -1 where idle
    progress: Floats
    slots: Floats  # the first of them hold the trial point
    point: Floats
    observed: Floats
    weights: Floats


def descend(tape: Tape, box: Box, tasks: Tasks) -> Descents:
    size, count, rows = tape.parameters, len(tasks.starts), len(tape.values)
    found = Descents(
        tasks.starts.copy(), np.empty(count), np.zeros(count, bool), np.zeros(count, np.int64)
    )
    idle = np.full(LANES, -1)
    lanes = Lanes(idle, vectors(5), slots_for(tape), vectors(size), vectors(rows), vectors(rows))
    here, there = Quadratic.of_size(size), Quadratic.of_size(size)
    _descend(tape, box, tasks, lanes, here, there, Scratch.of_size(size), found)
    return found


@kernel
def _descend(
    tape: Tape,
    box: Box,
    tasks: Tasks,
    lanes: Lanes,
    here: Quadratic,
    there: Quadratic,
    scratch: Scratch,
    found: Descents,
) -> None:
    started = finished = 0
    progress = lanes.progress
    while finished < len(tasks.starts):
        for lane in range(LANES):
            if lanes.task[lane] < 0 and started < len(tasks.starts):
                _begin(tasks, started, lanes, lane)
                started += 1
        play(tape, lanes.slots)
        loss = expand(tape, tasks.categories, lanes.slots, lanes.observed, lanes.weights, there)
        better = loss < load(progress, LOSS)
        _keep(better, lanes.slots, lanes.point)
        _keep(better, there.gradient, here.gradient)
        _keep(better, there.curvature, here.curvature)
        store(progress, TRIAL_LOSS, loss)
        for lane in range(LANES):
            _adapt(progress, lane)
        gain = propose(lanes.point, here, load(progress, DAMPING), box, scratch, lanes.slots)
        store(progress, EXPECTED_GAIN, gain)
        for lane in range(LANES):
            if lanes.task[lane] >= 0 and _finish(tasks, lanes, lane, found):
                lanes.task[lane] = -1
                finished += 1


@inlined
def _begin(tasks: Tasks, task: int, lanes: Lanes, lane: int) -> None:
    lanes.task[lane] = task
    for i in range(len(lanes.point)):
        lanes.slots[i, lane] = lanes.point[i, lane] = tasks.starts[task, i]
    for row in range(len(lanes.observed)):
        lanes.observed[row, lane] = tasks.observed[tasks.owner[task], row]
        lanes.weights[row, lane] = tasks.weights[tasks.owner[task], row]
    lanes.progress[LOSS, lane] = np.inf
    lanes.progress[DAMPING, lane] = FIRST_DAMPING


@inlined
def _keep(better: Mask, new: Floats, kept: Floats) -> None:
    for row in range(len(kept)):
        store(kept, row, where(better, load(new, row), load(kept, row)))


@inlined
def _adapt(progress: Floats, lane: int) -> None:
    """Damp less after a step that gained what was expected, and more after one that did not."""
    before, after = progress[LOSS, lane], progress[TRIAL_LOSS, lane]
    ratio = 1.0 if before == np.inf else (before - after) / abs(progress[EXPECTED_GAIN, lane])
    if after < before:
        progress[LOSS, lane] = after
        factor = 0.2 if ratio > 0.75 else 0.7 if ratio > 0.4 else 2.0
    else:
        ratio, factor = 0.0, 8.0
    progress[DAMPING, lane] = max(LEAST_DAMPING, factor * progress[DAMPING, lane])
    progress[GAIN_RATIO, lane] = ratio


@inlined
def _finish(tasks: Tasks, lanes: Lanes, lane: int, found: Descents) -> bool:
    task, progress = lanes.task[lane], lanes.progress
    found.steps[task] += 1
    loss, gain = progress[LOSS, lane], progress[EXPECTED_GAIN, lane]
    behind = max(0.0, loss - tasks.rival[tasks.owner[task]])
    # A small expected gain means nothing while it is only the damping that keeps it small.
    telling = progress[DAMPING, lane] < 1.0 or progress[GAIN_RATIO, lane] < 0.4
    noise = 1e-13 * abs(loss)
    level = telling and -noise <= gain < tasks.tolerance + HOPELESS * behind + noise
    if not (level or loss == np.inf or found.steps[task] >= tasks.patience):
        return False
    found.loss[task], found.converged[task] = loss, level and loss < np.inf
    for i in range(len(lanes.point)):
        found.points[task, i] = lanes.point[i, lane]
    return True
