"""A document as its header, its prose and its chunks."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from rmodels.errors import DataError, RModelsError
from rmodels.language.nodes import Apply, Constant, Name, Node
from rmodels.language.parser import parse

_HEADER = re.compile(r"\s*---[ \t]*\n(?!\s*\n)(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.S)
_OPENING = re.compile(r"([\t >]*)(`{3,})\s*\{(\w+)([ ,].*)?\}\s*")
_YAML_OPTION = re.compile(r"\s*([\w.-]+):\s+(.*)")
# Code and a doubled backslash are matched first, so that they are passed over.
_BRACKETED = re.compile(r"(`+)[^`].*?\1|\\\\|(?P<display>\\[][])|(?P<inline>\\\( *| *\\\))", re.S)
_TRUTHS = {"T": True, "F": False, "true": True, "false": False, "yes": True, "no": False}

Options = dict[str, Node]
"""By knitr's names, such as `fig.width`."""


class Prose(NamedTuple):
    text: str
    line: int


class Chunk(NamedTuple):
    code: str
    line: int
    """That of the first line of its code."""
    engine: str
    options: Options


class Document(NamedTuple):
    header: dict[str, str]
    """The YAML after each key of the top level."""
    pieces: list[Prose | Chunk]


def read_document(source: str) -> Document:
    found = _HEADER.match(source)
    entries = re.findall(r"^([\w-]+):(.*(?:\n(?:[ \t-].*)?$)*)", found[1], re.M) if found else []
    start = found.end() if found else 0
    lines = enumerate(source[start:].split("\n"), source.count("\n", 0, start) + 1)
    return Document({key: text.rstrip() for key, text in entries}, list(_pieces(lines)))


def _pieces(lines: Iterator[tuple[int, str]]) -> Iterator[Prose | Chunk]:
    prose: list[tuple[int, str]] = []
    for number, line in lines:
        if opening := _OPENING.fullmatch(line):
            yield from _prose(prose)
            yield _chunk(opening, number, lines)
            prose = []
        elif prose or line.strip():
            prose.append((number, line))
    yield from _prose(prose)


def _prose(lines: list[tuple[int, str]]) -> list[Prose]:
    return [Prose(_with_dollars("\n".join(text for _, text in lines).rstrip()), lines[0][0])] if lines else []


def _with_dollars(text: str) -> str:
    r"""Only R Markdown typesets `\[ \]` and `\( \)`."""
    return _BRACKETED.sub(lambda found: "$$" if found["display"] else "$" if found["inline"] else found[0], text)


def _chunk(opening: re.Match[str], number: int, lines: Iterator[tuple[int, str]]) -> Chunk:
    margin, fence, engine, written = opening.groups("")
    body = []
    for _, line in lines:
        if re.fullmatch(rf"[\t >]*{fence}`*\s*", line):
            break
        if line.startswith(margin + fence + "{"):
            raise DataError(f"the chunk at line {number} is not closed before the next one opens")
        body.append(line.removeprefix(margin))
    else:
        raise DataError(f"the chunk at line {number} is never closed")
    count = next((place for place, line in enumerate(body) if not line.startswith("#|")), len(body))
    piped = [line[2:] for line in body[:count]]
    is_yaml = bool(piped and _YAML_OPTION.fullmatch(piped[0]))
    try:
        options = _r_options(written) | (yaml_options("\n".join(piped)) if is_yaml else _r_options(" ".join(piped)))
    except RModelsError as error:
        raise DataError(f"the options of the chunk at line {number} cannot be read: {error}") from None
    return Chunk("\n".join(body[count:]), number + count + 1, engine.lower(), options)


def _r_options(text: str) -> Options:
    """The label may come first, with no quotes and no name."""
    first, _, rest = (text := text.strip(" ,")).partition(",")
    label: Options = {} if "=" in first or not first else {"label": Constant(first.strip(" '\""))}
    call = parse(f"list({text if '=' in first else rest})")
    assert isinstance(call, Apply)
    return label | options_of(call)


def options_of(call: Apply) -> Options:
    return {
        name: Constant(_TRUTHS[value.name]) if value in (Name("T"), Name("F")) and isinstance(value, Name) else value
        for name, value in call.arguments
        if name
    }


def yaml_options(text: str) -> Options:
    """Quarto's `fig-width: 5`, of which only options on one line matter here."""
    found = (_YAML_OPTION.fullmatch(line) for line in textwrap.dedent(text).split("\n"))
    return {each[1].replace("-", "."): _yaml_value(each[2]) for each in found if each}


def _yaml_value(text: str) -> Node:
    if text.startswith("!expr "):
        return parse(unquoted(text.removeprefix("!expr ")))
    word = text.partition(" #")[0].strip()
    if re.fullmatch(r"\d+\.?\d*", word):
        return Constant(float(word))
    return Constant(_TRUTHS.get(word.lower(), unquoted(text)))


def unquoted(text: str) -> str:
    found = re.fullmatch(r"""(["'])(.*)\1""", text.strip(), re.S)
    return found[2] if found else text.strip()
