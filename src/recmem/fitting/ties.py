"""What a nested test ties, read from the general model where it mimics the restricted one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from recmem.base.arrays import Floats
from recmem.fitting.engine import Engine
from recmem.fitting.records import MEMORY, RESPONSE, Ties
from recmem.models.equations import Quantity
from recmem.models.expression import parameter_names
from recmem.models.model import Model
from recmem.models.syntax import write_expression

SAME = 1e-5
Group = dict[str, Quantity]


def ties_at(restricted: Model, general: Engine, points: Floats) -> Ties:
    """At `points`, the general model predicts what the restricted one does at arbitrary values."""
    model = general.model
    across: dict[str, list[Quantity]] = defaultdict(list)
    clauses: dict[str, list[Quantity]] = {}
    for group, constant in _equal_groups(general, points):
        written = {name: q for name, q in group.items() if name in model.equations.ranges}
        if constant is not None:
            clauses |= _fixed(written, constant, model)
        elif between := _between(list(group.values()), restricted):
            across[between] += group.values()
        elif len({quantity.expression for quantity in written.values()}) > 1:
            clauses[" = ".join(written)] = list(written.values())
    clauses |= _other_restrictions(restricted, model)
    clauses |= _reshaped(restricted, model, anything=not (across or clauses))
    tied = [quantity for own in (*across.values(), *clauses.values()) for quantity in own]
    kinds = {MEMORY if quantity.memory else RESPONSE for quantity in tied}
    is_built_in = any(quantity.memory for quantity in model.quantities.values())
    selective = is_built_in and len(kinds) == 1 and not (clauses or "strengths" in " ".join(across))
    texts = [f"{_symbols(own)} between {between}" for between, own in across.items()]
    return Ties("; ".join([*texts, *clauses]), _symbols(tied), kinds.pop() if selective else "")


def _symbols(quantities: Sequence[Quantity]) -> str:
    """A distribution is named once, and so are the criteria."""
    stems = (q.part_of if q.part_of and q.symbol[-1].isdigit() else q.symbol for q in quantities)
    return ", ".join(dict.fromkeys(stems))


def _equal_groups(general: Engine, points: Floats) -> Iterator[tuple[Group, float | None]]:
    """The quantities that are constant, with their value, or else equal to each other."""
    of_categories, of_quantities = (np.abs(s * general.widths) for s in general.slopes(points))
    # Where Dn is 0, say, its confidence stays wherever the search left it.
    matters = np.median(of_categories.max(axis=1), axis=0) > SAME
    live = (of_quantities[..., matters] > 0).any(axis=(0, 2))
    named, values = list(general.model.quantities.items()), general.quantities(points).T
    left = live & np.array([quantity.reported for _, quantity in named])
    while left.any():
        first = values[left.argmax()]
        equal = left & (np.median(np.abs(values - first), axis=1) < SAME)
        left &= ~equal
        middle = float(np.median(first))
        constant = np.quantile(np.abs(first - middle), 0.75) < SAME
        yield dict(named[i] for i in np.flatnonzero(equal)), middle if constant else None


def _fixed(group: Group, value: float, model: Model) -> dict[str, list[Quantity]]:
    """By its symbol alone, if it is fixed in every condition."""
    free = {q.symbol for name, q in model.quantities.items() if name not in group}
    names = dict.fromkeys(name if q.symbol in free else q.symbol for name, q in group.items())
    return {" = ".join([*names, f"{round(value, 4) + 0:g}"]): list(group.values())} if group else {}


def _between(group: list[Quantity], restricted: Model) -> str:
    """What tells these apart, if the restricted model has one quantity in place of them all."""
    if len({quantity.expression for quantity in group}) < 2:
        return ""
    for one in restricted.quantities.values():
        if all(map(one.covers, group)):
            cells = {level for quantity in group for level in quantity.levels} - set(one.levels)
            factors = " and ".join(sorted({factor for factor, _ in cells}))
            conditions = f"levels of {factors}" if one.levels else "conditions"
            several = len({quantity.strength for quantity in group}) > 1
            return " and ".join(["strengths"] * several + [conditions] * bool(factors))
    return ""


def _other_restrictions(restricted: Model, general: Model) -> dict[str, list[Quantity]]:
    """Orders and formulas, which leave no two values equal, as the study file has them."""
    shared = {(r.relation, r.terms) for r in general.equations.restrictions}
    symbols = {quantity.symbol for quantity in general.quantities.values()}
    # An order on what the general model splits by condition, as on the criteria, holds there too.
    split = {n for n, q in restricted.quantities.items() if q.symbol in symbols} - {
        *general.quantities
    }
    return {
        f" {r.relation} ".join(map(write_expression, r.terms)): [
            restricted.quantities[name] for name in names if name in restricted.quantities
        ]
        for r in restricted.equations.restrictions
        if r.terms[1:] and (r.relation == "<" or any(term.operands for term in r.terms))
        for names in [parameter_names(r.terms)]
        if (r.relation, r.terms) not in shared and split.isdisjoint(names)
    }


def _reshaped(restricted: Model, general: Model, anything: bool) -> dict[str, list[Quantity]]:
    """The distributions that the restricted model compresses, or else `anything` that it lacks."""
    symbols = {quantity.symbol for quantity in restricted.quantities.values()}
    free = [general.quantities[name] for name in general.coordinates]
    compressed = {
        q.part_of for q in restricted.quantities.values() if q.symbol.startswith("lambda")
    }
    own = [
        q for q in free if q.symbol not in symbols and (anything or q.part_of in compressed - {""})
    ]
    return {f"{_symbols(own)} as functions of fewer parameters": own} if own else {}
