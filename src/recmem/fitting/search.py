"""The search for the global optimum: rounds of local descents, until the best one keeps recurring.

After the first round, half the starts are hops, which keep part of the best point so far and redraw
the rest. That mends one condition's parameters without losing another's.
"""

from dataclasses import dataclass

import numpy as np

from recmem.base.arrays import Bools, Floats, Ints
from recmem.fitting.engine import Engine
from recmem.fitting.starts import hop_masks, starting_points

SAME_G2 = 0.005
ROUGH = 1e-4  # the tolerance in G² while searching


@dataclass(frozen=True)
class Effort:
    per_round: int
    recurrences: int  # stop once this many fresh starts have ended at the best optimum,
    quiet_rounds: int  # or after this many rounds without a better one
    tolerance: float  # of the last descent, in G²


THOROUGH = Effort(per_round=48, recurrences=96, quiet_rounds=40, tolerance=1e-9)
QUICK = Effort(per_round=8, recurrences=14, quiet_rounds=6, tolerance=1e-6)


@dataclass(frozen=True)
class Fits:
    """A row for each data set."""

    points: Floats
    g2: Floats
    converged: Bools


def search(engine: Engine, counts: Floats, effort: Effort, hints: Floats | None = None) -> Fits:
    """`hints` holds further starts, indexed by data set, start and coordinate."""
    fresh, hops, each = starting_points(engine), hop_masks(engine), effort.per_round
    everyone = np.arange(len(counts))
    points, g2 = np.zeros((len(counts), fresh.shape[1])), np.full(len(counts), np.inf)
    recurred, quiet = np.zeros((2, len(counts)), int)
    # Local optima hide at bounds. Without any, a first round that agrees is proof enough.
    enough = effort.recurrences if np.isfinite(engine.box.upper).any() else each
    rows, used = everyone, 0
    while len(rows):
        turn = range(used, used + (2 * each if used else each))
        kept = hops.take(turn, axis=0, mode="wrap") & (np.arange(len(turn)) >= each)[:, None]
        starts = np.where(kept, points[rows, None], fresh.take(turn, axis=0, mode="wrap"))
        before = g2[rows]
        ends = _improve(engine, counts, rows, starts, points, g2)
        same = g2[rows] >= before - SAME_G2
        hits = (ends[:, :each] < g2[rows, None] + SAME_G2).sum(axis=1)
        recurred[rows], quiet[rows] = same * recurred[rows] + hits, same * (quiet[rows] + 1)
        needed = effort.recurrences if used else enough
        rows, used = (
            rows[(recurred[rows] < needed) & (quiet[rows] < effort.quiet_rounds)],
            turn.stop,
        )
    if hints is not None:
        _improve(engine, counts, everyone, hints, points, g2)
    last = engine.descend(counts, points, everyone, effort.tolerance)
    # On a flat ridge a descent can use up its steps while G² stays put.
    settled = last.converged | (g2 - last.loss < ROUGH)
    return Fits(last.points, last.loss, settled)


def _improve(
    engine: Engine, counts: Floats, rows: Ints, starts: Floats, points: Floats, g2: Floats
) -> Floats:
    """Descend from each row's starts, keep what beats `points`, and return every G² reached."""
    each = starts.shape[1]
    owner = np.repeat(np.arange(len(rows)), each)
    flat = starts.reshape(len(owner), starts.shape[2])
    found = engine.descend(counts[rows], flat, owner, ROUGH, g2[rows])
    ends = found.loss.reshape(len(rows), each)
    winner = np.arange(len(rows)) * each + ends.argmin(axis=1)
    better = found.loss[winner] < g2[rows]
    g2[rows[better]] = found.loss[winner[better]]
    points[rows[better]] = found.points[winner[better]]
    return ends
