"""The search for the global optimum: rounds of local descents, until the best keeps recurring."""

from dataclasses import dataclass

import numpy as np

from recmem.base.arrays import Bools, Floats, Ints
from recmem.fitting.descent import CAREFUL, HASTY, Haste
from recmem.fitting.engine import Engine
from recmem.fitting.itinerary import itinerary
from recmem.fitting.parts import parts_of, put_back, taken

SAME_G2 = 0.005
ROUGH = 1e-4  # the tolerance in G² while searching
SHORT_ROUNDS = 6  # later ones are twice as long


@dataclass(frozen=True)
class Effort:
    per_round: int
    recurrences: int  # stop once this many fresh starts have ended at the best optimum,
    quiet_rounds: int  # or after this many rounds without a better one
    tolerance: float  # of the last descent, in G²
    haste: Haste = CAREFUL


THOROUGH = Effort(
    per_round=24, recurrences=64, quiet_rounds=50, tolerance=1e-9, haste=HASTY._replace(near=0.0)
)
QUICK = Effort(per_round=4, recurrences=12, quiet_rounds=13, tolerance=1e-6, haste=HASTY)


@dataclass(frozen=True)
class Fits:
    """A row for each data set."""

    points: Floats
    g2: Floats
    converged: Bools


def search(engine: Engine, counts: Floats, effort: Effort, hints: Floats | None = None) -> Fits:
    """`hints` holds further starts, indexed by data set, start and coordinate."""
    if not (parts := parts_of(engine)):
        return _search(engine, counts, effort, hints)
    points, g2 = np.zeros((len(counts), engine.tape.parameters)), np.zeros(len(counts))
    converged = np.ones(len(counts), bool)
    for part in parts:
        own_hints = None if hints is None else taken(hints, part.coordinates)
        fits = _search(part.engine, taken(counts, part.columns), effort, own_hints)
        put_back(points, part.coordinates, fits.points)
        copies = len(counts), len(part.columns)
        g2 += np.cumsum(fits.g2.reshape(copies), axis=1)[:, -1]
        converged &= fits.converged.reshape(copies).all(axis=1)
    return Fits(points, g2, converged)


def _search(engine: Engine, counts: Floats, effort: Effort, hints: Floats | None) -> Fits:
    route, everyone = itinerary(engine), np.arange(len(counts))
    points, g2 = np.zeros((len(counts), engine.tape.parameters)), np.full(len(counts), np.inf)
    recurred, quiet, strayed = np.zeros((3, len(counts)))
    needed = effort.recurrences * (1 + 1.5 * _share_empty(engine, counts))
    same_within = max(SAME_G2, 2 * effort.haste.near)
    # Local optima hide at bounds. Without any, two fresh rounds that agree are proof enough.
    bounded = np.isfinite(engine.box.upper).any()
    rows, used, place = everyone, 0, route.place(counts)
    while len(rows):
        length = effort.per_round * (1 if used < SHORT_ROUNDS * effort.per_round else 2)
        turns = np.arange(used, used + length)
        hop = used >= effort.per_round * (1 if bounded else 2)
        starts, weights = route.starts(turns, place[rows], points[rows] if hop else None)
        before = g2[rows]
        ends = _improve(engine, counts, rows, starts, points, g2, effort.haste)
        same, hits = g2[rows] >= before - SAME_G2, ends < g2[rows, None] + same_within
        recurred[rows] = same * recurred[rows] + np.cumsum(hits * weights, axis=1)[:, -1]
        quiet[rows] = same * (quiet[rows] + 1)
        strayed[rows] += (~hits).any(axis=1) | (~same & (used > 0))
        going = (recurred[rows] < needed[rows]) & (quiet[rows] < effort.quiet_rounds)
        if used and not bounded:
            going &= strayed[rows] > 0
        rows, used = rows[going], used + length
    if hints is not None:
        _improve(engine, counts, everyone, hints, points, g2, CAREFUL)
    return _polished(engine, counts, points, g2, effort.tolerance)


def _polished(engine: Engine, counts: Floats, points: Floats, g2: Floats, tolerance: float) -> Fits:
    last = engine.descend(counts, points, np.arange(len(counts)), tolerance)
    fits = Fits(last.points, last.loss, last.converged | (g2 - last.loss < ROUGH))
    # On a flat ridge a descent can use up its steps. It has settled if G² then stays put.
    if len(rows := np.flatnonzero(~fits.converged)):
        more = engine.descend(counts[rows], fits.points[rows], np.arange(len(rows)), tolerance)
        fits.converged[rows] = fits.g2[rows] - more.loss < ROUGH
        fits.points[rows], fits.g2[rows] = more.points, more.loss
    return fits


def _share_empty(engine: Engine, counts: Floats) -> Floats:
    """Empty cells breed optima that few starts reach, so agreement counts for less among them."""
    asked = engine.totals(counts) > 0
    share: Floats = (asked & (counts == 0)).sum(axis=1) / np.maximum(asked.sum(axis=1), 1)
    return share


def _improve(
    engine: Engine,
    counts: Floats,
    rows: Ints,
    starts: Floats,
    points: Floats,
    g2: Floats,
    haste: Haste,
) -> Floats:
    """Descend from each row's starts, keep what beats `points`, and return every G² reached."""
    each = starts.shape[1]
    owner = np.repeat(np.arange(len(rows)), each)
    flat = starts.reshape(len(owner), starts.shape[2])
    found = engine.descend(counts[rows], flat, owner, ROUGH, g2[rows], haste=haste)
    ends = found.loss.reshape(len(rows), each)
    winner = np.arange(len(rows)) * each + ends.argmin(axis=1)
    better = found.loss[winner] < g2[rows]
    g2[rows[better]] = found.loss[winner[better]]
    points[rows[better]] = found.points[winner[better]]
    return ends
