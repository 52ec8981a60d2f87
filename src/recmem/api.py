"""The functions that notebooks call."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from recmem.base.errors import InputError
from recmem.base.settings import read_yaml, validated
from recmem.data.source import Source
from recmem.models.families import FAMILIES
from recmem.models.settings import ModelSettings
from recmem.simulation import resampling
from recmem.simulation.designs import blank_data
from recmem.simulation.people import stated_people
from recmem.simulation.replicates import Replicates
from recmem.study.analysis import Analysis
from recmem.study.config import SEED
from recmem.study.settings import Study

Model = str | Mapping[str, Any] | ModelSettings  # whatever a study file's `models` may list


def load_study(path: str | Path | None = None, *, seed: int = SEED, **keys: Any) -> Analysis:
    """Read a study file, or make a study from its keys. `trials` or `counts` may be a DataFrame."""
    values, frame = (read_yaml(Path(path)) if path else {}) | keys, None
    for key in ("trials", "counts"):
        if isinstance(values.get(key), pd.DataFrame):
            frame, values[key] = values[key], f"the table of {key}"
    if frame is not None and "simulated" in frame and frame["simulated"].eq(True).all():
        values["simulated"] = True
    origin, name = (str(path), Path(path).stem) if path else ("The study", "study")
    return Analysis(validated(Study, values, origin), name, origin, seed, frame)


def load_model(source: str | Path, **keys: Any) -> ModelSettings:
    """A built-in family or a model file, with any `name`, `bounds` and `restrictions`."""
    kind = "family" if str(source).lower() in FAMILIES else "file"
    values = {"name": Path(source).stem, kind: source} | keys
    model = validated(ModelSettings, values, f"Model {source}")
    if (recipe := model.recipe(str(source))).file:
        recipe.file_equations()  # so that a mistake in the file shows here
    return model


def fit(
    models: Model | Sequence[Model], counts: pd.DataFrame | str | Path, **keys: Any
) -> Analysis:
    """Fit models to a table with a row per participant and a column per category."""
    return load_study(models=models, counts=counts, **keys)


def simulate(
    model: Model,
    parameters: Mapping[str, float | Sequence[float]],
    trials: int | Sequence[int],
    participants: int = 1,
    *,
    seed: int = SEED,
    **design: Any,
) -> pd.DataFrame:
    """Counts that `fit` can read. `trials` is for each tree; `design` is task, scale and trees.

    A parameter given as a list has a value for each participant in turn.
    """
    recipe = validated(ModelSettings, model, "The model").recipe("The model")
    source = validated(Source, design, "The design")
    data = blank_data(source.stated_design(), recipe)
    recipe.check_names([data])
    stated = {name: np.atleast_1d(value).tolist() for name, value in parameters.items()}
    population = stated_people(recipe, data, stated)
    trees, sizes = population.engine.model.trees, np.atleast_1d(trials)
    countable = sizes.dtype.kind in "iuf" and (sizes >= 0).all()
    if not countable or len(sizes) not in (1, len(trees)) or participants < 1:
        raise InputError(
            f"Give at least one participant, and one number of trials or a list of {len(trees)}."
        )
    totals = np.zeros(len(data.counts))
    for tree, size in zip(trees, np.resize(sizes, len(trees)), strict=True):
        totals[list(tree)] = size
    points = population.points.take(range(participants), axis=0, mode="wrap")
    streams = Replicates(seed, "simulate", 1, participants).streams()
    counts = resampling.simulate(population.engine, points, totals, streams)
    if source.reverse and data.design:
        counts = counts.reshape(participants, -1, data.design.scale)[..., ::-1].reshape(
            counts.shape
        )
    table = pd.DataFrame(counts.astype(int), columns=data.categories)
    table.insert(0, "participant", [f"sim{number + 1}" for number in range(participants)])
    return table.assign(simulated=True)
