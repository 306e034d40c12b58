"""The six diagnostic panels of any model with a working regression, and the Box-Cox profile."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import special

from rmodels.core.records import Record
from rmodels.core.types import VectorLike
from rmodels.diagnostics.box_cox import BoxCoxProfile
from rmodels.errors import ArgumentError, FitError, some_of, warn
from rmodels.inference.deletion import Deletion
from rmodels.inference.refitting import Refittable
from rmodels.inference.regression import HasWorkingRegression
from rmodels.numerics import Floats
from rmodels.plots.device import device, style_of
from rmodels.plots.distributions import expected_scores, quartile_line
from rmodels.plots.panel import draw_line, draw_rule, draw_segments, draw_text, font, name_ticks, pretty, scatter, span
from rmodels.plots.scatters import draw_smooth
from rmodels.plots.style import Axes, Style, each, line_look
from rmodels.plots.verb import plots
from rmodels.printing.render import label_text
from rmodels.printing.text import tell
from rmodels.values.kinds import Factor

_CAPTIONS = (
    "Residuals vs Fitted", "Q-Q Residuals", "Scale-Location", "Cook's distance", "Residuals vs Leverage",
    "Cook's dist vs Leverage* hᵢᵢ/(1 − hᵢᵢ)",
)  # fmt: skip
_GUIDE = Style(col="gray", lty=3)
_ROOM_FOR_LABELS = 0.08


def _half_normal(chances: Floats) -> Floats:
    return special.ndtri((1 + chances) / 2)


class Panels(Record):
    """Each panel is a method, which returns its axes."""

    rows: Deletion
    style: Style
    labelled: int
    labels: list[object] | None
    label_size: float
    smooths: bool
    passes: int
    has_quartile_line: bool
    cook_levels: list[float]

    @property
    def is_linear(self) -> bool:
        return self.rows.model.is_linear

    @cached_property
    def predicted(self) -> Floats:
        """The linear predictor."""
        offset, solution = self.rows.frame.offset, self.rows.solution
        values = self.rows.model.rows.times(np.nan_to_num(solution.coefficients))
        return (values if offset is None else values + offset)[self.rows.used]

    @cached_property
    def standardized(self) -> Floats:
        return self.rows.standardized("pearson")

    def _scatter(
        self, x: Floats, y: Floats, sizes: Floats, smooth: bool = True, pos: int | None = None, **defaults: object
    ) -> Axes:
        """The points, their smooth, and the labels of those with the largest `sizes`."""
        ax = scatter(x, y, self.style.over(**defaults))
        if smooth and self.smooths:
            draw_smooth(ax, x, y, passes=self.passes)
        extreme = np.argsort(-np.abs(sizes), kind="stable")[: self.labelled]
        names = self.rows.rows.names(extreme) if self.labels is None else [self.labels[at] for at in extreme]
        middle = np.mean(ax.get_xlim())
        for at, name in zip(extreme, names):
            if np.isfinite(x[at] + y[at]):
                side = pos or (2 if x[at] > middle else 4)
                draw_text(ax, x[at], y[at], label_text(name), side, self.label_size, offset=0.3)
        return ax

    def _roomy(self, values: Floats) -> tuple[float, float]:
        return span(values, _ROOM_FOR_LABELS * bool(self.labelled))

    def residuals(self) -> Axes:
        errors, weights = self.rows.residuals("pearson"), self.rows.model.weights
        if self.is_linear and weights is not None:  # R shows these without their weights
            errors = errors / np.sqrt(weights[self.rows.used])
        xlab, ylab = ("Fitted values", "Residuals") if self.is_linear else ("Predicted values", "Pearson Residuals")
        ax = self._scatter(self.predicted, errors, errors, xlab=xlab, ylab=ylab, ylim=self._roomy(errors))
        draw_rule(ax, _GUIDE, 0, 0)
        return ax

    def quantiles(self) -> Axes:
        """Normal quantiles for an lm, and half-normal ones of the deviance residuals' sizes for a glm."""
        y = self.standardized if self.is_linear else np.abs(self.rows.standardized())
        quantile = special.ndtri if self.is_linear else _half_normal
        ylab = "Standardized residuals" if self.is_linear else "|Std. Deviance resid.|"
        ylim = (span(y)[0] if self.is_linear else 0, span(y, 0.075)[1])
        x = expected_scores(y, quantile)
        ax = self._scatter(x, y, y, smooth=False, xlab="Theoretical Quantiles", ylab=ylab, ylim=ylim)
        if self.has_quartile_line:
            draw_rule(ax, Style(col="gray50", lty=3), *quartile_line(y, quantile))
        return ax

    @property
    def _standardized_name(self) -> str:
        return "Standardized residuals" if self.is_linear else "Std. Pearson resid."

    def scale_location(self) -> Axes:
        y, xlab = np.sqrt(np.abs(self.standardized)), "Fitted values" if self.is_linear else "Predicted values"
        ylab = f"√|{self._standardized_name}|"
        return self._scatter(self.predicted, y, y, xlab=xlab, ylab=ylab, ylim=(0, span(y)[1]))

    def distances(self) -> Axes:
        x, y = np.arange(1.0, len(self.rows.hat) + 1), self.rows.cooks_distance()
        ylim = (0, span(y)[1] * 1.075)
        return self._scatter(x, y, y, False, pos=3, type="h", xlab="Obs. number", ylab="Cook's distance", ylim=ylim)

    def leverage(self) -> Axes | None:
        hat, y = np.where(self.rows.hat < 1, self.rows.hat, np.nan), self.standardized
        if np.ptp(self.rows.hat) <= 1e-10 * self.rows.hat.mean():
            return self._by_factor_levels()
        xlim, ylim, cooks = (0, span(hat)[1]), self._roomy(y), self.rows.cooks_distance()
        ax = self._scatter(hat, y, cooks, xlab="Leverage", ylab=self._standardized_name, xlim=xlim, ylim=ylim)
        draw_rule(ax, _GUIDE, 0, 0)
        ax.axvline(0, **line_look("gray", 3, 1))
        # Cook's distance is r^2 h / (p (1 - h)), for the standardised residual r.
        grid = np.linspace(min(span(hat)[0], span(hat)[1] / 100), min(ax.get_xlim()[1], 1), 101)
        low, high = ax.get_ylim()
        for level in self.cook_levels:
            for contour in np.outer((1, -1), np.sqrt(level * self.rows.rank * (1 - grid) / grid)):
                draw_line(ax, grid, contour, 8, 2)
                if low < contour[-1] < high:
                    draw_text(ax, grid[-1], contour[-1], f"{level:g}", 4, self.label_size, 8, 0.25)
        if self.cook_levels:
            key = {"frameon": False, "labelcolor": "linecolor", "fontsize": font(ax)["fontsize"], "borderaxespad": 0}
            ax.legend(ax.lines[-1:], ["Cook's distance"], loc="lower left", **key)
        return ax

    def _by_factor_levels(self) -> Axes | None:
        """In a balanced design all leverages are equal, so the cells of the design take their place."""
        frame = self.rows.frame
        factors = {
            name: x for name, x in frame.values.items() if isinstance(x, Factor) and name != frame.terms.response
        }
        if not factors:
            tell(
                f"hat values (leverages) are all = {self.rows.hat[0]:.7g}\n"
                " and there are no factor predictors; no plot no. 5"
            )
            return None
        shape = [len(factor.levels) for factor in factors.values()]
        cells = np.ravel_multi_index([factor.codes for factor in factors.values()], shape)[self.rows.used].astype(float)
        y, width, (name, first) = self.standardized, np.prod(shape[1:]), next(iter(factors.items()))
        edges = width * np.arange(shape[0] + 1) - 0.5
        xlab, ylab = "Factor Level Combinations", self._standardized_name
        ax = self._scatter(cells, y, y, xlab=xlab, ylab=ylab, xlim=edges[[0, -1]], ylim=self._roomy(y))
        ax.annotate(f"{name} :", (0, 0), (0, -4), "axes fraction", "offset points", ha="right", va="top", **font(ax))
        name_ticks(ax.xaxis, edges[1:] - width / 2, first.levels)
        draw_segments(ax, edges, ax.get_ylim()[0], edges, ax.get_ylim()[1], Style(col="gray", lty="F4"))
        draw_rule(ax, _GUIDE, 0, 0)
        ax.set_gid("Constant Leverage:\nResiduals vs Factor Levels")
        return ax

    def distance_by_leverage(self) -> Axes:
        """Against h / (1 - h), rows with the same size of standardised residual lie on a ray."""
        hat = np.where(self.rows.hat < 1, self.rows.hat, np.nan)
        odds, y = hat / (1 - hat), self.rows.cooks_distance()
        xlim, ylim = (0, span(odds)[1]), (0, span(y)[1] * 1.025)
        ax = self._scatter(odds, y, y, xlab="Leverage hᵢᵢ", ylab="Cook's distance", xlim=xlim, ylim=ylim)
        right, top = ax.get_xlim()[1], ax.get_ylim()[1] * 1.025 / 1.04  # just short of the frame
        ticks = np.array([tick for tick in pretty(*span(hat)) if tick < right / (1 + right)])
        name_ticks(ax.xaxis, ticks / (1 - ticks), [f"{tick:g}" for tick in ticks])
        for size in pretty(*span(np.abs(self.standardized))):
            slope = size**2 / self.rows.rank
            across, up = (right, slope * right) if slope * right < top else (top / slope, top)
            draw_line(ax, (0, across), (0, up), lty=2)
            draw_text(ax, across, up, f"{size:g}", 4 if across == right else 1, offset=0.25)
        return ax


