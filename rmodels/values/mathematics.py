"""R's mathematical functions, which work element by element."""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from rmodels.errors import DataError, warn
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable, Matrix
from rmodels.printing.numbers import UNDEFINED, round_decimals, round_significant, zap_small
from rmodels.values.calling import r_function, register
from rmodels.values.combining import stretched
from rmodels.values.conversion import as_value
from rmodels.values.kinds import numbers
from rmodels.values.rvector import RVector, double, r_list

_FOR_DURATIONS = ("abs", "sign", "floor", "ceiling", "trunc", "round", "signif")


def _numbers(x: RVector, name: str) -> Floats:
    if x.is_factor:
        raise DataError(f"non-numeric argument: ‘{name}’ not meaningful for factors")
    if x.is_list or x.kind == "NULL":
        raise DataError("non-numeric argument to mathematical function")
    return numbers(as_value(x.bare()), f"mathematical function {name}()") if x.kind == "character" else x.array


def applied(name: str, compute: Callable[..., Floats], x: RVector, *others: RVector) -> RVector:
    """A function of the recycled arguments, with the attributes of the first that is longest."""
    if x.is_frame:
        if words := [label for label, column in x.items() if column.is_factor or column.kind == "character"]:
            raise DataError(f"non-numeric-alike variable(s) in data frame: {', '.join(words)}")
        return _printed_like(x.replace(r_list(applied(name, compute, column, *others) for column in x.array).array), x)
    like, sides = x, [_numbers(x, name)]
    if others:
        sides += [_numbers(each, name) for each in others]
        if not all(map(len, sides)):
            return x.replace(kind="double") if not len(x) else double([])
        like = max((x, *others), key=len)
        sides = [stretched(side, len(like)) for side in sides]
    result = compute(*sides)
    if np.count_nonzero(np.isnan(result)):
        fresh = np.isnan(result) & ~np.isnan(sides).any(axis=0)
        if fresh.any():
            warn("NaNs produced")
        result = np.where(fresh, UNDEFINED, result)
        for side in reversed(sides):  # some libraries lose the difference between NA and NaN
            np.copyto(result, side, where=np.isnan(side))
    if like.is_time and name not in _FOR_DURATIONS:
        like = like.bare()
    return _printed_like(like.replace(result, "integer" if name == "abs" and x.kind != "double" else "double"), like)


def _printed_like(result: RVector, x: RVector) -> RVector:
    """As in R, a rounded table of variance, flat table or log-likelihood still prints as one."""
    if x.origin is None:
        return result
    if isinstance(x.origin, AnovaTable):
        table = x.origin.astype(float)
        table.iloc[:] = np.column_stack([column.array for column in result.array])
        result.origin = table
    elif isinstance(x.origin, Matrix) and hasattr(x.origin, "unflattened"):  # a flat table
        result.origin = type(x.origin)(result.grid, *x.origin.axes)
    elif isinstance(x.origin, float):
        result.origin = float.__new__(type(x.origin), result.item())
        vars(result.origin).update(vars(x.origin))
    return result


def _gamma(values: Floats) -> Floats:
    return np.where(values == 0, np.nan, special.gamma(values))


def _lgamma(values: Floats) -> Floats:
    return np.where(values == -np.inf, np.inf, special.gammaln(values))


_OF_ONE: dict[str, Callable[[Floats], Floats]] = {
    "exp": np.exp, "expm1": np.expm1, "log10": np.log10, "log2": np.log2, "log1p": np.log1p, "sqrt": np.sqrt,
    "abs": np.abs, "sign": np.sign, "floor": np.floor, "ceiling": np.ceil, "trunc": np.trunc, "sin": np.sin,
    "cos": np.cos, "tan": np.tan, "asin": np.arcsin, "acos": np.arccos, "atan": np.arctan, "sinh": np.sinh,
    "cosh": np.cosh, "tanh": np.tanh, "asinh": np.arcsinh, "acosh": np.arccosh, "atanh": np.arctanh,
    "gamma": _gamma, "lgamma": _lgamma, "factorial": lambda x: _gamma(x + 1), "lfactorial": lambda x: _lgamma(x + 1),
    "digamma": lambda x: np.where(x == 0, np.nan, special.digamma(x)), "trigamma": lambda x: special.polygamma(1, x),
}  # fmt: skip


