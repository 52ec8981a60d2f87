"""The models of a study: those it names, those the paper's analyses add, and which are nested."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, compress, permutations

from recmem.base.errors import InputError
from recmem.data.design import DataSet
from recmem.models.recipe import Recipe

PAPER_PAIR = {"2htm", "uvsd"}
PAPER_EXTRAS = ("evsd", "uvsd-extended", "2htm-dn0")
NESTED_FAMILIES = {
    ("evsd", "uvsd"),
    ("evsd", "dpsd"),
    ("uvsd", "uvsd-extended"),
    ("2htm-dn0", "2htm"),
    ("2htm", "2htm-free"),
}
NESTED_SHARING = {("memory", "nothing"), ("everything", "memory")}
SHARING_SUFFIX = {"nothing": "-unshared", "everything": "-shared"}


@dataclass(frozen=True)
class Lineup:
    named: tuple[Recipe, ...]
    added: tuple[Recipe, ...] = ()
    nested: tuple[tuple[str, str], ...] = ()  # restricted, general

    @property
    def recipes(self) -> dict[str, Recipe]:
        return {recipe.name: recipe for recipe in (*self.named, *self.added)}

    @property
    def names(self) -> list[str]:
        return [recipe.name for recipe in self.named]

    @property
    def families(self) -> dict[str, str]:
        """Of every model. That of a model file is empty."""
        return {name: recipe.family for name, recipe in self.recipes.items()}

    @property
    def threshold_model(self) -> str:
        """Whose states the analysis of response times uses: the 2HTM, or else a variant."""
        variants = [recipe for recipe in self.named if recipe.family.startswith("2htm")]
        plain = [recipe for recipe in variants if recipe == Recipe(recipe.name, "2htm")]
        return next((recipe.name for recipe in (*plain, *variants)), "")

    @property
    def compared(self) -> list[tuple[str, str]]:
        """Every two named models, and the paper's further comparisons with the 2HTM."""
        extras = [recipe.name for recipe in self.added if recipe.name in PAPER_EXTRAS]
        return [*combinations(self.names, 2), *((self.threshold_model, name) for name in extras)]

    def only(self, names: Sequence[str]) -> "Lineup":
        return Lineup(tuple(self.recipes[name] for name in dict.fromkeys(names)))

    def restricted_first(self) -> list[Recipe]:
        below = {
            name: [r for r, general in self.nested if general == name] for name in self.recipes
        }
        try:
            return [self.recipes[name] for name in TopologicalSorter(below).static_order()]
        except CycleError as error:
            raise InputError(
                f"'nested' runs in a circle: {' in '.join(error.args[1])}. "
                "Write each pair as [restricted, general]."
            ) from None

    def check(self, datasets: Sequence[DataSet]) -> None:
        """An added model fails only where a named one does, and errors should name that one."""
        self.restricted_first()
        for recipe in self.named:
            recipe.check_names(datasets)

    def applies(self, recipe: Recipe, data: DataSet) -> bool:
        """An added model is left out where the design makes it the same as its parent."""
        if recipe in self.named or data.design is None:
            return True
        own = replace(data.design, trees=tuple(compress(data.design.trees, data.filled_trees)))
        if recipe.sharing != "memory":
            return len(own.conditions) > 1
        return recipe.family != "uvsd-extended" or len(own.strengths) > 1


def line_up(named: Sequence[Recipe], nested: Sequence[tuple[str, str]] = ()) -> Lineup:
    plain = [recipe for recipe in named[:2] if recipe == Recipe(recipe.name, recipe.family)]
    added = [
        Recipe(recipe.name + SHARING_SUFFIX[sharing], recipe.family, sharing)
        for recipe in plain
        for sharing in ("nothing", "everything")
    ]
    if {recipe.family for recipe in plain} == PAPER_PAIR:
        added += [Recipe(family, family) for family in PAPER_EXTRAS]
    taken = {recipe.name for recipe in named}
    added = [recipe for recipe in added if recipe.name not in taken]
    evident = [(a.name, b.name) for a, b in permutations([*named, *added], 2) if _within(a, b)]
    return Lineup(tuple(named), tuple(added), tuple(dict.fromkeys([*evident, *nested])))


def _within(restricted: Recipe, general: Recipe) -> bool:
    """Whether one recipe is the other with a single kind of constraint added."""
    alike = replace(restricted, name=general.name, restrictions_origin=general.restrictions_origin)
    if restricted.constraints > general.constraints:
        return replace(alike, restrictions=general.restrictions) == general
    if (restricted.sharing, general.sharing) in NESTED_SHARING:
        return replace(alike, sharing=general.sharing) == general and not general.restrictions
    families = (restricted.family, general.family)
    return families in NESTED_FAMILIES and replace(
        alike, family=general.family
    ) == general == Recipe(general.name, general.family)
