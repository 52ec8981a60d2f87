"""Parametric-bootstrap p values beside the asymptotic ones, and percentile intervals."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from recmem.base.arrays import Floats
from recmem.data.design import WHO
from recmem.simulation.samples import Samples, joined
from recmem.stats.chi_square import chi_square_p
from recmem.stats.choice import ALPHA, TIE


def bootstrap_p(simulated: Floats, observed: float) -> float:
    return (1 + np.sum(simulated >= observed - TIE)) / (1 + len(simulated))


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

    fits = sampled(fits, lambda r: ("g2", r.model, r.model))
    tests = pd.concat(
        [
            fits.assign(general="", statistic=fits.g2),
            nested_tests.rename(columns={"restricted": "model", "delta_g2": "statistic"}),
        ],
        ignore_index=True,
    )[[*WHO, "model", "general", "statistic", "df", "p", "flag"]]
    tests = tests.astype({"statistic": float, "df": int, "p": float})
    null = np.array(
        [
            sample(r, "g2", r.model, r.model)
            - (sample(r, "g2", r.model, r.general) if r.general else 0)
            for r in tests.itertuples()
        ]
    ).clip(min=0)
    tests.insert(8, "p_bootstrap", list(map(bootstrap_p, null, tests.statistic)))

    summary = []
    for key, each in tests.groupby(["session", "model", "general"], sort=False):
        total, people = each.statistic.sum(), found[key[0]].values()
        summary.append(
            {
                **dict(zip(("session", "model", "general"), key, strict=True)),
                "statistic": total,
                "df": each.df.sum(),
                "p": float(chi_square_p(total, each.df.sum() * each.p.notna().any())),
                "p_bootstrap": bootstrap_p(null[each.index].sum(axis=0), total),
                "rejected_share": (each.p.dropna() < ALPHA).mean(),
                "rejected_share_bootstrap": (each.p_bootstrap <= ALPHA).mean(),
                "samples": null.shape[1],
                **{k: int(sum(a[k,].sum() for a in people)) for k in ("retried", "failed")},
            }
        )

    estimates = sampled(parameters, lambda r: ("estimate", r.model, r.parameter))
    values = [sample(r, "estimate", r.model, r.parameter) for r in estimates.itertuples()]
    limits = np.quantile(np.reshape(values, (-1, null.shape[1])), [0.025, 0.975], axis=1)
    lower, upper = np.where(estimates.estimate.notna(), limits, np.nan)
    kept = estimates[[*WHO, "model", "parameter", "estimate", "lower", "upper"]]
    return {
        "bootstrap_tests": tests,
        "bootstrap_summary": pd.DataFrame(summary),
        "bootstrap_parameters": kept.assign(lower_bootstrap=lower, upper_bootstrap=upper),
    }
