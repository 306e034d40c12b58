"""forcats' functions, which reorder and rename a factor's levels, and dplyr's `recode`."""

from collections.abc import Iterable, Mapping

import numpy as np

from rmodels.base.tidyverse.vectors import case_when
from rmodels.errors import DataError
from rmodels.values.calling import NO_DOTS, R_FUNCTIONS, Dots, Function, r_function
from rmodels.values.coercion import texts_of
from rmodels.values.rvector import RVector, factor_of, logical


def _factor(f: RVector) -> tuple[RVector, list[str]]:
    if not f.is_factor and f.kind != "character":
        raise DataError(f"a factor or a character vector is needed here, not one of type {f.kind}")
    f = R_FUNCTIONS["as_factor"](f)
    return f, list(f.levels or ())


def _with_levels(f: RVector, levels: Iterable[str], renamed: Mapping[str, str | None] | None = None) -> RVector:
    places = {level: at for at, level in enumerate(dict.fromkeys(levels))}
    codes = [places.get((renamed or {}).get(level, level) or "", -1) for level in f.levels or ()]
    return factor_of(np.array([*codes, -1])[f.codes], list(places), f.is_ordered)


@r_function
def fct_relevel(_f: RVector, dots: Dots, after: float = 0) -> RVector:
    """A factor with some levels moved, by default to the front (forcats' `fct_relevel`)."""
    f, levels = _factor(_f)
    if not all(isinstance(each, RVector) for each in dots.values):
        raise DataError("fct_relevel() takes the levels themselves here, and no function")
    moved = [level for each in dots.values for level in texts_of(each) if level in levels]
    others = [level for level in levels if level not in moved]
    place = int(min(after, len(others)))
    return _with_levels(f, others[:place] + moved + others[place:])


@r_function
def fct_rev(f: RVector) -> RVector:
    """A factor with its levels reversed (forcats' `fct_rev`)."""
    f, levels = _factor(f)
    return _with_levels(f, levels[::-1])


@r_function
def fct_drop(f: RVector) -> RVector:
    """A factor without its unused levels (forcats' `fct_drop`)."""
    return R_FUNCTIONS["droplevels"](_factor(f)[0])


@r_function
def fct_inorder(f: RVector) -> RVector:
    """A factor with its levels in order of appearance (forcats' `fct_inorder`)."""
    f, levels = _factor(f)
    return _with_levels(f, [*(level for level in f.tolist() if level is not None), *levels])


@r_function
def fct_infreq(f: RVector) -> RVector:
    """A factor with its commonest level first (forcats' `fct_infreq`)."""
    f, levels = _factor(f)
    counts = np.bincount(f.codes + 1, minlength=len(levels) + 1)[1:]
    return _with_levels(f, (levels[at] for at in np.argsort(-counts, kind="stable")))


@r_function
def fct_reorder(
    f: RVector, x: RVector, dot_fun: Function | None = None, dots: Dots = NO_DOTS, dot_desc: bool = False
) -> RVector:
    """A factor with its levels in the order of the median of `x` (forcats' `fct_reorder`)."""
    f, levels = _factor(f)
    if any(name.startswith(("dot_", ".")) for name in dots.names):
        raise DataError("fct_reorder() takes only .fun and .desc here")
    parts = [x.take(np.flatnonzero((f.codes == at) & ~x.missing())) for at in range(len(levels))]
    keys = np.array(
        [float(dots.call(dot_fun or R_FUNCTIONS["median"], part)) if len(part) else np.nan for part in parts]
    )
    return _with_levels(f, (levels[at] for at in np.argsort(-keys if dot_desc else keys, kind="stable")))


@r_function
def fct_recode(_f: RVector, dots: Dots) -> RVector:
    """A factor with levels renamed or joined, as in `new="old"` (forcats' `fct_recode` and `fct_collapse`)."""
    f, levels = _factor(_f)
    renamed = {old: None if new == "NULL" else new for new, olds in dots.pairs() for old in texts_of(olds)}
    return _with_levels(f, filter(None, (renamed.get(level, level) for level in levels)), renamed)


@r_function
def recode_values(_x: RVector, dots: Dots) -> RVector:
    """A vector with values replaced, as in `old="new"` (dplyr's `recode`)."""
    if not all(dots.names) or any(name.startswith(".") for name in dots.names):
        raise DataError("recode() takes only named replacements here")
    if _x.is_factor and all(value.kind == "character" for value in dots.values):
        return fct_recode.__wrapped__(_x, Dots(dots.names, [value.item() for value in dots.values]))  # type: ignore[attr-defined]
    keeps_others = not _x.is_factor and (_x.kind == "character") == (dots.values[0].kind == "character")
    cases = ((logical(texts_of(_x) == old), new) for old, new in dots.pairs())
    return case_when(*cases, default=_x if keeps_others else None)


@r_function
def factor_in_order(x: RVector) -> RVector:
    """A factor in which text has its levels in order of appearance (forcats' `as_factor`)."""
    if x.kind == "logical":
        return R_FUNCTIONS["factor"](x, levels=[False, True])
    return fct_inorder(x) if x.kind == "character" else R_FUNCTIONS["as_factor"](x)
