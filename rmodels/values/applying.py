"""R's functions that call another on each part of a value."""

import inspect
import math
from collections.abc import Iterable
from functools import wraps

import numpy as np

from rmodels.core.limits import check_size, longest_vector
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.values.calling import NO_DOTS, Dots, Function, as_function, r_function
from rmodels.values.coercion import cells_as, coerce
from rmodels.values.conversion import as_vector
from rmodels.values.lists import elements, joined, unlist, without_class
from rmodels.values.matrices import aperm, as_matrix, axes_of, axis_names, check_cells, margins
from rmodels.values.rvector import KINDS, RVector, integer, r_list


def common_length(results: Iterable[object]) -> int | None:
    """The length that all these have, if they are vectors and have one."""
    lengths = {len(x) if isinstance(x, RVector) else 0 if x is None else None for x in results}
    return lengths.pop() if len(lengths) == 1 else None


def simplified(results: RVector, higher: bool = False) -> RVector:
    """A list as a vector if each element has one cell, or as a matrix if they have one length."""
    size = common_length(results.array)
    if not size:
        return results
    if size == 1:
        return unlist(results, False)
    first, cells = results.array[0], joined([each.replace(names=None, dim=None) for each in results.array])
    if higher and first.dim and all(each.dim == first.dim for each in results.array):
        return cells.replace(**axes_of((first, range(len(first.dim))), (results, [0])))
    return as_matrix(cells).replace(dim=(size, len(results)), dimnames=(first.names, results.names))


def _as_asked(results: RVector, simplify: RVector | None) -> RVector:
    choice = True if simplify is None else simplify.item()
    return simplified(results, choice == "array") if choice else results


def _names_from(x: RVector, use_names: bool = True) -> np.ndarray | None:
    return x.array if use_names and x.names is None and x.kind == "character" else x.names


@r_function
def simplify2array(x: RVector, higher: bool = True) -> RVector:
    """A list of values of one shape as a vector, a matrix or an array."""
    return simplified(x, higher) if x.is_list else x


@r_function
def lapply(X: RVector, FUN: Function, dots: Dots) -> RVector:
    """The list of what a function gives for each element."""
    return r_list((dots.call(FUN, each) for each in elements(X)), names=X.names)


@r_function
def sapply(X: RVector, FUN: Function, dots: Dots, simplify: RVector | None = None, USE_NAMES: bool = True) -> RVector:
    """Like `lapply`, but as a vector or a matrix where the results allow it."""
    return _as_asked(r_list((dots.call(FUN, each) for each in elements(X)), names=_names_from(X, USE_NAMES)), simplify)


@r_function
def vapply(X: RVector, FUN: Function, FUN_VALUE: RVector, dots: Dots, USE_NAMES: bool = True) -> RVector:
    """Like `sapply`, where each result must have the type and length of `FUN_VALUE`."""
    kind, size = FUN_VALUE.kind, len(FUN_VALUE)
    results = [as_vector(dots.call(FUN, each)) for each in elements(X)]
    allowed = KINDS[1 : KINDS.index(kind) + 1] if FUN_VALUE.is_numeric else (kind,)
    for number, each in enumerate(results, 1):
        if len(each) != size:
            raise DataError(f"values must be length {size},\n but FUN(X[[{number}]]) result is length {len(each)}")
        if each.kind not in allowed:
            raise DataError(f"values must be type '{kind}',\n but FUN(X[[{number}]]) result is type '{each.kind}'")
    cells = RVector(np.concatenate([FUN_VALUE.array[:0], *(cells_as(each, kind) for each in results)]), kind)
    across = integer(np.zeros(len(X)), names=_names_from(X) if USE_NAMES else None)
    if size == 1:
        return cells.replace(names=across.names)
    pattern = results[0] if results and USE_NAMES and FUN_VALUE.names is None and not FUN_VALUE.dim else FUN_VALUE
    return cells.replace(**axes_of((pattern, range(len(FUN_VALUE.dim or (1,)))), (across, [0])))


