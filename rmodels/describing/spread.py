"""Small summaries of a sample."""

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public
from rmodels.core.limits import MAX_MADE_LENGTH, check_size
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.describing.samples import numeric, sample
from rmodels.errors import DataError, warn
from rmodels.numerics import Floats
from rmodels.numerics.sums import accurate_sum
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.numbers import undefined
from rmodels.values import statistics
from rmodels.values.reductions import reduced
from rmodels.values.rvector import double


@public
def IQR(x: VectorLike, na_rm: bool = False, type: int = 7) -> float:
    """The distance between the quartiles (R's `IQR`).

    Args:
        x: The numbers.
        na_rm: Whether to drop missing values first. Otherwise they are an error.
        type: The definition of the quartiles, as for `quantile`.

    >>> IQR(data("mtcars")["hp"])
    83.5
    """
    return float(statistics.IQR(double(sample(x)), na_rm, type))


def _depths(count: int) -> Floats:
    """Where Tukey's five numbers stand among the sorted values, from 0. A half lies between two of them."""
    hinge = (count + 3) // 2 / 2
    return np.array([1, hinge, (count + 1) / 2, count + 1 - hinge, count]) - 1


def five_numbers(values: Floats) -> Floats:
    ordered, depths = np.sort(values), _depths(len(values))
    return (ordered[np.floor(depths).astype(int)] + ordered[np.ceil(depths).astype(int)]) / 2


@public
def fivenum(x: VectorLike, na_rm: bool = True) -> Array | NamedVector:
    """Tukey's minimum, lower hinge, median, upper hinge and maximum (R's `fivenum`).

    Args:
        x: The numbers.
        na_rm: Whether to drop missing values first. Otherwise they make all five NA.

    >>> fivenum([1, 5, 3, 4])
    [1] 1.0 2.0 3.5 4.5 5.0
    """
    values = sample(x, na_rm=na_rm)
    if not len(values) or np.isnan(values).any():
        return np.full(5, np.nan).view(Array)
    if isinstance(x, NamedVector):
        places = np.argsort(sample(x), kind="stable")[_depths(len(values)).astype(int)]
        return NamedVector(five_numbers(values), index=np.array(x.row_names())[places])
    return five_numbers(values).view(Array)


@public
def weighted_mean(x: VectorLike, w: VectorLike | None = None, na_rm: bool = False) -> float:
    """A mean in which each value counts by its weight (R's `weighted.mean`).

    Args:
        x: The numbers.
        w: The weights, which are equal by default. A value of weight zero is left out, even if it is missing.
        na_rm: Whether to drop the missing values of `x` first. Otherwise they make the result NA.

    >>> weighted_mean([1, 5], [3, 1])
    2.0
    """
    values = sample(x)
    weights = np.ones(len(values)) if w is None else sample(w, "w")
    if len(weights) != len(values):
        raise DataError("'x' and 'w' must have the same length")
    used = (weights != 0) & ~(np.isnan(values) & na_rm)
    total, weight = (reduced(accurate_sum, each[used]) for each in (values * weights, weights))
    return float(undefined(np.divide(total, weight)) if weight == 0 else total / weight)


@public
def cov2cor(V: MatrixLike) -> Matrix | Array:
    """The correlations that go with a covariance matrix (R's `cov2cor`).

    Args:
        V: The covariances, such as those from `vcov`.

    >>> cov2cor([[4, 3], [3, 9]])
         [,1] [,2]
    [1,]  1.0  0.5
    [2,]  0.5  1.0
    """
    values = numeric(V, "V").values
    if values.ndim != 2 or len(values) != values.shape[1]:
        raise DataError("'V' is not a square numeric matrix")
    variances = np.diag(values)
    if not (variances > 0).all():
        warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious")
    scales = np.sqrt(1 / np.where(variances <= 0, undefined(np.nan), variances))
    found = scales[:, None] * values * scales
    np.fill_diagonal(found, 1)
    if isinstance(V, Matrix):
        return Matrix(found, *V.axes).__finalize__(V)
    return Matrix(found, *V.axes) if isinstance(V, pd.DataFrame) else found.view(Array)


def plotting_positions(count: int, offset: float | None = None) -> Floats:
    offset = (3 / 8 if count <= 10 else 1 / 2) if offset is None else offset
    return (np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset)


@public
def ppoints(n: VectorLike, a: float | None = None) -> Array:
    """The probabilities at which a Q-Q plot takes its quantiles (R's `ppoints`).

    Args:
        n: How many, or a sample of that length.
        a: The offset in (k - a) / (n + 1 - 2a), which is 3/8 for up to ten points and 1/2 for more.

    >>> ppoints(2)
    [1] 0.2777778 0.7222222
    """
    given = sample(n, "n")
    count = check_number(given[0], "n", 0) if len(given) == 1 else len(given)
    check_size("the number of points", count, MAX_MADE_LENGTH)
    return plotting_positions(int(count), a).view(Array)
