"""Factors and their contrasts, as users call them outside a formula."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public
from rmodels.core.limits import MAX_COLUMNS, check_size
from rmodels.errors import ArgumentError, DataError
from rmodels.formulas.contrasts import Coding, coding, default_contrast, indicators
from rmodels.printing.containers import Array, Matrix, Vector
from rmodels.values import factors
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Factor, Logical, Value, logical_factor, to_factor, to_python


def _value(x: Any, name: str) -> Any:
    return None if x is None else to_value(x, name)


def like_input(value: Value, x: Any) -> Any:
    """A Categorical or an array, or a Series on the same index if `x` was a Series."""
    result = to_python(value)
    return Vector(result, index=x.index, name=x.name or "x") if isinstance(x, pd.Series) else result


@public
def factor(x: Any, levels: Any = None, labels: Any = None, exclude: Any = None, ordered: bool | None = None) -> Any:
    """A Categorical whose levels are text, in R's order unless `levels` gives one (R's `factor`).

    >>> rprint(factor([10, 2, 10]))
    [1] 10 2  10
    Levels: 2 10
    """
    given = _value(levels, "levels"), _value(labels, "labels"), _value(exclude, "exclude")
    return like_input(factors.factor(to_value(x, "x"), *given, ordered), x)


@public
def as_factor(x: Any) -> Any:
    """Like `factor`, but a factor keeps its unused levels (R's `as.factor`).

    >>> levels(as_factor(["b", "a"]))
    [1] "a" "b"
    """
    return like_input(to_factor(to_value(x, "x")), x)


@public
def ordered(x: Any, levels: Any = None, labels: Any = None) -> Any:
    """An ordered factor, which gets polynomial contrasts (R's `ordered`).

    >>> rprint(ordered(["hi", "lo"], levels=["lo", "hi"]))
    [1] hi lo
    Levels: lo < hi
    """
    return factor(x, levels, labels, ordered=True)


@public
def relevel(x: Any, ref: Any) -> Any:
    """The factor with the level `ref`, a name or a number from 1, first (R's `relevel`).

    >>> levels(relevel(factor(["a", "b"]), ref="b"))
    [1] "b" "a"
    """
    return like_input(factors.relevel(to_value(x, "x"), to_value(ref, "ref")), x)


@public
def droplevels(x: Any) -> Any:
    """A factor, or a table's factors, without unused levels (R's `droplevels`).

    >>> levels(droplevels(factor(["a"], levels=["a", "b"])))
    [1] "a"
    """
    if isinstance(x, pd.DataFrame):
        return x.apply(lambda column: column.cat.remove_unused_categories() if column.dtype == "category" else column)
    return like_input(to_factor(to_value(x, "x")).without_unused_levels(), x)


@public
def addNA(x: Any, ifany: bool = False) -> Any:
    """The factor with a level "NA" for its missing values (R's `addNA`).

    >>> nlevels(addNA(["a", None]))
    2
    """
    return like_input(factors.add_na(to_value(x, "x"), ifany), x)


@public
def interaction(x: Any, *others: Any, drop: bool = False, sep: str = ".", lex_order: bool = False) -> Any:
    """A factor of the combinations of several (R's `interaction`).

    >>> levels(interaction(["a", "b"], [1, 2]))
    [1] "a.1" "b.1" "a.2" "b.2"
    """
    values = (to_value(each, "x") for each in (x, *others))
    return like_input(factors.interaction(*values, drop=drop, sep=sep, lex_order=lex_order), x)


@public
def levels(x: Any) -> Array | None:
    """The levels of a factor or a text column, or None for anything else (R's `levels`).

    >>> levels(data("warpbreaks")["tension"])
    [1] "L" "M" "H"
    """
    value = to_value(x, "x")
    return np.array(value.levels, dtype=object).view(Array) if isinstance(value, Factor) else None


@public
def nlevels(x: Any) -> int:
    """The number of levels (R's `nlevels`).

    >>> nlevels(data("warpbreaks")["tension"])
    3
    """
    found = levels(x)
    return 0 if found is None else len(found)


def _labelled(coded: Coding, names: Sequence[str], kind: Any) -> Matrix:
    if kind == "contr.poly":
        return Matrix(coded.values, columns=coded.suffixes).without_row_names()
    return Matrix(coded.values, index=names, columns=None if kind in ("contr.sum", "contr.helmert") else coded.suffixes)


@public
def contrasts(x: Any) -> Matrix:
    """The coding that a model would give to a factor (R's `contrasts`).

    To choose another, pass `contrasts=` to the model or write `C(x, sum)` in the formula.

    >>> contrasts(data("warpbreaks")["wool"])
      B
    A 0
    B 1
    """
    value = to_value(x, "x")
    value = logical_factor(value) if isinstance(value, Logical) else value
    if not isinstance(value, Factor):
        raise DataError("contrasts apply only to factors")
    return _contrast_matrix(default_contrast(value), value.levels)


def _level_names(n: Any) -> list[str]:
    if np.ndim(n):
        return factors.texts(to_value(n, "n"))
    if check_number(n, "n") < 2:
        raise ArgumentError(f"contrasts not defined for {n - 1} degrees of freedom")
    check_size("the number of levels", n, MAX_COLUMNS)
    return [str(number + 1) for number in range(int(n))]


def _contrast_matrix(kind: Any, n: Any) -> Matrix:
    names = _level_names(n)
    if len(names) < 2:
        raise DataError("contrasts can be applied only to factors with 2 or more levels")
    return _labelled(coding(kind, names), names, kind)


@public
def contr_treatment(n: Any, base: int = 1) -> Matrix:
    """Each of `n` levels, a number or their names, against level `base` (R's `contr.treatment`).

    >>> contr_treatment(2)
      2
    1 0
    2 1
    """
    names = _level_names(n)
    if base not in range(1, len(names) + 1):
        raise ArgumentError("baseline group number out of range")
    return _labelled(indicators(names, base - 1), names, "contr.treatment")


@public
def contr_SAS(n: Any) -> Matrix:
    """Each level against the last (R's `contr.SAS`).

    >>> contr_SAS(2)
      1
    1 1
    2 0
    """
    return _contrast_matrix("contr.SAS", n)


@public
def contr_sum(n: Any) -> Matrix:
    """Effects that sum to zero (R's `contr.sum`).

    >>> contr_sum(2)
      [,1]
    1    1
    2   -1
    """
    return _contrast_matrix("contr.sum", n)


@public
def contr_helmert(n: Any) -> Matrix:
    """Each level against the mean of those before it (R's `contr.helmert`).

    >>> contr_helmert(2)
      [,1]
    1   -1
    2    1
    """
    return _contrast_matrix("contr.helmert", n)


@public
def contr_poly(n: Any) -> Matrix:
    """Orthogonal polynomials in equally spaced levels (R's `contr.poly`).

    >>> contr_poly(2)
                 .L
    [1,] -0.7071068
    [2,]  0.7071068
    """
    return _contrast_matrix("contr.poly", n)