@r_function
def mapply(
    FUN: Function,
    dots: Dots,
    MoreArgs: RVector | None = None,
    SIMPLIFY: RVector | None = None,
    USE_NAMES: bool = True,
) -> RVector:
    """What a function gives for the first elements of several vectors, then for the second, and so on."""
    vectors = list(map(as_vector, dots.values))
    if not min(map(len, vectors), default=0):
        return r_list([])
    longest, more = max(map(len, vectors)), [] if MoreArgs is None else coerce(MoreArgs, "list").items()
    if any(longest % len(x) for x in vectors):
        warn("longer argument not a multiple of length of shorter")
    names = [*dots.names, *(name for name, _ in more)]
    rows = zip(*(np.resize(elements(x), longest) for x in vectors))
    results = [Dots([*row, *(value for _, value in more)], names).call(FUN) for row in rows]
    labels = _names_from(vectors[0]) if USE_NAMES else None
    return _as_asked(
        r_list(results, names=None if labels is None else [*labels, *[None] * longest][:longest]), SIMPLIFY
    )


@r_function
def Map(f: Function, dots: Dots) -> RVector:
    """Like `mapply`, but always as a list."""
    return Dots([*dots.values, False], [*dots.names, "SIMPLIFY"]).call(mapply, f)


@r_function
def Vectorize(FUN: Function, vectorize_args: RVector | None = None, SIMPLIFY: bool = True) -> Function:
    """A function of single values as one that takes vectors, in all its arguments or in those named."""
    chosen = None if vectorize_args is None else {name.replace(".", "_") for name in vectorize_args.array}

    @wraps(FUN, updated=())
    def vectorized(*args: object, **kwargs: object) -> RVector:
        given = inspect.signature(FUN).bind(*args, **kwargs).arguments
        fixed = {name: x for name, x in given.items() if chosen is not None and name not in chosen}
        varying = {name: x for name, x in given.items() if name not in fixed}
        return mapply(lambda *row: FUN(**dict(zip(varying, row)), **fixed), *varying.values(), SIMPLIFY=SIMPLIFY)

    vars(vectorized)["has_effects"] = getattr(FUN, "has_effects", False)
    return vectorized


@r_function
def replicate(n: int, expr: object, simplify: RVector | None = None) -> RVector:
    """What `n` calls of a function of no arguments give, as in `replicate(100, lambda: mean(rnorm(5)))`."""
    if not callable(expr):
        raise ArgumentError("'expr' must be a function, so that it can run again: write replicate(n, lambda: ...)")
    if n < 0:
        raise ArgumentError("invalid 'length' argument")
    check_size("the length of replicate()", n, longest_vector.get())
    function = as_function(expr)
    return _as_asked(r_list(NO_DOTS.call(function) for _ in range(n)), simplify)


@r_function
def do_call(what: Function, args: RVector) -> object:
    """Call a function with the elements of a list as its arguments."""
    if not args.is_list:
        raise ArgumentError("second argument must be a list")
    return Dots(args.array, args.names).call(what)


@r_function
def Reduce(f: Function, x: RVector, init: object = None, right: bool = False, accumulate: bool = False) -> object:
    """Combine the elements two at a time, from the left unless `right`. `accumulate` keeps each step."""
    queue = [*[init] * (init is not None), *elements(x)[:: -1 if right else 1]]
    steps = queue[:1]
    for each in queue[1:]:
        step = NO_DOTS.call(f, each, steps[-1]) if right else NO_DOTS.call(f, steps[-1], each)
        steps[len(steps) if accumulate else 0 :] = [step]
    if not accumulate:
        return steps[0] if steps else None
    results = r_list(steps[:: -1 if right else 1])
    return unlist(results, False) if common_length(steps) == 1 else results


@r_function
def Filter(f: Function, x: RVector) -> RVector:
    """The elements for which a function is true."""
    kept = np.flatnonzero(cells_as(as_vector(unlist(lapply(x, f))), "logical") == 1)
    taken = x.take(kept)
    return taken.replace(classes=x.classes, row_names=x.row_names) if x.is_frame else taken


