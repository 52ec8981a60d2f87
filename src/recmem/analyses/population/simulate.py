"""Whole studies from a population model: the same groups, covariates and trials, but new people."""

import numpy as np

from recmem.analyses.population.draws import Draws, correlation_matrix
from recmem.analyses.population.hierarchy import Hierarchy
from recmem.base.arrays import Floats

MOST_REDRAWS = 1000


def simulate_study(
    hierarchy: Hierarchy, draws: Draws, draw: int, stream: np.random.Generator
) -> Floats:
    """Counts from one posterior draw, with a row for each of the hierarchy's data sets."""
    return simulate_counts(hierarchy, new_people(hierarchy, draws, draw, stream), stream)


def new_people(
    hierarchy: Hierarchy, draws: Draws, draw: int, stream: np.random.Generator
) -> Floats:
    """Latent values. Anyone for whom a model file gives a negative probability is drawn again."""
    sds = draws.sds[draw]
    correlation = correlation_matrix(len(sds), hierarchy.pairs, draws.correlations[draw])
    factor = sds[:, None] * np.linalg.cholesky(correlation + 1e-12 * np.eye(len(sds)))
    means = hierarchy.predictors @ draws.effects[draw]
    latent, waiting = means.copy(), np.arange(len(means))
    for _ in range(MOST_REDRAWS):
        latent[waiting] = means[waiting] + stream.normal(size=(len(waiting), len(sds))) @ factor.T
        if not len(waiting := waiting[~hierarchy.possible(latent[waiting])]):
            break
    return latent


def simulate_counts(hierarchy: Hierarchy, latent: Floats, stream: np.random.Generator) -> Floats:
    """Each person's own numbers of trials, answered with these latent values."""
    return drawn_counts(hierarchy, hierarchy.probabilities(latent), stream)


def drawn_counts(
    hierarchy: Hierarchy, probabilities: Floats, stream: np.random.Generator
) -> Floats:
    counts = np.zeros(hierarchy.counts.shape)
    for tree in hierarchy.model.trees:
        shares = probabilities[:, tree]
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
        trials = hierarchy.totals[:, tree[0]].round().astype(np.int64)
        counts[:, tree] = stream.multinomial(trials, shares)
    return counts
