"""Pools each shared measure over studies, by a random-effects model."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit
from statsmodels.stats.meta_analysis import combine_effects

COLUMNS = ["measure", "study", "estimate", "lower", "upper", "studies", "tau", "data", "models"]


def pooled_table(studies: pd.DataFrame) -> pd.DataFrame:
    """A row per measure and study, and one with an empty `study` for their summary.

    Simulated studies are pooled only where the folder has no real one. A study's sessions may share
    people, so they are averaged, errors included.
    """
    studies = studies[studies.participants.notna()]
    real = studies[~studies.simulated.astype(bool)]
    studies, rows = real if len(real) else studies, []
    # Only studies that compare the same two families have the same difference.
    pairs = studies.families[studies.difference.notna() & (studies.families.fillna("") != "")]
    pair = pairs.mode().get(0, "")
    measures = {
        "sigma": studies.assign(value=np.log(studies.sigma), se=studies.log_sigma_se),
        "zroc_slope": studies.assign(value=studies.zroc_slope, se=studies.zroc_slope_se),
        "difference": studies[studies.families == pair].eval(
            "value = difference\nse = difference_se"
        ),
    }
    for measure, table in measures.items():
        own = table[(table.se > 0) & table.value.notna()].groupby("study", sort=False)
        facts = {"measure": measure, "data": "real" if len(real) else "simulated"}
        facts["models"] = pair * (measure == "difference")
        for row in _rows(own[["value", "se"]].mean(), np.exp if measure == "sigma" else float):
            rows.append(facts | row)
    return pd.DataFrame(rows, columns=COLUMNS).astype({"studies": "Int64"})


def _rows(studies: pd.DataFrame, shown: Any) -> Iterator[dict[str, Any]]:
    def interval(value: float, half: float) -> dict[str, float]:
        return {
            "estimate": shown(value),
            "lower": shown(value - half),
            "upper": shown(value + half),
        }

    for name, value, se in studies.itertuples():
        yield {"study": name} | interval(value, ndtri(0.975) * se)
    if (count := len(studies)) > 1:
        with np.errstate(all="ignore"):  # its I² divides by zero where all studies agree
            found = combine_effects(studies.value.to_numpy(), studies.se.to_numpy() ** 2, "pm")
        # Hartung and Knapp's interval, never narrower than the plain one.
        half = stdtrit(count - 1, 0.975) * max(found.sd_eff_w_re, found.sd_eff_w_re_hksj)
        summary = {"study": "", "studies": count, "tau": np.sqrt(found.tau2)}
        yield summary | interval(found.mean_effect_re, half)
