"""The published rejection methods that R draws with, as loops that numba can compile. It loads on first use.

One differing comparison would shift the rest of the stream, so the papers' approximations stand as printed.
They also run as plain Python, where `math` raises at an overflow and numpy does not.
"""

import math
from typing import NamedTuple

import numpy as np

from rmodels.numerics import Floats, Integers
from rmodels.numerics.compiled import inlined, inner

NAMES = ("exponential", "gamma", "chi-squared", "t", "F", "beta", "poisson", "binomial", "geometric", "waiting")
_EXPONENTIAL, _GAMMA, _CHI_SQUARED, _T, _F, _BETA, _POISSON, _BINOMIAL, _GEOMETRIC, _WAITING = range(len(NAMES))
_LONGEST_TABLE = 112
_LOG_2, _LOG_4 = math.log(2), 1.3862944
_LOG_2_SERIES = np.append(np.cumsum([_LOG_2**k / math.factorial(k) for k in range(1, 16)]), 1.0)

# Coefficients, from the highest power down. Wichura (1988), algorithm AS 241: numerators and denominators.
_CENTER = np.array([
    [2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608],
    [5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0],
])  # fmt: skip
_TAIL = np.array([
    [7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177, 1.27045825245236838258,
     3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959, 1.42343711074968357734],
    [1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966, 0.14810397642748007459,
     0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187, 1.0],
])  # fmt: skip
_FAR_TAIL = np.array([
    [2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386, 0.026532189526576123093,
     0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699, 6.6579046435011037772],
    [2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5, 7.868691311456132591e-4,
     0.0148753612908506148525, 0.13692988092273580531, 0.59983220655588793769, 1.0],
])  # fmt: skip
_GAMMA_OFFSET = np.array([2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669, 0])
_GAMMA_LOG = np.array([0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333, 0])
_POISSON_LOG = np.array([0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5])


class _Source(NamedTuple):
    uniforms: Floats
    used: Integers
    """How many of the uniforms, and of the table."""
    table: Floats
    """The first probabilities of a count, or its envelope, kept while the parameters in `tabled` stay the same."""
    tabled: Floats


