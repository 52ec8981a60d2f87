"""Expressions and their derivatives as a list of instructions for the one compiled interpreter.

A new model needs a new tape, which takes milliseconds, and no compilation.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recmem.base.arrays import Floats
from recmem.fitting.derivatives import gradients
from recmem.models.expression import ONE, ZERO, Expression, apply, in_order, number, parameter

# Sums, differences and products are all a * b + c, so the interpreter seldom has to branch.
MULTIPLY_ADD, DIVIDE, EXP, LOG, SQRT, DNORM, PNORM, MAX, GREATER = range(9)
CODES = {
    "/": DIVIDE,
    "exp": EXP,
    "log": LOG,
    "sqrt": SQRT,
    "dnorm": DNORM,
    "max": MAX,
    ">": GREATER,
}
MINUS_ONE = number(-1)
Indices = NDArray[np.uint32]
Instruction = tuple[int, tuple[Expression, ...]]


class Tape(NamedTuple):
    """Slots hold the parameters, then the constants, then one result per instruction."""

    parameters: int
    constants: Floats  # the first is zero
    instructions: Indices  # a row each: the operation and the slots of its three operands
    values: Indices  # the slot of each expression
    # The derivatives of expression r are entries first_slope[r] to first_slope[r + 1] of:
    first_slope: Indices
    slope_parameter: Indices
    slope_slot: Indices
    runs: Indices  # where each run of one operation begins, and then the number of instructions


def record(expressions: Sequence[Expression], names: Sequence[str], derive: bool = True) -> Tape:
    position = {name: index for index, name in enumerate(names)}
    slopes = [
        sorted((position[name], slope) for name, slope in gradient.items() if slope is not ZERO)
        for gradient in (gradients(expressions) if derive else [{}] * len(expressions))
    ]
    outputs = _without_powers([*expressions, *(slope for row in slopes for _, slope in row)])
    steps = _schedule(outputs)
    operands = [operand for _, used in steps.values() for operand in used]
    constants = [n for n in dict.fromkeys([ZERO, *outputs, *operands]) if n.operation == "number"]
    slot = {node: i for i, node in enumerate([*map(parameter, names), *constants, *steps])}
    rows = [[code, *(slot[node] for node in (used * 3)[:3])] for code, used in steps.values()]
    instructions = np.array(rows, np.uint32).reshape(-1, 4)
    return Tape(
        len(names),
        np.array([constant.value for constant in constants], float),
        instructions,
        np.array([slot[node] for node in outputs[: len(expressions)]], np.uint32),
        np.cumsum([0, *map(len, slopes)], dtype=np.uint32),
        np.array([index for row in slopes for index, _ in row], np.uint32),
        np.array([slot[node] for node in outputs[len(expressions) :]], np.uint32),
        np.flatnonzero(np.diff(instructions[:, 0], prepend=-1, append=-1)).astype(np.uint32),
    )


def _without_powers(roots: list[Expression]) -> list[Expression]:
    new: dict[Expression, Expression] = {}
    for node in in_order(roots):
        operands = tuple(new[operand] for operand in node.operands)
        if node.operation == "^":
            new[node] = _power(*operands)
        else:
            new[node] = node if operands == node.operands else apply(node.operation, *operands)
    return [new[root] for root in roots]


def _power(base: Expression, exponent: Expression) -> Expression:
    """Whole powers are products, so that they hold for a negative base too."""
    if not exponent.value.is_integer() or abs(exponent.value) > 2**20:
        return apply("exp", exponent * apply("log", base))
    product = ONE
    for bit in f"{abs(int(exponent.value)):b}":
        product = product * product * (base if bit == "1" else 1)
    return product if exponent.value >= 0 else 1 / product


def _schedule(outputs: list[Expression]) -> dict[Expression, Instruction]:
    """The instructions, shallowest first, so that neighbours do not wait for each other."""
    nodes = in_order(outputs)
    uses = Counter([*outputs, *(operand for node in nodes for operand in node.operands)])
    steps: dict[Expression, Instruction] = {}
    depth: dict[Expression, int] = {}

    def add(node: Expression, code: int, *operands: Expression) -> None:
        steps[node] = code, operands
        depth[node] = 1 + max(depth.get(operand, 0) for operand in operands)

    for node in nodes:
        match node.operation, node.operands:
            case "+", (a, b):
                a, b = (b, a) if b.operation == "*" and uses[b] == 1 else (a, b)
                fused = a.operation == "*" and uses[a] == 1
                add(node, MULTIPLY_ADD, *(steps.pop(a)[1][:2] if fused else (a, ONE)), b)
            case "-", (a, b):
                add(node, MULTIPLY_ADD, b, MINUS_ONE, a)
            case "*", (a, b):
                add(node, MULTIPLY_ADD, a, b, ZERO)
            case "pnorm", (z,):
                add(apply("dnorm", z), DNORM, z)
                add(node, PNORM, z, apply("dnorm", z))
            case operation, operands if operands:
                add(node, CODES[operation], *operands)
    return dict(sorted(steps.items(), key=lambda step: (depth[step[0]], step[1][0])))
