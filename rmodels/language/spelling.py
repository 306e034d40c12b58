"""Python source and values in R's spelling, for `Call:` and `data:` lines."""

import ast
from collections.abc import Mapping
from typing import Any, cast

import numpy as np

from rmodels.errors import RModelsError
from rmodels.language.formula import Formula
from rmodels.language.from_formulaic import PYTHON_OPERATORS
from rmodels.language.nodes import EMPTY, Apply, Chain, Constant, Name, Node, Unary, call_node, joined
from rmodels.language.parser import parse, parse_script

_MODULES = frozenset(("np", "numpy", "pd", "pandas", "math", "rm", "rmodels", "base"))
_RENAMED = {
    "DataFrame": "data.frame", "array": "c", "dict": "list", "len": "length", "where": "ifelse",
    "nan": "NA", "inf": "Inf", "Categorical": "factor", "column_stack": "cbind",
}  # fmt: skip
_DOTTED = ("na_omit", "na_exclude", "na_fail", "na_pass", "inverse_gaussian")
_LONGEST_LITERAL = 20


def r_name(python_name: str) -> str:
    """`se_fit` is `se.fit`, and `lambda_` is `lambda`."""
    return python_name.rstrip("_").replace("_", ".")


def python_name(name: str) -> str:
    """`se.fit` is `se_fit`, and `scale.` is `scale`."""
    return "lambda_" if name == "lambda" else name.rstrip(".").replace(".", "_")