@r_function
def apply(X: RVector, MARGIN: RVector, FUN: Function, dots: Dots, simplify: bool = True) -> RVector | None:
    """What a function gives for each row (`MARGIN` 1), column (2) or other slice of an array."""
    X = as_matrix(X) if X.is_frame else X
    if X.dim is None:
        raise DataError("dim(X) must have a positive length")
    kept = margins(X, MARGIN)
    rest = [axis for axis in range(len(X.dim)) if axis not in kept]
    across, within = axes_of((X, kept)), axes_of((X, rest))
    shape = within if len(rest) > 1 else {"names": axis_names(X, rest[0]) if rest else None}
    count = math.prod(across["dim"])
    slices = X.grid.transpose(rest + kept).ravel("F").reshape(count, math.prod(within["dim"]))
    results = [dots.call(FUN, RVector(cells, X.kind, **shape)) for cells in slices]
    size = common_length(results) if simplify and not any(getattr(x, "is_list", False) for x in results) else None
    cells = r_list(results) if size is None and count else without_class(joined(results))
    if size == 0 or not count:
        return cells
    if size is None or size == 1:
        return cells.replace(**across) if len(kept) > 1 else cells.replace(names=across["dimnames"][0])
    first = results[0]
    is_named = first.names is not None and all(np.array_equal(each.names, first.names) for each in results)
    title = X.titles[rest[0]] if X.titles and is_named and len(rest) == 1 and size == X.dim[rest[0]] else ""
    return cells.replace(
        dim=(size, *across["dim"]),
        dimnames=(first.names if is_named else None, *across["dimnames"]),
        titles=across["titles"] and (title, *across["titles"]),
    )


@r_function
def outer(X: RVector, Y: RVector, FUN: Function | None = None, dots: Dots = NO_DOTS) -> RVector:
    """The array of a function of each pair of elements, which by default is their product."""
    check_cells((len(X), len(Y)), "outer")
    left, right = X.take(np.tile(np.arange(len(X)), len(Y))), Y.take(np.repeat(np.arange(len(Y)), len(X)))
    cells = coerce(left, "double") * right if FUN is None else as_vector(dots.call(FUN, left, right))
    if len(cells) != len(left):
        raise DataError(f"dims [product {len(left)}] do not match the length of object [{len(cells)}]")
    return cells.bare().replace(**axes_of((X, range(len(X.dim or (1,)))), (Y, range(len(Y.dim or (1,))))))


@r_function
def kronecker(X: RVector, Y: RVector, FUN: Function | None = None) -> RVector:
    """The Kronecker product of two matrices, or of two vectors."""
    blocks = aperm(outer(as_matrix(X), as_matrix(Y), FUN), (3, 1, 4, 2)).bare()
    rows, columns = X.nrow * Y.nrow, X.ncol * Y.ncol
    return blocks.replace(dim=(rows, columns) if X.is_matrix or Y.is_matrix else (rows,))


@r_function
def sweep(x: RVector, MARGIN: RVector, STATS: RVector, FUN: Function | None = None, dots: Dots = NO_DOTS) -> object:
    """An array less one value for each row or column, or combined with it by another function."""
    whole = as_matrix(x) if x.is_frame else x
    if whole.dim is None:
        raise DataError("'dims' cannot be of length 0")
    kept = margins(whole, MARGIN)
    order = kept + [axis for axis in range(len(whole.dim)) if axis not in kept]
    size = math.prod(whole.dim[axis] for axis in kept)
    if len(STATS) > size:
        warn("STATS is longer than the extent of 'dim(x)[MARGIN]'")
    elif size % len(STATS):
        warn("STATS does not recycle exactly across MARGIN")
    grid = np.resize(STATS.array, len(whole)).reshape([whole.dim[axis] for axis in order], order="F")
    spread = RVector(grid.transpose(np.argsort(order)).ravel("F"), STATS.kind, dim=whole.dim)
    return x - spread if FUN is None else dots.call(FUN, x, spread)
