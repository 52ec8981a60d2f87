"""How to build a model for any participant: a family or a file, with bounds and restrictions."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from fnmatch import filter as matching
from functools import lru_cache
from itertools import combinations, compress, permutations

from recmem.base.errors import InputError
from recmem.data.design import DataSet, Design
from recmem.models.bounds import new_parameters, with_bounds
from recmem.models.columns import Order, match_columns
from recmem.models.equations import Equations, Range, Restriction
from recmem.models.expression import Expression, parameter_names
from recmem.models.families import FAMILIES
from recmem.models.files import parse_model
from recmem.models.model import Model, restricted_model
from recmem.models.names import Sharing, typeable
from recmem.models.restrictions import spelt_out
from recmem.models.syntax import parse_restrictions


@dataclass(frozen=True)
class Recipe:
    name: str
    family: str = ""
    sharing: Sharing = "memory"
    file: str = ""
    text: str = ""  # of the file
    bounds: tuple[tuple[str, float, float], ...] = ()
    restrictions: tuple[str, ...] = ()
    restrictions_origin: str = "restrictions"
    order: Order | None = None

    @property
    def is_drawable(self) -> bool:
        """Whether Figures 1 and 3 can show it."""
        return self.family.startswith(("2htm", "uvsd", "evsd"))

    def build(self, data: DataSet) -> Model:
        """A family sees only the trees that this participant has, whoever else is in the file."""
        if not self.family:
            return _from_file(self, data.categories)
        return _from_family(self, self._design(data), data.filled_trees)

    def check_names(self, datasets: Iterable[DataSet]) -> None:
        """Bounds and restrictions may name what some participants lack, but not what all do."""
        if self.family:
            designs = dict.fromkeys(map(self._design, datasets))
            ranges = {k: r for d in designs for k, r in self._equations(d).ranges.items()}
            ranges |= self._new_ranges(ranges)
            with_bounds(ranges, self._bounds, f"Model {self.name}")
            for restriction in self._restrictions:
                spelt_out(restriction, ranges)

    @property
    def constraints(self) -> set[tuple[str, Expression, Expression]]:
        """The pairs that the restrictions equate or order, however those are written."""
        equal: list[set[Expression]] = []
        for terms in (set(r.terms) for r in self._restrictions if r.relation == "="):
            linked = [group for group in equal if group & terms]
            equal = [group for group in equal if group not in linked] + [terms.union(*linked)]
        orders = (r.terms for r in self._restrictions if r.relation == "<")
        return {("=", a, b) for group in equal for a, b in permutations(group, 2)} | {
            ("<", a, b) for terms in orders for a, b in combinations(terms, 2)
        }

    def constrained(self, names: Collection[str]) -> list[str]:
        """Those of these parameters that a bound or a restriction mentions."""
        written = set(parameter_names([t for r in self._restrictions for t in r.terms]))
        written |= {name for key in self._bounds for name in (key, *matching(names, key))}
        return [name for name in names if written & {name, typeable(name)}]

    def file_equations(self) -> Equations:
        return parse_model(self.text, self.file, self._bounds, self._restrictions)

    @property
    def _bounds(self) -> dict[str, tuple[float, float]]:
        return {key: (lower, upper) for key, lower, upper in self.bounds}

    @property
    def _restrictions(self) -> tuple[Restriction, ...]:
        return parse_restrictions(self.restrictions, self.restrictions_origin)

    def _new_ranges(self, known: Collection[str]) -> dict[str, Range]:
        return dict.fromkeys(new_parameters(known, self._bounds, self._restrictions), Range())

    def _design(self, data: DataSet) -> Design:
        if data.design is None:
            raise InputError(
                f"The built-in model {self.family} has to know what each count is. "
                "Add 'task', 'scale' and 'trees' to the study file, or name model files."
            )
        return data.design

    def _equations(self, design: Design) -> Equations:
        try:
            return FAMILIES[self.family](design, self.sharing)
        except InputError as error:
            raise InputError(f"Model {self.name}: {error}") from None


@lru_cache(maxsize=256)
def _from_file(recipe: Recipe, categories: tuple[str, ...]) -> Model:
    equations = recipe.file_equations()
    columns = match_columns(equations, categories, recipe.file, "the data", recipe.order)
    return restricted_model(recipe.name, equations, recipe._restrictions, columns)


@lru_cache(maxsize=256)
def _from_family(recipe: Recipe, design: Design, filled: tuple[bool, ...]) -> Model:
    equations = recipe._equations(replace(design, trees=tuple(compress(design.trees, filled))))
    new = recipe._new_ranges(recipe._equations(design).ranges) if recipe.bounds else {}
    names = {*equations.ranges, *map(typeable, equations.ranges), *new}
    restrictions = [
        replace(r, terms=tuple(t for t in r.terms if names.issuperset(parameter_names([t]))))
        for r in recipe._restrictions
    ]
    ranges = {**equations.ranges, **new}
    bounds = {
        key: limits
        for key, limits in recipe._bounds.items()
        if key in ranges or matching(ranges, key)
    }
    ranges = with_bounds(ranges, bounds, f"Model {recipe.name}")
    columns = [c for c in range(len(design.categories)) if filled[c // design.scale]]
    return restricted_model(recipe.name, replace(equations, ranges=ranges), restrictions, columns)
