"""What studies are simulated from, in plain values that load without the sampler."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from recmem.base.arrays import Floats, Singles
from recmem.data.design import DataSet
from recmem.simulation.replicates import Replicates


@dataclass(frozen=True)
class Generator:
    """Each person's probabilities under one population model, by posterior draw and category."""

    session: str
    model: str
    people: dict[tuple[str, str], Singles]  # empty where there is a problem
    problem: str = ""
    excess: dict[str, float] = field(
        default_factory=dict
    )  # of each rival's summed G²: see excess.py

    def weights(self, data: DataSet, replicates: Replicates) -> Floats:
        """A row for each replicate. Within one replicate, everyone gets the same joint draw."""
        draws = np.arange(replicates.first, replicates.last + 1)
        return self.people[data.person].take(draws, axis=0, mode="wrap").astype(float)


def generators_of(data: DataSet, generators: Iterable[Generator]) -> dict[str, Generator]:
    """By model, those that have this person."""
    return {g.model: g for g in generators if g.session == data.session and data.person in g.people}
