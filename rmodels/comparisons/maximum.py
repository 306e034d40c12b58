"""The distribution of the largest of several correlated t statistics.

Write the statistics as R L u, where the rows of L have length one, u is a uniform direction in r dimensions, and
R² / r has an F distribution. Then P(max > q) is the mean over directions of P(R max(L u) > q) (Genz and Bretz 2009,
section 4.1.1). The directions are a fixed quasi-random set, so every run gives the same answer, and one histogram of
max(L u) serves every q.
"""

import math
from functools import lru_cache

import numpy as np
from scipy import special

from rmodels.core.limits import check_size
from rmodels.inference.estimates import upper_quantile
from rmodels.numerics import Floats
from rmodels.numerics.bracketed_root import bracketed_root

MOST_STATISTICS = 1_000
_DIRECTIONS, _BLOCK, _BINS = 2**17, 2**11, 256


def upper_tail(t: Floats | float, df: Floats | float) -> Floats:
    """Of one statistic, which is normal if `df` is infinite."""
    return np.where(np.isinf(df), special.ndtr(-t), special.stdtr(df, -t))


def f_tail(f: Floats | float, rank: int, df: Floats | float) -> Floats:
    """The upper tail of the F distribution, whose `df` may be infinite."""
    if np.isinf(df).all():
        return special.chdtrc(rank, f * rank)
    return special.fdtrc(rank, df, f)


def unit_rows(rows: Floats) -> Floats:
    """The rows scaled to length one, on as few axes as they span. Their angles stay as they are."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    left, sizes, _ = np.linalg.svd(rows / np.where(lengths > 0, lengths, 1), full_matrices=False)
    return (left * sizes)[:, sizes > 1e-8]


@lru_cache(maxsize=4)
def _directions(rank: int) -> np.ndarray:
    """In columns. Their opposites count too."""
    if rank <= 2:
        angles = (np.arange(2 * _BLOCK) + 0.5) * math.pi / (2 * _BLOCK)
        return np.array((np.cos(angles), np.sin(angles))) if rank == 2 else np.ones((1, 1))
    from scipy.stats import qmc

    normal = special.ndtri(qmc.Sobol(rank, scramble=False).random(_DIRECTIONS).T + 0.5 / _DIRECTIONS)
    return np.ascontiguousarray(normal / np.linalg.norm(normal, axis=0), np.float32)


class LargestStatistic:
    """`root` times its transpose is the covariance of the estimates. With two `sides`, signs are ignored."""

    def __init__(self, root: Floats, df: float, sides: int) -> None:
        check_size("the number of simultaneous comparisons", len(root), MOST_STATISTICS, 'adjust by "bonferroni"')
        loadings = unit_rows(root)
        (self.count, self.rank), self.df, self.sides = loadings.shape, df, sides
        directions = _directions(self.rank)
        loadings, starts = loadings.astype(directions.dtype), range(0, directions.shape[1], _BLOCK)
        blocks = (loadings @ directions[:, start : start + _BLOCK] for start in starts)
        extremes = np.hstack([(block.max(axis=0), -block.min(axis=0)) for block in blocks])
        heights = extremes.max(axis=0) if sides == 2 else extremes.ravel()
        bins = np.floor(heights * (_BINS / max(np.ptp(heights), 1e-3))).astype(np.intp)  # none has both signs
        bins -= bins.min()
        counts = np.bincount(bins)
        self.heights = np.bincount(bins, heights)[counts > 0] / counts[counts > 0]
        self.shares = counts[counts > 0] / len(heights)

    def upper_tail(self, q: Floats) -> Floats:
        radii = q[:, None] / self.heights
        beyond = f_tail(np.square(np.maximum(radii, 0)) / self.rank, self.rank, self.df)
        single = self.sides * upper_tail(q, self.df)
        # Far out few directions count, and Bonferroni's bound is the closer.
        return np.clip(np.where(self.heights > 0, beyond, 1 - beyond) @ self.shares, single, self.count * single)

    def quantile(self, level: float) -> float:
        low, high = (float(upper_quantile((1 - level) / self.sides / count, self.df)) for count in (1, self.count))
        return bracketed_root(lambda q: self.upper_tail(np.array([q])).item() - 1 + level, low - 0.1, high + 0.1, 1e-9)
