"""What the sections of a study's report are written from."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from recmem.presentation.blocks import Picture


@dataclass(frozen=True)
class Results:
    tables: dict[str, pd.DataFrame]
    figures: dict[str, Path]
    models: list[str]  # those that the study names
    families: dict[str, str]  # of every model; empty for a model file
    task: str
    note: str

    def picture(self, name: str, caption: str) -> Picture:
        return Picture(f"{caption} {self.note}".strip(), self.figures[name])
