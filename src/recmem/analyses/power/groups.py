"""One model of several groups' counts, laid end to end."""

from collections.abc import Collection
from dataclasses import replace

from recmem.base.errors import InputError
from recmem.base.text import listed, quoted, suggestion
from recmem.models.equations import Equations, Range
from recmem.models.expression import parameter, substitute
from recmem.models.model import Model, restricted_model
from recmem.models.names import typeable
from recmem.models.restrictions import spelt_out


def parameters_meant(model: Model, asked: Collection[str]) -> set[str]:
    """A symbol such as `mu` stands for the parameter at every strength and in every condition."""
    own = {n: q for n, q in model.quantities.items() if n in model.equations.ranges and q.reported}
    meant: set[str] = set()
    for word in asked:
        if not (found := {n for n, q in own.items() if word in (n, typeable(n), q.symbol)}):
            raise InputError(
                f"'power.between': {model.name} has no parameter {quoted(word)} that can be set "
                f"equal.{suggestion(word, own)} It has {listed(own, 60)}."
            )
        meant |= found
    return meant


def joint_model(model: Model, categories: int, groups: int, equal: Collection[str]) -> Model:
    """Each group has its own copy of every parameter but those in `equal`."""
    written, trees, restrictions = model.equations, [], []
    ranges: dict[str, Range] = {}
    for group in range(groups):
        names = {n: n if n in equal else f"{n}__group{group + 1}" for n in written.ranges}
        copies = {name: parameter(copy) for name, copy in names.items()}
        trees += [tuple(substitute(tree, copies)) for tree in written.trees]
        ranges |= {names[name]: allowed for name, allowed in written.ranges.items()}
        restrictions += [
            replace(each, terms=tuple(substitute(spelt_out(each, written.ranges), copies)))
            for each in written.restrictions
        ]
    columns = [group * categories + column for group in range(groups) for column in model.columns]
    return restricted_model(model.name, Equations(tuple(trees), ranges), restrictions, columns)