_PANELS = (
    Panels.residuals, Panels.quantiles, Panels.scale_location,
    Panels.distances, Panels.leverage, Panels.distance_by_leverage,
)  # fmt: skip


@plots.register(HasWorkingRegression)
def _plot_fit(
    fit: HasWorkingRegression,
    which: int | Sequence[int] = (1, 2, 3, 5),
    caption: VectorLike = _CAPTIONS,
    *,
    sub_caption: str | None = None,
    ask: bool = False,
    id_n: int | None = 3,
    labels_id: Sequence[object] | None = None,
    cex_id: float = 0.75,
    qqline: bool = True,
    cook_levels: VectorLike = (0.5, 1.0),
    add_smooth: bool = True,
    iter_smooth: int | None = None,
    **options: object,
) -> Axes | list[Axes] | None:
    rows, style = Deletion(fit, "plot"), style_of(options, "plot")
    chosen = style.chosen_panels(which, len(_CAPTIONS), "which")
    if (id_n or 0) not in range(len(rows.frame) + 1) and id_n != 3:
        raise ArgumentError(f"'id_n' must be in {{1,..,{len(rows.frame)}}}, or 0, not {id_n!r}")
    if labels_id is not None and len(labels_id) != len(rows.frame):
        raise ArgumentError(f"'labels_id' has {len(labels_id)} labels for the {len(rows.frame)} rows of the fit")
    if chosen != [1]:
        if not rows.df:
            raise FitError("the fit has no residual degrees of freedom, so its residuals cannot be standardized")
        if len(full := np.flatnonzero(rows.hat == 1)):
            warn(f"not plotting observations with leverage one:\n  {some_of(rows.rows.names(full), 10)}")
    if device()["mfrow"] == (1, 1) and style.ax is None:
        fitter = fit.call.function if isinstance(fit, Refittable) else type(fit).__name__
        own = f"{fitter}({' '.join(str(rows.frame.terms.formula).split())})"
        style = style.over(sub=(own if len(own) <= 75 else own[:75] + " ...") if sub_caption is None else sub_caption)
    panels = Panels(
        rows=rows,
        style=style,
        labelled=int(id_n or 0),
        labels=None if labels_id is None else np.asarray(labels_id, dtype=object)[rows.used].tolist(),
        label_size=cex_id,
        smooths=add_smooth,
        passes=3 * rows.model.is_linear if iter_smooth is None else iter_smooth,
        has_quartile_line=qqline,
        cook_levels=[level for level in each(cook_levels) if level],
    )
    captions, drawn = dict(enumerate(each(caption), 1)), []
    for number in chosen:
        if (ax := _PANELS[number - 1](panels)) is not None:
            _add_caption(ax, (caption is _CAPTIONS and ax.get_gid()) or captions.get(number) or "", style)
            drawn.append(ax)
    return drawn if np.ndim(which) else next(iter(drawn), None)


