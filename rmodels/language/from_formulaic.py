"""formulaic's formulas as R text. Their Python expressions are parsed and translated, and never run."""

import ast
import re
from typing import TYPE_CHECKING

from rmodels.errors import FormulaError
from rmodels.language.deparser import backticked, deparse
from rmodels.language.nodes import Apply, Constant, Name, Node, Unary, call_node, joined

if TYPE_CHECKING:
    from formulaic.parser.types import Factor

PYTHON_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.Mod: "%%",
    ast.FloorDiv: "%/%", ast.MatMult: "%*%", ast.BitAnd: "&", ast.BitOr: "|", ast.And: "&&", ast.Or: "||",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.In: "%in%",
    ast.USub: "-", ast.UAdd: "+", ast.Invert: "!", ast.Not: "!",
}  # fmt: skip
_QUOTED = re.compile(r"""("[^"]*"|'[^']*')|`([^`]*)`""")


def is_formulaic(source: object) -> bool:
    """Whether an object is formulaic's, found without importing it."""
    return type(source).__module__.partition(".")[0] == "formulaic"


def formulaic_text(source: object) -> str:
    """The R text of a `Formula` or a `ModelSpec`."""
    response, terms = _terms(getattr(source, "lhs", None)), _terms(getattr(source, "rhs", source))
    predictors = " + ".join(term for term in terms if term != "1") or "1"
    left = f"cbind({', '.join(response)})" if len(response) > 1 else "".join(response)
    return f"{left} ~ {predictors}{'' if '1' in terms else ' - 1'}"


def _terms(side: object) -> list[str]:
    from formulaic import ModelSpec, SimpleFormula

    if side is None:
        return []
    formula = side.formula if isinstance(side, ModelSpec) else side
    if not isinstance(formula, SimpleFormula):
        raise FormulaError("invalid formula: give formulaic's Formula or ModelSpec, with one part on each side of '~'")
    return [":".join(map(_factor, term.factors)) for term in formula]


def _factor(factor: "Factor") -> str:
    if factor.eval_method.value == "lookup":
        return backticked(factor.expr)
    python = _QUOTED.sub(lambda found: found[1] or f"Q({found[2]!r})", factor.expr)
    node = _translated(ast.parse(python.strip(), mode="eval").body)
    return deparse(node if isinstance(node, Name | Constant | Apply) else call_node("I", node))


def _translated(source: ast.expr) -> Node:
    """Only what means the same in both languages. An index, for one, would be off by one."""
    match source:
        case ast.Constant(bool() | str() | None as value):
            return Constant(value)
        case ast.Constant(int() | float() as number):
            return Constant(float(number))
        case ast.Name() | ast.Attribute(ast.Name("contr")):
            return Name(ast.unparse(source))
        case ast.Attribute(ast.Name("np"), "pi"):
            return Name("pi")
        case ast.List(items) | ast.Tuple(items):
            return call_node("c", *map(_translated, items))
        case ast.UnaryOp(sign, operand):
            return Unary(PYTHON_OPERATORS[type(sign)], _translated(operand))
        case ast.BinOp(left, symbol, right) | ast.Compare(left, [symbol], [right]) if type(symbol) in PYTHON_OPERATORS:
            return joined(PYTHON_OPERATORS[type(symbol)], map(_translated, (left, right)))
        case ast.Call(ast.Name() | ast.Attribute(ast.Name("np" | "numpy")) as function, positional, keywords):
            named = {keyword.arg or "**": _translated(keyword.value) for keyword in keywords}
            arguments = (*((None, _translated(each)) for each in positional), *named.items())
            return Apply(ast.unparse(function), arguments)
    raise FormulaError(f"cannot read the Python expression {ast.unparse(source)} in a formula: make it a column first")
