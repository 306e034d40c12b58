"""The pieces of a document, ported. One `Porter` sees them all, because chunks share their variables."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rmodels.errors import RModelsError
from rmodels.language.deparser import deparse
from rmodels.language.nodes import CALL, Apply, Block, Constant, Name, Node, Unary, call_node, functions_in
from rmodels.porting.context import Use
from rmodels.porting.documents.reading import Chunk, Document, Options, Prose, options_of, yaml_options
from rmodels.porting.python import Line, comments, literal, suite
from rmodels.porting.scopes import R_VALUE, UNKNOWN
from rmodels.porting.script import Mark, Porter

_INLINE = re.compile(r"(?<!`)`(?:r|\{r\})[ #]([^`]+)`")
_QUARTOS_WORDS = {"output": "results"}
_FIGURE_SIZE = (7.0, 5.0)


class Inline(NamedTuple):
    """R within a sentence."""

    source: str
    value: ast.expr
    before: list[Line]
    """What must run first, such as the loading of a data set."""


class Text(NamedTuple):
    parts: list[str | Inline]


class Code(NamedTuple):
    lines: list[Line]
    options: dict[str, object]
    """Those that are constants."""
    starts_figures: bool = False
    """Whether the size or the layout of figures differs from what the chunk before has left."""

    @property
    def figure_size(self) -> tuple[float, ...]:
        width, height = (self.options.get(f"fig.{side}") for side in ("width", "height"))
        width = width if isinstance(width, float) else _FIGURE_SIZE[0]
        height = width * shape if isinstance(shape := self.options.get("fig.asp"), float) else height
        return width, height if isinstance(height, float) else _FIGURE_SIZE[1]


class Listing(NamedTuple):
    """Code that is shown and not run."""

    code: str
    language: str


Cell = Text | Code | Listing


class DocumentPorter:
    def __init__(self, document: Document, folder: Path | None, runs_inline: bool) -> None:
        self.porter, self.runs_inline = Porter(folder), runs_inline
        self.labelled = {each.options.get("label"): each for each in document.pieces if isinstance(each, Chunk)}
        self.defaults = yaml_options(document.header.get("execute", "") + "\n" + document.header.get("format", ""))
        self.size: tuple[float, ...] | None = _FIGURE_SIZE
        # All is read before any is ported: a function may use a variable that a later chunk makes.
        self.read = [(each, self._read(each)) for each in map(self._completed, document.pieces)]

    def cells(self) -> Iterator[Cell]:
        for piece, blocks in self.read:
            if isinstance(piece, Prose):
                yield self._text(piece, blocks)
            elif blocks:
                yield self._code(piece, blocks[0])
            elif Constant(False) not in (piece.options.get("echo"), piece.options.get("include")):
                yield self._listing(piece)

    def _mark(self, line: int, reason: str) -> None:
        self.porter.marks.append(Mark(line, reason, stops=False))

    def _completed(self, piece: Prose | Chunk) -> Prose | Chunk:
        """A chunk with the document's default options, and with the code of any chunk that it names."""
        if isinstance(piece, Prose):
            return piece
        options = {_QUARTOS_WORDS.get(name, name): each for name, each in (self.defaults | piece.options).items()}
        if (named := options.get("ref.label")) in self.labelled and named is not None:
            piece = self.labelled[named]
        elif named or "child" in options or "file" in options or "code" in options:
            self._mark(piece.line - 1, "this chunk takes its code from elsewhere, so put that in by hand")
        return piece._replace(options=options)

    def _read(self, piece: Prose | Chunk) -> list[Block]:
        """A chunk's code, unless it is not to run, or each inline expression of some prose."""
        if isinstance(piece, Prose):
            return [self._read_inline(piece, each) for each in _INLINE.finditer(piece.text)]
        if piece.options.get("eval") == Constant(False):
            return []
        if piece.engine != "r":
            if piece.engine in ("python", "bash", "sh", "sql", "stan", "rcpp", "julia"):
                self._mark(piece.line - 1, f"a chunk of {piece.engine} is shown and not run")
            return []
        block = self.porter.read(piece.code, piece.line)
        for statement in block.statements:
            self.defaults |= _defaults_in(statement.node)
        return [block]

    def _read_inline(self, prose: Prose, found: re.Match[str]) -> Block:
        line = prose.line + prose.text.count("\n", 0, found.start())
        try:
            return self.porter.read(found[1], line)
        except RModelsError:
            self._mark(line, "this inline R cannot be parsed")
            return Block.of(())

    def _text(self, prose: Prose, blocks: list[Block]) -> Text:
        parts: list[str | Inline] = []
        start = 0
        for found, block in zip(_INLINE.finditer(prose.text), blocks):
            runs = self.runs_inline or functions_in(block) & {"<-", "<<-"}
            parts += [prose.text[start : found.start()], self._inline(found[0], block) if runs else found[0]]
            start = found.end()
        return Text([*parts, prose.text[start:]])

    def _inline(self, source: str, block: Block) -> str | Inline:
        """What has no port stays in the sentence as it was written."""
        if not block.arguments:
            return source
        marks = self.porter.marks
        count, lines = len(marks), self.porter.translate(block, Use.NOTHING)
        if len(marks) > count:
            marks[count:] = [each._replace(stops=False) for each in marks[count:]]
            return source
        if lines and lines[-1].value and not lines[-1].head and not lines[-1].depth:
            return Inline(source, lines[-1].value, lines[:-1])
        return Inline(source, literal(None), lines)

    def _code(self, chunk: Chunk, block: Block) -> Code:
        options = chunk.options
        if options.get("error") == Constant(True):
            block = Block.of(replace(each, node=each.node and _tried(each.node)) for each in block.statements)
        lines = self._guarded(chunk, self.porter.translate(block))
        for name in ("echo", "include", "results", "fig.width", "fig.height"):
            if not isinstance(options.get(name, Constant(None)), Constant):
                self._mark(chunk.line - 1, f"the chunk option {name} is computed, so it keeps its default")
        code = Code(lines, {name: each.value for name, each in options.items() if isinstance(each, Constant)})
        code = code._replace(starts_figures=code.figure_size != self.size)
        self.size = None if functions_in(block) & {"par", "layout"} else code.figure_size
        return code

    def _guarded(self, chunk: Chunk, lines: list[Line]) -> list[Line]:
        """The lines under the condition that `eval` gives, if it gives one."""
        condition = chunk.options.get("eval", Constant(True))
        if condition == Constant(True):
            return lines
        if isinstance(condition, Name) or (isinstance(condition, Unary) and condition.operator == "!"):
            test = self._inline("", self.porter.read(deparse(condition), chunk.line - 1))
            if isinstance(test, Inline):
                return [*test.before, Line("if ", test.value, ":", source_line=chunk.line - 1), *suite(lines)]
        reason = f"eval={deparse(condition)} has no port: choose which of this chunk's lines to run"
        self.porter.marks.append(Mark(chunk.line - 1, reason, stops=True))
        notice = Line("", self.porter.call("unported", literal(reason)), source_line=chunk.line - 1)
        self.porter.needed.add("unported")
        return [notice, *lines]

    def _listing(self, chunk: Chunk) -> Listing:
        """R that is not run is shown as Python if all of it ports. A copy ports it, since it assigns nothing."""
        if chunk.engine == "r":
            trial = deepcopy(self.porter, {id(each): each for each in (UNKNOWN, R_VALUE)})
            try:
                ported = trial.written(trial.translate(trial.read(chunk.code)))
            except RModelsError:
                return Listing(chunk.code, "r")
            if len(ported.marks) == len(self.porter.marks):
                return Listing(ported.text.rstrip(), "python")
        return Listing(chunk.code, chunk.engine)


def _defaults_in(node: Node | None) -> Options:
    match node:
        case Apply(function, ((_, Apply("$", ((_, Name(owner)), (_, Name("set"))))), *_)) if function == CALL:
            return options_of(node) if owner.endswith("opts_chunk") else {}
    return {}


def _tried(node: Node) -> Node:
    """With `error=TRUE`, a statement that fails shows its message and the document goes on."""
    is_setting_up = isinstance(node, Apply) and node.function in ("library", "require", "data", "attach")
    return node if is_setting_up or "function" in functions_in(node) else call_node("try", node)


def commented(cell: Text | Listing) -> list[Line]:
    """For a script: prose and listings as comments, with whatever inline R must run."""
    if isinstance(cell, Listing):
        return comments(f"Not run:\n{cell.code}")
    text = "".join(each if isinstance(each, str) else each.source for each in cell.parts)
    return comments(text) + [line for each in cell.parts if isinstance(each, Inline) for line in each.before]
