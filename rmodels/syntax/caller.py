"""All looking at the caller: its variables, the source of its call, and what it does with the value."""

import ast
import opcode
import sys
from collections.abc import Iterator, Mapping
from itertools import compress, repeat
from operator import is_
from types import CodeType, FrameType
from typing import Any, NamedTuple

from rmodels.errors import is_internal

_CACHE, _POP_TOP = opcode.opmap["CACHE"], opcode.opmap["POP_TOP"]


def _user_frame() -> FrameType:
    frame = sys._getframe(1)
    while frame.f_back is not None and is_internal(frame):
        frame = frame.f_back
    return frame


def scopes() -> Iterator[Mapping[str, Any]]:
    """The caller's variables, innermost first.

    A name that only a formula mentions is no closure variable, so enclosing functions are found on the stack.
    """
    frame = innermost = _user_frame()
    yield (local := frame.f_locals)
    enclosing = frame.f_back
    while enclosing is not None and "<locals>" in frame.f_code.co_qualname:
        if frame.f_code.co_qualname.startswith(enclosing.f_code.co_qualname + ".<locals>"):
            frame = enclosing
            yield frame.f_locals
        enclosing = enclosing.f_back
    if innermost.f_globals is not local:
        yield innermost.f_globals


def name_of(value: object) -> str | None:
    """The newest name that the caller has for this very object."""
    for scope in scopes():
        variables = dict(scope)  # a copy, because another thread may add a global meanwhile
        for name in compress(reversed(variables), map(is_, reversed(variables.values()), repeat(value))):
            if not name.startswith("_"):
                return name
    return None


def discards_value(frame: FrameType) -> bool:
    """Whether the call that this frame is making is a statement of its own, outside a REPL."""
    code, position = frame.f_code.co_code, frame.f_lasti + 2
    while position < len(code) and code[position] == _CACHE:
        position += 2
    return position < len(code) and code[position] == _POP_TOP and not is_internal(frame)


class Site(NamedTuple):
    """Where a call was made. It has the fields of a frame that `executing` reads, and holds no variables."""

    f_code: CodeType
    f_lasti: int
    f_lineno: int
    f_globals: dict[str, Any]

    @classmethod
    def here(cls) -> "Site":
        frame = _user_frame()
        return cls(frame.f_code, frame.f_lasti, frame.f_lineno, {})

    def source(self, function: str) -> ast.Call | None:
        """The call's source, if it can be read and does call `function` (not `map` or a partial)."""
        import executing

        node = executing.Source.executing(self).node  # type: ignore[arg-type]
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name == function:
                return node
        return None
