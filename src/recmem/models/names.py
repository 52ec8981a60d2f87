"""Names for a built-in model's parameters: a symbol, then the labels by which it varies."""

import re
from collections.abc import Sequence
from typing import Literal

from recmem.data.design import Design, Tree
from recmem.models.equations import Equations, Quantity, Range, Restriction
from recmem.models.expression import Expression, number, parameter, parameter_names

# Which parameters the conditions share.
Sharing = Literal["nothing", "memory", "everything"]


def typeable(name: str) -> str:
    """A name as restrictions and model files spell it: `Do_-3` is `Do_.3`, as in R."""
    return re.sub(r"[^\w.]", ".", name)


class Parameters:
    """Hands out parameters while a family writes its trees, and remembers what they mean."""

    def __init__(self, design: Design, sharing: Sharing) -> None:
        self.design, self._sharing = design, sharing
        self._names: dict[tuple[str, str, str], str] = {}
        self._quantities: dict[str, Quantity] = {}
        self._orders: dict[tuple[Expression, ...], None] = {}

    def memory(
        self, symbol: str, allowed: Range, tree: Tree, by_strength: bool = False
    ) -> Expression:
        strength = tree.strength if by_strength else ""
        condition = tree.condition if self._sharing == "nothing" else ""
        name = self._name(symbol, strength, condition)
        self._quantities[name] = Quantity(
            parameter(name), allowed, symbol, strength, condition, memory=True
        )
        return parameter(name)

    def response(
        self, symbol: str, allowed: Range, tree: Tree, reported: bool = True
    ) -> Expression:
        condition = self._condition(tree)
        name = self._name(symbol, "", condition)
        self._quantities[name] = Quantity(parameter(name), allowed, symbol, "", condition, reported)
        return parameter(name)

    def distribution(
        self, stem: str, shares: Sequence[Expression], tree: Tree
    ) -> Sequence[Expression]:
        """Report a distribution over confidence levels, which are numbered from 1."""
        condition = self._condition(tree)
        for level, share in enumerate(shares if len(shares) > 1 else (), 1):
            symbol = f"{stem}{level}"
            name = self._name(symbol, "", condition)
            self._quantities[name] = Quantity(share, Range(), symbol, "", condition)
        return shares

    def fixed(self, symbol: str, value: float) -> Expression:
        """What a wider family leaves free, so that a fit of this one can be carried over to it."""
        name = self._name(symbol, "", "")
        self._quantities[name] = Quantity(number(value), Range(), symbol, reported=False)
        return number(value)

    def ascending(self, terms: Sequence[Expression]) -> None:
        self._orders[tuple(terms)] = None

    def equations(self, trees: Sequence[Sequence[Expression]]) -> Equations:
        used = set(parameter_names(category for tree in trees for category in tree))
        quantities = {
            name: quantity
            for name, quantity in self._quantities.items()
            if used.issuperset(parameter_names([quantity.expression]))
        }
        ranges = {name: quantity.range for name, quantity in quantities.items() if name in used}
        orders = tuple(Restriction("<", terms, "the model's own order") for terms in self._orders)
        return Equations(tuple(map(tuple, trees)), ranges, None, orders, quantities)

    def _condition(self, tree: Tree) -> str:
        return "" if self._sharing == "everything" else tree.condition

    def _name(self, *parts: str) -> str:
        key = (parts[0], parts[1], parts[2])
        if key not in self._names:
            name = "_".join(filter(None, parts))
            # Labels such as a/b and a-b would otherwise be typed alike.
            while typeable(name) in map(typeable, self._names.values()):
                name += "_"
            self._names[key] = name
        return self._names[key]
