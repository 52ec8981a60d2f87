"""Reads a study's data once, and stores each participant's counts for the jobs that need them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from recmem.data.design import DataSet
from recmem.models.lineup import Lineup
from recmem.simulation.designs import grid, planned_data
from recmem.study.loading import load_data, pilot_data
from recmem.study.settings import Study
from recmem.workflow.store import store, write_once


def build_index(
    study: Study, lineup: Lineup, origin: str, seed: int, folder: Path
) -> dict[str, Any]:
    """The fields of `plan.Index`."""
    data = load_data(study, lineup, origin, seed) if study.has_data else None
    datasets = data.datasets if data else []
    index: dict[str, Any] = {}
    if study.planning:
        pilots = pilot_data(study, lineup, datasets, origin)
        models, planning = study.lineups(lineup)["planning"], study.planning
        cells = grid(planning.trials, planning.new_share, planning.scale)
        designs = [[planned_data(pilots[0], cell, models.named)] for cell in cells]
        index = {"pilot": store(folder, pilots), "planned_size": _size(models, designs)}
    if not data:
        return index
    people = defaultdict(list)
    for dataset in datasets:
        people[dataset.participant].append(dataset)
    if data.trials is not None and "rt" in data.trials and data.trials.rt.notna().any():
        rows = pd.util.hash_pandas_object(data.trials, index=False).to_numpy()
        path = folder / f"{hashlib.sha256(rows).hexdigest()[:20]}.pickle"
        write_once(path, data.trials.to_pickle)
        index["trials"] = path.as_posix()
    return index | {
        "participants": {_key(label): store(folder, own) for label, own in people.items()},
        "exclusions": store(folder, data.exclusions.to_dict("list")),
        "task": datasets[0].design.task if datasets[0].design else "",
        "trial_count": sum(sum(dataset.counts) for dataset in datasets),
        "size": _size(lineup, people.values()),
        "has_tree_model": any(r.build(datasets[0]).is_processing_tree for r in lineup.named),
    }


def _size(lineup: Lineup, people: Iterable[list[DataSet]]) -> tuple[int, int]:
    def categories(sessions: list[DataSet]) -> int:
        return sum(len(data.counts) for data in sessions)

    largest = max(people, key=categories)
    models = [recipe.build(data) for recipe in lineup.named for data in largest]
    return categories(largest), max(len(model.coordinates) for model in models)


def _key(participant: str) -> str:
    """Safe in a file name, a wildcard and a SLURM comment, and still recognisable in a log."""
    readable = re.sub(r"[^A-Za-z0-9]+", "_", participant)[:24]
    return f"{readable}_{hashlib.sha256(participant.encode()).hexdigest()[:10]}"
