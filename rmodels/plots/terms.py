"""Each term of a regression against its own predictor."""

from collections.abc import Callable, Sequence

import numpy as np

from rmodels.core.arguments import choose, chosen_positions
from rmodels.core.types import Data, Selection, VectorLike
from rmodels.core.verbs import no_method
from rmodels.errors import DataError, warn
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.terms import expand_terms
from rmodels.inference.prediction import HasLinearPredictor, term_prediction
from rmodels.language.deparser import deparse
from rmodels.language.formula import Formula
from rmodels.language.nodes import Apply, Chain, Name, Unary, names_in
from rmodels.numerics import Floats
from rmodels.plots.device import drawing, style_of
from rmodels.plots.panel import draw, draw_rug, draw_segments, name_axis, open_panel, span
from rmodels.plots.style import Axes, Style, recycled
from rmodels.printing.containers import Frame, NamedList
from rmodels.printing.render import attributes_text
from rmodels.values.kinds import Factor, Logical, Value, numbers, to_factor, to_python

_HALF_STEP = 0.4


class TermValues(NamedList):
    """What `termplot` gives in place of a plot: a table for each term."""

    constant: float

    def r_text(self, digits: int | None = None) -> str:
        return super().r_text(digits) + attributes_text({"constant": self.constant}, digits)


def _predictor(frame: ModelFrame, label: str, transformed: bool) -> tuple[str, Value]:
    """The name and values of what a term is drawn against: the variable inside it, as x is in log(x)."""
    value, node = frame.values[label], frame.terms.variables[label]
    while not transformed and isinstance(node, Apply | Chain | Unary) and (names := list(names_in(node, fields=False))):
        if isinstance(node, Apply) and node.function in ("$", "[", "[["):
            break
        node = node.arguments[0][1] if isinstance(node, Apply) else Name(names[0])
    name = deparse(node)
    if isinstance(value, Factor | Logical):
        return name.strip("`"), to_factor(value)
    if name != label:
        # The fit's own variables come along, so that the same rows are complete.
        inner = expand_terms(Formula(None, node))
        terms = frame.terms.replace(variables=frame.terms.variables | inner.variables)
        value = build_frame(terms, frame.environment, **frame.arguments).values[name]
    if numbers(value).size != len(frame):
        raise DataError(f"termplot() cannot draw {label} against a matrix: choose other terms with terms=")
    return name.strip("`"), numbers(value).ravel()


def _draw_curve(ax: Axes, x: Floats, y: Floats, style: Style, is_factor: bool) -> None:
    if is_factor:
        draw_segments(ax, x - _HALF_STEP, y, x + _HALF_STEP, y, style)
    else:
        draw(ax, x, y, style.replace(type="l"))


