"""Tests of fit and nested tests against simulated references, beside their χ² p values."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from recmem.base.arrays import Floats
from recmem.data.design import WHO
from recmem.stats.chi_square import chi_square_p
from recmem.stats.choice import ALPHA, TIE


def simulated_p(simulated: Floats, observed: float) -> float:
    return (1 + np.sum(simulated >= observed - TIE)) / (1 + len(simulated))


def simulated_tests(
    found: Mapping[str, Any], fits: pd.DataFrame, nested_tests: pd.DataFrame, label: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By participant and summed. `found` holds joined samples under ("g2", generator, fitted).

    `label` ends the names of the columns that rest on the samples.
    """

    def arrays(row: Any) -> dict[tuple[str, ...], Floats]:
        return found[row.session][row.group, row.participant]

    fits = fits[[("g2", row.model, row.model) in arrays(row) for row in fits.itertuples()]]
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
            arrays(r)["g2", r.model, r.model]
            - (arrays(r)["g2", r.model, r.general] if r.general else 0)
            for r in tests.itertuples()
        ]
    ).clip(min=0)
    tests.insert(8, f"p_{label}", list(map(simulated_p, null, tests.statistic)))

    summary = []
    for key, each in tests.groupby(["session", "model", "general"], sort=False):
        total, people = each.statistic.sum(), found[key[0]].values()
        summary.append(
            {
                **dict(zip(("session", "model", "general"), key, strict=True)),
                "statistic": total,
                "df": each.df.sum(),
                "p": float(chi_square_p(total, each.df.sum() * each.p.notna().any())),
                f"p_{label}": simulated_p(null[each.index].sum(axis=0), total),
                "rejected_share": (each.p.dropna() < ALPHA).mean(),
                f"rejected_share_{label}": (each[f"p_{label}"] <= ALPHA).mean(),
                "samples": null.shape[1],
                **{k: int(sum(a[k,].sum() for a in people)) for k in ("retried", "failed")},
            }
        )
    return tests, pd.DataFrame(summary)