def _add_caption(ax: Axes, caption: str, style: Style) -> None:
    """Just above the frame: as the title, unless the user gave one."""
    if style.main:
        ax.annotate(caption, (0.5, 1), (0, 4), "axes fraction", "offset points", ha="center", **font(ax))
    else:
        ax.set_title(caption, pad=5, **font(ax, 1.15))


@plots.register(BoxCoxProfile)
def _plot_profile(profile: BoxCoxProfile, **options: object) -> Axes:
    order = np.argsort(profile.x)
    x, y = np.asarray(profile.x)[order], np.asarray(profile.y)[order]
    cutoff = y.max() - special.chdtri(1, 0.05) / 2
    style = style_of(options, "boxcox").over(type="l", xlab="λ", ylab="log-Likelihood", ylim=span([*y, cutoff]))
    ax = scatter(x, y, style)
    draw_rule(ax, Style(lty=3), cutoff, 0)
    draw_text(ax, x[0] + 0.04 * np.ptp(x), cutoff, "95%", 3, offset=0.25)
    crossed = np.flatnonzero(np.diff(y > cutoff))
    limits = x[crossed] + (cutoff - y[crossed]) * np.diff(x)[crossed] / np.diff(y)[crossed]
    best = [at for at in (y.argmax(),) if 0 < at < len(y) - 1]
    places = [*limits, *x[best]]
    draw_segments(ax, places, ax.get_ylim()[0], places, [*[cutoff] * len(limits), *y[best]], Style(lty=3))
    return ax
