"""Tests that a term is zero."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.linalg import lapack

from rmodels.models.gam.chi_squared import upper_tail
from rmodels.models.gam.estimation import Estimate
from rmodels.models.gam.smooths import Smooth
from rmodels.numerics import Floats

_EPSILON = float(np.finfo(float).eps)


class Test(NamedTuple):
    df: float
    chi_squared: float
    p_value: float


def _plain_tail(statistic: float, df: float, residual_df: float | None) -> float:
    """`residual_df` is None where the scale is known."""
    return special.chdtrc(df, statistic) if residual_df is None else special.fdtrc(df, residual_df, statistic / df)


def _mixture_tail(statistic: float, weights: Sequence[float], dfs: Sequence[float], residual_df: float | None) -> float:
    if residual_df is None:
        return upper_tail(statistic, weights, dfs)
    whole = max(1, round(residual_df))
    return upper_tail(0, [*weights, -statistic / whole], [*dfs, whole])


def _triangle(columns: Floats) -> Floats:
    return np.triu(lapack.dgeqrf(columns)[0][: columns.shape[1]])


def parametric_test(coefficients: Floats, covariance: Floats, residual_df: float | None) -> Test:
    """Wald's test, on as many degrees of freedom as the covariance has."""
    values, vectors, _ = lapack.dsyevd(covariance)
    kept = values > values[-1] * math.sqrt(_EPSILON)
    statistic, df = np.square(coefficients @ vectors[:, kept]) @ (1 / values[kept]), np.count_nonzero(kept)
    return Test(int(df), statistic, _plain_tail(statistic, np.float64(df), residual_df))


def smooth_test(coefficients: Floats, covariance: Floats, r: Floats, df: float, residual_df: float | None) -> Test:
    """Wood's (2013a) test: a Wald statistic of the fitted function, under a pseudo-inverse of fractional rank `df`.

    The last whole direction and the next share the fraction. Their relative sign is arbitrary, so the p-value is
    the mean over both.
    """
    r = _triangle(r)
    values, vectors, _ = lapack.dsyevd(r @ covariance @ r.T)
    values, vectors = values[::-1], vectors[:, ::-1]
    available = int(np.count_nonzero(values > values[0] * _EPSILON**0.9))
    if not (available and df > 0):
        return Test(0.0, math.nan, math.nan)
    df = min(round(df, 11), available)  # an unpenalized term has a whole number, but for rounding error
    whole, fraction = int(df), df % 1
    used = math.ceil(df)
    scores = (r @ coefficients) @ vectors[:, :used] * np.where(vectors[0, :used] < 0, -1, 1)
    spreads = np.sqrt(values[:used])
    if not (whole and fraction):
        statistic = float(np.square(scores / spreads).sum())
        p_value = (
            _plain_tail(statistic, used, residual_df) if whole else _mixture_tail(statistic, [1], [1], residual_df)
        )
        return Test(df, statistic, min(1.0, p_value))
    *leading, last, partial = (scores / spreads).tolist()
    shared = sum(each * each for each in leading) + last * last + fraction * partial * partial
    cross = math.sqrt(2 * fraction * (1 - fraction)) * last * partial
    larger = (1 + fraction + math.sqrt(1 - fraction * fraction)) / 2
    weights, dfs = (1, larger, 1 + fraction - larger), (whole - 1, 1, 1)
    statistics = (shared + cross, shared - cross)
    p_value = sum(_mixture_tail(each, weights, dfs, residual_df) for each in statistics) / 2
    if p_value > 1:  # by the error of the integration
        p_value = sum(_plain_tail(each, df, residual_df) for each in statistics) / 2
    return Test(df, statistics[0], p_value)


def random_effect_test(
    found: Estimate, smooth: Smooth, smooths: Sequence[Smooth], scale: float, residual_df: float | None
) -> Test:
    """Wood's (2013b) test, for a term that its penalties can shrink to zero. Other random effects stay random."""
    size, penalties = len(found.coefficients), found.penalties
    roots = penalties.weighted(found.logs) @ penalties.axes.T
    random, own = np.zeros((2, size), bool)
    own[smooth.span] = True
    for other in smooths:
        random[other.span] = other.is_random and other is not smooth and bool(other.penalties)
    r = found.r
    if random.any():
        # The data's covariance gains the variance of the other random effects.
        effects = r[:, random] @ np.linalg.pinv(roots[:, random])
        r = np.linalg.cholesky(np.eye(size) + effects @ effects.T).T @ r
    order = np.concatenate((np.flatnonzero(~own & ~random), np.flatnonzero(own)))
    precision_root = _triangle(np.concatenate((r, roots))[:, order])[-smooth.size :, -smooth.size :]
    statistic = float(np.square(precision_root @ found.coefficients[own]).sum() / found.scale)
    weights = np.square(np.linalg.svd(precision_root @ found.unscaled[own] @ r.T, compute_uv=False))
    weights *= scale / found.scale
    df = int(np.count_nonzero(weights > weights[0] * _EPSILON**0.8))
    return Test(df, statistic, min(1.0, _mixture_tail(statistic, weights.tolist(), [1] * len(weights), residual_df)))
