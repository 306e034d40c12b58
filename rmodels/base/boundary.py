"""All of rmodels giving R's values, and what else a script needs of the values themselves."""

import builtins
from types import FunctionType

import rmodels
from rmodels.core.boundary import as_argument, has_effects
from rmodels.errors import DataError
from rmodels.formulas.contrasts import with_contrast
from rmodels.printing.invisible import is_drawing
from rmodels.printing.render import render
from rmodels.printing.settings import checked_setting
from rmodels.printing.text import say
from rmodels.values.calling import Dots, keyword_name, r_function
from rmodels.values.conversion import as_r, as_value
from rmodels.values.objects import giving_r_values
from rmodels.values.rvector import RVector

_every = {name: getattr(rmodels, name) for name in vars(rmodels)["__all__"]}
WRAPPED = {name: giving_r_values(each) if isinstance(each, FunctionType) else each for name, each in _every.items()}


@has_effects
@r_function
def print_(x: object, dots: Dots) -> None:
    """Print a value as R does. Several values print as Python prints them."""
    options = {keyword_name(name): value for name, value in dots.pairs() if name}
    others = [value for name, value in dots.pairs() if not name]
    if len(others) == 1 and getattr(others[0], "is_numeric", False) and getattr(x, "kind", "") != "character":
        options["digits"] = others.pop()
    if others:
        builtins.print(
            *(each.item() if isinstance(each, RVector) and len(each) == 1 else each for each in (x, *others))
        )
    else:
        digits = as_argument(options.pop("digits", None))
        say(
            render(
                None if is_drawing(x) else x, None if digits is None else checked_setting("digits", digits), **options
            )
        )


@r_function
def contrasts(x: RVector, contrasts: bool = True) -> object:
    """The contrasts that a factor was given, or else its default ones."""
    own = x.attributes.get("contrasts") if contrasts else None
    if not isinstance(own, RVector):
        return WRAPPED["contrasts"](x) if contrasts else WRAPPED["contr_treatment"](x.levels, contrasts=False)
    return own if own.is_matrix else WRAPPED[keyword_name(own.item())](list(x.levels or ()))


@r_function
def set_contrasts(x: RVector, value: object, how_many: int | None = None) -> RVector:
    """R's `contrasts<-`. A matrix with too few columns is completed by contrasts orthogonal to it."""
    if not x.is_factor:
        raise DataError("contrasts apply only to factors")
    others = {name: each for name, each in x.attributes.items() if name != "contrasts"}
    if value is None:
        return x.replace(attributes=others)
    given = as_r(value(len(x.levels or ())) if callable(value) else value)
    contrast = as_r(with_contrast(as_value(x), as_value(given), how_many).contrast)
    if contrast.is_matrix:
        names = given.dimnames[1] if given.dimnames and given.ncol == contrast.ncol else None
        contrast = contrast.replace(dimnames=(x.levels, names))
    return x.replace(attributes=others | {"contrasts": contrast})
