"""Parametric-bootstrap p values beside the asymptotic ones, and percentile intervals."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from recmem.base.arrays import Floats
from recmem.data.design import WHO
from recmem.simulation.samples import Samples, joined
from recmem.simulation.tests import simulated_tests


def bootstrap_tables(
    blocks: Iterable[Samples],
    fits: pd.DataFrame,
    nested_tests: pd.DataFrame,
    parameters: pd.DataFrame,
) -> dict[str, pd.DataFrame]:
    found = joined(blocks)

    def sample(row: Any, *key: str) -> Floats:
        return found[row.session][row.group, row.participant][key]

    def sampled(table: pd.DataFrame, key: Callable[[Any], tuple[str, ...]]) -> pd.DataFrame:
        return table[
            [key(r) in found[r.session][r.group, r.participant] for r in table.itertuples()]
        ]

    tests, summary = simulated_tests(found, fits, nested_tests, "bootstrap")
    estimates = sampled(parameters, lambda r: ("estimate", r.model, r.parameter))
    values = [sample(r, "estimate", r.model, r.parameter) for r in estimates.itertuples()]
    limits = np.quantile(np.reshape(values, (-1, summary.samples[0])), [0.025, 0.975], axis=1)
    lower, upper = np.where(estimates.estimate.notna(), limits, np.nan)
    kept = estimates[[*WHO, "model", "parameter", "estimate", "lower", "upper"]]
    return {
        "bootstrap_tests": tests,
        "bootstrap_summary": summary,
        "bootstrap_parameters": kept.assign(lower_bootstrap=lower, upper_bootstrap=upper),
    }
