"""Values that R returns without printing."""

import sys

import numpy as np


def is_drawing(x: object) -> bool:
    """Whether it is the axes, or the several axes, that a plot gives where R's gives NULL."""
    if isinstance(x, list) or (isinstance(x, np.ndarray) and x.dtype == object and x.ndim):
        return is_drawing(next((each for each in x if each is not None), None))
    return type(x).__module__.startswith("matplotlib")


def display_if_named(value: object) -> None:
    """What a notebook does with such a value: nothing, unless the user has named it and now asks to see it."""
    if any(each is value and name[0] != "_" for name, each in vars(sys.modules["__main__"]).items()):
        print(repr(value))


class Invisible:
    """Neither `rmodels run` nor a notebook shows it."""

    _ipython_display_ = display_if_named
