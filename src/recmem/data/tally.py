"""From trials to each session's design and each participant's counts."""

import numpy as np
import pandas as pd

from recmem.base import limits
from recmem.base.arrays import Ints
from recmem.base.errors import InputError
from recmem.base.text import listed, quoted
from recmem.data.design import STIMULI, DataSet, Design, Task, Tree, label_order


def tally(trials: pd.DataFrame, task: Task, scale: int, origin: str) -> tuple[list[DataSet], Ints]:
    """The data sets in order of first appearance, and each trial's place in its set's counts."""
    owner, owners = _groups(trials, ["session", "participant"])
    limits.refuse_above(limits.DATA_SETS, len(owners), "participants, counted by session,", origin)
    kind, kinds = _groups(trials, ["session", "stimulus", "strength", "condition"])
    trees: dict[str, list[Tree]] = {}
    for session, *labels in kinds:
        trees.setdefault(session, []).append(Tree(*labels))
        size = len(trees[session]) * scale
        limits.refuse_above(limits.CATEGORIES, size, "categories (trees times scale)", origin)
    designs = {session: _design(task, scale, found) for session, found in trees.items()}
    names = {session: design.categories for session, design in designs.items()}
    starts = {
        (session, tree): place * scale
        for session, design in designs.items()
        for place, tree in enumerate(design.trees)
    }
    category = np.array([starts[session, Tree(*labels)] for session, *labels in kinds])[kind]
    category += trials["rating"].to_numpy() - 1
    width = max(map(len, names.values()))
    limits.refuse_above(limits.COUNTS, len(owners) * width, "counts", origin)
    counts = np.bincount(owner * width + category, minlength=len(owners) * width)
    datasets = [
        DataSet(s, participant, tuple(row[: len(names[s])].tolist()), names[s], designs[s])
        for (s, participant), row in zip(owners, counts.reshape(-1, width), strict=True)
    ]
    _check_conditions_vary_within(datasets, origin)
    return datasets, category


def _groups(trials: pd.DataFrame, names: list[str]) -> tuple[Ints, list[tuple[str, ...]]]:
    """Number the combinations of labels in order of first appearance."""
    columns = [trials[name].array for name in names]
    shape = [len(column.categories) for column in columns]
    group, found = pd.factorize(np.ravel_multi_index([column.codes for column in columns], shape))
    codes = np.unravel_index(found, shape)
    labels = (column.categories[own].tolist() for column, own in zip(columns, codes, strict=True))
    return group, list(zip(*labels, strict=True))


def _design(task: Task, scale: int, trees: list[Tree]) -> Design:
    def order(tree: Tree) -> tuple[object, ...]:
        side = STIMULI[task].index(tree.stimulus)
        return label_order(tree.condition), not tree.studied, label_order(tree.strength), side

    return Design(task, scale, tuple(sorted(trees, key=order)))


def _check_conditions_vary_within(datasets: list[DataSet], origin: str) -> None:
    between: dict[str, Design] = {}
    within = set()
    for dataset in datasets:
        if (design := dataset.design) and dataset.session not in within:
            seen = np.reshape(dataset.counts, (-1, design.scale)).any(axis=1)
            if len({design.trees[place].condition for place in np.flatnonzero(seen)}) > 1:
                within.add(dataset.session)
            between[dataset.session] = design
    for session, design in between.items():
        if session not in within and len(design.conditions) > 1:
            raise InputError(
                f"{origin}: nobody in session {quoted(session)} has more than one of the "
                f"conditions {listed(design.conditions)}. A condition varies within participants. "
                "For groups, name that column as the 'session' under 'columns'."
            )
