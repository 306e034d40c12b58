"""Quantile plots that label their extreme points: with an envelope (Atkinson 1985), or half-normal."""

from collections.abc import Callable

import numpy as np
from scipy import special

from rmodels import distributions
from rmodels.core.arguments import check_count, check_level, choose
from rmodels.core.types import VectorLike
from rmodels.distributions.stream import SHARED
from rmodels.errors import ArgumentError, DataError
from rmodels.inference.deletion import Deletion
from rmodels.inference.regression import HasWorkingRegression
from rmodels.inference.transformations import numbers_in
from rmodels.language.call import Call
from rmodels.models.rlm import rlm
from rmodels.numerics import Floats
from rmodels.plots.device import drawing, style_of
from rmodels.plots.distributions import expected_scores, quartile_line
from rmodels.plots.marks import (
    Labelling,
    Names,
    Settings,
    draw_band,
    from_mean,
    gridded,
    numbered,
    row_numbers,
    settings_of,
)
from rmodels.plots.panel import draw, draw_rule, draw_text, open_panel
from rmodels.plots.style import Axes, Style
from rmodels.printing.containers import Array, NamedVector
from rmodels.printing.result import Result


def _law(prefix: str, name: str, parameters: dict[str, object]) -> Callable[[Floats], Floats]:
    """A distribution's quantile function or density, by R's name for it."""
    if not {f"q{name}", f"d{name}"} <= set(distributions.__all__):
        raise ArgumentError(f'\'distribution\' must be a name such as "norm", "t" or "chisq", not {name!r}')
    return lambda values: np.asarray(getattr(distributions, prefix + name)(values, **parameters))


def _simulated_limits(rows: Deletion, reps: int, level: float) -> Floats:
    """Limits for each ordered studentised residual, from normal responses on the same design."""
    scales = 1.0 if rows.model.weights is None else np.sqrt(rows.model.weights[rows.used, None])
    basis, ordered = rows.model.rows.times(rows.solution.covariance_root())[rows.used] * scales, []
    has_residual = rows.spare > 0
    for _ in range(reps):
        errors = SHARED.normal(len(basis))
        errors -= basis @ (errors @ basis)
        squares = (errors @ errors) * rows.spare - np.square(errors)
        ordered.append(np.sort((errors / np.sqrt(squares / (rows.df - 1)))[has_residual]))
    return np.quantile(ordered, ((1 - level) / 2, (1 + level) / 2), axis=0)


