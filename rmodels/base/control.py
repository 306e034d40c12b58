"""What R's control flow needs at run time: conditions, invisible values, missing arguments and methods."""

import contextlib
import io
import os
import sys
import time
import warnings
from collections.abc import Callable
from functools import wraps
from types import CodeType

from rmodels.core.boundary import has_effects
from rmodels.errors import ArgumentError, RModelsError, RModelsWarning, warn
from rmodels.language.caller import user_frame
from rmodels.language.deparser import deparse
from rmodels.language.site import is_statement
from rmodels.printing.invisible import Invisible, is_drawing
from rmodels.values.calling import R_FUNCTIONS, Dots, Function, r_function
from rmodels.values.coercion import texts_of
from rmodels.values.rvector import RVector, character, double, null, r_list

PORT_HEADER = "# Ported from R by `rmodels port`. It shows what it prints with print(), and nothing else."


class ScriptError(RModelsError):
    """What R's `stop` raises."""


class NotPorted(BaseException):
    """A port has reached a line of R that it lacks. No `tryCatch` may hide that, so it is no `Exception`."""


class _Missing:
    def __repr__(self) -> str:
        return "MISSING"

    def __bool__(self) -> bool:
        raise ArgumentError("an argument is missing, with no default")


MISSING = _Missing()
"""The default of a parameter that R's `missing` asks about, or whose own default is worked out in the body."""
_made_invisible: list[tuple[object, CodeType, int]] = []
"""The latest such value, with the top-level code and line that were running."""


def _text(dots: Dots) -> str:
    values = (each["message"] if "condition" in getattr(each, "classes", ()) else each for each in dots.values)
    return "".join("NA" if text is None else text for each in values if each is not None for text in texts_of(each))


def _condition(caught: BaseException, kind: str) -> RVector:
    classes = (f"simple{kind.title()}", kind, "condition")
    return r_list([character(str(caught)), None], names=["message", "call"]).replace(classes=classes)


@has_effects
@r_function
def stop(dots: Dots, call_: bool = True) -> None:
    """Raise an error whose message is the arguments, pasted together."""
    raise ScriptError(_text(dots))


@has_effects
@r_function
def warning(dots: Dots, call_: bool = True, immediate_: bool = False) -> RVector:
    """Give a warning whose message is the arguments, pasted together."""
    warn(_text(dots))
    return character(_text(dots))


@has_effects
@r_function
def message(dots: Dots, appendLF: bool = True) -> None:
    """Write the arguments to the standard error stream."""
    sys.stdout.flush()
    sys.stderr.write(_text(dots) + "\n" * appendLF)


@r_function
def stopifnot(dots: Dots) -> None:
    """Raise an error unless every argument is all true. An argument's name is its message."""
    for place, (name, value) in enumerate(dots.pairs()):
        if value is not None and not (getattr(value, "kind", "") == "logical" and (value.array == 1).all()):
            written = dots.expressions()[place]
            shown = deparse(written) if written else f"condition {place + 1}"
            raise ScriptError(name or f"{shown} {'are not all' if len(value) > 1 else 'is not'} TRUE")


@r_function
def conditionMessage(c: RVector) -> object:
    """The message of an error or a warning that `tryCatch` caught."""
    return c["message"]


@has_effects
@r_function
def tryCatch(
    expr: Function,
    *,
    error: Function | None = None,
    warning: Function | None = None,
    finally_: Function | None = None,
) -> object:
    """The value of `expr()` or, if that fails or warns, of the handler, which is given the condition."""
    try:
        with warnings.catch_warnings() if warning else contextlib.nullcontext():
            if warning:
                warnings.simplefilter("error", RModelsWarning)
            return expr()
    except Exception as caught:
        kind, handler = ("warning", warning) if isinstance(caught, Warning) else ("error", error)
        if handler is None or not _is_rs_own(caught):
            raise
        return handler(_condition(caught, kind))
    finally:
        if finally_:
            finally_()


def _is_rs_own(caught: Exception) -> bool:
    """Python's own errors, such as a division by zero, are none in R, so no handler may take them for one."""
    return isinstance(caught, RModelsError | RModelsWarning)


@has_effects
@r_function
def try_(expr: Function, silent: bool = False) -> object:
    """The value of `expr()` or, if that fails, its message with the class "try-error" (R's `try`)."""
    try:
        return expr()
    except RModelsError as caught:
        text = f"Error : {caught}\n"
        sys.stderr.write("" if silent else text)
        return _invisible(character(text).replace(classes=("try-error",)))


