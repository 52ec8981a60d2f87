"""What the report of the network branch draws on."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from recmem.network.settings import NetworkSettings


@dataclass(frozen=True)
class Results:
    """Tables and figures go by the names of their files."""

    tables: Mapping[str, pd.DataFrame]
    figures: Mapping[str, Path]
    settings: NetworkSettings
    paper: dict[str, Any]

    def net2(self, material: str) -> tuple[float, float, pd.Series]:
        """The mean errors on targets and on controls, and the test of their difference."""
        errors = self.tables["errors"].set_index("material").loc[material]
        test = self.tables["error_tests"].set_index(["material", "effect"]).loc[(material, "list")]
        return errors.target_rms.mean(), errors.control_rms.mean(), test
