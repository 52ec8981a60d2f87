"""Bootstrap p values for the mixed model's effects."""

from typing import Any

import pandas as pd

SAMPLE_COLUMNS = ["effect", "sample", "chi2", "converged"]


def effect_tables(tests: pd.DataFrame, rows: list[Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    samples = pd.DataFrame(rows, columns=SAMPLE_COLUMNS)
    return with_bootstrap(tests, samples), samples


def with_bootstrap(effects: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    """Add p = (1 + hits) / (1 + samples), where a hit is a sample's χ² at least the observed."""
    observed = samples.effect.map(effects.set_index("effect").chi2)
    tally = pd.DataFrame(
        {"hits": samples.chi2 >= observed, "samples": 1, "failed": ~samples.converged.astype(bool)}
    )
    tally = tally.groupby(samples.effect).sum().reindex(effects.effect).set_axis(effects.index)
    result = effects.assign(
        bootstrap_samples=tally.samples.fillna(0).astype(int),
        bootstrap_unconverged=tally.failed.fillna(0).astype(int),
    )
    result.insert(
        result.columns.get_loc("p") + 1, "p_bootstrap", (1 + tally.hits) / (1 + tally.samples)
    )
    return result
