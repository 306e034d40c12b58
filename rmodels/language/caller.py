"""The caller's variables: those of its function, of the functions around that, and of its module."""

import inspect
import operator
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextvars import ContextVar
from functools import lru_cache
from itertools import compress, repeat
from types import CodeType, FrameType, FunctionType
from typing import NamedTuple

from rmodels.errors import FormulaError, is_internal

open_columns = ContextVar[tuple[tuple[CodeType | None, Mapping[str, object]], ...]]("open_columns", default=())
"""The functions that `with_` and its kin are running, each with the columns that its formulas see."""


def user_frame() -> FrameType:
    frame = sys._getframe(1)
    while is_internal(frame) and (outer := frame.f_back) is not None:
        frame = outer
    return frame


def r_spellings(module: Mapping[str, object]) -> Mapping[str, str]:
    """How R spelt those names and expressions of a ported script that Python spells otherwise."""
    found = module.get("R_SPELLING")
    return found if isinstance(found, dict) else {}


class Found(NamedTuple):
    value: object
    is_global: bool


class Place(NamedTuple):
    """Where names are looked up. A name that only a formula mentions is no closure variable to Python, so the
    functions around the caller are found on the stack. One that has returned is known only by its code.
    """

    functions: tuple[FrameType | CodeType | Mapping[str, object] | None, ...]
    """From the innermost outwards. None is a function of which nothing is left."""
    module: Mapping[str, object]

    @classmethod
    def here(cls) -> "Place":
        frame = user_frame()
        if is_internal(frame):  # a worker that was handed one of our functions directly
            return cls((), {})
        functions: list[FrameType | CodeType | Mapping[str, object] | None]
        functions = [] if frame.f_locals is frame.f_globals else [frame]
        code: CodeType | None = frame.f_code
        while code is not None and code.co_flags & inspect.CO_NESTED:
            running = next((each for each in _outwards(frame) if code in _defined_in(each.f_code)), None)
            code = _finished_parent(code, frame) if running is None else running.f_code
            functions.append(running or code)
        for opened, columns in open_columns.get():
            if around := [at for at, each in enumerate(functions, 1) if getattr(each, "f_code", None) is opened]:
                functions.insert(around[0], columns)
        return cls(tuple(functions), frame.f_globals)

    def find(self, name: str) -> Iterator[Found]:
        """What goes by this name, innermost first. `fit.full` also finds `fit_full`."""
        renamed = [each for each, text in r_spellings(self.module).items() if text == name and each.isidentifier()]
        spellings = dict.fromkeys(() if name.startswith("_") else renamed or (name, name.replace(".", "_")))
        for function in self.functions:
            if isinstance(function, FrameType | Mapping):
                variables = function.f_locals if isinstance(function, FrameType) else function
                yield from (Found(variables[each], False) for each in spellings if each in variables)
            elif spellings.keys() & (function.co_varnames + function.co_cellvars if function else self.module.keys()):
                owner = "a function" if function is None else f"{function.co_name}()"
                raise FormulaError(
                    f"object '{name}' may belong to {owner}, which has returned or runs in another thread: write "
                    f"its value into the formula, or give the inner function a parameter {name}={name}"
                )
        yield from (Found(self.module[each], True) for each in spellings if each in self.module)

    def _scopes(self) -> list[dict[str, object]]:
        """Copies, because another thread may add a global meanwhile."""
        return [*(dict(each.f_locals) for each in self.functions if isinstance(each, FrameType)), dict(self.module)]

    def variables(self) -> Iterator[tuple[str, object]]:
        """All that have a public name here, the newest of the innermost function first."""
        return (pair for scope in self._scopes() for pair in reversed(scope.items()) if pair[0][:1] != "_")

    def name_of(self, value: object) -> str | None:
        for scope in self._scopes():  # a module has hundreds of names after `import *`, so this avoids a Python loop
            for name in compress(reversed(scope), map(operator.is_, reversed(scope.values()), repeat(value))):
                if name[:1] != "_":
                    return r_spellings(self.module).get(name, name)
        return None


def _outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


@lru_cache(maxsize=256)
def _defined_in(code: CodeType) -> tuple[CodeType, ...]:
    return tuple(each for each in code.co_consts if isinstance(each, CodeType))


def _finished_parent(code: CodeType, frame: FrameType) -> CodeType | None:
    """The code that defines `code`, within any function that is running or that the module still has."""
    named = [*frame.f_globals.values()]
    named += [member for each in named if type(each) is type for member in vars(each).values()]
    unwrapped = (inspect.unwrap(each) for each in named if isinstance(each, FunctionType | staticmethod | classmethod))  # type: ignore[arg-type]
    roots = [*(each.f_code for each in _outwards(frame)), *(getattr(each, "__code__", code) for each in unwrapped)]
    return _parent_among((each for each in roots if each.co_filename == code.co_filename), code)


def _parent_among(candidates: Iterable[CodeType], code: CodeType) -> CodeType | None:
    for candidate in candidates:
        inner = _defined_in(candidate)
        if parent := candidate if code in inner else _parent_among(inner, code):
            return parent
    return None
