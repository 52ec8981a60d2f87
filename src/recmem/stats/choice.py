"""Choosing between models by a score, where lower is better."""

import numpy as np

from recmem.base.arrays import Floats

TIE = 1e-3  # closer than this, scores differ only by the precision of the fits
TIED = "tie"
ALPHA = 0.05


def choice_shares(scores: Floats) -> Floats:
    """Each model's share of the verdict, along the last axis. Models that tie split it."""
    best = scores <= scores.min(axis=-1, keepdims=True) + TIE
    return best / best.sum(axis=-1, keepdims=True)


def without_noise(differences: Floats) -> Floats:
    return np.where(np.abs(differences) <= TIE, 0, differences)


def penalties(n_parameters: Floats, trials: Floats | int) -> dict[str, Floats]:
    """What each criterion adds to G²."""
    return {"aic": 2.0 * n_parameters, "bic": np.log(trials) * n_parameters}
