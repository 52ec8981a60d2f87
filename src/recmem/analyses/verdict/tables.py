"""Places the observed difference in fit among those of the studies simulated from each model.

The statistic T is G²(first) - G²(second), summed over people.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from recmem.analyses.verdict.generator import Generator
from recmem.analyses.verdict.settings import LEVEL
from recmem.base.arrays import Floats
from recmem.data.design import PERSON
from recmem.simulation.samples import Samples, joined
from recmem.simulation.tests import simulated_tests
from recmem.stats.choice import TIE

VERDICTS = {
    (True, False): "first",
    (False, True): "second",
    (True, True): "either",
    (False, False): "neither",
}
COLUMNS = [
    *("session", "first", "second", "observed", "p_first", "p_second", "verdict", "nearer"),
    *(f"{name}_{side}" for side in ("first", "second") for name in ("mean", "sd")),
    *("participants", "left_out", "trials", "se", "replicates", "retried", "failed", "problem"),
]
SUMS = ["session", "first", "second", "generator", "replicate", "difference"]


def verdict_tables(
    blocks: Iterable[Samples], generators: list[Generator], fits: pd.DataFrame, models: list[str]
) -> dict[str, pd.DataFrame]:
    """A row for each session and pair of models of which one at least has a population model."""
    rows, sums = [], [pd.DataFrame(columns=SUMS)]
    for session, people in joined(blocks).items():
        own = {each.model: each for each in generators if each.session == session}
        kept = {who: people[who] for who in people if any(who in g.people for g in own.values())}
        real = fits[fits.session == session].set_index(["model", *PERSON]).sort_index()
        for pair in (pair for pair in combinations(models, 2) if own.keys() & set(pair)):
            names = {"session": session, "first": pair[0], "second": pair[1]}
            simulated = dict(_differences(kept, [own.get(model) for model in pair], pair))
            problems = dict.fromkeys(own[model].problem for model in pair if model in own)
            rows.append(
                names
                | _test([real.loc[m].loc[list(kept or people)] for m in pair], pair, simulated)
                | {k: int(sum(a[k,].sum() for a in kept.values())) for k in ("retried", "failed")}
                | {"left_out": len(people) - len(kept or people)}
                | {"problem": "; ".join(filter(None, problems))}
            )
            for model, values in simulated.items():
                drawn = {"replicate": np.arange(len(values)) + 1, "difference": values}
                sums.append(pd.DataFrame(names | {"generator": model} | drawn))
    table = pd.DataFrame(rows, columns=COLUMNS)
    return {"verdict": table, "verdict_sums": pd.concat(sums[1:] or sums, ignore_index=True)}


def _differences(
    people: Mapping[Any, Any], generators: Sequence[Generator | None], pair: tuple[str, str]
) -> Iterator[tuple[str, Floats]]:
    for generator in (each for each in generators if each and each.people):
        first, second = (
            np.sum([own["g2", generator.model, model] for own in people.values()], axis=0)
            - generator.excess.get(model, 0)
            for model in pair
        )
        yield generator.model, first - second


def _test(
    fits: list[pd.DataFrame], pair: tuple[str, str], simulated: dict[str, Floats]
) -> dict[str, Any]:
    first, second = fits
    observed, tie = (differences := first.g2 - second.g2).sum(), TIE * len(first)
    row = {
        "observed": observed,
        "verdict": "",
        "nearer": "",
        "participants": len(first),
        "trials": first.trials.sum(),
        "se": differences.std() * np.sqrt(len(first)),
        "replicates": max(map(len, simulated.values()), default=0),
    }
    distance = {}
    for side, model, sign in zip(("first", "second"), pair, (1, -1), strict=True):
        if (values := simulated.get(model)) is not None:
            row[f"p_{side}"] = np.mean(sign * (values - observed) >= -tie)
            row[f"mean_{side}"], row[f"sd_{side}"] = values.mean(), values.std()
            distance[model] = abs(observed - values.mean()) / (values.std() + tie)
    if len(distance) == 2:
        row["verdict"] = VERDICTS[row["p_first"] >= LEVEL, row["p_second"] >= LEVEL]
        standing = dict(zip(("first", "second"), pair, strict=True))
        row["nearer"] = standing.get(row["verdict"]) or min(distance, key=distance.__getitem__)
    return row


def reference_tables(
    blocks: Iterable[Samples], fits: pd.DataFrame, nested_tests: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    return simulated_tests(joined(blocks), fits, nested_tests, "simulated")
