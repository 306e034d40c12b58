"""Facets. Their variables are R text, and plotnine gets columns under names of ours."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rmodels.ggplot.arguments import accepted, plain, plotnine
from rmodels.ggplot.mappings import Mapped, categories
from rmodels.language.nodes import DOT, Chain, Node, Unary, names_in
from rmodels.language.parser import parse
from rmodels.values.rvector import RVector


class Facets(NamedTuple):
    name: str
    sides: tuple[list[Mapped], ...]
    """The variables of the rows and of the columns, or all those that are wrapped."""
    options: Mapping[str, Any]

    def columns(self, data: RVector | None) -> dict[str, object]:
        """A layer that lacks a variable is repeated in that variable's panels."""
        names = {name for name, _ in data.items()} if data is not None else set()
        has_names = self.options.get("labeller") == "label_both"
        return {
            f"facet_{side}_{place}": categories(each.value(data), f"{each.label}: " * has_names)
            for side, variables in enumerate(self.sides)
            for place, each in enumerate(variables)
            if names.intersection(names_in(each.node))
        }

    def built(self) -> object:
        names = [[f"facet_{side}_{place}" for place in range(len(each))] for side, each in enumerate(self.sides)]
        options = {key: each for key, each in self.options.items() if key != "labeller"}
        known = ("nrow", "ncol", "scales", "space", "margins", "shrink", "as_table", "drop", "dir")
        return getattr(plotnine(), self.name)(*names, **accepted(options, known, self.name))


def sides_of(given: object) -> list[list[Mapped]]:
    """The variables on each side of a formula's `~`, if it has one."""
    if given is None:
        return [[]]
    text = " + ".join(given.array) if isinstance(given, RVector) else str(given)
    match node := parse(text):
        case Chain(operands, ("~",)):
            return [_terms(each) for each in operands]
        case Unary("~", operand):
            return [[], _terms(operand)]
    return [_terms(node)]


def _terms(node: Node) -> list[Mapped]:
    if isinstance(node, Chain) and {"+", "*"}.issuperset(node.operators):
        return [term for each in node.operands for term in _terms(each)]
    return [] if node == DOT else [Mapped.of(node)]


def facet_wrap(facets: object, nrow: object = None, ncol: object = None, **options: object) -> Facets:
    """A panel for each combination of the variables in some R text, such as "~ a + b"."""
    settings = {key: plain(each) for key, each in {"nrow": nrow, "ncol": ncol, **options}.items()}
    return Facets("facet_wrap", ([each for side in sides_of(facets) for each in side],), settings)


def facet_grid(rows: object = None, cols: object = None, **options: object) -> Facets:
    """Rows and columns of panels, from R text such as "a ~ b"."""
    sides = sides_of(options.pop("facets", rows)) + sides_of(cols)
    return Facets("facet_grid", tuple(sides[:2]), {key: plain(each) for key, each in options.items()})
