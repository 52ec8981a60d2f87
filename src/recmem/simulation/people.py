"""The participants that a simulation draws from: a pilot's fits, or stated parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from recmem.base.arrays import Floats
from recmem.base.errors import InputError
from recmem.base.text import listed, quoted, suggestion
from recmem.data.design import DataSet
from recmem.fitting.embedding import locate, shared_values
from recmem.fitting.engine import Engine, engine_of
from recmem.fitting.identification import identify, row_space
from recmem.fitting.search import THOROUGH, search
from recmem.fitting.starts import generic_points
from recmem.models.names import typeable
from recmem.models.recipe import Recipe

ROUNDING = 0.011  # a distribution printed to two places need not sum to exactly 1


@dataclass(frozen=True)
class People:
    engine: Engine
    data: DataSet  # in the design that the engine was built for
    points: Floats
    unknown: frozenset[str]  # quantities that the pilot or the statement leaves open


def fitted_people(recipe: Recipe, pilots: Sequence[DataSet]) -> People:
    engine = engine_of(recipe.build(pilots[0]))
    counts = np.array([data.counts for data in pilots], float)
    known = identify(engine, engine.totals(counts)[0]).identified
    unknown = frozenset(n for n, k in zip(engine.model.quantities, known, strict=True) if not k)
    return People(engine, pilots[0], search(engine, counts, THOROUGH).points, unknown)


def stated_people(recipe: Recipe, data: DataSet, values: Mapping[str, Sequence[float]]) -> People:
    """Each value is a list, with one number for everyone or one for each kind of participant."""
    engine, where = engine_of(recipe.build(data)), f"The parameters of {recipe.name}"
    names = list(engine.model.quantities)
    spellings = {spelling: name for name in names for spelling in (typeable(name), name)}
    shown = [name for name, quantity in engine.model.quantities.items() if quantity.reported]
    for name in values.keys() - spellings:
        raise InputError(
            f"{where}: there is no {quoted(name)}.{suggestion(name, shown)} They are "
            f"{listed(shown, 60)}."
        )
    size = max(map(len, values.values()), default=1)
    if {len(value) for value in values.values()} - {1, size} or not size:
        raise InputError(f"{where}: give each one number, or a list of {size} like the others.")
    wanted = {
        spellings[name]: np.resize(np.array(value, float), size) for name, value in values.items()
    }
    points = locate(engine, wanted, np.zeros((size, len(data.counts))))
    reached = dict(zip(names, engine.quantities(points).T, strict=True))
    if missed := [n for n, v in wanted.items() if not np.allclose(v, reached[n], 0, ROUNDING)]:
        raise InputError(
            f"{where}: the values of {listed(missed)} break the model's bounds or restrictions, or "
            "contradict each other. State each free parameter once."
        )
    of_categories, of_quantities = (
        s[0] * engine.widths for s in engine.slopes(generic_points(engine, 1))
    )
    settled = row_space(of_quantities[[names.index(name) for name in wanted]])
    loose = np.linalg.norm(of_quantities - of_quantities @ settled.T @ settled, axis=1) > 1e-6
    unknown = frozenset(name for name, is_loose in zip(names, loose, strict=True) if is_loose)
    if len(row_space(np.vstack([settled, of_categories]))) > len(settled):
        open_names = [name for name in shown if name in unknown]
        raise InputError(
            f"{where} leave {listed(open_names, 60)} open. State values that settle them."
        )
    return People(engine, data, points, unknown)


def in_design(population: People, recipe: Recipe, planned: DataSet) -> People:
    """The same people in another design. On a new scale, only their memory stays the same."""
    engine, source = engine_of(recipe.build(planned)), population.engine
    totals = engine.totals(np.array([planned.counts], float))[0]
    known = zip(engine.model.quantities, identify(engine, totals).identified, strict=True)
    if needed := [name for name, identified in known if identified and name in population.unknown]:
        raise InputError(
            f"The planned design depends on {listed(needed)} of {recipe.name}, which the pilot "
            "leaves open. State this model's values under 'planning.parameters'."
        )
    wanted = shared_values(source, population.points, engine)
    counts = np.zeros((len(population.points), len(planned.counts)))
    old, new = population.data.design, planned.design
    if old and new and old.scale != new.scale:
        wanted = {name: v for name, v in wanted.items() if engine.model.quantities[name].memory}
        ratings = source.probabilities(population.points, len(old.categories))
        below = np.pad(
            ratings.reshape(len(counts), -1, old.scale).cumsum(axis=2), ((0, 0), (0, 0), (1, 0))
        )
        cuts = np.linspace(0, old.scale, new.scale + 1)
        weights = np.maximum(1 - np.abs(np.arange(old.scale + 1)[:, None] - cuts), 0)
        redrawn, by_tree = np.diff(below @ weights), counts.reshape(len(counts), -1, new.scale)
        for place, tree in enumerate(new.trees):
            if tree in old.trees:
                by_tree[:, place] = 100 * np.maximum(redrawn[:, old.trees.index(tree)], 0)
    return People(engine, planned, locate(engine, wanted, counts), population.unknown)
