"""A second estimator of the NML penalty, which shares only the fitting engine with the first.

Data sets of the full size are drawn from a Dirichlet-multinomial, whose sum is 1, and are tempered
towards the model's maximum likelihood by Metropolis moves.
"""

from functools import partial

import numpy as np
from scipy.special import gammaln, logsumexp, xlogy

from recmem.fitting.search import QUICK, search
from recmem.fitting.starts import starting_points

BALLS = 0.2  # half of a model's sum can lie in data sets with many empty cells
SIZE, TEMPERATURES = 1000, 150


def tempered_penalty(engine, shape, trials, starts, random, size=SIZE):
    """One unbiased estimate of the sum, as its log. `shape` is trees by categories."""
    counts = random.multinomial(
        trials, random.dirichlet(np.full(shape[1], BALLS), (size, shape[0]))
    )
    fit = partial(rough_fit, engine, starting_points(engine)[:starts])
    state = [counts, *fit(counts)]
    penalty, weights, before = 0.0, np.zeros(size), 0.0
    for heat in (np.geomspace(1, 31, TEMPERATURES + 1)[1:] - 1) / 30:
        weights += (heat - before) * (state[1] - log_urn(BALLS, state[0]))
        before, shares = heat, np.exp(weights - logsumexp(weights))
        if (shares**2).sum() * size > 1.3:
            penalty += logsumexp(weights) - np.log(size)
            copies = np.diff(np.floor(size * shares.cumsum() + random.random()), prepend=0)
            kept = np.repeat(np.arange(size), copies.astype(int))
            state, weights = [part[kept] for part in state], np.zeros(size)
        state = moved(fit, state, heat, random)
    flat = state[0].reshape(size, -1).astype(float)
    best = xlogy(flat, flat / trials).sum(axis=1) - search(engine, flat, QUICK).g2 / 2
    return penalty + logsumexp(weights + np.maximum(best - state[1], 0)) - np.log(size)


def rough_fit(engine, starts, counts):
    """From fixed starts, so that the result depends on the counts alone, as the moves need."""
    flat, size = counts.reshape(len(counts), -1).astype(float), len(counts)
    each, starts = len(starts), np.tile(starts, (size, 1))
    found = engine.descend(flat, starts, np.repeat(np.arange(size), each), 0.01)
    best = found.points[np.arange(size) * each + found.loss.reshape(size, -1).argmin(axis=1)]
    fitted = engine.probabilities(best, flat.shape[1])
    return xlogy(flat, np.maximum(fitted, 1e-100)).sum(axis=1), fitted.reshape(counts.shape)


def log_urn(balls, drawn):
    """The log chance of drawing these responses in one order from a Pólya urn for each tree."""
    balls = np.broadcast_to(balls, drawn.shape)
    each = (gammaln(balls + drawn) - gammaln(balls)).sum(axis=2)
    total = balls.sum(axis=2)
    return (each - gammaln(total + drawn.sum(axis=2)) + gammaln(total)).sum(axis=1)


def moved(fit, state, heat, random):
    """Redraws some of the trials, from a blend of the others and of the model's fit."""
    counts, likelihood, fitted = state
    dropped = random.binomial(counts, random.uniform(0.1, 0.7, (len(counts), 1, 1)))
    rest = counts - dropped

    def urn(fitted):
        return (
            BALLS
            + 0.2 * heat
            + (1 - heat) * rest
            + 1.5 * heat * rest.sum(axis=2, keepdims=True) * fitted
        )

    shares = random.standard_gamma(urn(fitted))
    added = random.multinomial(dropped.sum(axis=2), shares / shares.sum(axis=2, keepdims=True))
    offer = [rest + added, *fit(rest + added)]
    odds = heat * (offer[1] - likelihood)
    odds += (1 - heat) * (log_urn(BALLS, offer[0]) - log_urn(BALLS, counts))
    odds += log_urn(urn(offer[2]), dropped) - log_urn(urn(fitted), added)
    taken = np.log(random.random(len(counts))) < odds
    for old, new in zip(state, offer, strict=True):
        old[taken] = new[taken]
    return state
