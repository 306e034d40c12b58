"""The multinomial and the multivariate normal distributions."""

import numpy as np
import pandas as pd
from scipy import linalg, special

from rmodels.core.boundary import public
from rmodels.core.types import ArrayLike, VectorLike
from rmodels.distributions.parameters import as_count, as_numbers
from rmodels.distributions.sampling import checked_chances
from rmodels.distributions.stream import SHARED, fitting
from rmodels.errors import ArgumentError, DataError
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.values.conversion import as_vector


@public
def dmultinom(x: VectorLike, size: int | None = None, prob: VectorLike | None = None, log: bool = False) -> float:
    """The multinomial probability of some counts (R's `dmultinom`).

    Args:
        x: The count in each class.
        size: The number of trials, which must be the sum of the counts.
        prob: A weight for each class.
        log: Whether to give the logarithm of the result.

    >>> rprint(dmultinom([1, 2, 1], prob=[1, 3, 1]))
    [1] 0.1728
    """
    counts = np.floor(as_numbers(x, "x").ravel() + 0.5)
    if prob is None:
        raise ArgumentError('argument "prob" is missing, with no default')
    chances = checked_chances(prob, len(counts), 1)
    if not (counts >= 0).all():
        raise ArgumentError("'x' must be non-negative")
    if size is not None and size != counts.sum():
        raise ArgumentError("size != sum(x), i.e. one is misspecified")
    value = special.gammaln(counts.sum() + 1) + np.sum(special.xlogy(counts, chances) - special.gammaln(counts + 1))
    return float(value if log else np.exp(value))


@public
def rmultinom(n: int, size: int, prob: VectorLike) -> Array | Matrix:
    """Multinomial draws, a column for each (R's `rmultinom`).

    Args:
        n: The number of draws.
        size: The number of trials in each.
        prob: A weight for each class. Its names label the rows.

    >>> set_seed(1)
    >>> rmultinom(3, 10, [0.7, 0.3])
         [,1] [,2] [,3]
    [1,]    8    8    7
    [2,]    2    2    3
    """
    from rmodels.distributions.variates import draw_classes

    given = as_vector(prob)
    chances = checked_chances(prob, len(given), 1)
    if not 0 <= size < 2**31:
        raise ArgumentError(f"invalid second argument 'size': it must be a number from 0 up, not {size}")
    count = as_count(as_count(n, "n") * len(chances), "n") // len(chances)
    # Each class takes a binomial share of the trials that the earlier ones have left.
    # The last bit of a share can move a binomial's mode, and only a sum in extended precision gives R's.
    shares = np.nan_to_num(chances / np.cumsum(chances[::-1], dtype=np.longdouble)[::-1]).astype(float)
    loop = fitting(draw_classes, 10 * count * len(chances))
    counts = SHARED.fill(loop, np.empty((count, len(chances))), float(int(size)), shares).T.astype(np.int64)
    return counts.view(Array) if given.names is None else Matrix(counts, index=list(given.names))


@public
def mvrnorm(
    n: int = 1, mu: VectorLike | None = None, Sigma: ArrayLike | None = None, tol: float = 1e-6, empirical: bool = False
) -> Array | Matrix | NamedVector:
    """Multivariate normal draws, a row for each, or a vector if there is one (MASS's `mvrnorm`).

    Args:
        n: The number of draws.
        mu: The means. Its names, or else those of `Sigma`, label the columns.
        Sigma: The covariance matrix.
        tol: An eigenvalue may be below zero by this share of the largest.
        empirical: Whether the sample itself is to have exactly these means and covariances.

    >>> set_seed(1)
    >>> mvrnorm(2, [0, 10], [[4, 1], [1, 2]])
              [,1]      [,2]
    [1,] 0.8132988 11.475870
    [2,] 0.4123096  7.996361
    """
    if mu is None or Sigma is None:
        raise ArgumentError(f'argument "{"mu" if mu is None else "Sigma"}" is missing, with no default')
    means, covariance = as_numbers(mu, "mu").ravel("F"), np.atleast_2d(np.asarray(Sigma, float))
    count, width = as_count(n, "n"), len(means)
    if covariance.shape != (width, width):
        raise ArgumentError(f"incompatible arguments: {width} means need a {width} by {width} matrix 'Sigma'")
    if not np.isfinite(covariance).all():
        raise DataError("infinite or missing values in 'Sigma'")
    if empirical and count <= width:
        raise ArgumentError(f"empirical=True needs more draws than the {width} variables")
    # The draws depend on the signs of the eigenvectors, and this routine gives the same signs as R's `eigen`.
    variances, axes = (each[..., ::-1] for each in linalg.eigh(covariance, driver="evr"))
    if variances[-1] < -tol * abs(variances[0]):
        raise DataError("'Sigma' is not positive definite")
    scores = SHARED.normal(as_count(count * width, "n")).reshape(width, count).T
    if empirical:
        scores = linalg.svd(scores - scores.mean(axis=0), full_matrices=False)[0] * np.sqrt(count - 1)
    values = means + scores @ (axes * np.sqrt(np.maximum(variances, 0))).T
    names = as_vector(mu).names
    if names is None and isinstance(Sigma, pd.DataFrame) and not isinstance(Sigma.index, pd.RangeIndex):
        names = Sigma.index.to_numpy()
    if names is None:
        return (values[0] if count == 1 else values).view(Array)
    if count == 1:
        return NamedVector(values[0], index=list(names))
    return Matrix(values, columns=list(names)).without_row_names()
