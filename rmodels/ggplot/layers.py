"""Geoms and stats. A layer waits for its plot's data and mapping, and then becomes plotnine's."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pandas as pd

import rmodels
from rmodels.errors import ArgumentError
from rmodels.ggplot import statistics
from rmodels.ggplot.arguments import POINTS_PER_MM, accepted, escaped, listed, look, mirrored, plain, plotnine, spelt
from rmodels.ggplot.mappings import Aesthetics, Mapped, column, table
from rmodels.ggplot.parts import Sided
from rmodels.values.coercion import texts_of
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector

_GEOMS = """abline area bar bin2d bin_2d blank boxplot col count crossbar density density_2d dotplot errorbar errorbarh
    freqpoly histogram hline jitter label line linerange path point pointrange polygon qq qq_line raster rect ribbon
    rug segment smooth step text tile violin vline function"""
_STATS = "bin boxplot count density ecdf ellipse function identity qq qq_line smooth sum summary summary_bin"
_RULES = {"geom_abline": {"slope", "intercept"}, "geom_hline": {"yintercept"}, "geom_vline": {"xintercept"}}
_UPRIGHT = ("bar", "col", "boxplot", "violin", "histogram", "density", "bin", "count", "summary")
_COMMON = ("geom", "stat", "position", "show_legend", "na_rm", "group")
_LARGEST_SEED = 2**31 - 1
_FIRST_SOLID_SYMBOL = 15


class Layer(NamedTuple):
    name: str
    mapping: Aesthetics
    data: RVector | None
    options: Mapping[str, Any]

    def mapped(self, inherited: Aesthetics) -> dict[str, Mapped]:
        """Its own mapping over the plot's, less what it sets to a constant."""
        inherits = plain(self.options.get("inherit_aes", self.name not in _RULES))
        every = {**(inherited if inherits else {}), **self.mapping}
        unused = {*self.options, *["y"] * (self.name == "stat_function")}
        return {name: each for name, each in every.items() if each and name not in unused}

    def is_horizontal(self, data: RVector | None, inherited: Aesthetics) -> bool:
        """Whether its bars or boxes lie along x, which ggplot2 tells from what is mapped."""
        kind, mapped = self.name.partition("_")[2], self.mapped(inherited)
        sides = {side: mapped[side] for side in "xy" if side in mapped and not mapped[side].is_computed}
        if kind in ("errorbar", "linerange", "pointrange", "crossbar"):
            return "xmin" in mapped and "ymin" not in mapped
        if kind not in _UPRIGHT or self.name == "geom_count":
            return False
        if len(sides) < 2:
            return ("x" if kind == "boxplot" else "y") in sides
        return [isinstance(column(each.value(data)), pd.Categorical) for each in sides.values()] == [False, True]

    def mirror(self) -> "Layer":
        options = {mirrored(name): each for name, each in self.options.items()}
        return Layer(mirrored(self.name), self.mapping.mirror(), self.data, options)

    def built(self, data: RVector | None, mapped: Mapping[str, Mapped], facets: Mapping[str, object]) -> object:
        library = plotnine()
        from rmodels.ggplot.corrected import CORRECTED

        maker = getattr(library, self.name)
        options = self.settings(maker, mapped)
        if self.name in _RULES and not mapped:
            return maker(**options)
        columns = {name: column(each.value(data)) for name, each in mapped.items() if not each.is_computed}
        if "label" in columns:
            columns["label"] = [escaped(each or "") for each in texts_of(mapped["label"].value(data))]
        computed = {name: library.after_stat(each.as_python()) for name, each in mapped.items() if each.is_computed}
        mapping = library.aes(**{name: name for name in columns if name.isidentifier()}, **computed)
        if corrected := CORRECTED.get(_class_of("stat", self.name, maker, options)):
            maker, options = (
                (corrected, options) if self.name.startswith("stat") else (maker, options | {"stat": corrected})
            )
        return maker(mapping=mapping, data=table(columns | dict(facets), data), **options)

    def settings(self, maker: Any, mapped: Mapping[str, Mapped]) -> dict[str, Any]:
        given = {name: value for name, value in self.options.items() if name != "inherit_aes" and value is not None}
        if "distribution" in given:
            raise ArgumentError(f"{self.name}() takes only the normal distribution")
        options = _computing(self.name, given)
        options |= {name: look(name, value) for name, value in given.items()}
        geom, stat = (_class_of(kind, self.name, maker, options) for kind in ("geom", "stat"))
        if stat.__name__ == "stat_smooth" and "color" not in mapped:
            options.setdefault("color", "#3366FF")
        if stat.__name__ == "stat_bin" and not {"binwidth", "breaks"} & options.keys():
            options.setdefault("bins", 30)
        if geom.__name__ in ("geom_text", "geom_label"):
            _as_text(options)
        if isinstance(symbol := plain(given.get("shape")), int) and symbol < _FIRST_SOLID_SYMBOL:
            options["fill"] = look("fill", None)
        if options.get("show_legend", True) is None:
            del options["show_legend"]
        _seed_jitter(self.name, options)
        known = {*_COMMON, *geom.DEFAULT_PARAMS, *stat.DEFAULT_PARAMS, *geom.aesthetics(), *stat.aesthetics()}
        return accepted(options, known - {"dparams"}, self.name)


