"""The three-layer auto-associator, and its response to many patterns at once."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from recmem.arrays import Floats, Singles
from recmem.compiled import inlined, kernel
from recmem.network.lanes import LANES, aligned_zeros, sigmoid, to_blocks, to_rows
from recmem.simd import Vector, fma, load, spread, store

UNITS_AT_ONCE = 4


@dataclass(frozen=True)
class Network:
    """Each layer has a row of incoming weights per unit, with the bias last."""

    hidden: Singles
    output: Singles

    @property
    def pixels(self) -> int:
        return len(self.output)

    def respond(self, patterns: Singles | Floats) -> Singles:
        blocks = to_blocks(patterns)
        self.reverberate(blocks, 1)
        return to_rows(blocks)[: len(patterns)]

    def rms_errors(self, patterns: Singles | Floats) -> Floats:
        misses = self.respond(patterns).astype(float) - patterns
        return np.sqrt(np.mean(misses**2, axis=1))

    def reverberate(self, blocks: Singles, passes: int) -> None:
        """Replace each pattern by the network's output, `passes` times over."""
        hidden, output = self._layers
        units = aligned_zeros(len(self.hidden), LANES)
        _reverberate(hidden, output, blocks, passes, units)

    def save(self, path: Path, epochs: int) -> None:
        np.savez(path, hidden=self.hidden, output=self.output, epochs=epochs)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            return cls(saved["hidden"], saved["output"])

    @cached_property
    def _layers(self) -> tuple[Singles, Singles]:
        return grouped(self.hidden), grouped(self.output)


def grouped(layer: Singles | Floats) -> Singles:
    """A layer as [group, input, unit], for `net_inputs`. Its last unit fills up the last group."""
    rows = np.pad(layer, ((0, -len(layer) % UNITS_AT_ONCE), (0, 0)), mode="edge")
    groups = rows.reshape(-1, UNITS_AT_ONCE, layer.shape[1]).transpose(0, 2, 1)
    return np.ascontiguousarray(groups, np.float32)


@inlined
def net_inputs(layer: Singles, group: int, block: Singles) -> tuple[Vector, Vector, Vector, Vector]:
    """Four units' weighted sums of a block of patterns: enough to keep the multipliers busy."""
    bias = len(block)
    a, b = spread(layer[group, bias, 0]), spread(layer[group, bias, 1])
    c, d = spread(layer[group, bias, 2]), spread(layer[group, bias, 3])
    for source in range(bias):
        value = load(block, source)
        a, b = fma(layer[group, source, 0], value, a), fma(layer[group, source, 1], value, b)
        c, d = fma(layer[group, source, 2], value, c), fma(layer[group, source, 3], value, d)
    return a, b, c, d


@inlined
def _activate(layer: Singles, below: Singles, above: Singles) -> None:
    last = len(above) - 1
    for group in range(len(layer)):
        a, b, c, d = net_inputs(layer, group, below)
        unit = group * UNITS_AT_ONCE
        store(above, unit, a)
        store(above, min(unit + 1, last), b)
        store(above, min(unit + 2, last), c)
        store(above, min(unit + 3, last), d)
    for unit in range(len(above)):
        store(above, unit, sigmoid(load(above, unit)))


@kernel
def _reverberate(
    hidden: Singles, output: Singles, blocks: Singles, passes: int, units: Singles
) -> None:
    for index in range(len(blocks)):
        block = blocks[index]
        for _ in range(passes):
            _activate(hidden, block, units)
            _activate(output, units, block)
