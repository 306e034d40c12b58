"""Plots of a gam: its smooths, its parametric terms, and the panels of `gam_check`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
from scipy import special

from rmodels.core.records import Record
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError, warn
from rmodels.models.gam.checking import AdditiveCheck
from rmodels.models.gam.curves import SmoothCurve, smooth_curve
from rmodels.models.gam.fit import AdditiveModel
from rmodels.numerics import Booleans, Floats
from rmodels.plots.coordinates import Variable
from rmodels.plots.device import device, own_grid, style_of
from rmodels.plots.distributions import draw_histogram, expected_scores, histogram, quartile_line
from rmodels.plots.panel import (
    draw,
    draw_line,
    draw_rug,
    draw_rule,
    draw_segments,
    font,
    name_ticks,
    pretty,
    scatter,
    span,
    surface,
)
from rmodels.plots.style import Axes, Style, colour, each, line_look
from rmodels.plots.times import mark_axes, open_panel_for
from rmodels.plots.verb import plots
from rmodels.values.kinds import Columns, Factor, Value

_MOST_ROWS_FOR_RUG = 10_000
_CURVE_LEVEL, _SURFACE_LEVEL, _TWO_ERRORS_LEVEL = 0.95, 0.68, 2 * special.ndtr(2) - 1


class Painter(Record):
    """The choices that all the panels of one call share."""

    style: Style
    variables: Mapping[str, Value]
    se: float
    """A confidence level, 0 for no limits, or 1 for the usual level."""
    has_residuals: bool
    has_rug: bool
    shade_col: str | int
    shown: Callable[[Floats], Floats]
    """From the scale of the linear predictor to that of the plot."""
    too_far: float
    theta: float
    phi: float

    def _tail(self, usual: float) -> float:
        return (1 - (usual if self.se >= 1 else self.se)) / 2

    def _shown_on_axes(self, curve: SmoothCurve) -> list[Value]:
        return [self.variables[label] for label in curve.variables]

    def band(self, values: Floats, errors: Floats, usual: float) -> Floats:
        """The lower limit, the estimate and the upper limit."""
        return self.shown(values + np.multiply.outer((-1, 0, 1), errors * -special.ndtri(self._tail(usual))))

    def _residuals(self, curve: SmoothCurve) -> Floats | None:
        residuals = curve.partial_residuals
        return self.shown(residuals) if self.has_residuals and residuals is not None else None

    def extent(self, curve: SmoothCurve) -> list[float]:
        residuals, band = self._residuals(curve), self.band(curve.values, curve.errors, _CURVE_LEVEL)
        return [*span(band), *(() if residuals is None else span(residuals))]

    def curve(self, curve: SmoothCurve, ylim: list[float], is_shaded: bool) -> Axes:
        x, (lower, middle, upper) = curve.axes[0], self.band(curve.values, curve.errors, _CURVE_LEVEL)
        style = self.style.over(xlab=curve.variables[0], ylab=curve.title)
        ax = open_panel_for(x, ylim or self.extent(curve), style, *self._shown_on_axes(curve))
        if self.se and is_shaded:
            ax.fill_between(x, lower, upper, color=colour(self.shade_col), linewidth=0)
        draw(ax, x, middle, style.replace(type="l"))
        for limit in (upper, lower) if self.se and not is_shaded else ():
            draw_line(ax, x, limit, style.col, 2, style.lwd)
        if (residuals := self._residuals(curve)) is not None:
            draw(ax, curve.data[0], residuals, style.over(pch="."))
        if self.has_rug:
            draw_rug(ax, curve.data[0])
        return ax

    def _too_far(self, curve: SmoothCurve) -> Booleans:
        """The grid points that no data is near, with the plot scaled to the unit square."""
        from scipy.spatial import KDTree

        sizes = [np.ptp(axis) for axis in curve.axes]
        grid = np.stack(np.meshgrid(*curve.axes, indexing="ij"), axis=-1)
        return KDTree(np.column_stack(curve.data) / sizes).query(grid / sizes)[0] > (self.too_far or np.inf)

    def contours(self, curve: SmoothCurve, scheme: int) -> Axes:
        (x, y), style = curve.axes, self.style.over(xlab=curve.variables[0], ylab=curve.variables[1])
        band = self.band(curve.values, curve.errors, _SURFACE_LEVEL)
        lower, middle, upper = np.where(self._too_far(curve), np.nan, band)
        if scheme == 1:
            ax = surface(x, y, middle, curve.title, self.theta, self.phi, style)
            return mark_axes(ax, *self._shown_on_axes(curve))
        has_limits = bool(self.se) and not scheme
        ax = open_panel_for(x, y, style if has_limits else style.over(main=curve.title), *self._shown_on_axes(curve))
        layers = [(middle, curve.title, line_look(4 if scheme == 2 else 1, 1, 1 + has_limits))]
        if has_limits:
            tail = self._tail(_SURFACE_LEVEL)
            below, above = (f"{share:.3g}".removeprefix("0") for share in (tail, 1 - tail))
            layers = [(lower, below, line_look(2, 2, 1)), *layers, (upper, above, line_look(4, 3, 1))]
        if scheme:
            ax.pcolormesh(x, y, middle.T, cmap="autumn" if scheme == 2 else "gray")
        levels = pretty(*span([layer[0] for layer in layers]), 8 if has_limits else 10)
        for heights, _, look in layers:
            if len(own := levels[(levels > span(heights)[0]) & (levels < span(heights)[1])]):
                looks = {"colors": look["color"], "linewidths": look["linewidth"], "linestyles": [look["linestyle"]]}
                ax.clabel(ax.contour(x, y, heights.T, own, **looks), fontsize=font(ax, 0.65)["fontsize"], fmt="%g")
        if has_limits and style.main is None:
            keys = [ax.plot([], [], **look)[0] for *_, look in layers]
            names, points = [name for _, name, _ in layers], font(ax)["fontsize"]
            place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3}
            key = ax.legend(keys, names, fontsize=points, frameon=False, **place)
            key.get_texts()[1].set_parse_math(False)
        if self.has_rug:
            draw(ax, curve.data[0], curve.data[1], style.over(pch="."))
        return ax

    def effects(self, curve: SmoothCurve) -> Axes:
        """A random effect's coefficients against normal quantiles."""
        values = self.shown(curve.values)
        style = self.style.over(main=curve.title, xlab="Gaussian quantiles", ylab="effects")
        draw_rule(ax := scatter(expected_scores(values), values, style), Style(), *quartile_line(values))
        return ax

    def term(self, variable: Variable, values: Floats, errors: Floats) -> Axes:
        """A parametric term of one variable, with two standard errors each way."""
        x, first = np.unique(variable.positions, return_index=True)
        band, is_factor = self.band(values[first], errors[first], _TWO_ERRORS_LEVEL), isinstance(variable.value, Factor)
        style = self.style.over(xlab=variable.label, ylab=f"Partial for {variable.label}")
        ax = open_panel_for([0.5, x[-1] + 0.5] if is_factor else x, band, style, variable.value)
        lower, middle, upper = band
        limits = [(lower, Style(lty=2)), (upper, Style(lty=2))] if self.se else []
        for heights, look in [(middle, Style(lwd=1.5)), *limits]:
            if is_factor:
                draw_segments(ax, x - 0.4, heights, x + 0.4, heights, look)
            else:
                draw(ax, x, heights, look.replace(type="l"))
        if isinstance(variable.value, Factor):
            name_ticks(ax.xaxis, range(1, len(variable.value.levels) + 1), variable.value.levels)
        elif self.has_rug:
            draw_rug(ax, x)
        return ax


