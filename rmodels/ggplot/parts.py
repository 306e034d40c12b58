"""Scales, labels, coordinates, positions, guides and themes: plotnine's own, made from R's arguments."""

import inspect
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from rmodels.ggplot.arguments import accepted, escaped, listed, look, mirrored, plain, plotnine, spelt
from rmodels.values.coercion import texts_of
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector

_SCALES = {
    "x y": "continuous discrete log10 sqrt reverse date datetime",
    "color colour fill": """manual brewer distiller continuous discrete gradient gradient2 gradientn grey hue identity
        viridis_c viridis_d""",
    "alpha size linewidth": "manual continuous discrete identity",
    "shape linetype": "manual discrete identity",
}
_OTHERS = """coord_cartesian coord_equal coord_fixed coord_flip coord_trans position_dodge position_dodge2 position_fill
    position_identity position_jitter position_jitterdodge position_nudge position_stack guide_legend guide_colorbar
    guide_colourbar element_blank element_line element_rect expand_limits theme_bw theme_classic theme_dark theme_gray
    theme_grey theme_light theme_linedraw theme_minimal theme_void theme_set"""
_RENAMED = {"seed": "random_state", "angle": "rotation", "lineheight": "linespacing", "hjust": "ha", "vjust": "va"}
_PAGE = 504
"""Seven inches, in points. plotnine measures margins as shares of the page."""
_VIRIDIS = {"A": "magma", "B": "inferno", "C": "plasma", "D": "viridis", "E": "cividis"}


class Sided(NamedTuple):
    """A part that names x or y. It waits, because a horizontal plot is drawn with the two exchanged."""

    name: str
    positional: tuple[object, ...]
    settings: dict[str, Any]

    def mirror(self) -> "Sided":
        return Sided(mirrored(self.name), self.positional, {mirrored(key): each for key, each in self.settings.items()})

    def built(self) -> object:
        return _called(self.name, *self.positional, **self.settings)


def _made(name: str, /, *positional: object, **options: object) -> object:
    settings = {_RENAMED.get(key, spelt(key)): look(spelt(key), value) for key, value in options.items()}
    if name.startswith("coord_"):
        settings = {key: tuple(each) if isinstance(each, list) else each for key, each in settings.items()}
    part = Sided(name, tuple(map(plain, positional)), settings)
    return part if name.startswith(("coord_", "expand_")) else part.built()


def _called(name: str, /, *positional: object, **settings: object) -> object:
    maker = getattr(plotnine(), name)
    known = settings if name in ("expand_limits", "lims", "annotate") else inspect.signature(maker).parameters
    return maker(*positional, **accepted(settings, known, name))


def _scale(function: str, /, name: object = ..., **options: object) -> object:
    _, aesthetic, *kind = (spelt(each) for each in function.split("_", 2))
    settings = {spelt(key): _scale_setting(aesthetic, spelt(key), value) for key, value in options.items()}
    if name is not ...:
        settings["name"] = plain(name) or ""
    if kind and kind[0].startswith("viridis"):
        option = settings.pop("option", "D")
        settings["cmap_name"] = _VIRIDIS.get(option, option) + "_r" * (settings.pop("direction", 1) < 0)
        kind = ["cmap_d" if kind[0].endswith("d") else "cmap"]
    if kind in (["brewer"], ["distiller"]) and isinstance(settings.get("palette"), str):
        from mizani.palettes import brewer_pal

        settings["type"] = next(
            (each for each in ("qual", "div") if _has(brewer_pal, each, settings["palette"])), "seq"
        )
    return Sided("_".join(["scale", aesthetic, *kind]), (), settings)


def _has(palettes: Callable[..., object], kind: str, palette: str) -> bool:
    """plotnine must be told a ColorBrewer palette's kind as well as its name."""
    try:
        return bool(palettes(kind, palette))
    except (ValueError, KeyError, AttributeError):
        return False


