"""R's functions that evaluate an argument among the columns of a data frame.

That argument is R text, as `subset=` is in `lm`, or a function whose parameters are named for the columns.
"""

import inspect

import numpy as np

from rmodels.errors import ArgumentError, DataError, FormulaError
from rmodels.evaluation.evaluate import evaluate_r
from rmodels.formulas.terms import expand_terms
from rmodels.language.caller import open_columns
from rmodels.language.formula import Formula, to_formula
from rmodels.language.nodes import DOT, Apply, Name, names_in
from rmodels.language.parser import parse
from rmodels.values.calling import NO_DOTS, Dots, Function, as_function, formula_functions, keyword_name, r_function
from rmodels.values.conversion import as_r, as_vector
from rmodels.values.frames import as_data_frame, framed, na_omit
from rmodels.values.grouping import aggregated
from rmodels.values.indexing import EMPTY
from rmodels.values.indexing import subset as indexed
from rmodels.values.matrices import axis_names
from rmodels.values.rvector import RVector, frame_of, integer, r_list


def _is_text(x: object) -> bool:
    return isinstance(x, RVector) and x.kind == "character" and len(x) == 1


def in_data(data: RVector, expression: object) -> object:
    """What R text, or a function of some columns, gives in a data frame or a list. Any other value is itself."""
    if isinstance(expression, RVector) and _is_text(expression):
        return evaluate_r(parse(expression.item()), data)
    if not callable(expression):
        if formula_functions.get() is not None and len(data):  # it was evaluated already, but not among these columns
            raise FormulaError("inside R text, with(), subset() and transform() cannot see the columns")
        return expression
    expression = as_function(expression)
    columns = {keyword_name(name): column for name, column in data.items()[::-1]}
    parameters = inspect.signature(expression).parameters.values()
    wanted = [each.name for each in parameters if each.name in columns or each.default is each.empty]
    found = {name: columns[name] if name in columns else evaluate_r(Name(name), data) for name in wanted}
    opened = open_columns.set((*open_columns.get(), (getattr(expression, "__code__", None), dict(data.items()[::-1]))))
    try:
        return as_r(expression(**{name: x.copy() if isinstance(x, RVector) else x for name, x in found.items()}))
    finally:
        open_columns.reset(opened)


@r_function
def with_(data: RVector, expr: object) -> object:
    """The value of R text, or of a function of some columns, in a data frame or a list."""
    if not data.is_list:
        raise ArgumentError(f"invalid 'envir' argument of type '{data.kind}'")
    return in_data(data, expr)


@r_function
def within(data: RVector, dots: Dots) -> RVector:
    """A data frame with columns set one after another, as in `within(d, z="x + y", w="z * 2")`. None removes one."""
    if not all(dots.names):
        raise ArgumentError('within() takes each column by name, as in within(d, z="x + y")')
    variables = dict(data.items())
    for name, expression in dots.pairs():
        variables[name] = in_data(r_list(variables.values(), names=variables), expression)
    known = dict(data.items())
    new = [name for name in variables if name not in known]
    return _with_columns(data, [(name, variables[name]) for name in (*known, *new[::-1]) if name in dots.names])


def _with_columns(data: RVector, columns: list[tuple[str, object]]) -> RVector:
    changed = data.copy()
    for name, column in columns:
        changed[name] = column
    return changed


@r_function
def transform(_data: RVector, dots: Dots) -> RVector:
    """A data frame with columns changed or added, as in `transform(d, z="x + y")`. Each sees only the old ones."""
    data = as_data_frame(_data)
    known = dict(data.items())
    made = [(name, in_data(data, expression)) for name, expression in dots.pairs()]
    changed = _with_columns(data, [(name, x) for name, x in made if name in known])
    new = {name: x for name, x in made if name not in known and x is not None}
    return framed(Dots([changed, *new.values()], ["", *new])) if new else changed


@r_function
def subset(x: RVector, subset: object = None, select: object = None, drop: bool = False) -> object:
    """The rows for which a condition is true, and the columns that `select` names, as in "c(a, c:e)" or "-b"."""
    rows: object = EMPTY
    if subset is not None:
        condition = as_vector(in_data(x if x.is_frame else r_list([]), subset))
        if condition.kind != "logical":
            raise DataError("'subset' must be logical")
        rows = condition.bare().replace(np.nan_to_num(condition.array))
    if not (x.is_frame or x.is_matrix):
        return indexed(x, [rows])
    positions = r_list(map(integer, range(1, x.ncol + 1)), names=x.names if x.is_frame else axis_names(x, 1))
    if isinstance(select, RVector) and _is_text(select) and select.item() in dict(positions.items()):
        return indexed(x, [rows, select], drop=drop)
    return indexed(x, [rows, EMPTY if select is None else in_data(positions, select)], drop=drop)


@r_function
def aggregate(
    x: object = None,
    by: RVector | None = None,
    FUN: Function | None = None,
    dots: Dots = NO_DOTS,
    formula: object = None,
    data: RVector | None = None,
    subset: object = None,
    na_action: object = None,
    simplify: bool = True,
) -> RVector:
    """A data frame of what a function gives for each group: `aggregate("y ~ g", d, mean)`, or by a list of factors."""
    if FUN is None:
        raise ArgumentError('argument "FUN" is missing, with no default')
    x = formula if x is None else x
    if isinstance(x, RVector) and by is not None and _is_text(by):  # the data first, as after a pipe
        x, by = by, x
    if not isinstance(x, RVector) or _is_text(x):
        x, by = _variables(x.item() if isinstance(x, RVector) else x, by if data is None else data, subset, na_action)
    if by is None or not by.is_list:
        raise ArgumentError("'by' must be a list")
    columns = as_data_frame(x) if x.is_list or x.is_matrix else framed(Dots([x], ["x"]))
    return aggregated(columns, by, FUN, dots, simplify)


def _variables(source: object, data: RVector | None, rows: object, na_action: object) -> tuple[RVector, RVector]:
    """The responses of a formula and its groups, in the rows that count."""
    formula, data = to_formula(source), r_list([]) if data is None else data
    names, response = [name for name, _ in data.items()], formula.response
    if response is None:
        raise FormulaError("'formula' must have both left and right hand sides")
    if response == DOT:
        others = [name for name in names if name not in names_in(formula.predictors)]
        response = Apply("cbind", tuple((None, Name(name)) for name in others))
    terms = expand_terms(Formula(response, formula.predictors), names)
    values = [as_vector(evaluate_r(node, data)) for node in terms.variables.values()]
    labels = list(map(terms.plain_name, terms.variables))
    if lengths := [label for label, each in zip(labels, values) if each.nrow != values[0].nrow]:
        raise DataError(f"variable lengths differ (found for '{lengths[0]}')")
    frame = frame_of(values, labels)
    if rows is not None:
        frame = as_vector(indexed(frame, [in_data(data, rows), EMPTY], drop=False))
    action = na_omit if na_action is None else as_function(na_action)
    frame = as_vector(action(frame))
    first, *groups = frame.array
    return first if first.is_matrix else frame_of([first], labels[:1]), r_list(groups, names=labels[1:])
