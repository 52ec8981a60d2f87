"""Simulated duration judgments, for tests only."""

import numpy as np
import pandas as pd


def simulated_judgments(group_sizes=(35, 35), items=53):
    random = np.random.default_rng(1)
    groups = np.repeat(["A", "B"], group_sizes)
    trials = pd.DataFrame(
        [
            (f"{person:03}", group, role)
            for person, group in enumerate(groups, 1)
            for role in ["target", "control"] * items
        ],
        columns=["participant", "group", "list"],
    )
    bias = np.repeat(random.uniform(0.3, 0.6, len(groups)), 2 * items)
    long = random.random(len(trials)) < bias + 0.03 * (trials.list == "target")
    rt = random.integers(300, 1000, len(trials))
    return trials.assign(response=np.where(long, "long", "short"), rt=rt)
