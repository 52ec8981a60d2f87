"""A study's models and counts as files that a reader can check, or take to MPTinR."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pandas as pd
import yaml

from recmem.data.design import DataSet, levels
from recmem.models.expression import parameter, substitute
from recmem.models.files import write_model
from recmem.models.lineup import Lineup
from recmem.models.model import Model
from recmem.models.names import typeable
from recmem.models.syntax import write_expression
from recmem.tidy import write_csv


def write_equations(
    folder: Path, lineup: Lineup, datasets: Sequence[DataSet], simulated: bool
) -> None:
    """A folder per session, with counts.csv and a .model file in its order for each model."""
    for session in levels(data.session for data in datasets):
        own = [data for data in datasets if data.session == session]
        complete = replace(own[0], counts=(1,) * len(own[0].counts))
        models = [r.build(complete) for r in lineup.recipes.values() if lineup.applies(r, complete)]
        place = folder / _file_name(session)
        place.mkdir(parents=True)
        for model in models:
            text = model_text(model, complete.categories)
            (place / f"{_file_name(model.name)}.model").write_text(text, encoding="utf-8")
        counts = pd.DataFrame([data.counts for data in own], columns=complete.categories)
        counts = counts.iloc[:, [column for tree in _in_data_order(models[0]) for column in tree]]
        counts.insert(0, "participant", [data.participant for data in own])
        write_csv(counts, place / "counts.csv", simulated)


def _file_name(label: str) -> str:
    return re.sub(r"^\.", "%2E", quote(label, safe=" "))[:200]


def _in_data_order(model: Model) -> list[list[int]]:
    return sorted(map(sorted, model.trees))


def model_text(model: Model, categories: Sequence[str]) -> str:
    """The equations with every restriction built in, so that bounds are all that a fit needs."""
    # A parameter under an order is written as a step from its neighbour.
    names = {
        name: typeable(name)
        + ("" if model.quantities[name].expression is parameter(name) else ".step")
        for name in model.coordinates
    }
    renamed = {name: parameter(new) for name, new in names.items()}
    probability = dict(zip(model.columns, substitute(model.probabilities, renamed), strict=True))
    bounds = {names[n]: [float(r.lower), float(r.upper)] for n, r in model.coordinates.items()}
    flat = yaml.safe_dump(bounds, default_flow_style=True, sort_keys=False, width=math.inf)
    heading = [f"Model {model.name}", f"bounds: {flat}"]
    for name, quantity in model.quantities.items():
        if quantity.reported and names.get(name) != typeable(name):
            (value,) = substitute([quantity.expression], renamed)
            heading.append(f"{typeable(name)} = {write_expression(value)}")
    trees = _in_data_order(model)
    labels = [categories[column] for tree in trees for column in tree]
    return write_model(
        [[probability[column] for column in tree] for tree in trees], heading, labels
    )
