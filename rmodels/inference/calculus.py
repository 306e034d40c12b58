"""The minimum, the root and the integral of a user's function of one number."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from rmodels.core.arguments import check_count, check_number, choose
from rmodels.core.boundary import public
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError, FitError, warn
from rmodels.inference.transformations import numbers_in
from rmodels.numerics.bracketed_root import search_for_root
from rmodels.numerics.minimum import lowest_between
from rmodels.printing.containers import NamedList
from rmodels.printing.numbers import format_number
from rmodels.printing.result import Result

_TOLERANCE = sys.float_info.epsilon**0.25
# R's words for QUADPACK's troubles, by a phrase of scipy's.
_TROUBLES = {
    "maximum number of subdivisions": "maximum number of subdivisions reached",
    "occurrence of roundoff": "roundoff error was detected",
    "Extremely bad": "extremely bad integrand behaviour",
    "does not converge": "roundoff error is detected in the extrapolation table",
    "probably divergent": "the integral is probably divergent",
}


def _of_one_number(
    f: Callable[..., object], args: Sequence[object], options: Mapping[str, object]
) -> Callable[[float], float]:
    if not callable(f):
        raise ArgumentError("'f' is not a function")

    def value_at(x: float) -> float:
        value = np.asarray(f(np.float64(x), *args, **options))
        if value.size != 1 or value.dtype.kind not in "fiub":
            raise ArgumentError(f"invalid function value: 'f' must give one number, and at {x:g} it does not")
        return float(value.item())

    return value_at


def _ends(interval: VectorLike | None, lower: float | None, upper: float | None) -> tuple[float, float]:
    if interval is not None:
        ends = numbers_in(interval, "interval")
        lower, upper = ends.min() if lower is None else lower, ends.max() if upper is None else upper
    if lower is None or upper is None:
        raise ArgumentError("give 'interval', or both 'lower' and 'upper'")
    if check_number(lower, "lower") >= check_number(upper, "upper"):
        raise ArgumentError("lower < upper  is not fulfilled")
    return float(lower), float(upper)


def _made_finite(value: float) -> float:
    if math.isfinite(value):
        return value
    is_low = value == -math.inf
    kind = "NA/NaN" if math.isnan(value) else "-Inf" if is_low else "Inf"
    warn(f"{kind} replaced by {'maximally negative' if is_low else 'maximum positive'} value")
    return -sys.float_info.max if is_low else sys.float_info.max


@public
def optimize(
    f: Callable[..., object],
    interval: VectorLike | None = None,
    *args: object,
    lower: float | None = None,
    upper: float | None = None,
    maximum: bool = False,
    tol: float = _TOLERANCE,
    **options: object,
) -> NamedList:
    """Search an interval for a function's `minimum` or `maximum`, and give its value as `objective` (R's `optimize`).

    Args:
        f: The function, whose first argument is searched over.
        interval: The two ends.
        *args: Further arguments for `f`.
        lower, upper: Another way to give the ends.
        maximum: Whether to look for the maximum.
        tol: The accuracy that is wanted.
        **options: Further arguments for `f`, by name.

    >>> rprint(optimize(lambda x: x**2 - 3 * np.log(x), [0.1, 5]).minimum)
    [1] 1.224757
    """
    function, sign = _of_one_number(f, args, options), -1 if maximum else 1
    best, _ = lowest_between(
        lambda x: _made_finite(sign * function(x)),
        *_ends(interval, lower, upper),
        relative=math.sqrt(sys.float_info.epsilon),
        absolute=check_number(tol, "tol", above=0) / 3,
    )
    # The function's own value, since R keeps its name or its class.
    objective = f(np.float64(best.point), *args, **options)
    return NamedList({"maximum" if maximum else "minimum": best.point, "objective": objective})


def _widened(function: Callable[[float], float], ends: list[float], way: str, most: int) -> int:
    """Move the ends outwards, by doubling steps from a hundredth of their size, and count the moves."""
    steps = [side * 0.01 * max(1e-4, abs(end)) for side, end in zip((-1, 1), ends)]
    rising = 1 if way == "upX" else -1
    for count in range(most + 1):
        low, high = map(function, ends)
        if way == "yes":
            moving = [0, 1] if low * high > 0 else []
        else:
            moving = [0] if rising * low > 0 else [1] if rising * high < 0 else []
        if not moving:
            return count
        for side in moving:
            is_usable = not math.isnan(function(ends[side] + steps[side]))
            ends[side] += steps[side] * is_usable
            steps[side] *= 2 if is_usable else 0.5
    raise FitError(f"no sign change found in {most} iterations")


@public
def uniroot(
    f: Callable[..., object],
    interval: VectorLike | None = None,
    *args: object,
    lower: float | None = None,
    upper: float | None = None,
    extendInt: str = "no",
    tol: float = _TOLERANCE,
    maxiter: int = 1000,
    **options: object,
) -> NamedList:
    """Search an interval for a `root` of a function (R's `uniroot`).

    Args:
        f: The function, whose first argument is searched over.
        interval: The two ends, at which `f` has opposite signs.
        *args: Further arguments for `f`.
        lower, upper: Another way to give the ends.
        extendInt: "yes" widens the interval until the signs differ. "upX" and "downX" say that `f` rises or falls.
        tol: The accuracy that is wanted.
        maxiter: The most steps.
        **options: Further arguments for `f`, by name.

    >>> rprint(uniroot(lambda x: x**2 - 2, [0, 2]).root)
    [1] 1.414213
    """
    function, ends = cache(_of_one_number(f, args, options)), list(_ends(interval, lower, upper))
    way, most = choose(extendInt, ("no", "yes", "downX", "upX"), "extendInt"), check_count(maxiter, "maxiter")
    for name, end in zip(("lower", "upper"), ends):
        if math.isnan(function(end)):
            raise FitError(f"f.{name} = f({name}) is NA")
    moves = 0 if way == "no" else _widened(function, ends, way, most)
    if function(ends[0]) * function(ends[1]) > 0:
        raise FitError("f() values at end points not of opposite sign")
    if zeros := [end for end in ends if function(end) == 0]:
        root, steps, precision = zeros[0], 0, 0.0
    else:
        tolerance = check_number(tol, "tol", above=0)
        root, steps, precision = search_for_root(lambda x: _made_finite(function(x)), ends[0], ends[1], tolerance, most)
    if math.isnan(precision):
        warn(f"_NOT_ converged in {most} iterations")
    fields = {"root": root, "f.root": f(np.float64(root), *args, **options), "iter": steps + moves}
    return NamedList(fields | {"init.it": moves or math.nan, "estim.prec": precision})


class Integral(Result):
    """The result of `integrate`."""

    value: float
    abs_error: float
    subdivisions: int
    message: str

    def r_text(self, digits: int | None = None) -> str:
        if self.message != "OK":
            return f"failed with message ‘{self.message}’\n"
        return f"{format_number(self.value, digits)} with absolute error < {format_number(self.abs_error, 2)}\n"


@public
def integrate(
    f: Callable[..., object],
    lower: float,
    upper: float,
    *args: object,
    subdivisions: int = 100,
    rel_tol: float = _TOLERANCE,
    abs_tol: float | None = None,
    stop_on_error: bool = True,
    **options: object,
) -> Integral:
    """The integral of a function, by QUADPACK's adaptive rules (R's `integrate`).

    Args:
        f: The function, which is called with one number at a time.
        lower, upper: The limits, which may be infinite.
        *args: Further arguments for `f`.
        subdivisions: The most pieces that the range is cut into.
        rel_tol: The relative accuracy that is wanted.
        abs_tol: The absolute accuracy, which is `rel_tol` unless given.
        stop_on_error: False reports a failure in the result's `message`.
        **options: Further arguments for `f`, by name.

    >>> integrate(dnorm, -np.inf, np.inf)
    1 with absolute error < 9.4e-05
    """
    from scipy.integrate import quad

    if math.isnan(lower) or math.isnan(upper):
        raise ArgumentError("a limit is NA or NaN")
    function, limit = _of_one_number(f, args, options), check_count(subdivisions, "subdivisions")

    def finite(x: float) -> float:
        if not math.isfinite(value := function(x)):
            raise FitError(f"non-finite function value at {x:g}")
        return value

    absolute = rel_tol if abs_tol is None else abs_tol
    value, error, details, *trouble = quad(finite, lower, upper, (), 1, absolute, rel_tol, limit)
    said = " ".join(trouble[0].split()) if trouble else "OK"
    message = next((words for phrase, words in _TROUBLES.items() if phrase in said), said)
    if trouble and stop_on_error:
        raise FitError(message)
    return Integral(value=value, abs_error=error, subdivisions=int(details["last"]), message=message)
