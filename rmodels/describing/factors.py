"""Factors and their contrasts, as users call them outside a formula."""

from typing import Any, TypeAlias, overload

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public
from rmodels.core.limits import MAX_COLUMNS, check_size
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import ArgumentError, DataError
from rmodels.formulas.contrasts import coding, default_contrast, indicators, polynomials
from rmodels.printing.containers import Array, Matrix, Vector
from rmodels.values import factors
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Factor, Logical, Value, logical_factor, numbers, to_factor, to_python

FactorLike: TypeAlias = pd.Categorical | Vector


def like_input(value: Value, x: object) -> FactorLike:
    """A Categorical or an array, or a Series on the same index if `x` was a Series."""
    result = to_python(value)
    return Vector(result, index=x.index, name=x.name or "x") if isinstance(x, pd.Series) else result


@public
def factor(
    x: VectorLike,
    levels: VectorLike | None = None,
    labels: VectorLike | None = None,
    exclude: VectorLike | None = None,
    ordered: bool | None = None,
) -> FactorLike:
    """A Categorical whose levels are text, in R's order unless `levels` gives one (R's `factor`).

    Args:
        x: A vector of text, numbers or truth values, or a factor.
        levels: The values that count as levels, in order. The default is all, sorted.
        labels: A new name for each level.
        exclude: The values that become missing.
        ordered: Whether the levels have an order. By default they do if those of `x` do.

    >>> rprint(factor([10, 2, 10]))
    [1] 10 2  10
    Levels: 2 10
    """
    optional = {"levels": levels, "labels": labels, "exclude": exclude}
    given = {name: to_value(each, name) for name, each in optional.items() if each is not None}
    return like_input(factors.factor(to_value(x, "x"), **given, ordered=ordered), x)


@public
def as_factor(x: VectorLike) -> FactorLike:
    """Like `factor`, but a factor keeps its unused levels (R's `as.factor`).

    Args:
        x: A vector of text, numbers or truth values, or a factor.

    >>> levels(as_factor(["b", "a"]))
    [1] "a" "b"
    """
    return like_input(to_factor(to_value(x, "x")), x)


@public
def ordered(x: VectorLike, levels: VectorLike | None = None, labels: VectorLike | None = None) -> FactorLike:
    """An ordered factor, which gets polynomial contrasts (R's `ordered`).

    Args:
        x: A vector of text, numbers or truth values, or a factor.
        levels: The values that count as levels, in order. The default is all, sorted.
        labels: A new name for each level.

    >>> rprint(ordered(["hi", "lo"], levels=["lo", "hi"]))
    [1] hi lo
    Levels: lo < hi
    """
    return factor(x, levels, labels, ordered=True)


@public
def relevel(x: VectorLike, ref: VectorLike) -> FactorLike:
    """The factor with another level first, as the reference (R's `relevel`).

    Args:
        x: An unordered factor.
        ref: The level's name, or its number from 1.

    >>> levels(relevel(factor(["a", "b"]), ref="b"))
    [1] "b" "a"
    """
    return like_input(factors.relevel(to_value(x, "x"), to_value(ref, "ref")), x)


@overload
def droplevels(x: pd.DataFrame) -> pd.DataFrame: ...
@overload
def droplevels(x: VectorLike) -> FactorLike: ...  # type: ignore[overload-cannot-match]  # pandas is Any to mypy
@public
def droplevels(x: MatrixLike) -> pd.DataFrame | FactorLike:
    """A factor, or a table's factors, without unused levels (R's `droplevels`).

    Args:
        x: A factor or a data frame.

    >>> levels(droplevels(factor(["a"], levels=["a", "b"])))
    [1] "a"
    """
    if isinstance(x, pd.DataFrame):
        return x.apply(lambda column: column.cat.remove_unused_categories() if column.dtype == "category" else column)
    return like_input(to_factor(to_value(x, "x")).without_unused_levels(), x)


@public
def addNA(x: VectorLike, ifany: bool = False) -> FactorLike:
    """The factor with a level "NA" for its missing values (R's `addNA`).

    Args:
        x: A vector of text, numbers or truth values, or a factor.
        ifany: Whether to add the level only if some value is missing.

    >>> nlevels(addNA(["a", None]))
    2
    """
    return like_input(factors.add_na(to_value(x, "x"), ifany), x)


