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
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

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


def printed_lines(path: Path, arguments: Sequence[str]) -> list[PrintedLine]:
    """The script's output, each line with the number of the statement's first line that printed it."""
    lines: list[PrintedLine] = []
    unfinished, number = "", 1
    with contextlib.redirect_stdout(io.StringIO()) as output:
        for number in run_statements(path, arguments, echo=False):
            *whole, unfinished = (unfinished + output.getvalue()).split("\n")
            lines += [PrintedLine(text, number) for text in whole]
            output.seek(0)
            output.truncate()
    return [*lines, PrintedLine(unfinished, number)] if unfinished else lines


def run_statements(path: Path, arguments: Sequence[str], echo: bool) -> Iterator[int]:
    """Run the script's statements, and yield the line number of each once it has run."""
    with tokenize.open(path) as file:
        source = file.read()
    linecache.checkcache(str(path))
    lines, echoed = source.split("\n"), 0
    with _as_main(path, arguments) as scope:
        for position, statement in enumerate(ast.parse(source, str(path)).body):
            if echo:
                for number in range(echoed, statement.end_lineno or 0):
                    if lines[number].strip():
                        print("+" if number >= statement.lineno else ">", lines[number])
                echoed = statement.end_lineno or 0
            try:
                _execute(statement, str(path), scope, is_first=not position)
            except SystemExit as stop:
                if stop.code:
                    raise RuntimeError(f"the script exited with {stop.code!r}") from None
                yield statement.lineno
                return
            yield statement.lineno


def _execute(statement: ast.stmt, filename: str, scope: dict[str, object], is_first: bool) -> None:
    if not isinstance(statement, ast.Expr):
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
