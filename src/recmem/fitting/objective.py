"""The loss that every fit minimises, with its gradient and curvature, on eight lanes at once.

A tape's first expressions are category probabilities, each of which adds -count * log(p). Any
further expression is pulled towards a target, and adds weight * (value - target)^2 / 2.
"""

from typing import NamedTuple

import numpy as np

from recmem.base.arrays import Floats
from recmem.fitting.functions import log
from recmem.fitting.interpreter import vectors
from recmem.fitting.tape import Tape
from recmem.kernels.compiled import inlined
from recmem.kernels.simd import Vector, fma, load, maximum, spread, store, where

SMALLEST_PROBABILITY = 1e-100
ROUNDING = 1e-12


class Quadratic(NamedTuple):
    """The loss around a point. Only the lower triangle of the curvature is filled."""

    gradient: Floats
    curvature: Floats

    @classmethod
    def of_size(cls, parameters: int) -> "Quadratic":
        return cls(vectors(parameters), vectors(parameters * (parameters + 1) // 2))


@inlined
def row_start(row: int) -> int:
    """Where a row begins in a packed lower triangle."""
    return (row * (row + 1)) >> 1


@inlined
def expand(
    tape: Tape, categories: int, slots: Floats, observed: Floats, weights: Floats, out: Quadratic
) -> Vector:
    """The loss, once the tape has been played. For a category, `weights` is its tree's total."""
    for row in range(len(out.gradient)):
        store(out.gradient, row, 0.0)
    for row in range(len(out.curvature)):
        store(out.curvature, row, 0.0)
    loss = spread(0.0)
    for row in range(len(tape.values)):
        value, seen, weight = load(slots, tape.values[row]), load(observed, row), load(weights, row)
        if row < categories:
            p = maximum(SMALLEST_PROBABILITY, value)
            loss = where(value >= -ROUNDING, loss - seen * log(p), np.inf)
            inverse = 1.0 / p
            slope = -seen * inverse
            # The mean of observed and expected information takes fewer steps than either alone.
            bend = 0.5 * (weight / maximum(1e-9, p) - slope * inverse)
        else:
            slope, bend = weight * (value - seen), weight
            loss = fma(0.5 * slope, value - seen, loss)
        _add_term(tape, row, slots, slope, bend, out)
    return loss


@inlined
def _add_term(
    tape: Tape, row: int, slots: Floats, slope: Vector, bend: Vector, out: Quadratic
) -> None:
    """The chain rule for one expression, given the loss's derivatives with respect to it."""
    first = tape.first_slope[row]
    for entry in range(first, tape.first_slope[row + 1]):
        parameter = tape.slope_parameter[entry]
        derivative = load(slots, tape.slope_slot[entry])
        store(out.gradient, parameter, fma(slope, derivative, load(out.gradient, parameter)))
        scaled, start = bend * derivative, row_start(parameter)
        for other in range(first, entry + np.uint32(1)):
            cell = start + tape.slope_parameter[other]
            product = fma(scaled, load(slots, tape.slope_slot[other]), load(out.curvature, cell))
            store(out.curvature, cell, product)