@public
def interaction(
    x: VectorLike, *others: VectorLike, drop: bool = False, sep: str = ".", lex_order: bool = False
) -> FactorLike:
    """A factor of the combinations of several (R's `interaction`).

    Args:
        x: The first factor.
        *others: The other factors.
        drop: Whether to drop the combinations that do not occur.
        sep: The text between the parts of a level's name.
        lex_order: Whether the first factor varies slowest. Otherwise it varies fastest.

    >>> levels(interaction(["a", "b"], [1, 2]))
    [1] "a.1" "b.1" "a.2" "b.2"
    """
    values = (to_value(each, "x") for each in (x, *others))
    return like_input(factors.interaction(*values, drop=drop, sep=sep, lex_order=lex_order), x)


@public
def levels(x: VectorLike) -> Array | None:
    """The levels of a factor or a text column, or None for anything else (R's `levels`).

    Args:
        x: A factor or a text column.

    >>> levels(data("warpbreaks")["tension"])
    [1] "L" "M" "H"
    """
    value = to_value(x, "x")
    return np.array(value.levels, dtype=object).view(Array) if isinstance(value, Factor) else None


@public
def nlevels(x: VectorLike) -> int:
    """The number of levels (R's `nlevels`).

    Args:
        x: A factor or a text column.

    >>> nlevels(data("warpbreaks")["tension"])
    3
    """
    found = levels(x)
    return 0 if found is None else len(found)


@public
def contrasts(x: VectorLike) -> Matrix:
    """The coding that a model would give to a factor (R's `contrasts`).

    To choose another, pass `contrasts=` to the model or write `C(x, sum)` in the formula.

    Args:
        x: A factor, a text column or truth values.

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


def _contrast_matrix(kind: object, n: VectorLike) -> Matrix:
    names = _level_names(n)
    if len(names) < 2:
        raise DataError("contrasts can be applied only to factors with 2 or more levels")
    coded = coding(kind, names)
    if kind == "contr.poly":
        return Matrix(coded.values, columns=coded.suffixes).without_row_names()
    return Matrix(coded.values, index=names, columns=None if kind in ("contr.sum", "contr.helmert") else coded.suffixes)


@public
def contr_treatment(n: VectorLike, base: int = 1) -> Matrix:
    """Each level against a baseline (R's `contr.treatment`).

    Args:
        n: The number of levels, or their names.
        base: The number of the baseline level, from 1.

    >>> contr_treatment(2)
      2
    1 0
    2 1
    """
    names = _level_names(n)
    if base not in range(1, len(names) + 1):
        raise ArgumentError("baseline group number out of range")
    coded = indicators(names, base - 1)
    return Matrix(coded.values, index=names, columns=coded.suffixes)


@public
def contr_SAS(n: VectorLike) -> Matrix:
    """Each level against the last (R's `contr.SAS`).

    Args:
        n: The number of levels, or their names.

    >>> contr_SAS(2)
      1
    1 1
    2 0
    """
    return _contrast_matrix("contr.SAS", n)


@public
def contr_sum(n: VectorLike) -> Matrix:
    """Effects that sum to zero (R's `contr.sum`).

    Args:
        n: The number of levels, or their names.

    >>> contr_sum(2)
      [,1]
    1    1
    2   -1
    """
    return _contrast_matrix("contr.sum", n)


@public
def contr_helmert(n: VectorLike) -> Matrix:
    """Each level against the mean of those before it (R's `contr.helmert`).

    Args:
        n: The number of levels, or their names.

    >>> contr_helmert(2)
      [,1]
    1   -1
    2    1
    """
    return _contrast_matrix("contr.helmert", n)


@public
def contr_poly(n: VectorLike, scores: VectorLike | None = None) -> Matrix:
    """Orthogonal polynomials in the levels (R's `contr.poly`).

    Args:
        n: The number of levels, or their names.
        scores: The place of each level. By default they are equally spaced.

    >>> contr_poly(2)
                 .L
    [1,] -0.7071068
    [2,]  0.7071068
    """
    if scores is None:
        return _contrast_matrix("contr.poly", n)
    places = numbers(to_value(scores, "scores"), "'scores'").ravel()
    if not len(_level_names(n)) == len(places) == len(set(places)) or not np.isfinite(places).all():
        raise ArgumentError("'scores' must all be different numbers, one for each level")
    coded = polynomials(places)
    return Matrix(coded.values, columns=coded.suffixes).without_row_names()
