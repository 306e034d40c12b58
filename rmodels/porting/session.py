"""Statements that set a session up: packages, data sets, attached tables, other files, and housekeeping."""

import ast
import os
from pathlib import Path

from rmodels.errors import LimitError, RModelsError
from rmodels.language.deparser import deparse
from rmodels.language.nodes import Apply, Block, Constant, Name, Node, functions_in
from rmodels.language.parser import MAX_SCRIPT_LENGTH, parse_script
from rmodels.porting import library
from rmodels.porting.assignments import note_assigned
from rmodels.porting.context import Context, Target, Use
from rmodels.porting.python import Line, assigned, comments, literal
from rmodels.porting.rules import HOUSEKEEPING, IDLE_OPTIONS, Unported
from rmodels.porting.scopes import R_VALUE, UNKNOWN, root_of
from rmodels.porting.simplify import parts_of, simplified
from rmodels.reading.r_files import saved_names
from rmodels.reading.source import read_text

MAX_SOURCED = 50
_BRINGS = {"tidyverse": ("ggplot2", "dplyr", "tidyr", "readr"), "lmerTest": ("lme4",), "mgcv": ("nlme",)}
_BRINGS |= {"multcomp": ("MASS",), "arm": ("MASS", "lme4"), "alr4": ("car",), "AER": ("car",)}
_BRINGS |= dict.fromkeys(("tidymodels", "mosaic"), ("ggplot2", "dplyr"))


def translate(context: Context, node: Node, use: Use | Target) -> list[Line] | None:
    """The lines for such a statement, or None if it is of another kind."""
    if not isinstance(node, Apply) or isinstance(node, Block) or isinstance(use, Target):
        return None
    name = node.function.rpartition("::")[2]
    if node.function == "()" and isinstance(method := node.arguments[0][1], Apply) and method.function == "$":
        name = root_of(method).rpartition("::")[2]  # knitr::opts_chunk$set(...)
        return comments(deparse(node)) if name in HOUSEKEEPING else None
    if context.is_function(node.function):
        return None
    words = [_word(each) for key, each in node.arguments if key in (None, "package", "list") or name == "load"]
    match name:
        case "library" | "require" | "p_load":
            context.packages += [each for word in words for each in (*_BRINGS.get(word, ()), word)]
        case "rm" | "remove" if context.scope is context.script and not context.loops:
            return _removal(context, node, words)
        case "options" if idle := [pair for pair in node.arguments if _is_idle(pair[0])]:
            kept = tuple(pair for pair in node.arguments if pair not in idle)
            return context.body(Apply(name, kept), use) if kept else comments(deparse(node))
        case "setwd" if not all(map(context.known, functions_in(node))):  # such as RStudio's folder of the script
            return comments(deparse(node))
        case "assign":
            if context.scope is not context.script or len(node.arguments) != 2:
                raise Unported("assign() ports only at the top level, with a name and a value")
            context.has_unknown_variables = True
        case "data":
            return _data(context, node)
        case "source" if words:
            return _source(context, node)
        case "load":
            return _load(context, node)
        case "detach" if "package:" in deparse(node):
            package = deparse(node.arguments[0][1]).strip('"').removeprefix("package:")
            context.packages = [each for each in context.packages if each != package]
            return comments(deparse(node))
        case "attach" | "detach":
            lines = [Line("", context.expression(node))]
            context.survey.calls[name] += bool(context.loops) or context.scope is not context.script  # it may run again
            context.attached = max(0, context.attached + (1 if name == "attach" else -1))
            return lines
    return comments(deparse(node)) if name in HOUSEKEEPING else None


def _is_idle(option: str | None) -> bool:
    return option is not None and not IDLE_OPTIONS.isdisjoint((option, option.partition(".")[0]))


def _word(node: Node) -> str:
    return node.name if isinstance(node, Name) else str(node.value) if isinstance(node, Constant) else ""


def _removal(context: Context, node: Apply, words: list[str]) -> list[Line]:
    """Removing a variable matters only where it has hidden a data set or a column that is used later."""
    gone = context.script.bound.copy() if "ls()" in deparse(node) else context.script.bound.intersection(words)
    context.script.bound -= gone
    hiding = sorted(gone & context.survey.in_formulas) if context.survey.calls["attach"] else []
    forgotten = [Line("", context.call("forget", *(literal(context.spelt(name)) for name in hiding)))]
    return comments(deparse(node)) + forgotten * bool(hiding)


def _data(context: Context, node: Apply) -> list[Line]:
    named = dict(node.arguments)
    files = [each for key, each in node.arguments if key in (None, "list")]
    if not files:
        return comments(deparse(node))
    if not all(map(_word, files)) or isinstance(named.get("list"), Name):
        raise Unported("data() ports only when the data set's name is written out")
    package, lines = _word(named["package"]) if "package" in named else None, []
    for file in map(_word, files):
        for name in library.data_sets_in(file, [package] if package else context.packages):
            if name == file or name in context.survey.used_values:
                found = package or library.package_with(name, context.packages)
                value = context.read_data(name, found or library.likely_package(context.packages) or "datasets")
                lines.append(assigned(context.spelt(name), value))
                context.scope.values[name].append(R_VALUE)
                note_assigned(context, name, Constant(None))
    return lines


def _path(context: Context, node: Apply) -> Path | None:
    """The file beside the script that a call names, if it is there."""
    match parts_of(node):
        case (Constant(str(name)), *_) if context.folder is not None and os.path.isfile(context.folder / name):
            return context.folder / name
    return None


def read_script(path: Path) -> str:
    if path.stat().st_size > 4 * MAX_SCRIPT_LENGTH:
        raise LimitError(f"the script is past the limit of {MAX_SCRIPT_LENGTH:,} characters")
    return read_text(path, None, None)


def _source(context: Context, node: Apply) -> list[Line]:
    """The other file's statements are ported in place, so that the port needs no R file."""
    path = _path(context, node)
    if path is None or path.suffix.lower() != ".r" or context.scope is not context.script:
        raise Unported("source() ports only at the top level, for an .R file that is beside the script")
    context.sourced += 1
    if context.sourced > MAX_SOURCED:
        raise Unported(f"source() is past the limit of {MAX_SOURCED} files")
    try:
        script = simplified(parse_script(read_script(path)))
    except (RModelsError, OSError) as error:
        raise Unported(f"{path.name}: {str(error).splitlines()[0]}") from None
    context.declare(script)
    with context.setting(is_sourced=True):
        return [*comments(f"{deparse(node)}, ported in place:"), *context.body(script, Use.NOTHING), Line()]


def _load(context: Context, node: Apply) -> list[Line]:
    if context.scope is not context.script or not node.arguments:
        raise Unported("load() ports only at the top level")
    path = _path(context, node)
    try:
        names = saved_names(path) if path else None
    except RModelsError:
        names = None
    value = context.call("load", context.expression(node.arguments[0][1]))
    if names is None:
        context.has_unknown_variables = True
        return [Line("", context.call("define", value))]
    saved = context.fresh("saved")
    lines = [assigned(saved, value)]
    for name in names:
        lines.append(assigned(context.spelt(name), ast.Subscript(ast.Name(saved), literal(name))))
        context.script.values[name].append(UNKNOWN)
        note_assigned(context, name, Constant(None))
    return lines
