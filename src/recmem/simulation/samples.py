"""What a block of simulated replicates leaves behind, in values that load without the engine."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from recmem.base.arrays import Floats
from recmem.data.design import ONLY_GROUP, DataSet, Person, label_order


@dataclass(frozen=True)
class Samples:
    """Arrays for one participant and session, each with a row per replicate."""

    session: str
    participant: str
    arrays: dict[tuple[str, ...], Floats]
    group: str = ONLY_GROUP


def joined(blocks: Iterable[Samples]) -> dict[str, dict[Person, dict[tuple[str, ...], Floats]]]:
    """Each session's people, with their blocks end to end."""
    found: dict[str, dict[Person, list[Samples]]] = defaultdict(lambda: defaultdict(list))
    for block in blocks:
        found[block.session][block.group, block.participant].append(block)
    return {
        session: {
            person: {key: np.concatenate([b.arrays[key] for b in own]) for key in own[0].arrays}
            for person, own in found[session].items()
        }
        for session in sorted(found, key=label_order)
    }


def for_everyone(
    simulate: Callable[..., Samples], datasets: list[DataSet], **shared: Any
) -> list[Samples]:
    return [simulate(data=data, **shared) for data in datasets]
