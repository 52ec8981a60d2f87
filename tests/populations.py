"""Small simulated studies for the population models' tests."""

import numpy as np
import pandas as pd

from recmem.analyses.population.hierarchy import Hierarchy
from recmem.data.design import DataSet, Design, Tree
from recmem.models.recipe import Recipe

OLD_NEW = (Tree("old"), Tree("new"))
PAIRS = (Tree("left"), Tree("right"))
QUICK = {"chains": 2, "warmup": 150, "draws": 600}


def random_hierarchy(recipe, trees=OLD_NEW, scale=6, people=11, groups=1, **keys):
    """Of people who answer at random, each in their own way."""
    task = "old-new" if trees[0].stimulus == "old" else "2afc"
    design, draw = Design(task, scale, tuple(trees)), np.random.default_rng(people)
    datasets = [
        DataSet("all", f"p{i}", tuple(counts), design.categories, design, f"g{i % groups}")
        for i, counts in enumerate(draw.integers(0, 9, (people, len(design.categories))).tolist())
    ]
    return Hierarchy(
        Recipe(recipe, recipe) if isinstance(recipe, str) else recipe, datasets, **keys
    )


def coins(heads, tosses, **columns):
    table = pd.DataFrame({"participant": range(len(heads)), **columns})
    return table.assign(heads=heads, tails=tosses - np.asarray(heads))
