"""Samples a population model in one process, as the workflow's jobs do together."""

from recmem.analyses.population.chains import run_chain
from recmem.analyses.population.convergence import settle


def sample_posterior(recipe, datasets, covariates, settings, seed, study):
    sample = recipe, datasets, covariates, settings, seed, study
    return settle(*sample, [run_chain(*sample, chain) for chain in range(1, settings.chains + 1)])