def _class_of(kind: str, name: str, maker: Any, options: Mapping[str, Any]) -> Any:
    """A geom's stat or a stat's geom, or the layer's own class."""
    if name.startswith(kind):
        return maker
    wanted = f"{kind}_{options.get(kind, maker.DEFAULT_PARAMS[kind])}"
    if not hasattr(plotnine(), wanted):
        raise ArgumentError(f"plotnine has no {wanted}()")
    return getattr(plotnine(), wanted)


def _computing(name: str, given: dict[str, Any]) -> dict[str, Any]:
    """Takes out the options that hold R's functions and formulas, and gives plotnine's callbacks for them."""
    match plain(given.get("stat", name.partition("_")[2])):
        case "smooth":
            method, formula, arguments = (given.pop(each, None) for each in ("method", "formula", "method_args"))
            return {"method": statistics.smoother(method, formula, arguments)}
        case "summary" | "summary_bin":
            return statistics.summary_options(given)
        case "function":
            return {"fun": statistics.on_numbers(given.pop("fun", None), given.pop("args", None))}
    return {}


def _as_text(options: dict[str, Any]) -> None:
    """ggplot2 sizes text in millimetres, and places it by numbers."""
    if "size" in options:
        options["size"] *= POINTS_PER_MM
    for ours, theirs, sides in (("hjust", "ha", ("left", "right")), ("vjust", "va", ("bottom", "top"))):
        if isinstance(place := options.pop(ours, None), int | float):
            options[theirs] = sides[0] if place < 0.25 else sides[1] if place > 0.75 else "center"
        elif place in sides:
            options[theirs] = place
    face = str(options.pop("fontface", ""))
    options |= {name: word for name, word in (("fontweight", "bold"), ("fontstyle", "italic")) if word in face}
    if options.pop("parse", False) and "label" in options:
        options["label"] = plain(rmodels.expression(*listed(options["label"])))


def _seed_jitter(name: str, options: dict[str, Any]) -> None:
    """ggplot2 takes one number from R's stream for each jitter, so later draws agree only if we take it too."""
    library, position = plotnine(), options.get("position")
    if name == "geom_jitter" and position is None:
        position = library.position_jitter(options.pop("width", None), options.pop("height", None))
    elif isinstance(position, str) and position in ("jitter", "jitterdodge"):
        position = getattr(library, f"position_{position}")()
    if position and getattr(position, "params", {}).get("random_state", 0) is None:
        seed = int(rmodels.sample_int(_LARGEST_SEED, 1)[0])
        options["position"] = type(position)(**position.params | {"random_state": seed})


def frame(data: object) -> RVector | None:
    """The data of a plot or a layer. A fit gives its variables and diagnostics, as in ggplot2."""
    if data is None:
        return None
    if hasattr(data, "as_argument") and not isinstance(data, RVector):
        fit = data.as_argument()
        data = rmodels.model_frame(fit).assign(
            **{".hat": rmodels.hatvalues(fit), ".cooksd": rmodels.cooks_distance(fit), ".fitted": rmodels.predict(fit)},
            **{".resid": rmodels.resid(fit), ".stdresid": rmodels.rstandard(fit)},
        )
    if not (found := as_vector(data)).is_frame:
        raise ArgumentError("`data` must be a data frame")
    return found


def _layer(name: str) -> Callable[..., Layer]:
    def layer(mapping: object = None, data: object = None, **options: object) -> Layer:
        if not isinstance(mapping, Aesthetics | None):
            raise ArgumentError(f"`mapping` of {name}() must be created by aes()")
        return Layer(name, mapping or Aesthetics(), frame(data), {spelt(key): each for key, each in options.items()})

    return layer


def annotate(geom: object, x: object = None, y: object = None, **options: object) -> object:
    """A layer from values that are given, and not from the data."""
    name = f"geom_{plain(geom)}"
    if name not in LAYERS:
        raise ArgumentError(f"plotnine has no {name}()")
    layer = LAYERS[name](x=x, y=y, **options)
    return Sided("annotate", (plain(geom),), layer.settings(getattr(plotnine(), name), {}))


LAYERS: dict[str, Callable[..., Any]] = {f"geom_{name}": _layer(f"geom_{name}") for name in _GEOMS.split()}
LAYERS |= {f"stat_{name}": _layer(f"stat_{name}") for name in _STATS.split()}
LAYERS |= {"geom_function": LAYERS["stat_function"], "geom_density2d": LAYERS["geom_density_2d"], "annotate": annotate}
