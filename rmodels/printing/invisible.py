"""Values that R returns without printing."""

import sys


def display_if_named(value: object) -> None:
    """What a notebook does with such a value: nothing, unless the user has named it and now asks to see it."""
    if any(each is value and name[0] != "_" for name, each in vars(sys.modules["__main__"]).items()):
        print(repr(value))


class Invisible:
    """Neither `rmodels run` nor a notebook shows it."""

    _ipython_display_ = display_if_named
