"""Evaluate a parse tree by walking it. Nothing here reaches `eval`, builtins, attributes or imports."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, Self, get_args

import numpy as np
import pandas as pd

from rmodels.core.limits import MAX_MADE_LENGTH, check_size, longest_vector
from rmodels.core.matching import match, parameters_of, split
from rmodels.errors import ArgumentError, DataError, FormulaError, RModelsError, suggestion
from rmodels.evaluation.environment import CONSTANTS, Environment
from rmodels.evaluation.functions import FALLBACKS, FUNCTIONS, NUMPY_ONLY, NUMPY_SPELLINGS, VERBS
from rmodels.language.deparser import deparse
from rmodels.language.nodes import EMPTY, INDEXERS, Apply, Chain, Constant, Name, Node, Unary, names_in
from rmodels.language.spelling import python_name, r_name
from rmodels.printing.render import index_text
from rmodels.printing.result import Result
from rmodels.printing.settings import CONTRASTS
from rmodels.values import arithmetic, indexing, operators
from rmodels.values.calling import R_FUNCTIONS, Function, Named, formula_functions, keyword_name, refuse_effects
from rmodels.values.coercion import LARGEST_INTEGER
from rmodels.values.conversion import as_r, as_value, as_vector, from_value, to_table
from rmodels.values.factors import texts
from rmodels.values.inputs import Table, to_value
from rmodels.values.kinds import Columns, Factor, Value, length, level_of_double, numbers, on_one_clock, to_python
from rmodels.values.objects import given
from rmodels.values.rvector import RVector, double, frame_of, objects
from rmodels.values.times import Times

_SMOOTHS = ("s", "te", "ti", "t2")
_SPELT_OPERATORS = {"%in%": "is.element", "%o%": "outer"}
_LEFT_OUT = (EMPTY, Constant(None))
_FACTOR_MAKERS = ("factor", "as.factor", "ordered", "as.ordered")


def evaluate(node: Node, environment: Environment, learnt: Columns | None = None) -> Value:
    """The value of an expression. `learnt` is its value in a fit, whose basis is then replayed."""
    if isinstance(node, Name) and node.name:
        return environment.in_known_unit(node, to_value(environment.variable(node.name), node.name))
    with _Evaluator(environment).guarding(node) as evaluator:
        if learnt is None or learnt.replay is None or not isinstance(node, Apply):
            return evaluator.variable(node)
        inputs = [argument for name, argument in node.arguments if name in (None, "x")][: learnt.inputs]
        arrays = (numbers(evaluator.value(each), node.function) for each in inputs)
        return learnt.replay(*(array.ravel() if array.size == len(array) else array for array in arrays))


def evaluate_r(node: Node, data: RVector | None = None) -> object:
    """An expression as an R value, whose names are first those of a data frame or a list."""
    with _Evaluator(Environment.of(data), for_model=False).guarding(node) as evaluator:
        return evaluator.r_value(node)


class _Evaluator:
    """For a model, it refuses what R would turn into a column of NA, or recycle with a warning."""

    def __init__(self, environment: Environment, for_model: bool = True) -> None:
        self.environment, self.for_model = environment, for_model

    @contextmanager
    def guarding(self, node: Node) -> Iterator[Self]:
        """Limit sizes, keep functions with effects out of reach, and name the expression in any error."""
        rows = self.environment.table and self.environment.table.rows
        limit, finder = longest_vector.set(max(MAX_MADE_LENGTH, len(rows or ()))), formula_functions.set(self.function)
        try:
            with np.errstate(all="ignore"):
                yield self
        except RModelsError as error:
            raise (FormulaError if isinstance(error, _NotFound) else type(error))(
                f"{error} (in {deparse(node)[:200]})"
            ) from None
        except (TypeError, ValueError, IndexError, ArithmeticError, AttributeError) as error:
            raise FormulaError(f"cannot evaluate {deparse(node)[:200]}: {error}") from error
        finally:
            longest_vector.reset(limit)
            formula_functions.reset(finder)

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
        return _held_as(column).kind == "f" and not np.count_nonzero(np.isnan(value))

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
                found = self.operand(operand)
                self.check_numeric(f"unary operator '{symbol}'", found)
                return arithmetic.unary(symbol, _as_r(found))
            case Chain(operands, symbols):
                result = self.operand(operands[0])
                for done, (symbol, operand) in enumerate(zip(symbols, operands[1:]), 1):
                    result = self.binary(symbol, result, self.operand(operand))
                    if self.environment.clocks or _is_time(result):
                        result = self.in_known_unit(Chain(operands[: done + 1], symbols[:done]), result)
                return result
        assert isinstance(node, Apply)
        return self.indexed(node) if node.function in INDEXERS else self.called(node)

    def in_known_unit(self, node: Node, found: object) -> object:
        clocks = self.environment.clocks  # mostly empty, and to hash a node is to walk it
        if not self.for_model or not ((clocks and node in clocks) or _is_time(found)):
            return found
        return self.environment.in_known_unit(node, to_value(found, "the expression"))

    def operand(self, node: Node) -> object:
        """For a model, pandas' labels are left behind and integers are doubles, which cannot overflow."""
        found = self.anything(node)
        if self.for_model and not isinstance(found, RVector | str):
            found = to_value(found, getattr(node, "name", "the expression"))
        elif self.for_model and isinstance(found, RVector) and found.is_numeric:
            found = found.replace(kind="double")
        return self.in_known_unit(node, found)

    def r_value(self, node: Node) -> object:
        """An argument of one of R's functions. A name that is no variable may be a function."""
        if isinstance(node, Name) and node.name and not self.environment.has_variable(node.name):
            with suppress(_NotFound):
                return self.function(node.name)
        found = self.anything(node)
        if isinstance(found, pd.Series) and self.for_model:
            found = found.array if not isinstance(found.dtype, np.dtype) else found.to_numpy()
        value = _as_r(self.in_known_unit(node, found))
        table = self.environment.table
        if not (isinstance(found, np.ndarray) and isinstance(node, Name) and table is not None and node.name in table):
            return value
        is_whole = not self.holds_doubles(node) and _are_integers(found, _held_as(table.raw(node.name)))
        return value.replace(kind="integer") if is_whole else value

    def check_numeric(self, use: str, *operands: object) -> None:
        for each in operands if self.for_model else ():
            if isinstance(each, Factor | str) or (
                isinstance(each, RVector) and (each.is_factor or each.kind == "character")
            ):
                numbers(to_value(each, "the expression"), use)

    def binary(self, symbol: str, left: object, right: object) -> object:
        if symbol in arithmetic.ARITHMETIC and not (_is_time(left) or _is_time(right)):
            self.check_numeric(f"binary operator '{symbol}'", left, right)
        if symbol in ("==", "!=", "%in%") and isinstance(left, Factor) and isinstance(right, str):
            left = left.replace(is_text=False)  # so that a tall column of text stays coded
        first, second = as_vector(_as_r(left)), as_vector(_as_r(right))
        if symbol == ":":
            return arithmetic.span(first, second)
        if symbol == "%in%" and (first.is_time or second.is_time):
            first, second = (from_value(each) for each in on_one_clock(as_value(first), as_value(second))[1])
        if symbol in _SPELT_OPERATORS:
            return self.function(_SPELT_OPERATORS[symbol])(first, second)
        if self.for_model and symbol != "%*%":
            _check_operands(symbol, first, second)
        return arithmetic.binary(symbol[0] if symbol in ("&&", "||") else symbol, first, second)

    def indexed(self, node: Apply) -> object:
        target, *indexes = (argument for name, argument in node.arguments if name != "drop")
        found = self.anything(target)
        found = Table(found) if isinstance(found, pd.DataFrame | Mapping) and self.for_model else found
        if node.function == "$" and isinstance(field := indexes[0], Name):
            return self.field(found, field.name)
        picks = [indexing.EMPTY if index == EMPTY else self.r_value(index) for index in indexes]
        drop = next((bool(self.r_value(each)) for name, each in node.arguments if name == "drop"), None)
        if isinstance(found, Table) and self.for_model:
            found, picks = _chosen_columns(found, picks)
        elif isinstance(found, pd.Series):
            by_name = any(getattr(pick, "kind", "") == "character" for pick in picks)
            found = from_value(to_value(found, "x")).replace(names=index_text(found.index) if by_name else None)
        x = as_vector(_as_r(found))
        if self.for_model and x.is_frame and len(picks) == 1:  # so that d["x"] is a variable, as in pandas
            picks.insert(0, indexing.EMPTY)
        elif node.function == "[[" and not (x.is_frame and self.for_model):
            return indexing.element(x, picks)
        return indexing.subset(x, picks, drop)

    def field(self, owner: object, name: str) -> object:
        if isinstance(owner, Result):
            return owner[name] if self.for_model else given(owner[name])
        if isinstance(owner, Table):
            name = owner.full_name(name)
            return owner.variable(name)
        if not isinstance(owner := as_r(owner), RVector) or not owner.is_list:
            raise DataError("$ operator is invalid for atomic vectors")
        return indexing.field(owner, name)

    def function(self, name: str) -> Function:
        """As in R, the caller's own function comes before R's. One of another library comes after."""
        key = keyword_name(name)
        if key not in R_FUNCTIONS:
            import_module("rmodels.base")  # which registers those that need models or distributions
        if own := self.environment.function(name, from_libraries=key not in R_FUNCTIONS):
            return own
        if key in R_FUNCTIONS:
            return refuse_effects(R_FUNCTIONS[key], name)
        known = map(r_name, (*FUNCTIONS, *R_FUNCTIONS))
        hint = "; a smooth term needs gam()" if name in _SMOOTHS else suggestion(name, known)
        raise _NotFound(f'could not find function "{name}"{hint}')

    def called(self, node: Apply) -> object:
        bare = node.function.rpartition("::")[2].removeprefix("np.").removeprefix("numpy.")
        name = python_name(NUMPY_SPELLINGS.get(bare, bare) if bare != node.function else bare)
        if name == "C":
            node = Apply("C", tuple((label, _contrast_name(each)) for label, each in node.arguments))
        if name in NUMPY_ONLY and bare != node.function:
            return self.from_table(NUMPY_ONLY[name], node)
        if name in FUNCTIONS and (self.for_model or keyword_name(name) not in R_FUNCTIONS):
            return self.from_table(FUNCTIONS[name], node)
        if name in FALLBACKS and not self.environment.function(node.function):
            return self.from_table(FALLBACKS[name], node)
        function = VERBS.get(name) or self.function(node.function if bare == node.function else name)
        if hasattr(function, "takes_named"):
            written = ((label, each) for label, each in node.arguments if each != EMPTY)
            return function(*(Named(label or "", self.r_value(each), each) for label, each in written))
        argument = self.for_python if self.for_model else self.r_value
        arguments = [(label, argument(each)) for label, each in node.arguments]
        named = {python_name(label): each for label, each in arguments if label}
        result = function(*(each for label, each in arguments if not label), **named)
        check_size(f"the length of {node.function}()", getattr(result, "size", 0), longest_vector.get())
        return result

    def for_python(self, node: Node) -> object:
        """An argument of one of the caller's functions."""
        found = self.anything(node)
        if isinstance(found, Table):
            return found.whole()
        if isinstance(found, RVector):
            if isinstance(node, Name) and node.name not in CONSTANTS:
                return found
            found = found.to_pandas() if found.is_list else self.in_known_unit(node, as_value(found))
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


