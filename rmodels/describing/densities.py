"""Estimates of a sample's density and of its distribution function."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from rmodels.core.arguments import check_count, check_number, choose
from rmodels.core.boundary import public, records_call
from rmodels.core.limits import check_size
from rmodels.core.types import VectorLike
from rmodels.describing.bandwidths import bw_nrd, bw_nrd0, bw_SJ
from rmodels.describing.samples import sample
from rmodels.describing.summaries import FrameSummary, summary
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.language.call import Call
from rmodels.language.deparser import deparse_lines
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Frame, NamedVector
from rmodels.printing.numbers import format_general
from rmodels.printing.render import render
from rmodels.printing.result import Plotted, Printed, Result, prints_if_unused
from rmodels.printing.settings import settings

MAX_POINTS = 2**22
# Each kernel on (-1, 1), and its variance there.
_KERNELS: dict[str, tuple[Callable[[Floats], Floats | float], float]] = {
    "epanechnikov": (lambda u: 3 / 4 * (1 - u**2), 1 / 5),
    "rectangular": (lambda u: 1 / 2, 1 / 3),
    "triangular": (lambda u: 1 - np.abs(u), 1 / 6),
    "biweight": (lambda u: 15 / 16 * (1 - u**2) ** 2, 1 / 7),
    "cosine": (lambda u: (1 + np.cos(np.pi * u)) / 2, 1 / 3 - 2 / np.pi**2),
    "optcosine": (lambda u: np.pi / 4 * np.cos(np.pi * u / 2), 1 - 8 / np.pi**2),
}
_RULES: dict[str, Callable[[Floats], float]] = {
    "nrd0": bw_nrd0, "nrd": bw_nrd, "sj": bw_SJ, "sj-ste": bw_SJ, "sj-dpi": partial(bw_SJ, method="dpi"),
}  # fmt: skip


class Density(Plotted):
    """The result of `density`: the heights `y` at the places `x`."""

    x: Array
    y: Array
    bw: float
    n: int
    call: Call
    data_name: str

    def r_text(self, digits: int | None = None) -> str:
        call = "".join(deparse_lines(Call("density.default", self.call.arguments).node))
        sample = f"Data: {self.data_name} ({self.n} obs.);\tBandwidth 'bw' = {format_general(self.bw, 4, 0)}"
        return f"\nCall:\n\t{call}\n\n{sample}\n\n" + render(summary(Frame({"x": self.x, "y": self.y})), digits)


def _kernel(name: str, distances: Floats, bw: float) -> Floats:
    """The kernel whose standard deviation is `bw`."""
    if name == "gaussian":
        return np.exp(-((distances / bw) ** 2) / 2) / (bw * math.sqrt(2 * math.pi))
    shape, variance = _KERNELS[name]
    reach = bw / math.sqrt(variance)
    return np.where(np.abs(distances) < reach, shape(distances / reach), 0) / reach


def _binned(places: Floats, weights: Floats, size: int) -> Floats:
    """Each weight shared between the two nearest of the points 0 to `size` - 1 (Jones and Lotwick 1984)."""
    places = np.clip(places + 1, 0, size + 1)  # a spare point at each end takes what lies outside
    left = places.astype(np.intp)
    moved = weights * (places - left)
    staying, arriving = (np.bincount(left, part, size + 2).astype(float) for part in (weights - moved, moved))
    return staying[1:-1] + arriving[:-2]


def _weighted(x: object, weights: object, na_rm: bool) -> tuple[Floats, Floats]:
    values = sample(x)
    if (missing := np.isnan(values)).any() and not na_rm:
        raise DataError("'x' contains missing values: pass na_rm=True to leave them out")
    if missing.all():
        raise DataError("'x' has no values")
    masses = np.full(len(values), 1 / len(values)) if weights is None else sample(weights, "weights")
    if len(masses) != len(values):
        raise DataError("'x' and 'weights' have unequal length")
    if not (np.isfinite(masses) & (masses >= 0)).all():
        raise DataError("'weights' must all be finite, and must not be negative")
    if abs(masses.sum() - 1) < 1.5e-8:
        return values[~missing], masses[~missing] / masses[~missing].sum()
    warn("sum(weights) != 1  -- will not get true density")
    return values[~missing], masses[~missing]


@records_call
def density(
    call: Call,
    /,
    x: VectorLike,
    bw: float | str = "nrd0",
    adjust: float = 1,
    kernel: str = "gaussian",
    weights: VectorLike | None = None,
    *,
    n: int = 512,
    from_: float | None = None,
    to: float | None = None,
    cut: float = 3,
    na_rm: bool = False,
) -> Density:
    """A kernel estimate of a sample's density, for `plot` or `lines` (R's `density`).

    Args:
        x: The sample.
        bw: The kernel's standard deviation, or a rule for it: "nrd0", "nrd", "SJ" or "SJ-dpi".
        adjust: A factor for the bandwidth.
        kernel: "gaussian", "epanechnikov", "rectangular", "triangular", "biweight", "cosine" or "optcosine".
        weights: The share of each value, which should add up to one.
        n: The number of places at which the density is estimated.
        from_: The first place.
        to: The last place.
        cut: By default the places reach this many bandwidths beyond the data.
        na_rm: Whether to drop missing values first. Otherwise they are an error.

    >>> density(data("swiss")["Education"], n=3).x
    [1] -4.597455 27.000000 58.597455
    """
    kernel, n = choose(kernel, ("gaussian", *_KERNELS), "kernel"), check_count(n, "n")
    check_size("the number of places", n, MAX_POINTS)
    values, masses = _weighted(x, weights, na_rm)
    count, finite = len(values), np.isfinite(values)
    values, masses = values[finite], masses[finite]
    if isinstance(bw, str):
        if weights is not None and np.ptp(masses):
            warn("Selecting bandwidth *not* using 'weights'")
        bw = _RULES[choose(bw.lower(), tuple(_RULES), "bw")](values)
    if not 0 < (bw := adjust * check_number(bw, "bw")) < math.inf:
        raise ArgumentError("'bw' is not positive and finite")
    first = values.min() - cut * bw if from_ is None else from_
    last = values.max() + cut * bw if to is None else to
    if not -math.inf < first <= last < math.inf:
        raise ArgumentError("'from_' and 'to' must be finite, and in order")
    # Silverman (1982): the binned sample and the kernel are convolved by Fourier transforms.
    size = max(512, 1 << (n - 1).bit_length())
    grid, step = np.linspace(first - 4 * bw, last + 4 * bw, size, retstep=True)
    shape = _kernel(kernel, step * np.fft.ifftshift(np.arange(-size, size)), bw)
    bins = _binned((values - grid[0]) / step, masses, size)
    heights = np.fft.irfft(np.fft.rfft(bins, 2 * size) * np.fft.rfft(shape))[:size].clip(0)
    places = np.linspace(first, last, n)
    found = np.interp(places, grid, heights)
    return Density(x=places.view(Array), y=found.view(Array), bw=bw, n=count, call=call, data_name=call.text_of("x"))


class EmpiricalSummary(Result):
    """The summary of the places where an `ecdf` steps."""

    count: int
    values: NamedVector | FrameSummary

    def r_text(self, digits: int | None = None) -> str:
        return f"Empirical CDF:\t  {self.count} unique values with summary\n" + self.values.r_text(digits)


class EmpiricalDistribution(Printed):
    """The result of `ecdf`: a function that steps up to the shares `y` at the places `x`."""

    def __init__(self, values: Floats, call: str) -> None:
        self.x, counts = np.unique(values, return_counts=True)
        self.y, self.call = np.cumsum(counts) / len(values), call

    def __call__(self, v: VectorLike) -> Array | float:
        places = sample(v, "v")
        shares = np.append(0, self.y)[np.searchsorted(self.x, places, "right")]
        shares[np.isnan(places)] = np.nan
        return float(shares[0]) if np.isscalar(v) else shares.view(Array)

    def r_text(self, digits: int | None = None) -> str:
        shown = [*self.x[:3], *self.x[3:][-2:]]
        cells = [format_general(place, digits or settings["digits"] - 2) for place in shown]
        if len(self.x) > 5:
            cells.insert(3, " ...")
        return f"Empirical CDF \nCall: {self.call}\n x[1:{len(self.x)}] = {', '.join(cells)}\n"

    @prints_if_unused
    @public
    def summary(self) -> EmpiricalSummary:
        """Summarise the distinct values."""
        return EmpiricalSummary(count=len(self.x), values=summary(self.x))


@records_call
def ecdf(call: Call, /, x: VectorLike) -> EmpiricalDistribution:
    """The function that gives the share of a sample at or below any value (R's `ecdf`).

    Args:
        x: The sample. Missing values are left out.

    >>> ecdf(data("mtcars")["wt"])([2, 3.44, 6])
    [1] 0.125 0.625 1.000
    """
    if not len(values := sample(x, na_rm=True)):
        raise DataError("'x' must have 1 or more non-missing values")
    return EmpiricalDistribution(values, f"ecdf({call.text_of('x')})")
