"""A whole script: its statements in order, a mark for each that has no port, and the imports."""

import ast
import re
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rmodels.base.control import PORT_HEADER
from rmodels.ggplot.arguments import INSTALL
from rmodels.language.deparser import deparse
from rmodels.language.nodes import Block, Constant, Node, Statement, call_node, functions_in
from rmodels.language.parser import parse_script
from rmodels.porting import expressions, statements
from rmodels.porting.context import Context, Target, Use
from rmodels.porting.methods import with_methods
from rmodels.porting.python import INDENT, WIDTH, Line, comments, filled, literal
from rmodels.porting.rules import CHANGES_STATE, ONLY_SHOWS, ONLY_SHOWS_PREFIXES, Unported
from rmodels.porting.scopes import assignments_in, in_own_scope, root_of
from rmodels.porting.simplify import ASSIGNMENTS, parts_of, simplified


class Mark(NamedTuple):
    """A statement that has no port."""

    line: int
    reason: str
    stops: bool
    """Whether the port stops when it gets there, or only warns."""


class Port(NamedTuple):
    text: str
    source_lines: list[int]
    """For each line of the text, the line of R that it came from, or 0."""
    marks: list[Mark]


def port(source: str, folder: Path | None = None) -> Port:
    """Translate an R script. `folder` is where the files that it names in `source` and `load` are looked for."""
    porter = Porter(folder)
    lines = porter.translate(porter.read(source))
    return porter.written([*porter.heading(), *lines])


