"""R's global options."""

from typing import Any

from rmodels.core.arguments import choose
from rmodels.core.boundary import has_effects, public
from rmodels.errors import ArgumentError, suggestion
from rmodels.language.spelling import python_name
from rmodels.printing.invisible import Invisible

settings: dict[str, Any] = {
    "digits": 7,
    "width": 80,
    "scipen": 0,
    "max_print": 99999,
    "show_signif_stars": True,
    "useFancyQuotes": True,
    "contrasts": ["contr.treatment", "contr.poly"],
    "na_action": "na.omit",
}
CONTRASTS = ("contr.treatment", "contr.sum", "contr.helmert", "contr.poly", "contr.SAS")
NA_ACTIONS = ("na.omit", "na.exclude", "na.fail")
_RANGES = {"digits": (1, 22), "width": (10, 10000), "scipen": (-9, 9999), "max_print": (1, 2**31 - 1)}


class _Replaced(Invisible, dict[str, Any]):
    """The old values of the options that were set."""


def checked_setting(name: str, value: Any) -> Any:
    if name not in settings:
        raise ArgumentError(f"unknown option '{name}'{suggestion(name, settings)}")
    if name in _RANGES:
        low, high = _RANGES[name]
        if not hasattr(value, "__float__") or not low <= value <= high:
            raise ArgumentError(f"invalid '{name}' parameter, allowed {low}...{high}")
        return int(value)
    if name == "contrasts":
        if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != 2:
            raise ArgumentError("invalid value for 'contrasts': give two, for unordered and ordered factors")
        return list(value.values() if isinstance(value, dict) else value)
    if name == "na_action":
        return choose(getattr(value, "__name__", value), NA_ACTIONS, name)
    return value


@has_effects
@public
def options(saved: dict[str, object] | None = None, /, **changes: object) -> dict[str, object]:
    """Set options and return their old values, or return all of them (R's `options`).

    Args:
        saved: The old values that an earlier call returned, which are put back.
        **changes: New values for `digits`, `width`, `scipen`, `max_print`, `show_signif_stars`, `useFancyQuotes`,
            `contrasts` or `na_action`. They hold for all threads.

    >>> old = options(digits=3)
    >>> rprint(3.14159)
    [1] 3.14
    >>> _ = options(old)
    """
    if not isinstance(saved, dict | None):
        raise ArgumentError(f"options() takes keywords or a dict; to read one, use getOption({saved!r})")
    given = {python_name(name): value for name, value in ((saved or {}) | changes).items()}
    new = {name: checked_setting(name, value) for name, value in given.items()}
    old = {name: settings[name] for name in new or settings}
    settings.update(new)
    return _Replaced(old) if new else old


@public
def getOption(name: str, default: object = None) -> object:
    """The value of one option (R's `getOption`).

    Args:
        name: The option's name.
        default: The value to give if there is no such option.

    >>> getOption("digits")
    7
    """
    return settings.get(python_name(str(name)), default)


def fewer_digits(by: int = 3) -> int:
    """The digits that R's model printers use by default: fewer than the option's, and at least 3."""
    return max(3, settings["digits"] - by)
