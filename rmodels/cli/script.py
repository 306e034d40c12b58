"""Run a script as Rscript does: each bare expression at the top level prints in R's format."""

import __future__

import ast
import contextlib
import io
import linecache
import os
import sys
import tokenize
import types
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rmodels.base.control import PORT_HEADER
from rmodels.language.parser import parse_script
from rmodels.printing.invisible import Invisible
from rmodels.printing.render import rprint


class PrintedLine(NamedTuple):
    text: str
    script_line: int


@contextlib.contextmanager
def saving_figures(path: Path | None) -> Iterator[None]:
    """Draw with no display, and afterwards write each figure as a page of `path`."""
    os.environ["MPLBACKEND"] = "agg"
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "More than .* figures|.*non-interactive")
            yield
    finally:
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot and pyplot.get_fignums() and path:
            from matplotlib.backends.backend_pdf import PdfPages

            with PdfPages(path) as pages:
                for number in pyplot.get_fignums():
                    pages.savefig(pyplot.figure(number))
        if pyplot:
            pyplot.close("all")


class Script(NamedTuple):
    """Python to run, which for an R file is its port."""

    path: Path
    source: str
    filename: str
    """What its code is compiled under."""
    shown: list[str]
    """The lines of the user's own file."""
    numbers: Sequence[int]
    """For each line of the Python, its line in the user's file, or 0."""
    ends: Mapping[int, int] = types.MappingProxyType({})
    """The last line of each R statement, by its first."""

    @classmethod
    def read(cls, path: Path) -> "Script":
        if path.suffix.lower() not in (".r", ".rmd", ".qmd"):
            with tokenize.open(path) as file:
                source = file.read()
            linecache.checkcache(str(path))
            return cls(path, source, str(path), source.split("\n"), range(1, source.count("\n") + 2))
        from rmodels.porting import documents, port
        from rmodels.porting.session import read_script

        is_document = documents.is_document(path)
        text, filename = read_script(path), f"{path} (ported)"
        ported = documents.port_document(text, path.parent, ".py") if is_document else port(text, path.parent)
        lines = [f"{line}\n" for line in ported.text.split("\n")]
        linecache.cache[filename] = (len(ported.text), None, lines, filename)  # Call: lines are read from there
        statements = () if is_document else parse_script(text).statements
        ends = {each.line: each.line + each.source.count("\n") for each in statements}
        return cls(path, ported.text, filename, text.split("\n"), ported.source_lines, ends)


def printed_lines(script: Script, arguments: Sequence[str]) -> list[PrintedLine]:
    """The script's output, each line with the number of the statement's first line that printed it."""
    lines: list[PrintedLine] = []
    unfinished, number = "", 1
    with contextlib.redirect_stdout(io.StringIO()) as output:
        for number in run_statements(script, arguments, echo=False):
            *whole, unfinished = (unfinished + output.getvalue()).split("\n")
            lines += [PrintedLine(text, number) for text in whole]
            output.seek(0)
            output.truncate()
    return [*lines, PrintedLine(unfinished, number)] if unfinished else lines


def run_statements(script: Script, arguments: Sequence[str], echo: bool) -> Iterator[int]:
    """Run the script's statements, and yield the line number of each once it has run."""
    statements, echoed = ast.parse(script.source, script.filename).body, 0
    is_port = script.source.startswith(PORT_HEADER)
    with _as_main(script.path, arguments) as scope:
        for position, statement in enumerate(statements):
            first, last = script.numbers[statement.lineno - 1], script.numbers[(statement.end_lineno or 0) - 1]
            if echo and first:
                last = max(last, script.ends.get(first, 0))
                for number in range(echoed, last):
                    if script.shown[number].strip():
                        print("+" if number >= first else ">", script.shown[number])
                echoed = max(echoed, last)
            try:
                _execute(statement, script.filename, scope, is_first=not position, prints=not is_port)
            except SystemExit as stop:
                if stop.code:
                    raise RuntimeError(f"the script exited with {stop.code!r}") from None
                yield first
                return
            yield first or 1


def _execute(statement: ast.stmt, filename: str, scope: dict[str, object], is_first: bool, prints: bool) -> None:
    if not (prints and isinstance(statement, ast.Expr)):
        # Each statement is compiled alone, so an earlier `from __future__ import annotations` must be passed on.
        flags = __future__.annotations.compiler_flag * (scope.get("annotations") is __future__.annotations)
        exec(compile(ast.Module([statement], []), filename, "exec", flags, dont_inherit=True), scope)
        return
    value = eval(compile(ast.Expression(statement.value), filename, "eval", dont_inherit=True), scope)
    if is_first and isinstance(statement.value, ast.Constant) and isinstance(value, str):
        scope["__doc__"] = value
    elif _is_visible(value):
        rprint(value)


def _is_visible(value: Any) -> bool:
    """As in R, drawing and setting options print nothing."""
    if isinstance(value, Invisible):
        return False
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) or getattr(value, "dtype", None) == "object":
        return not len(value) or any(_is_visible(item) for item in value)
    return value is not None and not type(value).__module__.startswith(("matplotlib", "mpl_toolkits"))


@contextlib.contextmanager
def _as_main(path: Path, arguments: Sequence[str]) -> Iterator[dict[str, object]]:
    """The globals of a fresh `__main__`, with `sys.argv` and `sys.path` as `python script.py` sets them."""
    module = types.ModuleType("__main__")
    module.__file__ = str(path)
    saved = sys.modules["__main__"], sys.argv, sys.path[:]
    sys.modules["__main__"], sys.argv = module, [str(path), *arguments]
    sys.path.insert(0, str(path.resolve().parent))
    try:
        yield vars(module)
    finally:
        sys.modules["__main__"], sys.argv, sys.path[:] = saved