def of_one(name: str, compute: Callable[[Floats], Floats]) -> Callable[[RVector], RVector]:
    def function(x: RVector) -> RVector:
        return applied(name, compute, x)

    function.__doc__ = f"R's `{name}` of each element."
    return function


for _name, _compute in _OF_ONE.items():
    register(_name, of_one(_name, _compute))


@r_function
def log(x: RVector, base: RVector | None = None) -> RVector:
    """The logarithm, which is natural unless a base is given."""
    if base is None:
        return applied("log", np.log, x)
    if len(base) == 1 and (exact := {2: np.log2, 10: np.log10}.get(base.item())):
        return applied("log", exact, x)
    return applied(
        "log", lambda values, bases: np.log(values) / np.log(bases[:1] if len(base) == 1 else bases), x, base
    )


register("logb", vars(log)["__wrapped__"])


def _rounded(values: Floats, digits: Floats) -> Floats:
    if np.isnan(digits).all():
        return values + digits
    if (digits != digits[0]).any():
        return np.concatenate([_rounded(value, each) for value, each in zip(values[:, None], digits[:, None])])
    places = int(np.floor(digits[0].clip(-308, 308) + 0.5))
    result = np.round(values, places)
    if places:  # numpy and R part ways near a tie, such as round(0.15, 1), and where scaling overflows
        doubtful = ~(np.abs(values * 10.0**places % 1 - 0.5) > 1e-3) | (np.abs(values) > 1e14 / 10.0**places)
        result[doubtful] = [round_decimals(value, places) for value in values[doubtful].tolist()]
    return result


@r_function
def round_(x: RVector, digits: RVector | None = None) -> RVector:
    """Round to some decimal places. A tie goes to the even digit."""
    return applied("round", np.rint, x) if digits is None else applied("round", _rounded, x, digits)


def significant(values: Floats, digits: Floats | int) -> Floats:
    return np.vectorize(round_significant, otypes=[float])(
        values, np.rint(np.nan_to_num(digits)).clip(1, 22).astype(int)
    )


@r_function
def signif(x: RVector, digits: RVector | None = None) -> RVector:
    """Round to some significant digits, 6 by default."""
    return applied("signif", significant, x, double(6) if digits is None else digits)


@r_function
def zapsmall(x: RVector, digits: int = 7) -> RVector:
    """Round so that what is tiny beside the largest value becomes zero."""
    return applied("zapsmall", lambda values: np.array(zap_small(values, digits)), x)


def _binomial(n: float, k: float) -> float:
    if not math.isfinite(n + k):
        return n + k
    if abs(k - round(k)) > 1e-7:
        warn(f"'k' ({k:.2f}) must be integer, rounded to {round(k)}")
    k = round(k)
    if k < 0:
        return 0.0
    if n < 0:
        return (-1) ** k * _binomial(k - n - 1, k)
    value = float(special.binom(n, k))
    return math.comb(int(n), k) if n.is_integer() and value < 1e300 else value


@r_function
def choose(n: RVector, k: RVector) -> RVector:
    """The number of ways to pick `k` of `n`."""
    return applied("choose", np.vectorize(_binomial, otypes=[float]), n, k)


@r_function
def lchoose(n: RVector, k: RVector) -> RVector:
    """The logarithm of `choose`."""
    return applied("lchoose", lambda n, k: -np.log(n + 1) - special.betaln(n - np.rint(k) + 1, np.rint(k) + 1), n, k)


@r_function
def beta(a: RVector, b: RVector) -> RVector:
    """The beta function."""
    return applied("beta", lambda a, b: np.where((a < 0) | (b < 0), np.nan, special.beta(a, b)), a, b)


@r_function
def lbeta(a: RVector, b: RVector) -> RVector:
    """The logarithm of the beta function."""
    return applied("lbeta", lambda a, b: np.where((a < 0) | (b < 0), np.nan, special.betaln(a, b)), a, b)


@r_function
def atan2(y: RVector, x: RVector) -> RVector:
    """The angle from the x axis to the point (x, y)."""
    return applied("atan2", np.arctan2, y, x)
