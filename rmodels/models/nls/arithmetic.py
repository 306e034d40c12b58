"""An expression as nested functions of the parameters, because a search evaluates it hundreds of times.

Parts without parameters are evaluated once, and the rest goes straight to numpy. An expression that is more than
plain arithmetic is left to the formula evaluator.
"""

from collections.abc import Callable, Mapping
from operator import itemgetter
from typing import Any

import numpy as np

from rmodels.language.nodes import Apply, Chain, Name, Node, Unary, names_in
from rmodels.numerics import Floats

Part = Callable[[Floats], Any]
_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_FUNCTIONS = {name: getattr(np, name) for name in ("abs", "cos", "exp", "log", "log10", "sin", "sqrt", "tanh")}


class _NotArithmeticError(Exception):
    pass


def as_arithmetic(node: Node, places: Mapping[str, int], constant: Callable[[Node], Any], rows: int) -> Part | None:
    """A function of the array in which each parameter has its place, or None if this is not plain arithmetic."""

    def part(node: Node) -> Part:
        match node:
            case Name(name) if name in places:
                return itemgetter(places[name])
            case _ if places.keys().isdisjoint(names_in(node)):
                value = constant(node)
                if isinstance(value, np.ndarray) and len(value) in (1, rows):
                    fixed = value if len(value) == rows else value[0]
                    return lambda _: fixed
            case Unary("(" | "+", operand):
                return part(operand)
            case Unary("-", operand):
                return _applied(np.negative, part(operand))
            case Apply(function, ((None, operand),)) if function in _FUNCTIONS:
                return _applied(_FUNCTIONS[function], part(operand))
            case Chain(operands, symbols) if _OPERATORS.keys() >= set(symbols):
                first, *others = map(part, operands)
                return _folded(first, [(_OPERATORS[symbol], other) for symbol, other in zip(symbols, others)])
        raise _NotArithmeticError

    try:
        return part(node)
    except _NotArithmeticError:
        return None


def _applied(function: np.ufunc, operand: Part) -> Part:
    return lambda parameters: function(operand(parameters))


def _folded(first: Part, steps: list[tuple[Any, Part]]) -> Part:
    def fold(parameters: Floats) -> Any:
        value = first(parameters)
        for operator, operand in steps:
            value = operator(value, operand(parameters))
        return value

    return fold
