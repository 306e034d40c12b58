"""A plot gathers its parts with `+`. Printing it has plotnine draw it, on a page of the current device."""

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from rmodels.core.boundary import has_effects
from rmodels.errors import ArgumentError, RModelsError
from rmodels.ggplot.arguments import LINE_TYPES, accepted, listed, look, plain, plotnine
from rmodels.ggplot.drawing import reporting, show
from rmodels.ggplot.facets import Facets, facet_grid, facet_wrap, sides_of
from rmodels.ggplot.layers import LAYERS, Layer, frame
from rmodels.ggplot.mappings import Aesthetics, Mapped, aes
from rmodels.ggplot.parts import PARTS, Sided, labs
from rmodels.language.nodes import Constant
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector

QPLOT_SETTINGS = ("bins", "binwidth", "method", "se", "span", "formula")
_LABELLED = ("x", "y", "alpha", "color", "fill", "linetype", "shape", "size")
_MORE_LINE_TYPES = ("22", "42", "44", "13", "1343", "73", "2262", "12223242", "F282", "F4448444", "224282F2", "F1")
_UNITS_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_last: list["Plot"] = []


class Figure(ABC):
    """One plot or several. As in patchwork, `|` sets two side by side and `/` one above the other."""

    @abstractmethod
    def to_plotnine(self) -> Any:
        """plotnine's own object, whose layers hold the evaluated columns."""

    def __or__(self, other: "Figure") -> "Grid":
        return Grid((*self._row(), other), across=len(self._row()) + 1)

    def __truediv__(self, other: "Figure") -> "Grid":
        above = self.figures if isinstance(self, Grid) and self.across == 1 else (self,)
        return Grid((*above, other), across=1)

    def _row(self) -> tuple["Figure", ...]:
        return self.figures if isinstance(self, Grid) and self.across == len(self.figures) else (self,)

    def r_text(self, digits: int | None = None) -> str:
        """As in R, to print a plot is to draw it."""
        with reporting():
            show(self.to_plotnine())
        return ""

    def _ipython_display_(self) -> None:
        self.r_text()


@dataclass(frozen=True)
class Grid(Figure):
    figures: tuple[Figure, ...]
    across: int

    def __add__(self, part: object) -> "Grid":
        """Another plot joins the grid, and any other part goes to the last plot."""
        if isinstance(part, Figure):
            count = len(self.figures) + 1
            return Grid((*self.figures, part), count if count <= 3 else math.ceil(math.sqrt(count)))
        return Grid((*self.figures[:-1], operator.add(self.figures[-1], part)), self.across)

    def to_plotnine(self) -> Any:
        composition, built = plotnine().composition, [each.to_plotnine() for each in self.figures]
        built += [composition.plot_spacer() for _ in range(-len(built) % self.across)]
        rows = [built[start : start + self.across] for start in range(0, len(built), self.across)]
        rows = [composition.Beside(row) if len(row) > 1 else row[0] for row in rows]
        return composition.Stack(rows) if len(rows) > 1 else rows[0]


@dataclass(frozen=True)
class Plot(Figure):
    data: RVector | None
    mapping: Aesthetics
    parts: tuple[object, ...] = ()

    def __add__(self, part: object) -> Any:
        if isinstance(part, Figure):
            return Grid((self, part), across=2)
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
        return self._upright()._built()

    def _built(self) -> Any:
        library = plotnine()
        blank = [] if any(isinstance(each, Layer) for each in self.parts) else [LAYERS["geom_blank"]()]
        facets = [each for each in self.parts if isinstance(each, Facets)][-1:]
        labels = _labels(self.mapping)
        parts = []
        for part in (*blank, *self.parts):
            if isinstance(part, Layer):
                data, mapped = self._data_of(part), part.mapped(self.mapping)
                labels = _labels(mapped) | labels
                parts.append(part.built(data, mapped, facets[0].columns(data) if facets else {}))
            else:
                parts.append(_with_line_types(part.built() if isinstance(part, Sided | Facets) else part))
        titles = library.labs(**{name: text for name, text in labels.items() if name in _LABELLED})
        plot = library.ggplot() + [library.theme_get(), titles, *parts]  # noqa: RUF005
        if "linetype" in labels and not plot.scales.get_scales("linetype"):
            plot += _with_line_types(library.scale_linetype())
        return plot if _places_title(parts) else plot + library.theme(plot_title=library.element_text(ha="left"))

    def r_text(self, digits: int | None = None) -> str:
        _last[:] = [self]
        return super().r_text(digits)


def _labels(mapping: Mapping[str, Mapped | None]) -> dict[str, str]:
    return {name: name if isinstance(each.node, Constant) else each.label for name, each in mapping.items() if each}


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
        parts.append(facet_grid(facets) if sides_of(facets)[0] else facet_wrap(facets))
    settings = {name: options.pop(name) for name in QPLOT_SETTINGS if name in options}
    default = "qq" if "sample" in options else "histogram" if y is ... else "point"
    layers = [LAYERS[f"geom_{name}"](**settings) for name in listed(default if geom is None else geom)]
    return reduce(operator.add, [*layers, *parts], ggplot(data, aes(x, y, **options)))


def last_plot() -> Plot:
    if not _last:
        raise RModelsError("no plot has been made yet")
    return _last[0]


@has_effects
def grid_arrange(*plots: object, nrow: object = None, ncol: object = None, **options: object) -> None:
    """Draw several plots on one page, row by row (gridExtra's `grid.arrange`)."""
    every: list[Any] = [*plots, *as_vector(options.pop("grobs", None)).array]
    accepted(options, (), "grid.arrange")
    if not every or not all(isinstance(each, Figure) for each in every):
        raise ArgumentError("grid.arrange() takes plots that ggplot() made")
    rows = plain(nrow) or (len(every) if len(every) <= 3 else math.ceil(math.sqrt(len(every))))
    Grid(tuple(every), plain(ncol) or math.ceil(len(every) / rows)).r_text()


@has_effects
def ggsave(
    filename: object,
    plot: object = None,
    width: object = None,
    height: object = None,
    units: object = "in",
    dpi: object = 300,
    **options: object,
) -> None:
    """Write a plot, or the last one, to a file whose ending gives the format. The default size is 7 by 7 inches."""
    if not isinstance(plot, Plot | None):
        raise ArgumentError("ggsave() takes one plot that ggplot() made; draw several between pdf() and dev.off()")
    per_inch = (_UNITS_PER_INCH | {"px": plain(dpi)})[plain(units)]
    across, up = (7 if plain(each) is None else plain(each) / per_inch for each in (width, height))
    known = {key: as_vector(each).item() for key, each in accepted(options, ("path", "device"), "ggsave").items()}
    with reporting():
        (plot or last_plot()).to_plotnine().save(
            as_vector(filename).item(),
            known.get("device"),
            known.get("path"),
            across,
            up,
            dpi=plain(dpi),
            verbose=False,
        )