@drawing
def termplot(
    model: HasLinearPredictor,
    data: Data | None = None,
    *,
    partial_resid: bool = False,
    rug: bool = False,
    terms: Selection | None = None,
    se: bool = False,
    xlabs: str | Sequence[str] | None = None,
    ylabs: str | Sequence[str] | None = None,
    col_term: VectorLike = 2,
    lwd_term: float = 1.5,
    col_se: VectorLike = "orange",
    lty_se: int | str = 2,
    lwd_se: float = 1,
    col_res: VectorLike = "gray",
    col_smth: VectorLike = "darkred",
    lty_smth: int | str = 2,
    span_smth: float = 2 / 3,
    ask: bool = False,
    smooth: Callable[..., object] | None = None,
    ylim: VectorLike = "common",
    plot: bool = True,
    transform_x: bool = False,
    **options: object,
) -> list[Axes] | TermValues:
    """Plot each term's share of the linear predictor against its predictor (R's `termplot`).

    Args:
        model: A fit such as `lm` or `glm` gives.
        data: It changes nothing, since a fit keeps its data.
        partial_resid: True adds the partial residuals.
        rug: True marks the predictor's values along the axis.
        terms: The terms to draw, by name or by number from 1. The default is all but interactions.
        se: True adds lines at two standard errors.
        xlabs: These label the panels across.
        ylabs: These label the panels upwards.
        col_term: This is the colour of a term's line.
        lwd_term: This is its width.
        col_se: This is the colour of the standard errors' lines.
        lty_se: This is their type.
        lwd_se: This is their width.
        col_res: This is the colour of the partial residuals.
        col_smth: This is the colour of the smooth.
        lty_smth: This is its type.
        span_smth: This share of the points shapes it at each place.
        ask: It changes nothing, since each page is a figure of its own.
        smooth: A function such as `panel_smooth` draws a curve through the partial residuals.
        ylim: It is "common", "free" or two limits.
        plot: False gives the numbers, and draws nothing.
        transform_x: True draws a term such as log(x) against itself, and not against x.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> termplot(lm("len ~ supp", data=data("ToothGrowth")), plot=False).supp
       x     y
    1 OJ  1.85
    2 VC -1.85
    """
    if not isinstance(model, HasLinearPredictor):
        no_method("termplot", model)
    every, frame = list(model.term_spans), model.frame
    chosen = [every[at] for at in chosen_positions(every, terms, "terms")]
    if (labels := [label for label in chosen if label in frame.values]) != chosen:
        warn("'model' appears to involve interactions or smooths, which termplot() leaves out")
    if not labels:
        raise DataError("termplot() has no term of one variable to draw")
    found, tables, panels = term_prediction(model, frame, labels), TermValues(), []
    tables.constant = float(np.asarray(found.attributes["constant"]))
    lines = found.values + np.reshape([0, -2, 2] if se else [0], (-1, 1, 1)) * found.errors
    partial = found.values + (_working_residuals(model)[:, None] if partial_resid else 0)
    style, extent = style_of(options, "termplot"), np.concatenate((lines, [partial]))
    style.check_room(len(labels), ": give an array of them, or choose one with 'terms'")
    scale = choose(ylim, ("common", "free"), "ylim") if isinstance(ylim, str) else "given"
    for at, label in enumerate(labels):
        name, value = _predictor(frame, label, transform_x)
        levels = value.levels if isinstance(value, Factor) else ()
        x = value.codes.astype(float) + 1 if isinstance(value, Factor) else numbers(value)
        places, rows = np.unique(x, return_index=True)
        columns = {"x": np.asarray(to_python(value))[rows], "y": found.values[rows, at]}
        tables[name] = Frame(columns | ({"se": found.errors[rows, at]} if se else {}))
        if not plot:
            continue
        low, high = span(extent if scale == "common" else extent[..., at])
        own = style.over(
            xlab=recycled(name if xlabs is None else xlabs, len(labels))[at],
            ylab=recycled(f"Partial for {label}" if ylabs is None else ylabs, len(labels))[at],
            ylim=ylim if scale == "given" else (low - 0.07 * rug * (high - low), high),
        ).replace(main=recycled(style.main, len(labels))[at])
        panels.append(ax := open_panel((0.5, len(levels) + 0.5) if levels else x, extent, own))
        if levels:
            name_axis(ax, False, np.arange(1, len(levels) + 1), levels, own)
        looks = [Style(col=col_term, lwd=lwd_term), *[Style(col=col_se, lty=lty_se, lwd=lwd_se)] * 2]
        for heights, look in zip(lines[:, rows, at], looks):
            _draw_curve(ax, places, heights, look, bool(levels))
        if partial_resid and smooth is not None and not levels:
            smooth(x, partial[:, at], col=col_res, col_smooth=col_smth, lty=lty_smth, span=span_smth, ax=ax)
        elif partial_resid:
            draw(ax, x, partial[:, at], style.replace(type="p", col=col_res))
        if rug:
            draw_rug(ax, x + bool(levels) * 0.15 * np.sin(np.arange(len(x))))  # a level's marks are spread
        if rug and partial_resid:
            draw_rug(ax, partial[:, at], side=2)
    return panels if plot else tables


def _working_residuals(model: HasLinearPredictor) -> Floats:
    residuals = getattr(model, "residuals", None)
    if residuals is None:
        raise DataError(f"a {type(model).__name__} has no partial residuals")
    return np.asarray(residuals)
