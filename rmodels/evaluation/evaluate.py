"""Evaluate a parse tree by walking it. Nothing here reaches `eval`, builtins, attributes or imports."""

from collections.abc import Callable, Mapping
from typing import get_args

import numpy as np
import pandas as pd

from rmodels.core.limits import MAX_MADE_LENGTH, check_size, longest_vector
from rmodels.core.matching import match, parameters_of, split
from rmodels.errors import ArgumentError, DataError, FormulaError, RModelsError, suggestion
from rmodels.evaluation.environment import Environment
from rmodels.evaluation.functions import FALLBACKS, FUNCTIONS, NUMPY_ONLY, NUMPY_SPELLINGS, VERBS
from rmodels.language.deparser import deparse
from rmodels.language.nodes import EMPTY, INDEXERS, Apply, Chain, Constant, Name, Node, Unary, names_in
from rmodels.language.spelling import python_name, r_name
from rmodels.printing.render import index_text
from rmodels.printing.result import Result
from rmodels.printing.settings import CONTRASTS
from rmodels.values import operators
from rmodels.values.factors import texts
from rmodels.values.inputs import Table, to_value
from rmodels.values.kinds import Columns, Factor, Value, length, level_of_double, numbers, to_python
from rmodels.values.times import Times
from rmodels.values.vectors import bind_columns

_SMOOTHS = ("s", "te", "ti", "t2")
_LEFT_OUT = (EMPTY, Constant(None))
_FACTOR_MAKERS = ("factor", "as.factor", "ordered", "as.ordered")


def evaluate(node: Node, environment: Environment, learnt: Columns | None = None) -> Value:
    """The value of an expression. `learnt` is its value in a fit, whose basis is then replayed."""
    if isinstance(node, Name) and node.name:
        return environment.in_known_unit(node, to_value(environment.variable(node.name), node.name))
    rows = environment.table and environment.table.rows
    limit = longest_vector.set(max(MAX_MADE_LENGTH, len(rows or ())))
    try:
        with np.errstate(all="ignore"):
            if learnt is None or learnt.replay is None or not isinstance(node, Apply):
                return _Evaluator(environment).variable(node)
            inputs = [argument for name, argument in node.arguments if name in (None, "x")][: learnt.inputs]
            arrays = (numbers(_Evaluator(environment).value(each), node.function) for each in inputs)
            return learnt.replay(*(array.ravel() if array.size == len(array) else array for array in arrays))
    except RModelsError as error:
        raise type(error)(f"{error} (in {deparse(node)[:200]})") from None
    except (TypeError, ValueError, IndexError, ArithmeticError, AttributeError) as error:
        raise FormulaError(f"cannot evaluate {deparse(node)[:200]}: {error}") from error
    finally:
        longest_vector.reset(limit)


