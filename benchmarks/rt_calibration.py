"""How often the mixed model's tests reject, in simulated studies whose truth is known."""

import argparse
import runpy
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd
from scipy.stats import binomtest

from recmem.base.seeds import stream
from recmem.data.read import data_from_trials
from recmem.data.source import Source
from recmem.fitting.describe import fit_records
from recmem.models.lineup import Lineup
from recmem.models.recipe import Recipe
from recmem.rt.bootstrap import bootstrap
from recmem.rt.effects import mixed_analysis
from recmem.rt.states import rt_trials
from recmem.simulation.example import example_trials

SEED, ALPHA, SAMPLES = 1, 0.05, 200
HITS_TO_RETAIN = 10  # (1 + 10) / (1 + SAMPLES) is the first p above ALPHA
EFFECTS = ("strength", "session:strength")

simulated_trials = runpy.run_path(Path(__file__).parents[1] / "tests/rt/trials.py")[
    "simulated_trials"
]


def known(rng):
    return simulated_trials(rng, skewed=True)


def direct(rng):
    return simulated_trials(rng, skewed=True, strength_effect=100)


def example(rng):
    trials = example_trials(int(rng.integers(2**31)))
    strength = trials.strength.replace("", "new")
    return trials.assign(strength=strength, p_detect=trials.true_p_detect)


def estimated(rng):
    trials = example_trials(int(rng.integers(2**31)))
    data = data_from_trials(trials, Source(task="2afc", scale=6), "example")
    fits = fit_records(Lineup((Recipe("2htm", "2htm"),)), data.datasets)
    return rt_trials(data.trials, fits, None)


SCENARIOS = {
    "known": (known, "p_detect known, no effect of strength"),
    "direct": (direct, "p_detect known, strong trials 100 ms faster than new ones"),
    "example": (example, "The example's 2HTM, with its true p_detect"),
    "estimated": (estimated, "The example's 2HTM, with p_detect estimated from its ratings"),
}


def rejections(trials, study):
    analysis = mixed_analysis(trials, trimmed_fit=False)
    for row in analysis.effects[analysis.effects.effect.isin(EFFECTS)].itertuples():
        nulls = replace(analysis.nulls, reduced={row.effect: analysis.nulls.reduced[row.effect]})
        samples = bootstrap(nulls, range(SAMPLES), SEED, study)
        hits = (chi2 for _, _, chi2, _ in samples if chi2 >= row.chi2)
        # Further samples cannot change the decision once there are enough hits.
        rejected = len(list(islice(hits, HITS_TO_RETAIN))) < HITS_TO_RETAIN
        yield {"effect": row.effect, "χ²": row.p < ALPHA, "bootstrap": rejected}


def rate(rejected):
    low, high = binomtest(int(rejected.sum()), len(rejected)).proportion_ci()
    return f"{rejected.mean():.1%} [{low:.1%}, {high:.1%}]"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=SCENARIOS)
    parser.add_argument("studies", type=int)
    arguments = parser.parse_args()
    simulate, title = SCENARIOS[arguments.scenario]
    studies = [f"{arguments.scenario} {number}" for number in range(arguments.studies)]
    rows = [row for study in studies for row in rejections(simulate(stream(SEED, study)), study)]
    print(f"{title}: rejections at {ALPHA} in {len(studies):,} simulated studies [95% interval]")
    print(pd.DataFrame(rows).groupby("effect", sort=False).agg(rate).to_string())


if __name__ == "__main__":
    main()
