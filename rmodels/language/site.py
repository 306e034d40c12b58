"""The place in a program where a call is made: its source, and what is done with its value."""

import ast
import dis
import linecache
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import CodeType, FrameType, ModuleType
from typing import NamedTuple

from rmodels.errors import is_internal
from rmodels.language.caller import r_spellings
from rmodels.language.spelling import with_r_spelling

_LOADS = frozenset((*dis.hasname, *dis.haslocal, *dis.hasfree))
Span = tuple[tuple[int, int], tuple[int, int]]


class Site(NamedTuple):
    """It holds no function's variables, so a fit keeps none of them alive."""

    code: CodeType
    offset: int
    lines: list[str]
    module: Mapping[str, object]

    @classmethod
    def of(cls, frame: FrameType) -> "Site":
        linecache.checkcache(frame.f_code.co_filename)
        return cls(frame.f_code, frame.f_lasti, linecache.getlines(frame.f_code.co_filename), frame.f_globals)

    def source(self, function: str) -> ast.Call | None:
        """The call's source, if it does call `function` (not `map` or a partial) and is still what was compiled."""
        span, running = _call_at(self.code, self.offset)
        if span is None:
            return None
        (first, start), (last, stop) = span
        lines = [line.encode() for line in self.lines[first - 1 : last]] or [b""]
        lines[-1] = lines[-1][:stop]
        try:
            tree = ast.parse(b"(" + b"".join(lines)[start:] + b")", mode="eval")
            written = dis.get_instructions(compile(tree, "<call>", "eval"))
        except (SyntaxError, ValueError):
            return None
        for node in ast.walk(tree):  # a library goes by its own name, however it was imported
            if isinstance(node, ast.Name) and isinstance(found := self.module.get(node.id), ModuleType):
                node.id = found.__name__.partition(".")[0] if node.id not in self.code.co_varnames else node.id
        match tree.body:
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) as call if name == function:
                if _words(list(written)) == _words(running):
                    spellings = r_spellings(self.module)
                    call.args = [with_r_spelling(each, spellings) for each in call.args]
                    for keyword in call.keywords:
                        keyword.value = with_r_spelling(keyword.value, spellings)
                    return call
        return None


def _span(instruction: dis.Instruction) -> Span | None:
    first, last, start, stop = instruction.positions or (None,) * 4
    return None if None in (first, last, start, stop) else ((first, start), (last, stop))  # type: ignore[return-value]


@lru_cache(maxsize=64)
def _instructions(code: CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code))


@lru_cache(maxsize=256)
def _call_at(code: CodeType, offset: int) -> tuple[Span | None, list[dis.Instruction]]:
    """Where in the source the call at this offset stands, and the instructions that stem from there."""
    before = [each for each in _instructions(code) if each.offset <= offset]
    span = _span(before[-1])
    return span, [each for each in before if span and (own := _span(each)) and span[0] <= own[0] and own[1] <= span[1]]


def _words(instructions: list[dis.Instruction]) -> set[str]:
    """The names, constants and operators of an expression, which are the same in any kind of scope."""
    words: set[str] = set()
    for each in instructions:
        if each.opcode in _LOADS and each.opname not in ("LOAD_CLOSURE", "MAKE_CELL"):
            words.update(each.argval if isinstance(each.argval, tuple) else (each.argval,))
        elif each.opname in ("COMPARE_OP", "BINARY_OP"):
            words.add(each.argrepr)
        elif each.opname in ("LOAD_CONST", "LOAD_SMALL_INT") and not isinstance(each.argval, CodeType | None):
            words.add(repr(each.argval))
    return words


def is_statement(frame: FrameType) -> bool:
    """Whether the call that this frame is making has its value thrown away."""
    after = next((each for each in _instructions(frame.f_code) if each.offset > frame.f_lasti), None)
    return after is not None and after.opname == "POP_TOP"


def discards_value(frame: FrameType, function: Callable[..., object]) -> bool:
    """Whether this frame calls `function` itself, as a statement of its own, outside a REPL."""
    if not is_statement(frame) or is_internal(frame):
        return False
    span, steps = _call_at(frame.f_code, frame.f_lasti)
    # In `kept.extend(map(summary, fits))` the value that goes is another function's.
    called = [each.argval for each in steps if each.opcode in _LOADS and span and (_span(each) or span)[0] == span[0]]
    name = called[-1] if called else None
    return name in (None, function.__name__) or frame.f_locals.get(name, frame.f_globals.get(name)) is function