@drawing
def qqPlot(
    x: HasWorkingRegression | VectorLike,
    distribution: str | None = None,
    *,
    envelope: Settings | float = True,
    line: str | None = None,
    simulate: bool = True,
    reps: int = 100,
    id: Settings = True,
    grid: bool = True,
    col_lines: str | int = "blue",
    df: float | None = None,
    rate: float | None = None,
    shape: float | None = None,
    **options: object,
) -> NamedVector | Array | None:
    """A quantile plot with a pointwise envelope, of a sample or an lm's studentised residuals (car's `qqPlot`).

    It gives the numbers, from 1, of the labelled rows.

    Args:
        x: The sample or the fit.
        distribution: R's name for the distribution, which is "norm" for a sample and "t" for a fit.
        envelope: Its confidence level, or False for none.
        line: "quartiles", the default for a sample, "robust", the default for a fit, or "none".
        simulate: Whether a fit's envelope is simulated.
        reps: The number of simulations.
        id: Whether to label extreme points, or settings such as `{"n": 3, "cex": 0.7}`.
        grid: Whether to draw a grid.
        col_lines: The colour of the line and the envelope.
        df, rate, shape: The distribution's parameters.
        **options: Graphical parameters, which `help(par)` explains.

    >>> qqPlot(lm("dist ~ speed", data=data("cars")))
    [1] 23 49
    """
    style, marks, (written,) = style_of(options, "qqPlot"), Labelling.of(id, "y"), Call.leading("qqPlot", {"x": x})
    band = settings_of({"level": envelope} if isinstance(envelope, float) else envelope, "envelope", level=0.95)
    level = check_level(band["level"], "envelope") if band else 0
    parameters: dict[str, object] = {"df": df, "rate": rate, "shape": shape}
    names: Names = numbered
    if rows := Deletion(x, "qqPlot") if isinstance(x, Result) else None:
        if not rows.model.is_linear:
            raise ArgumentError("QQ plot for studentized residuals not available for glm")
        y, names, law = rows.studentized(), rows.rows.names, choose(distribution or "t", ("t", "norm"), "distribution")
        parameters = {"df": rows.df - 1 if law == "t" else None}
        style = style.over(xlab=f"{law} Quantiles", ylab=f"Studentized Residuals({written})")
    else:
        y, law = numbers_in(x, "x").ravel(), distribution or "norm"  # type: ignore[arg-type]
        style = style.over(xlab=f"{law} quantiles", ylab=written)
        if isinstance(x, NamedVector):
            names = lambda chosen: x.iloc[chosen].row_names()  # noqa: E731
    if np.isfinite(y).sum() < 2:
        raise DataError("qqPlot() needs at least two finite values")
    parameters = {name: value for name, value in parameters.items() if value is not None}
    quantile, density = _law("q", law, parameters), _law("d", law, parameters)
    scores = expected_scores(y, quantile)
    ax, ordered = gridded(scores, y, style, grid), np.sort(scores[~np.isnan(y)])
    kind = choose(line or ("robust" if rows else "quartiles"), ("quartiles", "robust", "none"), "line")
    if kind == "robust":
        intercept, slope = rlm("y ~ x", {"x": scores, "y": y}).estimates.values
    else:
        intercept, slope = quartile_line(y[~np.isnan(y)], quantile)
    if kind != "none":
        draw_rule(ax, Style(col=col_lines, lwd=2), intercept, slope)
    if level and rows and simulate:
        draw_band(ax, ordered, *_simulated_limits(rows, check_count(reps, "reps"), level), col_lines)  # type: ignore[call-arg]
    elif level:  # the large-sample standard error of an order statistic
        chances, middle = expected_scores(ordered, lambda p: p), intercept + slope * ordered
        reach = (
            special.ndtri((1 + level) / 2) * slope / density(ordered) * np.sqrt(chances * (1 - chances) / len(ordered))
        )
        draw_band(ax, ordered, middle - reach, middle + reach, col_lines)
    chosen = np.sort(marks.extreme(from_mean(y))) if rows else marks.extreme(from_mean(y))
    words = marks.draw(ax, scores, y, chosen, names)
    if rows:  # numbered among all the rows that the fit was offered
        offered = np.arange(len(rows.frame)) if rows.frame.complete is None else rows.frame.complete
        chosen = offered[rows.used][chosen]
    return row_numbers(chosen, words)


@drawing
def halfnorm(x: VectorLike, nlab: int = 2, labs: VectorLike | None = None, **options: object) -> Axes:
    """The sizes of some values against half-normal quantiles, with the largest labelled (faraway's `halfnorm`).

    Args:
        x: The values, such as leverages or Cook's distances.
        nlab: How many are labelled.
        labs: A label for each value. The default is its number, from 1.
        **options: Graphical parameters, which `help(par)` explains.

    >>> [label.get_text() for label in halfnorm([1, -9, 2, 5]).texts]
    ['4', '2']
    """
    sizes = np.abs(numbers_in(x, "x").ravel())
    words = numbered(np.arange(len(sizes))) if labs is None else np.ravel(np.asarray(labs, dtype=object)).tolist()
    if len(words) != len(sizes):
        raise ArgumentError(f"'labs' has {len(words)} labels for {len(sizes)} values")
    order = np.argsort(sizes, kind="stable")[: (count := int(np.count_nonzero(~np.isnan(sizes))))]
    scores, y = special.ndtri((count + 1 + np.arange(count)) / (2 * count + 1)), sizes[order]
    style = style_of(options, "halfnorm").over(xlab="Half-normal quantiles", ylab="Sorted Data")
    ax, plain = open_panel(scores, [0, *y], style), max(count - check_count(nlab, "nlab", 0), 0)
    for at in range(plain, count):
        draw_text(ax, scores[at], y[at], words[order[at]])
    return draw(ax, scores[:plain], y[:plain], style)