@plots.register(AdditiveModel)
def _plot_terms(
    fit: AdditiveModel,
    residuals: bool = False,
    rug: bool | None = None,
    se: bool | float = True,
    pages: int = 0,
    select: int | Sequence[int] | None = None,
    scale: int = -1,
    n: int = 100,
    n2: int = 40,
    *,
    theta: float = 30,
    phi: float = 30,
    too_far: float = 0.1,
    all_terms: bool = False,
    shade: bool = False,
    shade_col: str | int = "gray80",
    shift: float = 0,
    trans: Callable[[Floats], VectorLike] = np.asarray,
    seWithMean: bool = False,
    unconditional: bool = False,
    scheme: VectorLike = 0,
    **options: object,
) -> Axes | list[Axes] | None:
    if n not in range(2, 100_001) or n2 not in range(2, 1001) or pages not in range(1000) or not se >= 0:
        raise ArgumentError("'n' must be from 2 to 100000, 'n2' from 2 to 1000, and 'pages' and 'se' not negative")
    painter = Painter(
        style=style_of(options, "plot"),
        variables=fit.frame.values,
        se=se,
        has_residuals=residuals,
        has_rug=len(fit.frame) <= _MOST_ROWS_FOR_RUG if rug is None else rug,
        shade_col=shade_col,
        shown=lambda values: np.asarray(trans(values.ravel() + shift), dtype=float).reshape(values.shape),
        too_far=too_far,
        theta=theta,
        phi=phi,
    )
    smooths, schemes = fit.layout.smooths, each(scheme)
    singles = (term[0] for term in fit.design.terms if all_terms and len(term) == 1)
    parametric = [label for label in singles if not isinstance(fit.frame.values[label], Columns)]
    if not (count := len(smooths) + len(parametric)):
        raise ArgumentError(
            "No terms to plot - nothing for plot.gam() to do. For parametric terms, pass all_terms=True"
        )
    chosen = painter.style.chosen_panels(range(1, count + 1) if select is None else select, count, "select")
    curves = {
        at: smooth_curve(fit, at, int(n if len(smooth.term) == 1 else n2), None, seWithMean, unconditional)
        for at, smooth in enumerate(smooths)
        if smooth.is_random or len(smooth.term) <= 2
    }
    ylim = [end for curve in curves.values() if len(curve.axes) == 1 for end in painter.extent(curve)] if scale else []

    def panel(at: int) -> Axes | None:
        own_scheme = schemes[at % len(schemes)]
        if at >= len(smooths):
            label = parametric[at - len(smooths)]
            unpadded = fit.frame.replace(arguments=fit.frame.arguments | {"na_action": "na.omit"})
            shares = fit.replace(frame=unpadded).predict(type="terms", terms=label, se_fit=True)
            return painter.term(Variable(label, fit.frame.values[label]), np.ravel(shares.fit), np.ravel(shares.se_fit))
        if at not in curves:
            warn(f"no automatic plotting for smooths of more than two variables: {smooths[at].label}")
            return None
        if curves[at].is_random:
            return painter.effects(curves[at])
        if len(curves[at].axes) == 2:
            return painter.contours(curves[at], own_scheme)
        return painter.curve(curves[at], ylim, shade or own_scheme == 1)

    with own_grid(-(-len(chosen) // pages)) if pages and painter.style.ax is None else nullcontext():
        drawn = [ax for number in chosen if (ax := panel(number - 1)) is not None]
    return drawn if select is None or np.ndim(select) else next(iter(drawn), None)


@plots.register(AdditiveCheck)
def _plot_check(check: AdditiveCheck, **options: object) -> list[Axes]:
    style, fit, residuals = style_of(options, "plot"), check.fit, check.residuals
    style.check_room(4, ", and the check has four")
    with own_grid(4) if device()["mfrow"] == (1, 1) and style.ax is None else nullcontext():
        first = style.over(xlab="theoretical quantiles", ylab=f"{check.type} residuals")
        first = first.over(pch="." if len(residuals) > 50 else 1)
        if check.reference is None:
            quantiles = scatter(expected_scores(residuals), residuals, first.over(main="Normal Q-Q Plot"))
        else:
            draw_rule(quantiles := scatter(check.reference, np.sort(residuals), first), Style(col=2), 0, 1)
        second = style.over(main="Resids vs. linear pred.", xlab="linear predictor", ylab="residuals")
        fourth = style.over(main="Response vs. Fitted Values", xlab="Fitted Values", ylab="Response")
        return [
            quantiles,
            scatter(fit.estimate.eta, residuals, second),
            draw_histogram(histogram(residuals), True, style.over(main="Histogram of residuals", xlab="Residuals")),
            scatter(fit.mu, fit.response.y, fourth),
        ]
