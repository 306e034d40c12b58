"""Confidence limits read from a profile: a parameter's values against the signed root of the loss of fit.

R draws a cubic spline through a few points of the profile, samples it at three times as many, and joins those
by straight lines. Its limits differ from the exact ones in about the fourth digit, so this does the same.
"""

import numpy as np

from rmodels.numerics import Floats


def profile_limits(values: Floats, statistics: Floats, cutoffs: Floats) -> Floats:
    """Where the statistic crosses each cutoff, or NA where the profile did not get that far."""
    order = np.argsort(values)
    if len(order) < 2 or not (np.diff(values[order]) > 0).all():
        return np.full(len(cutoffs), np.nan)
    grid = np.linspace(values.min(), values.max(), 3 * len(values))
    curve = cubic_spline(values[order], statistics[order], grid)
    heights, owners = np.unique(curve, return_inverse=True)
    places = np.bincount(owners, grid) / np.bincount(owners)
    return np.interp(cutoffs, heights, places, left=np.nan, right=np.nan)


def cubic_spline(x: Floats, y: Floats, at: Floats) -> Floats:
    """The spline of Forsythe, Malcolm and Moler: at each end, its third derivative is that of the last four points."""
    size, gaps = len(x), np.diff(x)
    slopes = np.diff(y) / gaps
    bends: Floats = np.zeros(size)  # second derivatives
    if size > 2:
        system, right, inner = np.zeros((size, size)), np.zeros(size), np.arange(1, size - 1)
        system[inner, inner - 1], system[inner, inner + 1] = gaps[:-1], gaps[1:]
        system[inner, inner], right[inner] = 2 * (gaps[:-1] + gaps[1:]), 6 * np.diff(slopes)
        system[0, :2], system[-1, -2:] = (-gaps[0], gaps[0]), (-gaps[-1], gaps[-1])
        if size > 3:
            thirds = 6 * np.diff(np.diff(slopes) / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
            right[0], right[-1] = thirds[0] * gaps[0] ** 2, thirds[-1] * gaps[-1] ** 2
        bends[:] = np.linalg.solve(system, right)
    piece = np.clip(np.searchsorted(x, at) - 1, 0, size - 2)
    after, before, gap = at - x[piece], x[piece + 1] - at, gaps[piece]
    sag = bends[piece] * (gap + before) + bends[piece + 1] * (gap + after)
    return y[piece] + after * (slopes[piece] - before * sag / (6 * gap))