def spell_value(value: Any, is_r_text: bool = False) -> Node:
    """A value as R would write it, or its kind if it is too large for that."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str) and is_r_text:
        try:
            return parse(value)
        except RModelsError:  # the fit reports it; a call line never fails
            return Constant(value)
    if value is None or isinstance(value, str | bool):
        return Constant(value)
    if isinstance(value, int | float):
        return Constant(float(value))
    if isinstance(value, Formula):
        return value.node
    if isinstance(value, dict) and len(value) <= _LONGEST_LITERAL:
        return Apply("list", tuple((str(key), spell_value(item)) for key, item in value.items()))
    if isinstance(value, list | tuple | range) and len(value) <= _LONGEST_LITERAL:
        return call_node("c", *(Name("NA") if item is None else spell_value(item) for item in value))
    if callable(value) and hasattr(value, "__name__"):
        return Name(r_name(value.__name__))
    if hasattr(type(value), "r_spelling"):
        return value.r_spelling()
    return Name(f"<{type(value).__name__}>")


def with_r_spelling(source: ast.expr, spellings: Mapping[str, str]) -> ast.expr:
    """The source, with R's own text for each part that a port's `R_SPELLING` has."""

    class Respelling(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if not isinstance(node, ast.expr) or (text := spellings.get(ast.unparse(node))) is None:
                return self.generic_visit(node)
            verbatim = ast.Name(text)
            vars(verbatim)["r_node"] = Name(text) if isinstance(node, ast.Name) else parse_script(text).arguments[0][1]
            return verbatim

    return cast(ast.expr, Respelling().visit(source)) if spellings else source


def spell_source(source: ast.expr) -> Node:
    """A Python expression as the R expression that it ports."""
    match source:
        case ast.Name() if hasattr(source, "r_node"):
            return source.r_node
        case ast.Constant(value):
            return spell_value(value, isinstance(value, str) and "~" in value)
        case ast.Name(name):
            return Name(r_name(name) if name.startswith(("contr_", "psi_")) or name in _DOTTED else name)
        case ast.Attribute(ast.Name(module), name) if module in _MODULES:
            return spell_source(ast.Name(_RENAMED.get(name, name)))
        case ast.Attribute(target, "values"):
            return spell_source(target)
        case ast.Attribute(target, name):
            return call_node("$", spell_source(target), Name(name.removesuffix("_")))
        case ast.List(items) | ast.Tuple(items):
            spelled = (spell_source(item) for item in items)
            return call_node("c", *(Name("NA") if item == Constant(None) else item for item in spelled))
        case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
            names = (str(getattr(key, "value", "")) for key in keys)
            return Apply("list", tuple(zip(names, map(spell_source, values))))
        case ast.UnaryOp(operator, operand):
            return Unary(PYTHON_OPERATORS[type(operator)], spell_source(operand))
        case ast.BinOp(left, symbol, right) | ast.Compare(left, [symbol], [right]) if type(symbol) in PYTHON_OPERATORS:
            return joined(PYTHON_OPERATORS[type(symbol)], map(spell_source, (left, right)))
        case ast.BoolOp(connective, values):
            return joined(PYTHON_OPERATORS[type(connective)], map(spell_source, values))
        case ast.Subscript(target, index):
            return _subscript(target, index)
        case ast.Call(ast.Attribute(target, "to_numpy" | "copy" | "to_list" | "tolist")):
            return spell_source(target)
        case ast.Call(ast.Attribute(target, "drop"), [ast.Subscript(ast.Attribute(_, "index"), rows)]):
            return call_node("[", spell_source(target), Unary("-", _position(rows)), EMPTY)
        case ast.Call(ast.Name() | ast.Attribute()):
            return _call(source)
    return Name(ast.unparse(source))


def _call(source: ast.Call) -> Node:
    positional = [spell_source(argument) for argument in source.args]
    match source.func:
        case ast.Attribute(ast.Name(module), name) if module in _MODULES:
            pass
        case ast.Attribute(target, name):  # x.mean() is mean(x)
            positional.insert(0, spell_source(target))
            name = {"dropna": "na_omit"}.get(name, name)
        case function:
            name = ast.unparse(function)
    name = _RENAMED.get(name, name if name.startswith("ols_") else r_name(name))
    match name, positional:
        case ("data.frame" | "c" | "cbind", [Apply("list" | "c", arguments)]):
            return Apply(name, arguments)
        case ("attached", [Constant(str(column)), *_]):
            return Name(column)
        case ("colon" | "is.in", [left, right]):
            return Chain((left, right), (":" if name == "colon" else "%in%",))
        case ("not", [operand]):
            return Unary("!", operand)
        case ("range", [start, Constant(float(stop)), Constant(float(step))]):
            return call_node("seq", start, Constant(stop - 1), Constant(step))
        case ("range", [Constant(float(stop))]):
            return Chain((Constant(0.0), Constant(stop - 1)), (":",))
        case ("range", [start, Constant(float(stop))]):
            return Chain((start, Constant(stop - 1)), (":",))
        case ("range", [stop]):
            return Chain((Constant(0.0), Chain((stop, Constant(1.0)), ("-",))), (":",))
        case ("range", [start, Chain((stop, Constant(1.0)), ("+",))]):
            return Chain((start, stop), (":",))
    named = {r_name(keyword.arg): spell_source(keyword.value) for keyword in source.keywords if keyword.arg}
    return Apply(name, (*((None, argument) for argument in positional), *named.items()))


def _subscript(target: ast.expr, index: ast.expr) -> Node:
    match target, index:
        case ast.Call(ast.Name("at") | ast.Attribute(_, "at"), [whole]), ast.List(parts):
            return call_node("[[", spell_source(whole), *map(spell_source, parts))
        case ast.Call(ast.Name("at") | ast.Attribute(_, "at"), [whole]), _:
            parts = index.elts if isinstance(index, ast.Tuple) else [index]
            return call_node("[", spell_source(whole), *map(_r_index, parts))
        case ast.Attribute(table, "iloc" | "loc" as indexer), _:
            parts = index.elts if isinstance(index, ast.Tuple) else [index, ast.Slice()]
            return call_node("[", spell_source(table), *(_position(part, indexer) for part in parts))
        case _, ast.Constant(str(column)):
            return call_node("$", spell_source(target), Name(column))
        case _, ast.List([ast.Constant(str()), *_]):
            return call_node("[", spell_source(target), EMPTY, spell_source(index))
        case _, ast.Tuple(parts):
            return call_node("[", spell_source(target), *(_position(part) for part in parts))
        case ast.Name(), ast.Compare() | ast.BinOp(_, ast.BitAnd() | ast.BitOr()):
            # A mask made from the target's own columns picks rows of a table: d[d$x > 1, ].
            indexed = (getattr(node, "value", None) for node in ast.walk(index))
            if any(isinstance(node, ast.Name) and node.id == ast.unparse(target) for node in indexed):
                return call_node("[", spell_source(target), spell_source(index), EMPTY)
    return call_node("[", spell_source(target), _position(index))


def _r_index(index: ast.expr) -> Node:
    """An index of `at(x)[...]`, which is R's already."""
    if not isinstance(index, ast.Slice):
        return spell_source(index)
    return joined(":", map(spell_source, (index.lower, index.upper))) if index.lower and index.upper else EMPTY


def _position(index: ast.expr, indexer: str = "iloc") -> Node:
    """Python's positions from 0 as R's from 1."""
    match index:
        case ast.Slice(None, None, None):
            return EMPTY
        case _ if indexer == "loc":
            pass
        case ast.Constant(int(position)):
            return Constant(position + 1.0)
        case ast.BinOp(rows, ast.Sub(), ast.Constant(1)):
            return spell_source(rows)
        case ast.UnaryOp(ast.USub()):  # R's -1 would leave the first out
            return Name(ast.unparse(index))
        case ast.List(items):
            return call_node("c", *(_position(item) for item in items))
        case ast.Slice(ast.Constant(1), None, None):
            return Unary("-", Constant(1.0))
        case ast.Slice(ast.Constant() | None as lower, ast.Constant() | ast.Name() as upper, None):
            return Chain((_position(lower) if lower else Constant(1.0), spell_source(upper)), (":",))
    return spell_source(index)
