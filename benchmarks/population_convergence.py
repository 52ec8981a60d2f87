"""Samples the population models of study files at the defaults, and prints how that went.

python benchmarks/population_convergence.py STUDY.yaml ...
"""

import logging
import sys
import time
from pathlib import Path

from posteriors import sample_posterior

import recmem
from recmem.analyses.population.settings import PopulationSettings
from recmem.data.design import PERSON, levels

logging.basicConfig(format="    %(message)s", stream=sys.stdout)
logging.getLogger("recmem").setLevel(logging.INFO)
logging.getLogger("recmem").addFilter(lambda record: record.module == "convergence")

for path in map(Path, sys.argv[1:]):
    study = recmem.load_study(path)
    people = study._data.people.set_index(PERSON)[list(study.study.covariates)]
    for session in levels(data.session for data in study._data.datasets):
        datasets = [data for data in study._data.datasets if data.session == session]
        covariates = people.loc[[data.person for data in datasets]]
        for recipe in study._lineup.named[:2]:
            start = time.process_time()
            p = sample_posterior(recipe, datasets, covariates, PopulationSettings(), 1, path.stem)
            print(
                f"{path.stem} {session} {recipe.name}: {len(datasets)} people, "
                f"{p.pooled.sds.shape[1]} traits, {len(p.pooled)} draws of "
                f"{p.pooled.steps.mean():.0f} steps, {p.divergences} divergent, "
                f"R-hat {p.worst_rhat:.4f}, ESS {p.least_ess:.0f}, "
                f"{time.process_time() - start:.1f} CPU s, {p.flag or 'converged'}",
                flush=True,
            )
