"""What a fit leaves behind, in plain values that load without the engine."""

from dataclasses import dataclass

from recmem.base.arrays import Floats
from recmem.data.design import DataSet
from recmem.models.equations import Levels

BOUND, FIXED, SPARSE = "bound", "fixed", "sparse"
FRACTIONAL = "fractional counts"
NOT_IDENTIFIED, NOT_UNIQUE, NOT_CONVERGED = "not identified", "not unique", "not converged"
IMPOSSIBLE, ORDER = "impossible response", "order"


@dataclass(frozen=True)
class Estimate:
    parameter: str
    symbol: str
    strength: str
    condition: str
    estimate: float  # NaN where the design cannot identify it
    flag: str
    lower: float = float("nan")
    upper: float = float("nan")
    levels: Levels = ()  # the factors by which it varies, each with its level


@dataclass(frozen=True)
class Record:
    """One model's fit to one data set."""

    data: DataSet
    model: str
    point: Floats
    g2: float
    df: int
    n_parameters: int
    converged: bool
    flags: tuple[str, ...]
    expected: Floats  # the predicted counts
    estimates: tuple[Estimate, ...]
    # The models that contain this one, each with any flag that casts doubt on χ² for their test.
    nested_in: dict[str, str]
