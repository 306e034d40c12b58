"""Mathematics in labels: R's plotmath, written as matplotlib's mathtext."""

import unicodedata
from collections.abc import Iterable

import numpy as np

from rmodels.core.boundary import public
from rmodels.evaluation.environment import Environment
from rmodels.evaluation.evaluate import evaluate
from rmodels.language.deparser import deparse
from rmodels.language.nodes import Apply, Chain, Constant, Name, Node, Unary, rewritten
from rmodels.language.parser import parse
from rmodels.printing.render import label_text
from rmodels.printing.result import Result
from rmodels.values.kinds import to_python

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi "
    "psi omega"
)
_SYMBOLS = {
    spell(name): unicodedata.lookup(f"GREEK {case} LETTER {name.replace('mb', 'm')}")
    for name in _LETTERS.split()
    for spell, case in ((str.lower, "SMALL"), (str.title, "CAPITAL"))
} | {"infinity": "∞", "degree": "°", "partialdiff": "∂", "nabla": "∇", "cdots": "⋯", "ldots": "…", "...": "…"}
_OPERATORS = {
    "*": "", "~": r"\ ", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "%*%": "×", "%/%": "÷", "%+-%": "±", "%.%": "⋅",
    "%~~%": "≈", "%==%": "≡", "%prop%": "∝", "%~%": "∼", "%in%": "∈", "%->%": "→", "%<-%": "←",
}  # fmt: skip
_FORMS = {
    ("hat", 1): r"\hat{%s}", ("widehat", 1): r"\widehat{%s}", ("bar", 1): r"\overline{%s}", ("dot", 1): r"\dot{%s}",
    ("tilde", 1): r"\tilde{%s}", ("widetilde", 1): r"\widetilde{%s}", ("sqrt", 1): r"\sqrt{%s}", ("abs", 1): "|%s|",
    ("frac", 2): r"\frac{%s}{%s}", ("over", 2): r"\frac{%s}{%s}", ("atop", 2): r"\genfrac{}{}{0}{}{%s}{%s}",
    ("[", 2): "{%s}_{%s}", ("{", 1): "{%s}", ("group", 3): "%s%s%s", ("bgroup", 3): "%s%s%s",
    ("underline", 1): "%s", ("displaystyle", 1): "%s", ("scriptstyle", 1): "%s",
}  # fmt: skip
_FONTS = {"plain": "mathrm", "bold": "mathbf", "italic": "mathit", "bolditalic": "mathbfit"}
_LARGE = {"sum": r"\sum", "prod": r"\prod", "integral": r"\int", "lim": r"\lim"}
_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in " $%#_{}"}
    | {"\\": r"\backslash ", "^": "ˆ", "~": "∼", "-": "‐", "'": "’", "`": "‘", '"': "”", "\n": r"\ ", "\t": r"\ "}
)


class Expression(Result):
    """Labels that are drawn as mathematics."""

    nodes: tuple[Node, ...]

    def r_text(self, digits: int | None = None) -> str:
        return f"expression({', '.join(map(deparse, self.nodes))})\n"

    def __array__(self, dtype: object = None, copy: bool | None = None) -> np.ndarray:
        return np.fromiter(self.nodes, dtype=object)


@public
def expression(*labels: str) -> Expression:
    """Labels in R's notation for mathematics, for any title, axis, text or legend (R's `expression`).

    Args:
        *labels: Each is R text, such as "hat(beta)[1]" or "paste('Area in ', m^2)".

    >>> expression("hat(mu)", "x[i]^2")
    expression(hat(mu), x[i]^2)
    """
    return Expression(nodes=tuple(map(parse, labels)))


@public
def bquote(expr: str) -> Expression:
    """A label like those of `expression`, in which `.(x)` stands for the value of `x` (R's `bquote`).

    Args:
        expr: This is R text, such as "R^2 == .(round(r2, 2))".

    >>> bquote("n == .(2 + 3)")
    expression(n == 5)
    """

    def filled(node: Node) -> Node | None:
        if not (isinstance(node, Apply) and node.function == "."):
            return None
        value = to_python(evaluate(node.arguments[0][1], Environment.of(None, None)))
        return Constant(np.asarray(value, dtype=object).flat[0])

    return Expression(nodes=(rewritten(parse(expr), filled),))


def _mathtext(node: Node, font: str = "mathrm") -> str:
    match node:
        case Name(name) if name in _SYMBOLS:
            return _SYMBOLS[name]
        case Name(text) | Constant(str(text)):
            return rf"\{font}{{{text.translate(_ESCAPES)}}}" if text else r"\,"
        case Constant(value):
            return label_text(value)
        case Unary("(", inner):
            return f"({_mathtext(inner, font)})"
        case Unary(operator, inner):
            return _OPERATORS.get(operator, operator) + _mathtext(inner, font)
        case Chain((first, *others), operators):
            text = _mathtext(first, font)
            for operator, other in zip(operators, others):
                sign, right = _OPERATORS.get(operator, operator.translate(_ESCAPES)), _mathtext(other, font)
                if operator != "^":
                    text += ("-" if operator == "-" else sign) + right
                elif isinstance(first, Apply) and first.function == "[" and len(others) == 1:
                    text += f"^{{{right}}}"  # directly above the subscript
                else:
                    text = f"{{{text}}}^{{{right}}}"
            return text
    assert isinstance(node, Apply)
    name = node.function
    parts = [_mathtext(each, _FONTS.get(name, font)) for key, each in node.arguments if key != "sep"]
    if (name, len(parts)) in _FORMS:
        return _FORMS[name, len(parts)] % tuple(parts)
    if name == "paste" or name in _FONTS:
        return "".join(parts)
    if name in _LARGE and parts:
        return _LARGE[name] + "".join(f"{mark}{{{limit}}}" for mark, limit in zip("_^", parts[1:])) + " " + parts[0]
    listed = r",\ ".join(parts)
    return {"list": listed, "phantom": r"\ "}.get(name, f"{_mathtext(Name(name), font)}({listed})")


def label_of(value: object) -> str | Node:
    """One label, as text unless it is mathematics."""
    if isinstance(value, Expression):
        return value.nodes[0]
    return value if isinstance(value, Node) else label_text(value)


def typeset(labels: Iterable[object]) -> tuple[list[str], bool]:
    """Labels for matplotlib, and whether it must parse them. Text stays text, whatever dollar signs it holds."""
    given = [label_of(each) for each in labels]
    if all(isinstance(each, str) for each in given):
        return list(map(str, given)), False
    return [each.replace("$", r"\$") if isinstance(each, str) else f"${_mathtext(each)}$" for each in given], True