class Porter(Context):
    """Ports one script, or the chunks of one document: `read` them all, `translate` each, and add the `heading`."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(folder)
        self.marks: list[Mark] = []
        self.line = 0

    def read(self, source: str, first_line: int = 1) -> Block:
        """Parse some R, and learn its variables."""
        script = parse_script(source, first_line)
        simple = Block.of(replace(each, node=each.node and _simplified(each.node)) for each in script.statements)
        simple = with_methods(simple)
        self.declare(simple)
        return simple

    def translate(self, script: Block, use: Use = Use.PRINT) -> list[Line]:
        lines: list[Line] = []
        for statement in script.statements:
            self.preamble, self.helpers = [], set(self.modules.values())
            ported = self._statement(statement, use)
            if (names := _names_in(ported)) is None:
                ported = self._marked(statement, Unported("it is too long or too deeply nested for Python"), use)
                names = _names_in(ported)
            preamble = [replace(each, source_line=statement.line) for each in self.preamble]
            lines += [*[Line()] * statement.follows_blank, *preamble, *ported]
            self.needed.update(names or (), _names_in(preamble) or ())
        return lines

    def expression(self, node: Node) -> ast.expr:
        return expressions.translate(self, node)

    def body(self, node: Node, use: Use | Target) -> list[Line]:
        every = node.statements if isinstance(node, Block) else (Statement(node),)
        if not any(each.node for each in every) and use is not Use.NOTHING:
            every += (Statement(Constant(None)),)
        last = max((place for place, each in enumerate(every) if each.node), default=0)
        lines: list[Line] = []
        for place, statement in enumerate(every):
            lines += [Line()] * (statement.follows_blank and place > 0)
            lines += self._statement(statement, use if place == last else Use.NOTHING)
        return lines

    def _statement(self, statement: Statement, use: Use | Target) -> list[Line]:
        if statement.node is None:
            return [Line(comment=statement.comment)]
        line = self.line if self.is_sourced else statement.line or self.line
        with self.setting(before=[], line=line):
            marks = len(self.marks)
            try:
                lines = statements.translate(self, statement.node, use)
                lines = self.before + _with_comment(lines, statement.comment)
            except (Unported, RecursionError) as error:
                del self.marks[marks:]
                reason = error if isinstance(error, Unported) else Unported("it is too deeply nested")
                lines = self._marked(statement, reason, use)
        return [each if each.source_line else replace(each, source_line=line) for each in lines]

    def _marked(self, statement: Statement, error: Unported, use: Use | Target) -> list[Line]:
        """The R as a comment, and a call that warns or stops."""
        assert statement.node is not None
        stops = use is Use.RETURN or isinstance(use, Target) or not self._only_shows(statement.node)
        line = self.line or statement.line
        self.marks.append(Mark(line, str(error), stops))
        for target, _ in assignments_in(in_own_scope(statement.node), "<-"):
            self.scope.bound.add(root_of(target))  # one mark is enough
        source = f"{statement.source or deparse(statement.node)} {statement.comment}".strip()
        notice = self.call("unported" if stops else "skipped", literal(str(error)))
        return [replace(each, source_line=line) for each in (*comments(source), Line("", notice))]

    def _only_shows(self, node: Node, seen: frozenset[str] = frozenset()) -> bool:
        """Whether a statement can be left out with no change to what follows."""
        called = {name.rpartition("::")[2] for name in functions_in(node)}
        if called.intersection(("<<-", ":=") if seen else (*ASSIGNMENTS, ":=", "for")):
            return False
        if called.intersection(CHANGES_STATE.difference(("return", "stop", "break", "next") if seen else ())):
            return False
        for name in called - seen:
            if definition := self.definition(name):
                if not self._only_shows(definition, seen | called):
                    return False
            elif self.survey.calls["set.seed"] and self._may_draw(name):  # with no seed, any stream will do
                return False
        return True

    def _may_draw(self, name: str) -> bool:
        if found := self.known(name):
            return found.is_random
        is_syntax = name in ("if", "function", "switch", "return", "for", "while") or not re.match(r"[\w.]", name)
        return not (is_syntax or name in ONLY_SHOWS or name.startswith(ONLY_SHOWS_PREFIXES))

    def heading(self) -> list[Line]:
        """The imports and the table of R's spellings, for all that has been translated."""
        lines = [Line(comment=PORT_HEADER), Line()]
        imports = {name: module for name, module in self.imports.items() if name in self.needed}
        if "rmodels.ggplot" in imports.values():
            lines.insert(1, Line(comment=f"# Its figures are drawn by plotnine: {INSTALL}"))
        for module, name in sorted(pair for pair in self.modules.items() if pair[1] in self.needed):
            package, _, own = module.rpartition(".")
            lines.append(Line(f"from {package} import {own}" + f" as {name}" * (name != own)))
        for module in sorted(set(imports.values())):
            names = sorted((name for name, home in imports.items() if home == module), key=str.casefold)
            text = f"from {module} import {', '.join(names)}"
            lines.append(Line(text if len(text) <= WIDTH else f"from {module} import (\n{filled(names, INDENT)}\n)"))
        if self.r_spelling:
            pairs = [
                f"{ast.unparse(literal(key))}: {ast.unparse(literal(text))}" for key, text in self.r_spelling.items()
            ]
            text = f"R_SPELLING = {{{', '.join(pairs)}}}"
            lines += [Line(), *comments("Output such as a Call: line shows these as R wrote them.")]
            lines.append(Line(text if len(text) <= WIDTH else f"R_SPELLING = {{\n{filled(pairs, INDENT)}\n}}"))
        return [*lines, Line()]

    def written(self, lines: list[Line]) -> Port:
        """The lines as text, with no blank line doubled or opening a block."""
        kept: list[tuple[str, int]] = []
        opens = True
        for line in lines:
            if line.head.startswith("def "):  # a blank line goes above it and its comments
                place = len(kept)
                while place and kept[place - 1][0].lstrip().startswith("#"):
                    place -= 1
                if place and kept[place - 1][0] and not kept[place - 1][0].endswith(":"):
                    kept.insert(place, ("", 0))
            if line.is_code or line.comment or not opens:
                kept += [(text, line.source_line) for text in line.text()]
            opens = (line.head + line.tail).endswith(":") if line.is_code else not line.comment
        text = "".join(f"{each}\n" for each, _ in kept).rstrip("\n") + "\n"
        return Port(text, [number for _, number in kept], self.marks)


def _simplified(node: Node) -> Node:
    with suppress(RecursionError):
        if _is_shallow(simple := simplified(node)):
            return simple
    return call_node("<a pipe of so many steps>")


def _is_shallow(node: Node, room: int = 150) -> bool:
    return room > 0 and all(_is_shallow(each, room - 1) for each in parts_of(node))


def _with_comment(lines: list[Line], comment: str) -> list[Line]:
    first = next((place for place, line in enumerate(lines) if line.is_code), None)
    if not comment:
        return lines
    if first is None:
        return [*lines, Line(comment=comment)]
    return [*lines[:first], replace(lines[first], comment=comment), *lines[first + 1 :]]


def _names_in(lines: list[Line]) -> set[str] | None:
    """The names that some Python uses, or None if Python cannot compile it."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse("\n".join(text for line in lines for text in line.text()))
            compile(tree, "<port>", "exec", dont_inherit=True)
    except (SyntaxError, RecursionError, MemoryError):
        return None
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
