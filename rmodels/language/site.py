"""The place in a program where a call is made: its source, and what is done with its value."""

import ast
import dis
import linecache
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import takewhile
from types import CodeType, FrameType, ModuleType
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from rmodels.errors import is_internal
from rmodels.language.caller import r_spellings
from rmodels.language.nodes import Node
from rmodels.language.spelling import spell_source, with_r_spelling

P = ParamSpec("P")
T = TypeVar("T")
_MOST_SITES = 1000
_LOADS = frozenset((*dis.hasname, *dis.haslocal, *dis.hasfree))
Span = tuple[tuple[int, int], tuple[int, int]]


class Written(NamedTuple):
    """A call's arguments as its source has them, in R's spelling."""

    positional: tuple[Node, ...]
    """Those before any star, which hides the positions after it."""
    named: Mapping[str, Node]
    is_starred: bool
    made_in_r: frozenset[int | str]
    """The places of those that are a variable or pasted text, which R too would show for a formula."""


def _once_per_site(read: Callable[Concatenate[FrameType, P], T]) -> Callable[Concatenate[FrameType, P], T]:
    """Remember an answer for the call that a frame is making, because calls sit in loops."""
    known: dict[tuple[object, ...], tuple[T, CodeType]] = {}

    def remembered(frame: FrameType, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (id(frame.f_code), frame.f_lasti, *args)  # to hash the code would read all of it
        if (found := known.get(key)) is None:
            if len(known) > _MOST_SITES:
                known.clear()
            found = known[key] = read(frame, *args, **kwargs), frame.f_code  # kept, so that its id stays its own
        return found[0]

    return remembered


@_once_per_site
def written_call(frame: FrameType, function: str) -> Written | None:
    """What was written in the call that this frame is making, if that can be seen."""
    if (call := _source(frame, function)) is None:
        return None
    leading = list(takewhile(lambda each: not isinstance(each, ast.Starred), call.args))
    keywords = {each.arg: each.value for each in call.keywords if each.arg}
    places: list[tuple[int | str, ast.expr]] = [*enumerate(leading), *keywords.items()]
    spellings = r_spellings(frame.f_globals)
    respelt = {place: with_r_spelling(each, spellings) for place, each in places}
    return Written(
        positional=tuple(spell_source(respelt[at]) for at in range(len(leading))),
        named={name: spell_source(respelt[name]) for name in keywords},
        is_starred=len(leading) < len(call.args),
        made_in_r=frozenset(place for place, each in respelt.items() if _is_made_in_r(each)),
    )


def _is_made_in_r(text: ast.expr) -> bool:
    is_pasted = isinstance(text, ast.Call) and getattr(text.func, "id", "") in ("paste", "paste0", "sprintf")
    return is_pasted or isinstance(text, ast.Name)


def _source(frame: FrameType, function: str) -> ast.Call | None:
    """The call's source, if it does call `function` (not `map` or a partial) and is still what was compiled."""
    code = frame.f_code
    linecache.checkcache(code.co_filename)
    if not (text := linecache.getlines(code.co_filename)):
        return None
    span, running = _call_at(code, frame.f_lasti)
    if span is None:
        return None
    (first, start), (last, stop) = span
    lines = [line.encode() for line in text[first - 1 : last]] or [b""]
    lines[-1] = lines[-1][:stop]
    try:
        tree = ast.parse(b"(" + b"".join(lines)[start:] + b")", mode="eval")
        written = dis.get_instructions(compile(tree, "<call>", "eval"))
    except (SyntaxError, ValueError):
        return None
    for node in ast.walk(tree):  # a library goes by its own name, however it was imported
        if isinstance(node, ast.Name) and isinstance(found := frame.f_globals.get(node.id), ModuleType):
            node.id = found.__name__.partition(".")[0] if node.id not in code.co_varnames else node.id
    match tree.body:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)) as call if name == function:
            return call if _words(list(written)) == _words(running) else None
    return None


def _span(instruction: dis.Instruction) -> Span | None:
    first, last, start, stop = instruction.positions or (None,) * 4
    return None if None in (first, last, start, stop) else ((first, start), (last, stop))  # type: ignore[return-value]


@lru_cache(maxsize=64)
def _instructions(code: CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code))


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


@_once_per_site
def is_statement(frame: FrameType) -> bool:
    """Whether the call that this frame is making has its value thrown away."""
    after = next((each for each in _instructions(frame.f_code) if each.offset > frame.f_lasti), None)
    return after is not None and after.opname == "POP_TOP"


def discards_value(frame: FrameType, function: Callable[..., object]) -> bool:
    """Whether this frame calls `function` itself, as a statement of its own, outside a REPL."""
    if not is_statement(frame) or is_internal(frame):
        return False
    name = _called_name(frame)
    return name is None or name == function.__name__ or frame.f_locals.get(name, frame.f_globals.get(name)) is function


@_once_per_site
def _called_name(frame: FrameType) -> str | None:
    """In `kept.extend(map(summary, fits))` it is `extend`, so the value that goes is another function's."""
    span, steps = _call_at(frame.f_code, frame.f_lasti)
    called = [each.argval for each in steps if each.opcode in _LOADS and span and (_span(each) or span)[0] == span[0]]
    return called[-1] if called else None