@inlined
def _polynomial(coefficients: Floats, x: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


@inlined
def _uniform(source: _Source) -> float:
    """Past the end it makes numbers up, so that the draw can finish and be thrown away."""
    at = source.used[0]
    source.used[0] = at + 1
    if at < len(source.uniforms):
        return source.uniforms[at]
    mixed = at * 2654435761 & 0xFFFFFFFF  # to go round the same uniforms again could reject for ever
    return (((mixed ^ mixed >> 15) * 69069 & 0xFFFFFFFF) + 0.5) / 2**32


@inner
def _normal(source: _Source) -> float:
    p = (np.floor(_uniform(source) * 2**27) + _uniform(source)) / 2**27
    q = p - 0.5
    if abs(q) <= 0.425:
        r = 0.180625 - q * q
        return q * _polynomial(_CENTER[0], r) / _polynomial(_CENTER[1], r)
    r = math.sqrt(-math.log(min(p, 1 - p)))
    table, r = (_TAIL, r - 1.6) if r <= 5 else (_FAR_TAIL, r - 5)
    return math.copysign(_polynomial(table[0], r) / _polynomial(table[1], r), q)


@inlined
def _exponential(source: _Source) -> float:
    """Ahrens and Dieter (1972), algorithm SA."""
    whole, u = 0.0, 2 * _uniform(source)
    while u <= 1:
        whole, u = whole + _LOG_2, 2 * u
    u -= 1
    if u <= _LOG_2:
        return whole + u
    least, terms = _uniform(source), 0
    while u > _LOG_2_SERIES[terms]:
        least, terms = min(least, _uniform(source)), terms + 1
    return whole + least * _LOG_2


@inner
def _small_gamma(source: _Source, shape: float) -> float:
    """Ahrens and Dieter (1974), algorithm GS, for shapes below 1."""
    bound = 1 + shape / math.e
    while True:
        p = bound * _uniform(source)
        x = -math.log((bound - p) / shape) if p >= 1 else math.exp(math.log(p) / shape)
        if _exponential(source) >= ((1 - shape) * math.log(x) if p >= 1 else x):
            return x


@inner
def _gamma_log_quotient(t: float, shape: float, s: float) -> float:
    """The log of the gamma density over the normal one, where the draw is (s + t / 2)^2."""
    offset, v = _polynomial(_GAMMA_OFFSET, 1 / shape), t / (2 * s)
    if abs(v) <= 0.25:
        return offset + 0.5 * t * t * _polynomial(_GAMMA_LOG, v)
    return offset - s * t + 0.25 * t * t + (2 * shape - 1) * math.log(1 + v)


@inner
def _gamma(source: _Source, shape: float) -> float:
    """Ahrens and Dieter (1982), algorithm GD."""
    if shape == 0 or shape == np.inf:
        return shape
    if shape < 1:
        return _small_gamma(source, shape)
    s, t = math.sqrt(shape - 0.5), _normal(source)
    root = s + t / 2
    if t >= 0:
        return root * root
    u = _uniform(source)
    if (5.656854 - 12 * s) * u <= t * t * t or (root > 0 and math.log(1 - u) <= _gamma_log_quotient(t, shape, s)):
        return root * root
    if shape <= 3.686:
        center, spread, height = 0.463 + s + 0.178 * (shape - 0.5), 1.235, 0.195 / s - 0.079 + 0.16 * s
    elif shape <= 13.022:
        center, spread, height = 1.654 + 0.0076 * (shape - 0.5), 1.68 / s + 0.275, 0.062 / s + 0.024
    else:
        center, spread, height = 1.77, 0.75, 0.1515 / s
    while True:
        e, u = _exponential(source), 2 * _uniform(source) - 1
        t = center + math.copysign(spread * e, u)
        if t >= -0.71874483771719:
            q = _gamma_log_quotient(t, shape, s)
            if q > 0 and height * abs(u) <= math.expm1(q) * math.exp(e - t * t / 2):
                return (s + t / 2) ** 2


@inner
def _mean_square(source: _Source, df: float) -> float:
    return 2 * _gamma(source, df / 2) / df if df < np.inf else 1.0


@inner
def _beta(source: _Source, first: float, second: float) -> float:
    """Cheng (1978): algorithm BB if both shapes are above 1, and otherwise BC."""
    small, large, total = min(first, second), max(first, second), first + second
    if large == np.inf or 2 * small * large == np.inf:  # all the mass is at the mean
        return 0.5 if first == second else 1 / (1 + second / first)
    if small == 0:
        return 1.0 * (_uniform(source) >= 0.5 if large == 0 else first > second)
    a, b = (small, large) if small > 1 else (large, small)
    spread = np.sqrt((total - 2) / (2 * a * b - total)) if small > 1 else 1 / b
    while True:
        u, other = _uniform(source), _uniform(source)
        z, v = u * u * other, spread * math.log(u / (1 - u))
        w = min(a * np.exp(v), 1.7976931348623157e308)
        if small > 1:
            r = (a + 1 / spread) * v - _LOG_4
            if a + r - w + 2.609438 >= 5 * z or max(a + r - w, r + total * math.log(total / (b + w))) >= math.log(z):
                return (w if first == small else b) / (b + w)
            continue
        gap = 1 + a - b
        if u < 0.5 and other / 4 + z - u * other >= gap * (0.0138889 + 0.0416667 * b) / (a * spread - 0.777778):
            continue
        if u >= 0.5 and z >= 0.25 + (0.5 + 0.25 / gap) * b:
            continue
        if (u >= 0.5 and z <= 0.25) or total * (math.log(total / (b + w)) + v) - _LOG_4 >= math.log(z):
            return (b if first == small else w) / (b + w)


@inlined
def _is_new_table(source: _Source, a: float, b: float) -> bool:
    """Whether the table was for other parameters. If so it is cut back to its first entry, for the caller to set."""
    if source.tabled[0] == a and source.tabled[1] == b:
        return False
    source.tabled[0], source.tabled[1], source.used[1] = a, b, 1
    return True


@inlined
def _invert(source: _Source, most: int, a: float, b: float) -> float:
    """A count below `most`, or else -1, where each count k is (a / k - b) times as likely as the one before."""
    u = _uniform(source)
    for k in range(most):
        if k == source.used[1]:
            source.table[k], source.used[1] = source.table[k - 1] * (a / k - b), k + 1
        if u < source.table[k]:
            return float(k)
        u -= source.table[k]
    return -1.0


@inner
def _poisson_chances(count: float, mean: float, s: float) -> tuple[float, float]:
    """The Poisson probability of a count, and that of the rounded normal."""
    gap = mean - count
    if count < 10:
        exact = math.exp(-mean) * mean**count / math.gamma(count + 1)
    else:
        stirling, v = 1 / (12 * count), gap / count
        exponent = count * v * v * _polynomial(_POISSON_LOG, v) if abs(v) <= 0.25 else count * math.log(1 + v) - gap
        exact = math.exp(exponent - stirling + 4.8 * stirling**3) / math.sqrt(2 * math.pi * count)
    x, b1 = ((0.5 - gap) / s) ** 2, 1 / (24 * mean)
    b2 = 0.3 * b1 * b1
    hermite = 1 + b1 * (x - 1) + b2 * ((x - 6) * x + 3) + b1 * b2 / 7 * (((x - 15) * x + 45) * x - 15)
    return exact, hermite * math.exp(-x / 2) / (s * math.sqrt(2 * math.pi))


@inlined
def _poisson(source: _Source, mean: float) -> float:
    """Ahrens and Dieter (1982), algorithm PD: inversion for a mean below 10, and otherwise a corrected normal."""
    if mean == 0:
        return 0.0
    while mean < 10:
        if _is_new_table(source, mean, 0.0):
            source.table[0] = math.exp(-mean)
        count = _invert(source, 36, mean, 0.0)
        if count >= 0:
            return count
    s = math.sqrt(mean)
    count = np.floor(mean + s * _normal(source))
    if count >= np.floor(mean - 1.1484):
        return count
    if count >= 0:
        u = _uniform(source)
        if 6 * mean * mean * u >= (mean - count) ** 3:
            return count
        exact, normal = _poisson_chances(count, mean, s)
        if normal * (1 - u) <= exact:
            return count
    while True:
        e, u = _exponential(source), 2 * _uniform(source) - 1
        t = 1.8 + math.copysign(e, u)
        if t > -0.6744:
            count = np.floor(mean + s * t)
            exact, normal = _poisson_chances(count, mean, s)
            if 0.1069 / mean * abs(u) <= (exact - normal) * math.exp(e):
                return count


@inlined
def _small_binomial(source: _Source, size: float, p: float) -> float:
    """Inversion, for a mean below 30."""
    odds = p / (1 - p)
    if _is_new_table(source, odds * (size + 1), odds):
        source.table[0] = (1 - p) ** size
    while True:
        count = _invert(source, _LONGEST_TABLE, odds * (size + 1), odds)
        if count >= 0:
            return count


@inner
def _is_under_binomial(height: float, count: float, mode: float, size: float, p: float) -> bool:
    """Whether `height` is at most the probability of `count`, as a share of the probability of the mode."""
    distance, variance, odds = abs(count - mode), size * p * (1 - p), p / (1 - p)
    if distance <= 20 or distance >= variance / 2 - 1:
        ratio = 1.0
        for k in range(int(min(count, mode)) + 1, int(max(count, mode)) + 1):
            ratio *= odds * (size + 1) / k - odds
        return height <= (ratio if count > mode else 1 / ratio)
    margin = distance / variance * ((distance * (distance / 3 + 0.625) + 1 / 6) / variance + 0.5)
    excess = math.log(height) + distance * distance / (2 * variance)
    if abs(excess) > margin:
        return excess < 0
    x, f, z, w = count + 1, mode + 1, size + 1 - mode, size + 1 - count
    bound = (f - 0.5) * math.log(f / x) + (z - 0.5) * math.log(z / w) + (count - mode) * math.log(w * odds / x)
    for each in (x, f, z, w):
        square = each * each
        bound += (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / each / 166320
    return math.log(height) <= bound


@inner
def _lay_out_envelope(table: Floats, size: float, p: float) -> None:
    peak = size * p + p
    mode, half = np.floor(peak), np.floor(2.195 * math.sqrt(size * p * (1 - p)) - 4.6 * (1 - p)) + 0.5
    left, right, height = mode + 0.5 - half, mode + 0.5 + half, 0.134 + 20.5 / (15.3 + mode)
    left_rate, right_rate = (peak - left) / (peak - left * p), (right - peak) / (right * (1 - p))
    left_rate, right_rate = left_rate * (1 + left_rate / 2), right_rate * (1 + right_rate / 2)
    with_left = half * (1 + 2 * height) + height / left_rate
    for at, value in enumerate((mode, half, height, left_rate, right_rate, with_left, with_left + height / right_rate)):
        table[at] = value


@inlined
def _large_binomial(source: _Source, size: float, p: float) -> float:
    """Kachitvichyanukul and Schmeiser (1988), algorithm BTPE: a triangle, parallelograms and exponential tails."""
    if _is_new_table(source, -size, p):
        _lay_out_envelope(source.table, size, p)
    mode, half, height, left_rate, right_rate, with_left, whole = source.table[:7]
    middle, body = mode + 0.5, half * (1 + 2 * height)
    left, right = middle - half, middle + half
    while True:
        u, v = _uniform(source) * whole, _uniform(source)
        if u <= half:
            return np.floor(middle - half * v + u)
        if u <= body:
            x = left + (u - half) / height
            v = v * height + 1 - abs(middle - x) / half
        elif u <= with_left:
            x, v = left + math.log(v) / left_rate, v * (u - body) * left_rate
        else:
            x, v = right - math.log(v) / right_rate, v * (u - with_left) * right_rate
        count = np.trunc(x) + 0.0
        if 0 < v <= 1 and 0 <= count <= size and _is_under_binomial(v, count, mode, size, p):
            return count


@inlined
def _binomial(source: _Source, size: float, chance: float) -> float:
    p, count = min(chance, 1 - chance), 0.0
    if size * p > 0:
        count = _small_binomial(source, size, p) if size * p < 30 else _large_binomial(source, size, p)
    return size - count if chance > 0.5 else count


@inlined
def _draw(source: _Source, kind: int, first: float, second: float) -> float:
    """One value, or NaN for impossible parameters. As in R, a fixed value takes nothing from the stream."""
    if not (first >= 0 and second >= 0):
        return np.nan
    if kind == _GAMMA:
        return second * _gamma(source, first) if first and 0 < second < np.inf else second if first else 0.0
    if kind == _BETA:
        return _beta(source, first, second)
    if kind in (_T, _F):
        if not (first and second):
            return np.nan
        above = _normal(source) if kind == _T else _mean_square(source, first)
        below = _mean_square(source, second)
        return above / (np.sqrt(below) if kind == _T else below)
    if first == np.inf or second == np.inf:
        return np.nan
    if kind == _EXPONENTIAL:
        return first * _exponential(source) if first else 0.0
    if kind == _WAITING and not first:
        return np.nan
    if kind in (_POISSON, _GEOMETRIC, _WAITING):  # the last two are Poisson counts with a random mean
        mean = first
        if kind == _GEOMETRIC:
            mean = first * _exponential(source)
        elif kind == _WAITING:
            mean = second * _gamma(source, first) if second else 0.0
        return _poisson(source, mean) if mean < np.inf else np.nan
    if kind == _CHI_SQUARED:  # a noncentral one has a Poisson number of further pairs of degrees of freedom
        further = _gamma(source, _poisson(source, second / 2)) if second else 0.0
        return 2 * (further + _gamma(source, first / 2))
    if second > 1 or first != np.floor(first) or first > 1e20:  # beyond which the search never ends
        return np.nan
    return _binomial(source, first, second)


def draw_many(uniforms: Floats, out: Floats, done: int, kind: int, first: Floats, second: Floats) -> tuple[int, int]:
    """A loop for `Stream.fill`. A parameter has one value, or one for each draw."""
    source, used = _Source(uniforms, np.zeros(2, np.int64), np.zeros(_LONGEST_TABLE), np.zeros(2)), 0
    while done < len(out):
        out[done] = _draw(source, kind, first[min(done, len(first) - 1)], second[min(done, len(second) - 1)])
        if source.used[0] > len(uniforms):
            break
        done, used = done + 1, source.used[0]
    return done, used


def draw_classes(uniforms: Floats, out: Floats, done: int, size: float, shares: Floats) -> tuple[int, int]:
    """A loop for `Stream.fill`, with a row of multinomial counts for each draw."""
    source, used = _Source(uniforms, np.zeros(2, np.int64), np.zeros(_LONGEST_TABLE), np.zeros(2)), 0
    while done < len(out):
        left = size
        for place, share in enumerate(shares):
            out[done, place] = _binomial(source, left, share)
            left -= out[done, place]
        if source.used[0] > len(uniforms):
            break
        done, used = done + 1, source.used[0]
    return done, used
