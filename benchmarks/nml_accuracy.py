"""Checks the NML penalty and its standard error.

From the project's root: python benchmarks/nml_accuracy.py [known | seeds | second | paper]
"""

import sys

import numpy as np
from nml import ABOVE_CHANCE, PICTURE, WORD, layout, simulated
from nml_tempering import tempered_penalty

from recmem.analyses.nml.enumeration import exact_penalty
from recmem.analyses.nml.estimates import pooled
from recmem.analyses.nml.particles import stages
from recmem.analyses.nml.runs import Sampler
from recmem.analyses.nml.space import Space
from recmem.data.design import Tree
from recmem.fitting.engine import engine_of
from recmem.models.recipe import Recipe

# Old/new with two trees: by enumeration, or from 100,000 or more Dirichlet-multinomial draws.
KNOWN = [
    ("evsd", 2, 50, 4.5116, 0),
    ("uvsd", 4, 10, 7.0754, 0),
    ("evsd", 4, 10, 6.2970, 0),
    ("dpsd", 4, 10, 5.8676, 0),
    ("2htm-dn0", 4, 10, 6.0332, 0),
    ("uvsd", 6, 100, 17.115, 0.008),
    ("2htm", 6, 100, 16.30, 0.02),
    ("dpsd", 6, 100, 14.60, 0.02),
]
SEEDS = 50


def old_new(scale):
    return layout("old-new", scale, [Tree("old"), Tree("new")])


def space_of(family, data):
    return Space(engine_of(Recipe(family, family).build(data)), len(data.counts))


def known():
    """These designs need one stage, so the sampler is also made to go through many."""
    random = np.random.default_rng(1)
    for family, scale, n, right, error in KNOWN:
        space, trials = space_of(family, old_new(scale)), (n, n)
        staged = Sampler(space, stages((0, 0), trials), 256)
        found = {
            "default": simulated(Recipe(family, family), old_new(scale), trials)[:2],
            "in stages": pooled(np.array([staged.run([trials], random)[0] for _ in range(32)])),
        }
        cells = [
            f"{way} {penalty:.3f} ± {se:.3f} (z = {(penalty - right) / np.hypot(se, error):.1f})"
            for way, (penalty, se) in found.items()
        ]
        exact = [] if error else [f"enumerated {exact_penalty(space, trials):.4f}"]
        yield f"{family}, {scale} points, {n} trials: {right}; {'; '.join(exact + cells)}"


def seeds():
    no_new_pairs = layout("2afc", 6, [Tree("left"), Tree("right")])
    for name, family, data, trials in [
        ("old/new", "dpsd", old_new(6), (100, 100)),
        ("σ unidentified", "uvsd", no_new_pairs, (40, 40)),
        ("Picture", "uvsd", *PICTURE),
        ("Picture", "2htm", *PICTURE),
    ]:
        found = [simulated(Recipe(family, family), data, trials, 0.2, s) for s in range(SEEDS)]
        penalties, errors, _ = np.transpose(found)
        real, reported = penalties.std(ddof=1), np.sqrt(np.mean(errors**2))
        penalty, se = pooled(penalties)
        covered = np.mean(abs(penalties - penalty) < 2 * errors)
        yield (
            f"{family}, {name}: {penalty:.3f} ± {se:.3f}; SD {real:.3f}, reported {reported:.3f}; "
            f"{covered:.0%} within two errors"
        )


def second():
    data, trials = PICTURE
    for family, starts, count in (("uvsd", 2, 16), ("2htm", 6, 24)):
        engine, runs = space_of(family, data).engine, []
        for seed in range(count):
            random = np.random.default_rng(seed)
            runs.append(tempered_penalty(engine, (5, 6), trials[0], starts, random))
            yield f"  run {seed + 1}: {runs[-1]:.3f}"
        penalty, se = pooled(np.array(runs))
        yield f"{family}, Picture, by tempering: {penalty:.3f} ± {se:.3f}"


def paper():
    for name, design in {"Picture": PICTURE, "Word": WORD}.items():
        for recipe in (Recipe("2htm", "2htm"), Recipe("uvsd", "uvsd"), ABOVE_CHANCE):
            penalty, se, seconds = simulated(recipe, *design)
            yield f"{recipe.name}, {name}: {penalty:.2f} ± {se:.3f} in {seconds:.0f} CPU seconds"


if __name__ == "__main__":
    checks = {check.__name__: check for check in (known, seeds, second, paper)}
    for asked in sys.argv[1:] or checks:
        for line in checks[asked]():
            print(line, flush=True)