class _NotFound(FormulaError):
    """No function has the name."""


def _as_r(found: object) -> Any:
    """Unlike `as_r`, it does not copy a column of numbers."""
    is_column = type(found) is np.ndarray and found.ndim == 1 and found.dtype == float
    return double(found) if is_column else as_r(found)  # type: ignore[arg-type]


def _is_time(found: object) -> bool:
    return isinstance(found, Times) or (isinstance(found, RVector) and found.is_time)


def _held_as(column: object) -> np.dtype:
    own = getattr(column, "dtype", None)
    return own if isinstance(own, np.dtype) else np.asarray(column).dtype


def _are_integers(cells: np.ndarray, held_as: np.dtype) -> bool:
    largest = max(np.fmax.reduce(cells, None, initial=0), -np.fmin.reduce(cells, None, initial=0))
    return largest <= LARGEST_INTEGER and (held_as.kind in "iu" or not (cells % 1 > 0).any())


def _check_operands(symbol: str, left: RVector, right: RVector) -> None:
    shorter, longer = sorted((len(left), len(right)))
    if shorter and longer % shorter:
        raise DataError(f"longer object length is not a multiple of shorter object length ({longer}, {shorter})")
    if symbol not in ("==", "!=") and any(side.is_factor and not side.is_ordered for side in (left, right)):
        raise DataError(f"‘{symbol}’ not meaningful for factors")


def _chosen_columns(table: Table, picks: list[object]) -> tuple[RVector, list[object]]:
    """A data frame of only the columns that the last index picks, and the indexes that are left to apply."""
    index = indexing.as_index(picks[-1])
    for name in index.tolist() if index is not None and index.kind == "character" else ():
        table.full_name(name)
    names = [table.names[at] for at in indexing.bounded(index, len(table.names), objects(table.names))]
    rows = (
        table.rows.names() if table.rows and getattr(picks[0], "kind", "") == "character" and len(picks) > 1 else None
    )
    return frame_of([_as_r(table.variable(name)) for name in names], names, rows), [*picks[:-1], indexing.EMPTY]


def _table_or_value(found: object, node: Node) -> Table | Value:
    if isinstance(found, RVector) and found.is_list:
        return to_table(found)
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
