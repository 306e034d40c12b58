"""A model formula as a value."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar

from rmodels.errors import FormulaError
from rmodels.language.caller import Place
from rmodels.language.deparser import deparse_lines
from rmodels.language.from_formulaic import formulaic_text, is_formulaic
from rmodels.language.nodes import Apply, Chain, Constant, Name, Node, Unary, names_in, rewritten
from rmodels.language.parser import parse


@dataclass(frozen=True, repr=False, eq=False)
class Formula:
    """A parsed formula. It prints as R prints it, and is accepted wherever formula text is."""

    response: Node | None
    predictors: Node
    r_class: ClassVar[str] = "formula"

    @cached_property
    def node(self) -> Node:
        if self.response is None:
            return Unary("~", self.predictors)
        return Chain((self.response, self.predictors), ("~",))

    @cached_property
    def has_dot(self) -> bool:
        return "." in names_in(self.predictors)

    @cached_property
    def _text(self) -> str:
        return "\n".join(deparse_lines(self.node))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.node == other.node

    def __hash__(self) -> int:
        return hash(self._text)  # much quicker than hashing the tree again at every fit

    def __repr__(self) -> str:
        return self._text


@dataclass(frozen=True, repr=False, eq=False)
class PlacedFormula(Formula):
    """A formula that users hold. As in R, its variables are those of the place where it was made."""

    place: Place

    def __reduce__(self) -> tuple[type, tuple[Node | None, Node, Place]]:
        """A pickle keeps the function's variables that the formula names, but no global and no table."""
        found = ((name, next(self.place.find(name), None)) for name in names_in(self.node, fields=False))
        kept = {name: x.value for name, x in found if x and not x.is_global and not hasattr(x.value, "columns")}
        return PlacedFormula, (self.response, self.predictors, Place((kept,), {}))


def place_of(source: object) -> Place | None:
    """Where a formula, or the formula of a fit, was made."""
    formula = source if isinstance(source, Formula | str) else getattr(source, "formula", None)
    return formula.place if isinstance(formula, PlacedFormula) else None


def placed(formula: Formula, place: Place | None) -> PlacedFormula:
    return PlacedFormula(formula.response, formula.predictors, place or Place.here())


def to_formula(source: object) -> Formula:
    """The formula in a string, formulaic's `Formula` or `ModelSpec`, or a fitted model."""
    match source:
        case str(text) | [str(text)]:  # R has no scalars, so `paste` gives a vector of one
            return _from_text(text)
    if isinstance(source, Formula):
        return Formula(source.response, source.predictors) if isinstance(source, PlacedFormula) else source
    if is_formulaic(source):
        return _from_text(formulaic_text(source))
    if isinstance(fitted := getattr(source, "formula", None), Formula):
        return to_formula(fitted)
    raise FormulaError(f'invalid formula: expected text such as "y ~ x", not {type(source).__name__}')


def _quoted_name(node: Node) -> Name | None:
    """formulaic's `Q("sale price")` is a name in backticks."""
    match node:
        case Apply("Q", ((None, Constant(str(name))),)):
            return Name(name)
    return None


@lru_cache(maxsize=256)
def _from_text(text: str) -> Formula:
    match rewritten(parse(text), _quoted_name):
        case Chain((response, predictors), ("~",)):
            return Formula(response, predictors)
        case Unary("~", predictors):
            return Formula(None, predictors)
    raise FormulaError(f'invalid formula "{text[:200]}": it needs one \'~\', as in "y ~ x"')
