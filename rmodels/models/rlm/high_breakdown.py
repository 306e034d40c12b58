"""The S-estimate that starts an MM fit (Rousseeuw and Yohai 1984; Yohai 1987).

Exact fits to small subsets of the rows are the candidates. The one whose residuals have the least robust scale
is refined by reweighting.
"""

import math
from itertools import chain, combinations

import numpy as np

from rmodels.errors import FitError
from rmodels.models.rlm.m_estimation import Sample
from rmodels.models.rlm.psi import psi_bisquare
from rmodels.numerics import Floats, Integers

TUNING = 1.548
"""The bisquare's constant for a breakdown point of one half."""
_MOST_SUBSETS_IN_FULL = 5000
_TOLERANCE = 1e-5
_MOST_STEPS = 30
_BATCH_CELLS = 15_000


def _subsets(rows: int, size: int) -> Integers:
    if math.comb(rows, size) < _MOST_SUBSETS_IN_FULL:
        return np.fromiter(chain.from_iterable(combinations(range(rows), size)), np.intp).reshape(-1, size)
    # A fixed seed, so that a fit can be repeated. Adding 0, 1, 2, ... to sorted draws makes them distinct.
    draws = np.random.default_rng(0).integers(rows - size + 1, size=(min(500 * size, 3000), size))
    return np.sort(draws) + np.arange(size)


def _excess(residuals: Floats, scale: float, df: int) -> Floats:
    """The bounded loss of each row of residuals over its target: below 1 if their own scale is below `scale`."""
    square = np.minimum(1.0, np.square(residuals / (TUNING * scale)))
    return (square * (3 + square * (square - 3))).sum(axis=-1) / (df / 2)


def _scale(residuals: Floats, scale: float, df: int) -> float:
    for _ in range(_MOST_STEPS):
        ratio = math.sqrt(_excess(residuals, scale, df)) if scale > 0 else 1.0
        scale *= ratio
        if abs(ratio - 1) < _TOLERANCE:
            break
    return scale


def s_estimate(sample: Sample) -> tuple[Floats, float]:
    """The coefficients and their scale."""
    root = np.ones(len(sample.y)) if sample.weights is None else np.sqrt(sample.weights)
    x, y = sample.x.dense() * root[:, None], sample.y * root
    df, subsets = len(y) - x.shape[1], _subsets(*x.shape)
    systems = x[subsets] / np.linalg.norm(x, axis=0)
    usable = np.linalg.slogdet(systems).logabsdet > np.log(np.linalg.norm(systems, axis=1)).sum(axis=1) - 25
    if not usable.any():
        raise FitError("'lqs' failed: all the samples were singular")
    candidates = np.linalg.solve(x[subsets[usable]], y[subsets[usable], None])[:, :, 0]
    best = candidates[0]
    scale = _scale(y - x @ best, float(np.abs(y - x @ best).max()), df)
    for batch in np.array_split(candidates, min(len(candidates), 1 + len(candidates) * len(y) // _BATCH_CELLS)):
        residuals = y - batch @ x.T
        while len(batch) and (excess := _excess(residuals, scale, df)).min() < 1 - 2 * _TOLERANCE:
            best, scale = batch[excess.argmin()], _scale(residuals[excess.argmin()], scale, df)
            batch, residuals = batch[excess < 1], residuals[excess < 1]
    for _ in range(_MOST_STEPS if scale > 0 else 0):
        best = sample.solve(psi_bisquare((y - x @ best) / scale, TUNING)).coefficients
        ratio = math.sqrt(_excess(y - x @ best, scale, df))
        if abs(ratio - 1) < _TOLERANCE:
            break
        scale *= ratio
    return best, scale
