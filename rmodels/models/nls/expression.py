"""A nonlinear formula: which of its names are parameters, which vary by row, and its value."""

import inspect
from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rmodels.core.records import Record
from rmodels.core.types import Data, VectorLike
from rmodels.errors import ArgumentError, DataError, FormulaError, warn
from rmodels.evaluation.environment import Environment
from rmodels.evaluation.evaluate import evaluate
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.language.deparser import deparse
from rmodels.language.formula import Formula
from rmodels.language.nodes import EMPTY, Apply, Name, Node, call_node, joined, names_in, rewritten
from rmodels.models.nls.starters import STARTERS, self_start
from rmodels.numerics import Floats
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Columns, Factor, length, numbers
from rmodels.values.times import Times

Start: TypeAlias = Mapping[str, VectorLike] | pd.Series
_IMAGINARY_STEP = 1e-150
_CURVES = {f"{name}()": starter.curve for name, starter in STARTERS.items()}


def given_start(start: Start) -> dict[str, Floats]:
    """Each parameter's starting value, or values if it is a vector."""
    if not isinstance(start, Mapping | pd.Series) or not len(start):
        raise ArgumentError('\'start\' must name the parameters, as in start={"a": 1, "b": 0.5}')
    values = {str(name): numbers(to_value(value, str(name)), "'start'").ravel() for name, value in start.items()}
    for name, value in values.items():
        if not len(value) or not np.isfinite(value).all():
            raise ArgumentError(f"the starting value of '{name}' must be a finite number")
    return values


def starter_arguments(node: Node) -> tuple[list[Node], list[str]] | None:
    """The inputs and parameter names, if the expression is one self-starting curve with a name for each parameter."""
    if not isinstance(node, Apply) or node.function not in STARTERS:
        return None
    starter = STARTERS[node.function]
    try:
        bound = inspect.signature(starter.curve).bind(
            *(each for label, each in node.arguments if not label),
            **{label: each for label, each in node.arguments if label},
        )
    except TypeError as error:
        raise FormulaError(f"cannot evaluate {deparse(node)}: {error}") from None
    inputs, parameters = list(bound.args[: starter.inputs]), bound.args[starter.inputs :]
    names = [each.name for each in parameters if isinstance(each, Name)]
    return (inputs, names) if len(set(names)) == len(parameters) else None


def _pieces(node: Node, parameters: Mapping[str, object]) -> list[Node]:
    """The variables in an expression: other names than the parameters', and such forms as `d$x`."""
    found: list[Node] = []

    def note(part: Node) -> Node | None:
        match part:
            case Apply("$"):
                pass
            case Name() | Apply("[" | "[[") if part != EMPTY and parameters.keys().isdisjoint(names_in(part)):
                pass
            case _:
                return None
        found.append(part)
        return part

    rewritten(node, note)
    return list(dict.fromkeys(found))


def parameters_of(formula: Formula, start: Start | None, environment: Environment) -> dict[str, Floats]:
    """The parameters and their starting values, which are NaN where the curve will find its own."""
    starter = starter_arguments(formula.predictors)
    if start is not None:
        parameters = given_start(start)
    else:
        parameters = {} if starter is None else {name: np.full(1, np.nan) for name in starter[1]}
    unknown = []
    for piece in _pieces(formula.node, parameters):
        if isinstance(piece, Name):
            try:
                environment.variable(piece.name)
            except FormulaError:
                unknown.append(piece.name)
    if not parameters:
        if not unknown:
            raise ArgumentError("no starting values supplied, and every name in the formula is a variable")
        warn(
            "No starting values specified for some parameters.\n"
            f"Initializing {', '.join(f'‘{name}’' for name in unknown)} to '1.'.\n"
            "Consider specifying 'start' or using a selfStart model"
        )
        return {name: np.ones(1) for name in unknown}
    if unknown:
        raise FormulaError(f"parameters without starting value in 'data': {', '.join(unknown)}")
    if unused := [name for name in parameters if name not in set(names_in(formula.predictors))]:
        raise ArgumentError(
            f"singular gradient matrix at initial parameter estimates: the formula does not use {', '.join(unused)}"
        )
    return parameters


def variables_frame(
    formula: Formula, parameters: Mapping[str, object], environment: Environment, **arguments: Any
) -> ModelFrame:
    """The frame of the variables that have a value for each row. Shorter ones are constants."""
    sizes = {piece: length(evaluate(piece, environment)) for piece in _pieces(formula.node, parameters)}
    if not sizes:
        raise FormulaError("the formula has no variables, only parameters")
    count = max(sizes.values())
    variables = joined("+", (piece for piece, size in sizes.items() if size == count))
    return build_frame(Formula(None, variables), environment, **arguments)


