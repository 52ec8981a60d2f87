"""Model recovery: how often each criterion picks each model, given the model that made the data."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from recmem.arrays import Floats
from recmem.comparison.choice import choice_shares, penalties
from recmem.comparison.samples import Samples, joined


@dataclass(frozen=True)
class Session:
    """Every participant's replicates in one session."""

    name: str
    participants: list[str]
    g2: Floats  # by participant, replicate, generating model and fitted model
    observed: Floats  # the G² of the real data, by participant and model
    penalties: dict[str, Floats]  # for each criterion, by participant and model
    retried: int
    failed: int

    def scores(self, criterion: str) -> Floats:
        return self.g2 + self.penalties[criterion][:, None, None]


def sessions(
    blocks: Iterable[Samples], fits: pd.DataFrame, models: Sequence[str]
) -> Iterator[Session]:
    for name, people in joined(blocks).items():
        own = fits[fits.session == name].set_index(["participant", "model"])
        own = own.loc[list(product(people, models))]
        shape = len(people), len(models)
        costs = penalties(own.n_parameters.to_numpy(), own.trials.to_numpy())
        yield Session(
            name,
            list(people),
            np.array([arrays["g2",] for arrays in people.values()]),
            own.g2.to_numpy().reshape(shape),
            {criterion: cost.reshape(shape) for criterion, cost in costs.items()},
            *(int(sum(a[key,].sum() for a in people.values())) for key in ("retried", "failed")),
        )


def recovery_tables(
    blocks: Iterable[Samples], fits: pd.DataFrame, models: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """Confusion matrices by participant, their mean, and those of the summed criteria."""
    individual, summary = [], []

    def cells(matrix: Floats) -> list[tuple[str, str, float]]:
        return [
            (*pair, rate) for pair, rate in zip(product(models, models), matrix.flat, strict=True)
        ]

    for session, criterion in product(sessions(blocks, fits, models), ("aic", "bic")):
        scores = session.scores(criterion)
        rates = choice_shares(scores).mean(axis=1)
        for participant, matrix in zip(session.participants, rates, strict=True):
            individual += [(session.name, participant, criterion, *cell) for cell in cells(matrix)]
        levels = {"participant": rates, "group": choice_shares(scores.sum(axis=0))}
        for level, shares in levels.items():
            facts = scores.shape[1], session.retried, session.failed
            summary += [
                (session.name, level, criterion, *c, *facts) for c in cells(shares.mean(axis=0))
            ]
    columns = ["criterion", "generator", "chosen", "rate"]
    return {
        "recovery": pd.DataFrame(individual, columns=["session", "participant", *columns]),
        "recovery_summary": pd.DataFrame(
            summary, columns=["session", "level", *columns, "replicates", "retried", "failed"]
        ),
    }
