"""R's sequences and repetitions."""

import numpy as np

from rmodels.errors import ArgumentError, DataError, warn
from rmodels.numerics import Floats
from rmodels.values.calling import r_function, register
from rmodels.values.coercion import LARGEST_INTEGER, cells_as
from rmodels.values.combining import check_length
from rmodels.values.dates import calendar_sequence
from rmodels.values.rvector import RVector, double, integer

_FUZZ = 1e-10


def _steps(start: float, step: float, count: float) -> Floats:
    check_length("seq", count)
    return start + step * np.arange(count, dtype=float)


def _end(x: RVector | None, name: str) -> float | None:
    if x is None:
        return None
    if len(x) != 1:
        raise ArgumentError(f"'{name}' must be of length 1")
    if not np.isfinite(number := cells_as(x, "double").item()):
        raise ArgumentError(f"'{name}' must be a finite number")
    return number


def _by_step(start: float, stop: float, step: float) -> Floats:
    if start == stop:
        return np.array([start])
    if not step:
        raise DataError("invalid '(to - from)/by' in seq(.)")
    if (stop - start) * step < 0:
        raise DataError("wrong sign in 'by' argument")
    cells = _steps(start, step, np.floor((stop - start) / step + _FUZZ) + 1)
    return np.minimum(cells, stop) if step > 0 else np.maximum(cells, stop)


def _by_length(start: float | None, stop: float | None, step: float | None, count: int) -> Floats:
    if start is not None and stop is not None:
        if step is not None:
            raise ArgumentError("too many arguments")
        check_length("seq", count)
        return np.linspace(start, stop, count)
    step = 1 if step is None else step
    return (
        _steps(1 if start is None else start, step, count) if stop is None else _steps(stop, -step, count)[::-1].copy()
    )


@r_function
def seq(
    from_: RVector | None = None,
    to: RVector | None = None,
    by: RVector | None = None,
    length_out: float | None = None,
    along_with: RVector | None = None,
) -> RVector:
    """Evenly spaced numbers or dates. Given one vector alone, it numbers the elements."""
    if along_with is not None:
        length_out = len(along_with)
    if length_out is not None and not 0 <= length_out < np.inf:
        raise ArgumentError("'length.out' must be a non-negative number")
    count = None if length_out is None else int(np.ceil(length_out))
    if from_ is not None and to is None and by is None and count is None:
        if len(from_) != 1 or not from_.is_numeric:
            return seq_len(len(from_))
        from_, to = integer(1), from_
    if from_ is not None and from_.is_time and by is not None and by.kind == "character":
        return calendar_sequence(from_, _end(to, "to"), by.item(), count)
    start, stop, step = _end(from_, "from"), _end(to, "to"), _end(by, "by")
    given = [each for each in (from_, to, by) if each is not None]
    is_integer = all(each.kind != "double" for each in given)
    if count is not None:
        cells = _by_length(start, stop, step, count)
        is_integer = not count or (is_integer and (start is None or stop is None))
    else:
        start, stop = (1 if end is None else end for end in (start, stop))
        if step is None:
            cells, is_integer = _steps(start, 1 if stop >= start else -1, np.floor(abs(stop - start) + _FUZZ) + 1), True
        else:
            cells = _by_step(start, stop, step)
    if from_ is not None and from_.is_time:
        return from_.replace(cells, names=None)
    is_integer = is_integer and all(end % 1 == 0 and abs(end) <= LARGEST_INTEGER for end in (*cells[:1], *cells[-1:]))
    return integer(cells) if is_integer else double(cells)


register("seq_int", vars(seq)["__wrapped__"])


@r_function
def seq_len(length_out: float) -> RVector:
    """The numbers from 1 to `length_out`, which may be none."""
    if not length_out >= 0:
        raise ArgumentError("argument must be coercible to non-negative integer")
    return integer(_steps(1, 1, np.trunc(length_out)))


@r_function
def seq_along(along_with: RVector) -> RVector:
    """The numbers from 1 to the vector's length."""
    return integer(np.arange(1.0, len(along_with) + 1))


def _count(x: RVector | None, name: str) -> int | None:
    if x is None or not len(x) or x.missing()[0]:
        return None
    if len(x) > 1:
        warn(f"first element used of '{name}' argument")
    if not 0 <= (count := cells_as(x, "double")[0]) < np.inf:
        raise ArgumentError(f"invalid '{name}' argument")
    return int(count)


@r_function
def rep(
    x: RVector, times: RVector | None = None, length_out: RVector | None = None, each: RVector | None = None
) -> RVector:
    """The vector repeated as a whole, element by element, or up to a length."""
    length, repeats = _count(length_out, "length.out"), _count(each, "each")
    repeats = 1 if repeats is None else repeats
    check_length("rep", max(len(x) * repeats, length or 0))
    positions = np.repeat(np.arange(len(x)), repeats)
    if length is not None:
        return x.take(np.resize(positions, length) if len(positions) else np.full(length, -1))
    counts = np.ones(1) if times is None else np.trunc(cells_as(times, "double"))
    if len(x) and (len(counts) not in (1, len(positions)) or not (counts >= 0).all()):
        raise ArgumentError("invalid 'times' argument")
    if not len(positions):
        return x.take(positions)
    check_length("rep", counts.sum() * (len(positions) if len(counts) == 1 else 1))
    return x.take(np.tile(positions, int(counts[0])) if len(counts) == 1 else np.repeat(positions, counts.astype(int)))


@r_function
def rep_len(x: RVector, length_out: int) -> RVector:
    """The vector recycled to a length, without its names."""
    repeated = rep(x, length_out=length_out)
    return repeated if x.is_factor else repeated.replace(names=None)


@r_function
def rep_int(x: RVector, times: RVector) -> RVector:
    """The vector repeated, without its names."""
    return rep(x, times).replace(names=None)
