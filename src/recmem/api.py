"""The functions that notebooks call."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from recmem.base.errors import InputError
from recmem.base.settings import read_yaml, validated
from recmem.base.text import listed
from recmem.data.source import Source
from recmem.models.columns import match_columns
from recmem.models.families import FAMILIES
from recmem.models.settings import UNNAMED, ModelSettings, is_equations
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
    if is_array := isinstance(values.get("counts"), np.ndarray | list | tuple):
        values["counts"] = _as_table(values["counts"])
    for key in ("trials", "counts"):
        if isinstance(values.get(key), pd.DataFrame):
            frame, values[key] = values[key], f"the table of {key}"
    if frame is not None and "simulated" in frame and frame["simulated"].eq(True).all():
        values["simulated"] = True
    origin, name = (str(path), Path(path).stem) if path else ("The study", "study")
    analysis = Analysis(validated(Study, values, origin), name, origin, seed, frame)
    if is_array and frame is not None:
        _check_array_order(analysis.study.models, list(frame.columns))
    return analysis


def _as_table(counts: ArrayLike) -> pd.DataFrame:
    """With R's names for columns that have none, so that they match a model by position."""
    rows = np.atleast_2d(np.asarray(counts, dtype=object))
    if rows.ndim > 2 or not all(map(np.isscalar, rows.flat)):
        raise InputError("Give the counts as one row of numbers, or as rows of the same length.")
    return pd.DataFrame(rows, columns=[f"V{place + 1}" for place in range(rows.shape[1])])


def _check_array_order(models: Sequence[ModelSettings], columns: list[str]) -> None:
    """Whoever types an array under their equations follows them, and sees no report to warn."""
    for recipe in (model.recipe("The study") for model in models if not model.order):
        if recipe.file and (names := (equations := recipe.file_equations()).categories):
            places = match_columns(equations, columns, recipe.file, "the array")
            if list(places) != sorted(places) and not all(map(str.isdecimal, names)):
                by_tree = [name for _, name in sorted(zip(places, names, strict=True))]
                raise InputError(
                    f"Model {recipe.name} lists its categories as {listed(names)}, and MPTinR "
                    f"would sort them as {listed(by_tree)}. Pass a DataFrame whose columns name "
                    "them, or give the model order='tree' if the array is sorted."
                )


def load_model(source: str | Path, **keys: Any) -> ModelSettings:
    """A built-in family, a model file or its text, with any other keys of a model."""
    if is_equations(source):
        origin, values = "The model", {"name": UNNAMED, "equations": source}
    else:
        kind = "family" if str(source).lower() in FAMILIES else "file"
        origin, values = f"Model {source}", {"name": Path(source).stem, kind: source}
    model = validated(ModelSettings, values | keys, origin)
    if (recipe := model.recipe(origin)).file:
        recipe.file_equations()  # so that a mistake in the file shows here
    return model


def fit(
    models: Model | Sequence[Model], counts: pd.DataFrame | ArrayLike | Path, **keys: Any
) -> Analysis:
    """Fit models to a table or an array with a row per participant and a column per category."""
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
