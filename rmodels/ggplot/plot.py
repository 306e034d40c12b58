"""A plot gathers its parts with `+`. Printing it has plotnine draw it, on a page of the current device."""

import math
import operator
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple

from rmodels.core.boundary import has_effects
from rmodels.errors import ArgumentError, DataError, RModelsError, warn
from rmodels.ggplot.arguments import LINE_TYPES, accepted, listed, look, plain, plotnine
from rmodels.ggplot.layers import LAYERS, Layer, frame
from rmodels.ggplot.mappings import Aesthetics, Mapped, aes, categories
from rmodels.ggplot.parts import PARTS, Sided, labs
from rmodels.language.nodes import DOT, Chain, Node, Unary, names_in
from rmodels.language.parser import parse
from rmodels.plots.device import device
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector

_LABELLED = ("x", "y", "alpha", "color", "fill", "linetype", "shape", "size")
_MORE_LINE_TYPES = ("22", "42", "44", "13", "1343", "73", "2262", "12223242", "F282", "F4448444", "224282F2", "F1")
_UNITS_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_last: list["Plot"] = []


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


def _sides(given: object) -> list[list[Mapped]]:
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
    return Facets("facet_wrap", ([each for side in _sides(facets) for each in side],), settings)


def facet_grid(rows: object = None, cols: object = None, **options: object) -> Facets:
    """Rows and columns of panels, from R text such as "a ~ b"."""
    sides = _sides(options.pop("facets", rows)) + _sides(cols)
    return Facets("facet_grid", tuple(sides[:2]), {key: plain(each) for key, each in options.items()})


@dataclass(frozen=True)
class Plot:
    data: RVector | None
    mapping: Aesthetics
    parts: tuple[object, ...] = ()

    def __add__(self, part: object) -> "Plot":
        if isinstance(part, Aesthetics):
            added = replace(self, mapping=Aesthetics(self.mapping | part))
        elif isinstance(part, RVector) and part.is_list:
            added = reduce(operator.add, part.array, self)
        else:
            added = self if part is None else replace(self, parts=(*self.parts, part))
        _last[:] = [added]
        return added

    def _data_of(self, layer: Layer) -> RVector | None:
        return self.data if layer.data is None else layer.data

    def _upright(self) -> "Plot":
        """plotnine's bars and boxes stand upright, so those that lie are made upright and the axes flipped."""
        if not any(isinstance(x, Layer) and x.is_horizontal(self._data_of(x), self.mapping) for x in self.parts):
            return self
        parts = [each.mirror() if isinstance(each, Layer | Sided) else each for each in self.parts]
        systems = [each for each in parts if isinstance(each, Sided) and each.name.startswith("coord_")]
        system = systems[-1] if systems else Sided("coord_cartesian", (), {})
        flipped = system._replace(name="coord_cartesian" if system.name == "coord_flip" else "coord_flip")
        return Plot(self.data, self.mapping.mirror(), (*parts, flipped))

    def to_plotnine(self) -> Any:
        """plotnine's own `ggplot` object, whose layers hold the evaluated columns."""
        return self._upright()._built()

    def _built(self) -> Any:
        library = plotnine()
        blank = [] if any(isinstance(each, Layer) for each in self.parts) else [LAYERS["geom_blank"]()]
        facets = [each for each in self.parts if isinstance(each, Facets)][-1:]
        labels = {name: each.label for name, each in self.mapping.items() if each}
        parts = []
        for part in (*blank, *self.parts):
            if isinstance(part, Layer):
                data, mapped = self._data_of(part), part.mapped(self.mapping)
                labels = {name: each.label for name, each in mapped.items()} | labels
                parts.append(part.built(data, mapped, facets[0].columns(data) if facets else {}))
            else:
                parts.append(_with_line_types(part.built() if isinstance(part, Sided | Facets) else part))
        titles = library.labs(**{name: text for name, text in labels.items() if name in _LABELLED})
        plot = library.ggplot() + [library.theme_get(), titles, *parts]  # noqa: RUF005
        if "linetype" in labels and not plot.scales.get_scales("linetype"):
            plot += _with_line_types(library.scale_linetype())
        return plot if _places_title(parts) else plot + library.theme(plot_title=library.element_text(ha="left"))

    def r_text(self, digits: int | None = None) -> str:
        """As in R, to print a plot is to draw it."""
        _last[:] = [self]
        with _reporting():
            _show(self.to_plotnine())
        return ""

    def _ipython_display_(self) -> None:
        self.r_text()


def _with_line_types(part: Any) -> object:
    """plotnine has four line types, and ggplot2 thirteen."""
    if type(part).__name__ not in ("scale_linetype", "scale_linetype_discrete"):
        return part
    values = [LINE_TYPES["solid"], *(look("linetype", each) for each in _MORE_LINE_TYPES)]
    kept = {key: getattr(part, key) for key in ("name", "breaks", "labels", "limits", "guide")}
    return plotnine().scale_linetype_manual(values, **kept)


