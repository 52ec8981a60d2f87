"""Exact derivatives of expressions, as further expressions."""

from collections.abc import Sequence

from recmem.models.expression import ONE, ZERO, Expression, Term, apply, in_order

Gradient = dict[str, Expression]  # only the parameters on which an expression depends


def gradients(roots: Sequence[Expression]) -> list[Gradient]:
    found: dict[Expression, Gradient] = {}
    for node in in_order(roots):
        gradient = {node.name: ONE} if node.operation == "parameter" else {}
        for operand, slope in zip(node.operands, _slopes(node), strict=True):
            for name, inner in found[operand].items():
                gradient[name] = gradient.get(name, ZERO) + inner * slope
        found[node] = gradient
    return [found[root] for root in roots]


def _slopes(node: Expression) -> tuple[Term, ...]:
    """The derivative of one operation with respect to each of its operands."""
    match node.operation, node.operands:
        case "+", _:
            return 1, 1
        case "-", _:
            return 1, -1
        case "*", (a, b):
            return b, a
        case "/", (_, b):
            return 1 / b, node * (-1 / b)
        case "^", (a, b):
            return b * a ** (b - 1), node * apply("log", a)
        case "max", (a, b):
            return apply(">", a, b), 1 - apply(">", a, b)
        case "exp", _:
            return (node,)
        case "log", (a,):
            return (1 / a,)
        case "sqrt", _:
            return (0.5 / apply("max", node, 1e-12),)  # finite at 0, so that a bound can be left
        case "pnorm", (z,):
            return (apply("dnorm", z),)
        case "dnorm", (z,):
            return (-z * node,)
    return ()
