"""R's functions on factors, as `rmodels.values.factors` has them, but keeping names and the types of R's values."""

import numpy as np

from rmodels.errors import DataError
from rmodels.values import factors
from rmodels.values.calling import NO_DOTS, Dots, Function, r_function
from rmodels.values.coercion import texts_of
from rmodels.values.conversion import as_value, as_vector, from_value
from rmodels.values.kinds import Factor, Logical
from rmodels.values.lists import coded, factored
from rmodels.values.ordering import order
from rmodels.values.rvector import RVector, double, factor_of, logical, objects
from rmodels.values.sequences import rep, seq_len
from rmodels.values.statistics import mean

_NA = logical(np.nan)


def _coded(x: RVector) -> Factor:
    x = factored(x)
    return Factor(codes=x.codes, levels=x.levels or (), ordered=x.is_ordered)


@r_function
def factor(
    x: RVector,
    levels: RVector | None = None,
    labels: RVector | None = None,
    exclude: RVector = _NA,
    ordered: bool | None = None,
) -> RVector:
    """A factor, whose levels are the sorted values unless `levels` gives them. `exclude=None` makes NA a level."""
    found = coded(x)
    wanted = found.levels if levels is None else texts_of(levels).tolist()
    names = None if labels is None else texts_of(labels).tolist()
    unwanted = [None] if exclude is _NA else texts_of(exclude).tolist()
    return from_value(factors.recoded(found, wanted, names, unwanted, ordered)).replace(names=x.names)


@r_function
def as_factor(x: RVector) -> RVector:
    """Like `factor`, but a factor stays as it is."""
    return factored(x).replace(names=x.names)


@r_function
def ordered(x: RVector, dots: Dots = NO_DOTS) -> RVector:
    """An ordered factor. It takes the arguments of `factor`."""
    return dots.call(factor, x).replace(classes=("ordered", "factor"))


@r_function
def as_ordered(x: RVector) -> RVector:
    """Like `ordered`, but an ordered factor stays as it is."""
    return x if x.is_ordered else ordered(x)


@r_function
def addNA(x: RVector, ifany: bool = False) -> RVector:
    """The factor with NA as a level."""
    return from_value(factors.with_missing_level(_coded(x), None, ifany)).replace(names=x.names)


@r_function
def droplevels(x: RVector) -> RVector:
    """A factor, or a data frame's factors, without the unused levels."""
    if x.is_frame:
        return x.replace(objects(droplevels(column) if column.is_factor else column for column in x.array))
    if not x.is_factor:
        raise DataError("no applicable method for 'droplevels': it takes a factor or a data frame")
    return from_value(_coded(x).without_unused_levels()).replace(names=x.names)


@r_function
def relevel(x: RVector, ref: RVector) -> RVector:
    """The factor with another level first, as the reference."""
    if not x.is_factor:
        raise DataError("'relevel' only for (unordered) factors")
    return from_value(factors.relevel(as_value(x), as_value(ref))).replace(names=x.names)


@r_function
def reorder(x: RVector, X: RVector, FUN: Function = mean, dots: Dots = NO_DOTS, decreasing: bool = False) -> RVector:
    """The factor with its levels in the order of a summary of `X`, which is the mean by default."""
    if len(x) != len(X):
        raise DataError("arguments must have same length")
    old = _coded(x)
    groups = (np.flatnonzero(old.codes == code) for code in range(len(old.levels)))
    scores = double([float(dots.call(FUN, X.take(rows))) if len(rows) else np.nan for rows in groups])
    moved = old.with_levels(old.levels[at - 1] for at in order(scores, decreasing=decreasing))
    shown = scores.replace(dim=(len(scores),), dimnames=(old.levels,))
    return from_value(moved).replace(names=x.names, attributes={"scores": shown})


@r_function
def interaction(dots: Dots, drop: bool = False, sep: str = ".", lex_order: bool = False) -> RVector:
    """A factor of the combinations of several, or of those in a list."""
    given = dots.values[0].array if len(dots) == 1 and dots.values[0].is_list else dots.values
    parts = (as_value(factored(as_vector(x))) for x in given)
    return from_value(factors.interaction(*parts, drop=drop, sep=sep, lex_order=lex_order))


@r_function
def cut(
    x: RVector,
    breaks: RVector,
    labels: RVector | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> RVector:
    """A factor of the intervals that numbers or dates fall in."""
    if not (x.is_numeric or x.is_time):
        raise DataError("'x' must be numeric")
    names = None if labels is None else as_value(labels)
    found = from_value(
        factors.cut(as_value(x), as_value(breaks), names, include_lowest, right, dig_lab, ordered_result)
    )
    return found.replace(kind="integer") if isinstance(names, Logical) else found


@r_function
def gl(n: int, k: int, length: int | None = None, labels: RVector | None = None, ordered: bool = False) -> RVector:
    """A factor of `n` levels, each `k` times in a row."""
    levels = texts_of(seq_len(n) if labels is None else labels)
    if len(levels) < n:
        raise DataError("gl() needs a label for each level")
    return factor_of(rep(seq_len(n), each=k, length_out=length).codes, levels, ordered)