def _places_title(parts: list[Any]) -> bool:
    themes = [each.themeables for each in parts if isinstance(each, plotnine().theme) and not each.complete]
    return any(
        "plot_title" in each and (each["plot_title"].is_blank() or "ha" in each["plot_title"].properties)
        for each in themes
    )


@contextmanager
def _reporting() -> Iterator[None]:
    """plotnine's errors and warnings as ours, less its notes on the libraries beneath it."""
    exceptions = plotnine().exceptions
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            yield
    except exceptions.PlotnineError as error:
        raise DataError(f"plotnine cannot draw this: {error.message}") from error
    kept = (each for each in caught if each.category.__module__.startswith(("plotnine", "rmodels")))
    for message in dict.fromkeys(str(each.message) for each in kept):
        warn(message)


def _show(drawing: Any) -> None:
    """plotnine draws on a figure of its own, which then takes the place of the device's new page."""
    library, current = plotnine(), device()
    page = current.new_page()
    size = library.theme(figure_size=tuple(page.get_size_inches()), dpi=page.dpi)
    try:
        figure = (drawing + size if isinstance(drawing, library.ggplot) else drawing & size).draw()
    except (library.exceptions.PlotnineError, TypeError, ValueError, LookupError) as error:
        # R may well have drawn it, and the script's numbers do not depend on it.
        warn(f"plotnine cannot draw this plot, so its page is blank: {getattr(error, 'message', error)}")
        return
    figure.number, page.canvas.figure = page.number, figure
    figure.set_canvas(page.canvas)
    current.pages[-1] = figure


def ggplot(data: object = None, mapping: object = None, **ignored: object) -> Plot:
    """Start a plot of a data frame, with the mapping that its layers inherit."""
    if not isinstance(mapping, Aesthetics | None):
        raise ArgumentError("`mapping` of ggplot() must be created by aes()")
    return Plot(frame(data), mapping or Aesthetics()) + None


def qplot(x: object = ..., y: object = ..., data: object = None, geom: object = None, **options: object) -> Plot:
    """A whole plot in one call. Its aesthetics are R text, as those of `aes` are."""
    titles = {new: options.pop(old) for old, new in (("main", "title"), ("xlab", "x"), ("ylab", "y")) if old in options}
    parts = [labs(**titles), *(PARTS[name](options.pop(name)) for name in ("xlim", "ylim") if name in options)]
    if facets := options.pop("facets", None):
        parts.append(facet_grid(facets) if _sides(facets)[0] else facet_wrap(facets))
    settings = {name: options.pop(name) for name in QPLOT_SETTINGS if name in options}
    default = "qq" if "sample" in options else "histogram" if y is ... else "point"
    layers = [LAYERS[f"geom_{name}"](**settings) for name in listed(default if geom is None else geom)]
    return reduce(operator.add, [*layers, *parts], ggplot(data, aes(x, y, **options)))


QPLOT_SETTINGS = ("bins", "binwidth", "method", "se", "span", "formula")


def last_plot() -> Plot:
    if not _last:
        raise RModelsError("no plot has been made yet")
    return _last[0]


@has_effects
def grid_arrange(*plots: object, nrow: object = None, ncol: object = None, **options: object) -> None:
    """Draw several plots on one page, row by row (gridExtra's `grid.arrange`)."""
    every = [*plots, *as_vector(options.pop("grobs", None)).array]
    accepted(options, (), "grid.arrange")
    if not every or not all(isinstance(each, Plot) for each in every):
        raise ArgumentError("grid.arrange() takes plots that ggplot() made")
    rows = plain(nrow) or (len(every) if len(every) <= 3 else math.ceil(math.sqrt(len(every))))
    across = plain(ncol) or math.ceil(len(every) / rows)
    with _reporting():
        built = [each.to_plotnine() for each in every]
        built += [plotnine().composition.plot_spacer() for _ in range(-len(built) % across)]
        lines = [reduce(operator.or_, built[start : start + across]) for start in range(0, len(built), across)]
        _show(lines[0] if len(lines) == 1 else plotnine().composition.Stack(lines))


@has_effects
def ggsave(
    filename: object,
    plot: Plot | None = None,
    width: object = None,
    height: object = None,
    units: object = "in",
    dpi: object = 300,
    **options: object,
) -> None:
    """Write a plot, or the last one, to a file whose ending gives the format. The default size is 7 by 7 inches."""
    per_inch = (_UNITS_PER_INCH | {"px": plain(dpi)})[plain(units)]
    across, up = (7 if plain(each) is None else plain(each) / per_inch for each in (width, height))
    known = {key: as_vector(each).item() for key, each in accepted(options, ("path", "device"), "ggsave").items()}
    with _reporting():
        (plot or last_plot()).to_plotnine().save(
            as_vector(filename).item(),
            known.get("device"),
            known.get("path"),
            across,
            up,
            dpi=plain(dpi),
            verbose=False,
        )