class Expression(Record):
    """One side of a formula on the rows of a frame, as a function of all the parameters in one array."""

    source: Node
    frame: ModelFrame
    sizes: dict[str, int]
    """How many values each parameter has."""

    @cached_property
    def labels(self) -> dict[Node, str]:
        """The frame's variables that this side uses."""
        used = _pieces(self.source, self.sizes)
        return {node: label for label, node in self.frame.terms.variables.items() if node in used}

    @cached_property
    def bound(self) -> tuple[Node, dict[str, Any]]:
        """The expression with a plain name for each variable, and the values of those names."""
        environment = self.frame.environment
        columns = () if environment.table is None else environment.table.names
        values: dict[str, Any] = {}

        def named(part: Node) -> Node | None:
            match part:
                case Apply("[", ((_, Name(name) as target), (_, index))) if name in self.sizes and index in self.labels:
                    groups = self.frame.values[self.labels[index]]
                    if isinstance(groups, Factor):  # a parameter for each level
                        values[key := f"({self.labels[index]})"] = groups.per_level(range(1, len(groups.levels) + 1))
                        return call_node("[", target, Name(key))
                case _ if part in self.labels:
                    value = self.frame.values[self.labels[part]]
                    values[self.labels[part]] = value.values if isinstance(value, Times) else value
                    return Name(self.labels[part])
                case Name(name) if name not in self.sizes and name in (*environment.remembered, *columns):
                    values[name] = environment.variable(name)
                case Apply(function) if f"{function}()" in environment.remembered:
                    environment.function(function)  # so that it counts as used
            return None

        node = rewritten(self.source, named)
        return node, environment.remembered | _CURVES | values

    def on(self, newdata: Data) -> "Expression":
        return self.replace(frame=self.frame.for_new_data(newdata, list(self.labels.values())))

    def value(self, parameters: Floats) -> Floats | Columns:
        node, known = self.bound
        given: dict[str, float | Floats] = {}
        at = 0
        for name, size in self.sizes.items():
            given[name] = parameters.item(at) if size == 1 else parameters[at : at + size]
            at += size
        environment = Environment(None, known | given)
        value = evaluate(node, environment)
        # The caller's own functions are kept, as its variables are.
        for key in environment.remembered.keys() - known.keys() - given.keys():
            own = self.frame.environment
            known[key] = own.function(key[:-2]) if key.endswith("()") else own.variable(key)
        return value if isinstance(value, Columns) else numbers(value, "nls()")

    def vector(self, parameters: Floats) -> Floats:
        values = numbers(self.value(parameters)).ravel()
        if len(values) not in (1, len(self.frame)):
            raise DataError(f"{deparse(self.source)} gives {len(values)} values for {len(self.frame)} rows")
        return values if len(values) == len(self.frame) else np.repeat(values, len(self.frame))

    def matrix(self, parameters: Floats) -> Floats:
        """The columns of a partially linear model."""
        value = self.value(parameters)
        return value.values if isinstance(value, Columns) else self.vector(parameters)[:, None]

    @cached_property
    def starter(self) -> tuple[str, list[Floats], list[int]] | None:
        """A self-starting curve's name, its inputs, and where each of its parameters stands in the array."""
        found = starter_arguments(self.source)
        if found is None or self.sizes != dict.fromkeys(found[1], 1) or not isinstance(self.source, Apply):
            return None
        if any(name in self.sizes for node in found[0] for name in names_in(node)):
            return None
        inputs = [self.replace(source=node, sizes={}).vector(np.empty(0)) for node in found[0]]
        return self.source.function, inputs, [list(self.sizes).index(name) for name in found[1]]

    def own_start(self, response: Floats) -> Floats:
        if self.starter is None:
            raise ArgumentError(f"{deparse(self.source)} cannot start itself: give `start`")
        return self_start(*self.starter[:2], response)

    def exact_gradient(self, parameters: Floats) -> Floats:
        """A self-starting curve's gradient. An imaginary step gives it without the cancellation of differences."""
        assert self.starter is not None
        name, inputs, order = self.starter
        moved = parameters[:, None] + 1j * _IMAGINARY_STEP * np.eye(len(parameters))
        return STARTERS[name].curve(*(each[:, None] for each in inputs), *moved[order]).imag / _IMAGINARY_STEP
