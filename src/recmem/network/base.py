"""A selected base of patterns, with the items that it was selected against."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from recmem.arrays import Floats


@dataclass(frozen=True)
class Base:
    material: str
    target_list: str
    patterns: Floats
    targets: Floats
    controls: Floats

    def save(self, path: Path) -> None:
        np.savez(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            names = (str(saved[key]) for key in ("material", "target_list"))
            return cls(*names, saved["patterns"], saved["targets"], saved["controls"])
