"""One damped Gauss-Newton step inside a box, on eight lanes at once."""

from typing import NamedTuple

import numpy as np

from recmem.base.arrays import Floats
from recmem.fitting.interpreter import vectors
from recmem.fitting.objective import Quadratic, row_start
from recmem.kernels.compiled import inlined
from recmem.kernels.simd import (
    Vector,
    absolute,
    fma,
    load,
    maximum,
    minimum,
    spread,
    sqrt,
    store,
    where,
)


class Box(NamedTuple):
    lower: Floats
    upper: Floats
    stiffness: Floats  # how strongly damping holds each parameter back


class Scratch(NamedTuple):
    factor: Floats
    step: Floats
    pinned_at: Floats  # the bound at which a parameter is held, or NaN

    @classmethod
    def of_size(cls, parameters: int) -> "Scratch":
        triangle = parameters * (parameters + 1) // 2
        return cls(vectors(triangle), vectors(parameters), vectors(parameters))


@inlined
def propose(
    point: Floats, local: Quadratic, damping: Vector, box: Box, scratch: Scratch, trial: Floats
) -> Vector:
    """Write the next point to `trial`, and return the fall in loss that is expected there.

    A parameter that the first solution carries past a bound is pinned to it, and the others are
    solved for again. That lands exactly on bounds, without spoiling the rest of the step.
    """
    for i in range(len(point)):
        x, slope = load(point, i), load(local.gradient, i)
        held = (x <= box.lower[i]) & (slope > 0.0) | (x >= box.upper[i]) & (slope < 0.0)
        store(scratch.pinned_at, i, where(held, x, np.nan))
    for _ in range(2):
        _solve(point, local, damping, box, scratch)
        for i in range(len(point)):
            pin = load(scratch.pinned_at, i)
            x = where(pin >= -np.inf, pin, load(point, i) + load(scratch.step, i))
            inside = minimum(box.upper[i], maximum(box.lower[i], x))
            store(trial, i, inside)
            store(scratch.pinned_at, i, where(absolute(x - inside) > 0.0, inside, pin))
    gain = spread(0.0)
    for i in range(len(point)):
        step, start = load(trial, i) - load(point, i), row_start(i)
        store(scratch.step, i, step)
        rate = fma(0.5 * step, load(local.curvature, start + i), load(local.gradient, i))
        for j in range(i):
            rate = fma(load(local.curvature, start + j), load(scratch.step, j), rate)
        gain = gain - rate * step
    return gain


@inlined
def _solve(point: Floats, local: Quadratic, damping: Vector, box: Box, scratch: Scratch) -> None:
    """Cholesky's method. The factor's diagonal is kept inverted, and a pin is a huge diagonal."""
    factor, step = scratch.factor, scratch.step
    for i in range(len(point)):
        row, pin = row_start(i), load(scratch.pinned_at, i)
        pinned = pin >= -np.inf
        least = fma(damping, box.stiffness[i], 1e-13 * load(local.curvature, row + i))
        diagonal = load(local.curvature, row + i) + least
        right = -load(local.gradient, i)
        for j in range(i):
            cell = load(factor, row + j)
            diagonal = fma(-cell, cell, diagonal)
            right = fma(-cell, load(step, j), right)
        inverse = where(pinned, 1e-60, 1.0 / sqrt(maximum(least, diagonal)))
        store(factor, row + i, inverse)
        store(step, i, where(pinned, 1e60 * (pin - load(point, i)), right * inverse))
        # By columns, since their cells do not wait for each other as those of a row do.
        for j in range(i + 1, len(point)):
            below = row_start(j)
            cell = load(local.curvature, below + i)
            for k in range(i):
                cell = fma(-load(factor, below + k), load(factor, row + k), cell)
            store(factor, below + i, cell * inverse)
    for i in range(len(point) - 1, -1, -1):
        row = row_start(i)
        solved = load(step, i) * load(factor, row + i)
        store(step, i, solved)
        for j in range(i):
            store(step, j, fma(-solved, load(factor, row + j), load(step, j)))