def _scale_setting(aesthetic: str, key: str, value: object) -> Any:
    if key in ("values", "labels") and isinstance(value, RVector) and not value.is_list:
        found = look(aesthetic, value) if key == "values" else [escaped(each or "") for each in texts_of(value)]
        found = found if isinstance(found, list) else [found]
        return found if value.names is None else dict(zip(map(escaped, value.names), found))
    if key == "labels" and callable(value):
        return lambda breaks: list(texts_of(as_vector(value(as_vector(list(breaks))))))
    if key in ("breaks", "labels", "minor_breaks"):
        return False if value is None else listed(value)
    if key == "guide":
        return None if plain(value) in ("none", False) else plain(value)
    if key in ("limits", "expand"):
        return listed(value) if isinstance(listed(value)[0], str) else tuple(listed(value))
    return look("color" if key == "na_value" and aesthetic in ("color", "fill") else key, value)


def _number_format(name: str, /, accuracy: object = None, **options: object) -> Callable[[RVector], object]:
    """The `scales` package's labels, by mizani's."""
    plotnine()
    settings = accepted({key: plain(each) for key, each in options.items()}, ("scale", "prefix", "suffix"), name)
    labeller = getattr(import_module("mizani.labels"), name)(accuracy=plain(accuracy), **settings)
    return lambda breaks: list(labeller(breaks.array))


def _limits(name: str, /, *ends: object) -> object:
    return Sided(name, tuple(each for end in ends for each in listed(end)), {})


def lims(**limits: object) -> object:
    return Sided("lims", (), {spelt(key): tuple(listed(each)) for key, each in limits.items()})


def labs(**labels: object) -> object:
    texts = {spelt(key): "" if each is None else str(listed(each)[0]) for key, each in labels.items()}
    return Sided("labs", (), texts)


def xlab(label: object) -> object:
    return labs(x=label)


def ylab(label: object) -> object:
    return labs(y=label)


def ggtitle(label: object, subtitle: object = None) -> object:
    return labs(title=label) if subtitle is None else labs(title=label, subtitle=subtitle)


def guides(**chosen: object) -> object:
    return _called("guides", **{spelt(key): plain(each) or "none" for key, each in chosen.items()})


def element_text(face: object = "plain", **options: object) -> object:
    fonts = {key: word for key, word in (("weight", "bold"), ("style", "italic")) if word in str(plain(face))}
    for key, sides in (("hjust", ("left", "center", "right")), ("vjust", ("bottom", "center", "top"))):
        if key in options:
            options[key] = sides[min(max(round(2 * plain(options[key])), 0), 2)]
    return _made("element_text", **options, **fonts)


def theme(**elements: object) -> object:
    settings: dict[str, Any] = {
        key: tuple(found) if isinstance(found := plain(each), list) else found for key, each in elements.items()
    }
    if isinstance(room := settings.pop("plot_margin", None), dict | tuple):
        sizes = room.values() if isinstance(room, dict) else room
        settings |= {
            f"plot_margin_{side}": size / _PAGE for side, size in zip(("top", "right", "bottom", "left"), sizes)
        }
    settings |= {key: each / _PAGE for key, each in settings.items() if key.startswith("panel_spacing")}
    return _called("theme", **settings)


_scales = [
    f"scale_{each}_{kind}" for some, kinds in _SCALES.items() for each in some.split() for kind in kinds.split()
] + ["scale_alpha", "scale_size", "scale_size_area", "scale_shape", "scale_linetype"]
PARTS: dict[str, Callable[..., object]] = {name: partial(_scale, name) for name in _scales}
PARTS |= {name: partial(_made, name) for name in _OTHERS.split()}
PARTS |= {name: partial(_number_format, name) for name in ("label_percent", "label_comma", "label_dollar")}
PARTS |= {name: partial(_limits, name) for name in ("xlim", "ylim")}
PARTS |= {each.__name__: each for each in (lims, labs, xlab, ylab, ggtitle, guides, element_text, theme)}
