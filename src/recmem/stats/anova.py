"""Repeated-measures and mixed ANOVA, with type III sums of squares.

The correction is Greenhouse and Geisser's (1959); generalised η² is Olejnik and Algina's (2003),
with every factor taken as manipulated.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from recmem.base.arrays import Floats, Ints
from recmem.base.errors import InputError

COLUMNS = ["effect", "df_effect", "df_error", "mse", "f", "p", "epsilon", "eta2_g", "eta2_p"]


def anova(
    table: pd.DataFrame, value: str, subject: str, within: list[str], between: str | None = None
) -> pd.DataFrame:
    """A row per effect, named as in `group:strength`, with corrected df, MSE and p.

    Rows of the same subject and cell are averaged, and a subject who lacks a cell is left out.
    Different groups may use the same subject labels.
    """
    cells, group, shape = _cell_means(table, value, subject, within, between)
    sizes = np.bincount(group)
    rows, total_error = [], 0.0
    for order in range(len(within) + 1):
        for factors in combinations(within, order):
            scores = cells @ _contrasts(shape, factors)
            means = np.array([scores[group == index].mean(0) for index in range(len(sizes))])
            residuals = scores - means[group]
            products = residuals.T @ residuals
            error, df = np.trace(products), scores.shape[1]
            total_error += error
            epsilon = error**2 / (df * np.sum(products**2)) if df > 1 and error > 0 else 1.0
            stratum = (error, epsilon * df * (len(group) - len(sizes)), epsilon)
            if factors:
                # Type III: every group counts the same, whatever its size.
                squares = np.sum(means.sum(0) ** 2) / np.sum(1 / sizes)
                rows.append((":".join(factors), squares, epsilon * df, *stratum))
            if between:
                squares = np.sum(sizes @ (means - scores.mean(0)) ** 2)
                name = ":".join((between, *factors))
                rows.append((name, squares, epsilon * df * (len(sizes) - 1), *stratum))
    result = pd.DataFrame(
        rows, columns=["effect", "squares", "df_effect", "error", "df_error", "epsilon"]
    )
    result["mse"] = result.error / result.df_error
    result["f"] = result.squares / result.df_effect / result.mse
    result["p"] = fdtrc(result.df_effect, result.df_error, result.f)
    result["eta2_g"] = result.squares / (result.squares + total_error)
    result["eta2_p"] = result.squares / (result.squares + result.error)
    return result[COLUMNS]


def _cell_means(
    table: pd.DataFrame, value: str, subject: str, within: list[str], between: str | None
) -> tuple[Floats, Ints, dict[str, int]]:
    """A row per complete subject and a column per cell; their groups; each factor's levels."""
    unit = [between, subject] if between else [subject]
    table = table.dropna(subset=[value, *unit, *within])
    subjects = table.groupby(unit, observed=True).ngroup().to_numpy()
    cell, shape = np.zeros(len(table), int), {}
    for factor in within:
        codes, labels = pd.factorize(table[factor], sort=True)
        cell, shape[factor] = cell * len(labels) + codes, len(labels)
    means = table[value].groupby([subjects, cell]).mean().unstack()
    means = means.reindex(columns=range(np.prod(list(shape.values()), dtype=int))).dropna()
    group = np.zeros(len(means), np.int64)
    if between:
        group, labels = pd.factorize(table[between].groupby(subjects).first()[means.index])
    if len(means) <= len(set(group)) or not len(means):
        raise InputError(f"An ANOVA of {value} needs more {subject}s with data in every cell.")
    for factor, count in (shape | ({between: len(labels)} if between else {})).items():
        if count < 2:
            raise InputError(f"An ANOVA of {value} needs at least two levels of {factor}.")
    return means.to_numpy(float), group, shape


def _contrasts(shape: dict[str, int], factors: tuple[str, ...]) -> Floats:
    """Orthonormal contrasts among the cells for one effect, which sum over the other factors."""
    contrasts = np.ones((1, 1))
    for factor, levels in shape.items():
        basis = np.linalg.qr(np.ones((levels, 1)), mode="complete").Q
        contrasts = np.kron(contrasts, basis[:, 1:] if factor in factors else basis[:, :1])
    return np.asarray(contrasts, float)
