"""Choosing a base of patterns that resemble the controls more than the targets.

R1: a pattern is closer to some control than to any target.
R2: any two patterns are more than a given RMS distance apart.
R3: the targets' mean distance to the base's centroid exceeds the controls'.
"""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from recmem.base.arrays import Bools, Floats, Ints, Singles
from recmem.base.errors import InputError
from recmem.kernels.compiled import inlined, kernel
from recmem.kernels.simd import Vector, fma, load, minimum, spread, store, total
from recmem.network.associator import grouped, net_inputs
from recmem.network.lanes import LANES, ZERO, aligned_zeros, padded, whole_vectors
from recmem.network.rules import broken_rule, r3_margin
from recmem.network.settings import Selection

PROGRESS_EVERY = 1_000_000
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tally:
    """The candidates examined so far, and how many passed each rule and those before it."""

    candidates: int = 0
    passed_r1: int = 0
    passed_r2: int = 0
    passed_r3: int = 0
    r3_margin: float = np.nan


def _clearance(pixels: int) -> float:
    """R1 and R2 are judged in single precision: a squared distance must beat its rounding error."""
    return float(np.finfo(np.float32).eps) * pixels**1.5


class R1Screen:
    """|item|² − 2 item·pattern orders the items by distance, and is a layer's net input."""

    def __init__(self, targets: Floats, controls: Floats) -> None:
        self._targets, self._controls = (
            grouped(np.column_stack([-2 * items, np.sum(items**2, axis=1)]))
            for items in (targets, controls)
        )

    def passes(self, blocks: Singles) -> Bools:
        leads = np.empty(len(blocks) * LANES, np.float32)
        _control_leads(self._targets, self._controls, blocks, leads)
        return leads > _clearance(blocks.shape[1])