@r_function
def suppressWarnings(expr: Function) -> object:
    """The value of `expr()`, without its warnings."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RModelsWarning)
        return expr()


@has_effects
@r_function
def suppressMessages(expr: Function) -> object:
    """The value of `expr()`, without its messages."""
    with contextlib.redirect_stderr(io.StringIO()):
        return expr()


@has_effects
@r_function
def proc_time() -> RVector:
    """The seconds of this process's own work, of the system's work for it, and by the clock."""
    return double([*os.times()[:2], round(time.perf_counter(), 3)], names=["user", "system", "elapsed"])


@has_effects
@r_function
def system_time(expr: Function) -> object:
    """The seconds that `expr()` takes, as `proc_time` counts them."""
    before = proc_time()
    expr()
    return R_FUNCTIONS["round"](proc_time() - before, 3)


@r_function
def as_r(x: object) -> object:
    """The value as one of R's, so that operators and loops treat a Python number or string as R would."""
    return null() if x is None else x


@r_function
def identity(x: object) -> object:
    """The value itself."""
    return x


def _cells(x: object) -> object:
    """What a value shares with the copies that functions hand on."""
    return x.array if isinstance(x, RVector) and not x.is_list else x


def _top_level_line() -> tuple[CodeType, int]:
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_code, frame.f_lineno


def _invisible(x: object) -> object:
    _made_invisible[:] = [] if is_statement(user_frame()) else [(_cells(x), *_top_level_line())]
    return x


@r_function
def invisible(x: object = None) -> object:
    """The value, marked so that `show` does not print it."""
    return _invisible(x)


@has_effects
@r_function
def show(object: object) -> None:
    """Print a value as R's top level does, which is unless it is None or has just been made invisible."""
    code, line = _top_level_line()
    is_marked = any(each is _cells(object) and where is code and at >= line for each, where, at in _made_invisible)
    is_hidden = is_marked or isinstance(object, Invisible)
    if object is not None and not is_hidden and not is_drawing(object):
        R_FUNCTIONS["print"](object)


@has_effects
@r_function
def printed(x: object, dots: Dots) -> object:
    """Print a value and give it back invisibly, as R's `print` does. Ours gives None, as Python's does."""
    dots.call(R_FUNCTIONS["print"], x)
    return _invisible(x)


@r_function
def match_arg(arg: RVector, choices: RVector) -> RVector:
    """The choice that `arg` is or uniquely begins, or the first if `arg` is all of them."""
    given, known = texts_of(arg).tolist(), texts_of(choices).tolist()
    if given in (known, []):
        return character(known[0])
    begun = [each for each in known if each == given[0]] or [each for each in known if each.startswith(given[0])]
    if len(given) > 1 or len(begun) != 1:
        raise ArgumentError(f"'arg' should be one of {', '.join(f'‘{each}’' for each in known)}")
    return character(begun[0])


@r_function
def alternative(selector: RVector, dots: Dots) -> RVector:
    """The name that R's `switch` takes: the selector if that is text, or else the name at that position."""
    if len(selector) != 1:
        raise ArgumentError("EXPR must be a length 1 vector")
    if selector.kind == "character":
        return character(texts_of(selector)[0] or "")
    names = [each.item() for each in dots.values]
    if 1 <= (position := float(selector.bare())) < len(names) + 1:
        return character(names[int(position) - 1])
    if "" in names:  # R passes over the default, and a port could not
        raise NotPorted("this switch is given a number past its alternatives, for which R gives NULL")
    return character("")


@r_function
def UseMethod(generic: str, object: object = None) -> object:
    """The body of a generic function, which runs only if `add_method` has given it no method that fits."""
    raise ScriptError(f"no applicable method for '{generic}'")


@has_effects
@r_function
def add_method(generic: Function, class_: str, method: Function) -> Function:
    """A function that calls `method` if its first argument has this class, and otherwise `generic`."""
    methods: dict[str, Function] = {**getattr(generic, "methods", {}), class_: method}
    otherwise: Callable[..., object] = methods.get("default", getattr(generic, "otherwise", generic))

    @wraps(generic)
    def dispatch(*args: object, **options: object) -> object:
        classes = texts_of(R_FUNCTIONS["class_"](next(iter((*args, *options.values())), None))).tolist()
        classes += ["numeric"] * ("integer" in classes)
        return next((methods[each] for each in classes if each in methods), otherwise)(*args, **options)

    vars(dispatch).update(methods=methods, otherwise=otherwise)
    vars(dispatch).pop("takes_named", None)
    return dispatch


@has_effects
@r_function
def unported(reason: str) -> None:
    """Stop, because a line of R that has no port may have changed what follows."""
    raise NotPorted(f"this line is not ported: {reason}")


@has_effects
@r_function
def skipped(reason: str) -> None:
    """Say that a line of R, which only prints or draws, has no port."""
    warn(f"a line is not ported, and was skipped: {reason}")