class _Evaluator:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment

    def value(self, node: Node) -> Value:
        """An expression that must be a vector or a matrix."""
        found = self.anything(node)
        return self.environment.in_known_unit(node, to_value(found, getattr(node, "name", "the expression")))

    def variable(self, node: Node) -> Value:
        """A whole variable of a model. Only here, where they become names, do the levels of doubles look like R's."""
        value = self.value(node)
        if isinstance(value, Factor) and isinstance(node, Apply) and node.function in _FACTOR_MAKERS:
            levels = tuple(map(level_of_double, value.levels))
            if levels != value.levels and self.holds_doubles(node.arguments[0][1]):
                return value.replace(levels=levels)
        return value

    def holds_doubles(self, node: Node) -> bool:
        """Whether R would have doubles here. pandas also holds integers as floats, if some are missing."""
        table, value = self.environment.table, self.value(node)
        if not isinstance(value, np.ndarray):
            return False
        if not isinstance(node, Name):
            return getattr(node, "function", "") not in ("as.integer", *INDEXERS)
        column = table.raw(node.name) if table is not None and node.name in table else self.anything(node)
        return np.asarray(column).dtype.kind == "f" and not np.isnan(value).any()

    def table_or_value(self, node: Node) -> Table | Value:
        found = _table_or_value(self.anything(node), node)
        return found if isinstance(found, Table) else self.environment.in_known_unit(node, found)

    def anything(self, node: Node) -> object:
        """An expression that may also be a table, a fit or a Python scalar."""
        match node:
            case Name(""):
                raise FormulaError("an argument is missing, with no default")
            case Name(name):
                return self.environment.variable(name)
            case Constant(constant):
                return constant
            case Unary("(", operand):
                return self.anything(operand)
            case Unary("~") | Chain(_, ("~", *_)):
                raise FormulaError("invalid model formula: it has more than one '~'")
            case Unary(symbol, operand):
                return operators.unary(symbol, self.value(operand))
            case Chain(operands, symbols):
                result = self.value(operands[0])
                for done, (symbol, operand) in enumerate(zip(symbols, operands[1:]), 1):
                    result = operators.binary(symbol, result, self.value(operand))
                    if isinstance(result, Times):
                        result = self.environment.in_known_unit(Chain(operands[: done + 1], symbols[:done]), result)
                return result
        assert isinstance(node, Apply)
        return self.indexed(node) if node.function in INDEXERS else self.called(node)

    def indexed(self, node: Apply) -> object:
        target, *indexes = (argument for name, argument in node.arguments if name != "drop")
        if node.function == "$" and isinstance(field := indexes[0], Name):
            owner = self.anything(target)
            if isinstance(owner, Result):
                return owner[field.name]
            if not isinstance(owner, pd.DataFrame | Mapping | Table):
                raise DataError("$ operator is invalid for atomic vectors")
            table = owner if isinstance(owner, Table) else Table(owner)
            return table.column(table.full_name(field.name))
        picks = [None if index == EMPTY else self.value(index) for index in indexes]
        found = self.anything(target)
        if isinstance(found, pd.Series) and len(picks) == 1:
            rows = operators.positions(picks[0], len(found), lambda: index_text(found.index))
            return found.iloc[rows]
        return operators.subscript(_table_or_value(found, target), picks, deparse(target))

    def called(self, node: Apply) -> object:
        bare = node.function.rpartition("::")[2].removeprefix("np.").removeprefix("numpy.")
        name = python_name(NUMPY_SPELLINGS.get(bare, bare) if bare != node.function else bare)
        if name == "cbind":
            labelled = ((label or getattr(each, "name", ""), each) for label, each in node.arguments)
            return bind_columns([(label, self.table_or_value(each)) for label, each in labelled])
        if name == "C":
            node = Apply("C", tuple((label, _contrast_name(each)) for label, each in node.arguments))
        if name in NUMPY_ONLY and bare != node.function:
            return self.from_table(NUMPY_ONLY[name], node)
        if name in FUNCTIONS:
            return self.from_table(FUNCTIONS[name], node)
        function = VERBS.get(name) or self.environment.function(node.function)
        if function is not None:
            arguments = [(label, self.for_python(each)) for label, each in node.arguments]
            named = {python_name(label): each for label, each in arguments if label}
            result = function(*(each for label, each in arguments if not label), **named)
            check_size(f"the length of {node.function}()", getattr(result, "size", 0), longest_vector.get())
            return result
        if name in FALLBACKS:
            return self.from_table(FALLBACKS[name], node)
        hint = "; a smooth term needs gam()" if name in _SMOOTHS else suggestion(name, map(r_name, FUNCTIONS))
        raise FormulaError(f'could not find function "{node.function}"{hint}')

    def for_python(self, node: Node) -> object:
        """An argument of one of the caller's functions."""
        found = self.anything(node)
        if isinstance(found, Table):
            return found.whole()
        if isinstance(found, pd.Series | Times):
            found = self.value(node)
            found = found.values if isinstance(found, Times) else found
        elif isinstance(found, np.ndarray) and found.size == 1 and not any(names_in(node)):  # such as -1 or 1/3
            found = found.item()
        found = to_python(found)
        return int(found) if isinstance(found, float) and found.is_integer() else found

    def from_table(self, function: Callable[..., object], node: Apply) -> object:
        parameters = parameters_of(function)
        positional = [each for label, each in node.arguments if label is None]
        try:
            matched = match(parameters, positional, {key: x for key, x in node.arguments if key}, node.function)
        except ArgumentError as error:
            raise FormulaError(str(error)) from None
        given = {
            name: _converted(self.table_or_value(argument), name, parameters.annotations.get(name))
            for name, argument in matched.items()
            if argument not in _LEFT_OUT
        }
        leading, named = split(parameters, given)
        return function(*leading, **named)


def _table_or_value(found: object, node: Node) -> Table | Value:
    if isinstance(found, pd.DataFrame | Mapping):
        return Table(found)
    return found if isinstance(found, Table | Columns) else to_value(found, getattr(node, "name", "the expression"))


def _contrast_name(node: Node) -> Node:
    """In `C(f, sum)`, a contrast may go by a bare name, with or without `contr.`."""
    name = getattr(node, "name", None) or getattr(node, "value", None)
    full = "contr." + name.removeprefix("contr.") if isinstance(name, str) else None
    return Constant(full) if full in CONTRASTS else node


def _converted(value: Table | Value, name: str, annotation: object) -> object:
    """The value, as the Python scalar that the parameter's annotation asks for, if it asks for one."""
    kind = (get_args(annotation) or (annotation,))[0]
    if kind is str and not isinstance(value, Table) and length(value) == 1:
        return texts(value)[0]
    return kind(operators.scalar(value, f"'{r_name(name)}'")) if kind in (bool, int, float) else value