class GrowingBase:
    """Keeps each candidate that passes R1 and R2 and leaves the base meeting R3, or nearer it."""

    def __init__(self, targets: Floats, controls: Floats, settings: Selection) -> None:
        self._targets, self._controls, self._settings = targets, controls, settings
        self._screen, self._pixels = R1Screen(targets, controls), targets.shape[1]
        self._items = np.vstack([targets, controls]).T.copy()
        self._rows = aligned_zeros(settings.size, whole_vectors(self._pixels))
        self._search_order = np.arange(settings.size)
        self._sum = np.zeros(self._pixels)
        self._counts, self._margin = Tally(), -np.inf

    @property
    def patterns(self) -> Singles:
        return self._rows[: self._counts.passed_r3, : self._pixels]

    @property
    def full(self) -> bool:
        return self._counts.passed_r3 == self._settings.size

    @property
    def examined(self) -> int:
        return self._counts.candidates

    def tally(self) -> Tally:
        if not len(self.patterns):
            return self._counts
        margin = r3_margin(self.patterns, self._targets, self._controls)
        return replace(self._counts, r3_margin=margin)

    def offer(self, blocks: Singles, start: int, stop: int) -> None:
        """Examine the candidates from `start` to `stop` in a batch, or until the base is full."""
        places = start + np.flatnonzero(self._screen.passes(blocks)[start:stop])
        survivors = padded(blocks[places // LANES, :, places % LANES], self._pixels)
        before, settings = self._counts, self._settings
        seen, distinct, size, self._margin = _admit(
            survivors,
            self._rows,
            before.passed_r3,
            self._search_order,
            self._pixels * settings.min_distance**2 + _clearance(self._pixels),
            self._sum,
            self._items,
            len(self._targets),
            self._margin,
            settings.r3 == "stepwise",
        )
        if size == settings.size:
            stop = int(places[seen - 1]) + 1
        self._counts = Tally(
            before.candidates + stop - start,
            before.passed_r1 + seen,
            before.passed_r2 + distinct,
            size,
        )


def select(
    batches: Iterable[Singles], targets: Floats, controls: Floats, settings: Selection
) -> tuple[Floats, dict[str, Tally]]:
    """A full base, and the tallies at the checkpoint (or the end, if sooner) and at the end."""
    base, at_checkpoint = GrowingBase(targets, controls, settings), None
    for blocks in batches:
        first, count = base.examined, len(blocks) * LANES
        stop = min(count, settings.max_candidates - first)
        start = 0
        if first < settings.checkpoint <= first + stop:
            base.offer(blocks, 0, start := settings.checkpoint - first)
            at_checkpoint = base.tally()
        if not base.full:
            base.offer(blocks, start, stop)
        if base.full or base.examined == settings.max_candidates:
            break
        if base.examined // PROGRESS_EVERY > first // PROGRESS_EVERY:
            logger.info("%d patterns from %d candidates", len(base.patterns), base.examined)
    end = base.tally()
    if not base.full:
        raise InputError(_starvation(end, settings))
    patterns = base.patterns.astype(float)
    if rule := broken_rule(patterns, targets, controls, settings.min_distance):
        raise InputError(f"The finished base breaks {rule}. Set network.selection.r3 to stepwise.")
    return patterns, {"checkpoint": at_checkpoint or end, "end": end}


def _starvation(tally: Tally, settings: Selection) -> str:
    """Blame the first rule that left too few candidates to fill the base."""
    if tally.passed_r1 < settings.size:
        rule = "R1 (closer to a control than to any target)"
        remedy = "(for distorted patterns) raise network.distortion towards 1"
    elif tally.passed_r2 < settings.size:
        rule = "R2 (distinct from every other pattern)"
        remedy = f"lower network.selection.min_distance (now {settings.min_distance})"
    else:
        rule = "R3 (centroid closer to the controls)"
        remedy = "even out the lists (split and balance, in network.walks or network.images)"
    return (
        f"Rule {rule} starved the base: of {tally.candidates:,} candidates, {tally.passed_r1:,} "
        f"passed R1, {tally.passed_r2:,} also R2 and {tally.passed_r3:,} also R3, but "
        f"{settings.size:,} are needed. Raise network.selection.max_candidates, lower "
        f"network.selection.size, or {remedy}."
    )


@inlined
def _nearest(items: Singles, block: Singles) -> Vector:
    nearest = spread(np.float32(np.inf))
    for group in range(len(items)):
        for distance in net_inputs(items[group], block):
            nearest = minimum(nearest, distance)
    return nearest


@kernel
def _control_leads(targets: Singles, controls: Singles, blocks: Singles, leads: Singles) -> None:
    for index in range(len(blocks)):
        store(leads, index, _nearest(targets, blocks[index]) - _nearest(controls, blocks[index]))


@inlined
def _meets_r2(pattern: Singles, base: Singles, size: int, order: Ints, too_close: float) -> bool:
    vectors = len(pattern) // LANES
    for place in range(size):
        member, squares = order[place], spread(ZERO)
        for at in range(vectors):
            gap = load(base, member * vectors + at) - load(pattern, at)
            squares = fma(gap, gap, squares)
        if total(squares) <= too_close:
            # Candidates crowd round a few attractors: a member that blocked one will block more.
            order[place], order[place // 2] = order[place // 2], member
            return False
    return True


@inlined
def _r3_margin_with(
    pattern: Singles, base_sum: Floats, size: int, items: Floats, targets: int, squares: Floats
) -> float:
    for item in range(len(squares)):
        squares[item] = 0
    for pixel in range(len(items)):
        centre = (base_sum[pixel] + pattern[pixel]) / (size + 1)
        for item in range(len(squares)):
            gap = items[pixel, item] - centre
            squares[item] += gap * gap
    margin = 0.0
    for item in range(len(squares)):
        margin += np.sqrt(squares[item]) / (targets if item < targets else targets - len(squares))
    return margin


@kernel
def _admit(
    candidates: Singles,
    base: Singles,
    size: int,
    order: Ints,
    too_close: float,
    base_sum: Floats,
    items: Floats,
    targets: int,
    margin: float,
    stepwise: bool,
) -> tuple[int, int, int, float]:
    """Return the candidates examined, those that passed R2, and the base's size and R3 margin."""
    seen = distinct = 0
    squares = np.empty(items.shape[1])
    while seen < len(candidates) and size < len(base):
        pattern = candidates[seen]
        seen += 1
        if _meets_r2(pattern, base, size, order, too_close):
            distinct += 1
            new_margin = _r3_margin_with(pattern, base_sum, size, items, targets, squares)
            # Coming closer is not enough for the pattern that would finish the base.
            if new_margin > 0 or (new_margin > margin and size + 1 < len(base)) or not stepwise:
                for pixel in range(len(base_sum)):
                    base[size, pixel] = pattern[pixel]
                    base_sum[pixel] += pattern[pixel]
                size, margin = size + 1, new_margin
    return seen, distinct, size, margin
