"""A panel for each predictor of an lm or glm (Fox and Weisberg 2019, chapter 8)."""

from typing import cast

import numpy as np

from rmodels.core.types import FormulaLike, VectorLike
from rmodels.core.verbs import call_verb
from rmodels.diagnostics.partial import added_variables, curvature_test
from rmodels.errors import ArgumentError, FitError, suggestion, warn
from rmodels.formulas.terms import expand_terms, update_formula
from rmodels.inference.deletion import Deletion
from rmodels.inference.regression import HasWorkingRegression, Regression
from rmodels.inference.reports import coefficient_matrix_cells
from rmodels.language.formula import Formula, to_formula
from rmodels.numerics import Floats
from rmodels.plots.device import InvisibleList, drawing, style_of
from rmodels.plots.groups import boxplot
from rmodels.plots.marks import Labelling, Settings, from_mean, gridded, head_page, own_page, settings_of
from rmodels.plots.panel import draw_line, draw_rule
from rmodels.plots.scatters import draw_smooth
from rmodels.plots.style import Axes, Style
from rmodels.printing.containers import Matrix
from rmodels.printing.result import prints_if_unused
from rmodels.printing.tables import Cells
from rmodels.values.kinds import Factor, Logical, to_factor


def _chosen_terms(model: Regression, terms: FormulaLike) -> dict[str, slice]:
    """The columns of each term that the formula chooses, in which `.` stands for all."""
    spans, own = model.fit.term_spans, model.fit.terms.formula
    is_label = isinstance(terms, str) and "~" not in terms
    change = to_formula(f"~ {terms}" if is_label else terms)
    labels = expand_terms(update_formula(own, Formula(own.response, change.predictors))).labels
    for label in labels:
        if label not in spans:
            raise ArgumentError(f"the model has no term {label}{suggestion(label, spans)}")
    return {label: spans[label] for label in labels}


def _regressor(model: Regression, label: str, span: slice) -> Floats | Factor:
    """What a term is plotted against: its groups, its one column, or its part of the linear predictor."""
    if isinstance(value := model.fit.frame.values[label], Factor | Logical):
        return to_factor(value)
    weights = np.zeros(len(model.names))
    weights[span] = 1 if span.stop - span.start == 1 else model.solution.usable_coefficients()[span]
    return model.rows.times(weights)


def _panel(x: Floats | Factor, y: Floats, style: Style, grid: bool) -> Axes:
    if not isinstance(x, Factor):
        return gridded(x, y, style, grid)
    groups = {level: y[x.codes == code] for code, level in enumerate(x.levels)}
    return cast(Axes, boxplot(groups, xlab=style.xlab, ylab=style.ylab, ax=style.ax))


def _draw_polynomial(ax: Axes, x: Floats, y: Floats, degree: int, weights: Floats | None, lty: int, lwd: int) -> None:
    if (degree := min(degree, len(np.unique(x)) - 1)) > 0:
        curve = np.polynomial.Polynomial.fit(x, y, degree, w=None if weights is None else np.sqrt(weights))
        draw_line(ax, *curve.linspace(), "blue", lty, lwd)


@drawing
def avPlots(
    model: HasWorkingRegression,
    terms: FormulaLike = "~ .",
    intercept: bool = False,
    *,
    id: Settings = True,
    col_lines: str | int = "blue",
    grid: bool = True,
    layout: VectorLike | None = None,
    ask: bool = False,
    **options: object,
) -> InvisibleList:
    """Added-variable plots, whose slopes are an lm's coefficients (car's `avPlots`). It gives each panel's points.

    Args:
        model: An lm or glm.
        terms: A formula that chooses the terms, such as "~ . - age".
        intercept: Whether the intercept has a panel too.
        col_lines: The colour of the lines.
        id: Whether to label extreme points, or settings such as `{"n": 3, "cex": 0.7}`.
        grid: Whether to draw a grid.
        layout: The rows and columns of panels on a page.
        ask: Accepted, as in R, and not needed.
        **options: Graphical parameters, which `help(par)` explains.

    >>> head(avPlots(lm("mpg ~ wt + hp", data=data("mtcars"), weights="carb")).wt, 1)
                      wt       mpg
    Mazda RX4 -0.4098253 -0.456256
    """
    regression, style, marks = Regression.of(model, "avPlots"), style_of(options, "avPlots"), Labelling.of(id)
    frame, kept = regression.fit.frame, regression.solution.kept
    spans = [slice(0, 1)] * (intercept and frame.terms.intercept) + list(_chosen_terms(regression, terms).values())
    if not (columns := [at for span in spans for at in range(span.start, span.stop) if at in kept]):
        raise ArgumentError("No plots specified")
    response, points = frame.terms.response, InvisibleList()
    with own_page(len(columns), style, layout):
        for column, (x, y) in zip(columns, added_variables(regression, columns)):
            name = regression.names[column]
            own = style.over(xlab=f"{name} | others", ylab=f"{response} | others")
            ax = gridded(x, y, own.replace(main=None) if len(columns) > 1 else own, grid)
            weighted = x if regression.weights is None or not regression.is_linear else x * regression.weights
            slope = float(weighted @ y / (weighted @ x))
            draw_rule(ax, Style(col=col_lines, lwd=2), 0, slope)
            marks.draw(ax, x, y, marks.extreme(np.abs(y - slope * x), from_mean(x)), frame.rows.names)
            points[name] = frame.rows.matrix(np.column_stack((x, y)), [name, response])
        head_page(ax, len(columns) > 1 and style.over(main="Added-Variable Plots").main, style)
    return points


@drawing
def crPlots(
    model: HasWorkingRegression,
    terms: FormulaLike = "~ .",
    *,
    id: Settings = False,
    line: bool = True,
    smooth: Settings = True,
    grid: bool = True,
    layout: VectorLike | None = None,
    ask: bool = False,
    **options: object,
) -> list[Axes]:
    """Component-plus-residual plots, which show the shape that each term should have (car's `crPlots`).

    Args:
        model: An lm or glm without interactions.
        terms: A formula that chooses the terms, such as "~ . - age".
        id: Whether to label extreme points, or settings such as `{"n": 3, "cex": 0.7}`.
        line: Whether to draw the least-squares line.
        smooth: Whether to draw a lowess curve, or its `span` and `col`.
        grid: Whether to draw a grid.
        layout: The rows and columns of panels on a page.
        ask: Accepted, as in R, and not needed.
        **options: Graphical parameters, which `help(par)` explains.

    >>> [ax.get_xlabel() for ax in crPlots(lm("mpg ~ wt + factor(cyl)", data=data("mtcars")))]
    ['wt', 'factor(cyl)']
    """
    regression, style, marks = Regression.of(model, "crPlots"), style_of(options, "crPlots"), Labelling.of(id)
    frame, panels = regression.fit.frame, []
    if any(len(term) > 1 for term in frame.terms.terms):
        raise FitError("C+R plots not available for models with interactions.")
    if not (spans := _chosen_terms(regression, terms)):
        raise ArgumentError("No plots specified")
    partial = call_verb("get_residuals", model, type="partial").dropna(how="all")
    with own_page(len(spans), style, layout):
        for label, span in spans.items():
            x, y = _regressor(regression, label, span), partial[label].to_numpy()
            own = style.over(xlab=label, ylab=f"Component+Residual({frame.terms.response})")
            panels.append(ax := _panel(x, y, own.replace(main=None) if len(spans) > 1 else own, grid))
            if not isinstance(x, Factor):
                _draw_polynomial(ax, x, y, int(line), regression.weights, 2, 2)
                if curve := settings_of(smooth, "smooth", span=2 / 3, col="magenta"):
                    draw_smooth(ax, x, y, curve["span"], 3 * regression.is_linear, curve["col"])
                marks.draw(
                    ax, x, y, marks.extreme(np.abs(regression.residuals("pearson")), from_mean(x)), frame.rows.names
                )
        head_page(ax, len(spans) > 1 and style.over(main="Component + Residual Plots").main, style)
    return panels


class CurvatureTests(Matrix):
    """The result of `residualPlots`. Any part of it is a plain matrix."""

    def cells(self, digits: int | None = None) -> Cells:
        rows, columns = self.row_names(), self.columns.tolist()
        return coefficient_matrix_cells(rows, columns, self.to_numpy(), digits, has_p_value=True, na="")

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        return self.cells(digits).text()


@prints_if_unused
@drawing
def residualPlots(
    model: HasWorkingRegression,
    terms: FormulaLike = "~ .",
    *,
    fitted: bool = True,
    plot: bool = True,
    tests: bool = True,
    type: str = "pearson",
    id: Settings = False,
    grid: bool = True,
    layout: VectorLike | None = None,
    ask: bool = False,
    **options: object,
) -> CurvatureTests | None:
    """Plot the residuals against each predictor and the fitted values, and test for curves (car's `residualPlots`).

    Args:
        model: An lm or glm.
        terms: A formula that chooses the terms. "~ 1" chooses none.
        fitted: Whether the fitted values have a panel too and, for an lm, Tukey's test.
        plot: Whether to draw.
        tests: Whether to test each predictor's square.
        type: The residuals that are drawn: a type of `residuals`, "rstandard" or "rstudent".
        id: Whether to label extreme points, or settings such as `{"n": 3, "cex": 0.7}`.
        grid: Whether to draw a grid.
        layout: The rows and columns of panels on a page.
        ask: Accepted, as in R, and not needed.
        **options: Graphical parameters, which `help(par)` explains.

    >>> residualPlots(lm("mpg ~ wt", data=data("mtcars")))["Test stat"]
            wt Tukey test
      3.258037   3.258037
    """
    regression, style = Regression.of(model, "residualPlots"), style_of(options, "residualPlots")
    fit, is_linear = regression.fit, regression.is_linear
    spans = {label: span for label, span in _chosen_terms(regression, terms).items() if label in fit.frame.values}
    regressors = {label: _regressor(regression, label, span) for label, span in spans.items()}
    offset = 0 if fit.frame.offset is None else fit.frame.offset
    predicted = regression.rows.times(regression.solution.usable_coefficients()) + offset
    if plot:
        last = {"Fitted values" if is_linear else "Linear Predictor": predicted} if fitted else {}
        with own_page(len(regressors) + len(last), style, layout):
            _draw_residuals(regression, regressors | last, type, Labelling.of(id), grid, style)
    if not tests:
        return None
    found = {
        label: (np.nan, np.nan)
        if isinstance(x, Factor) or spans[label].stop - spans[label].start > 1
        else curvature_test(regression, x)
        for label, x in regressors.items()
    }
    if fitted and is_linear:
        found["Tukey test"] = curvature_test(regression, predicted, is_fitted=True)
    if all(np.isnan(statistic) for statistic, _ in found.values()):
        warn("No possible lack-of-fit tests")
        return None
    return CurvatureTests(list(found.values()), index=list(found), columns=["Test stat", "Pr(>|Test stat|)"])


def _draw_residuals(
    model: Regression, regressors: dict[str, Floats | Factor], kind: str, marks: Labelling, grid: bool, style: Style
) -> None:
    rows = Deletion(model.fit, "residualPlots")
    scaled = {"rstandard": rows.standardized, "rstudent": rows.studentized}
    if kind in scaled:
        y = np.zeros(len(rows.frame))
        y[rows.used] = np.nan_to_num(scaled[kind]())
    else:
        y = call_verb("get_residuals", model.fit, type=kind).dropna().to_numpy()
    for label, x in regressors.items():
        ax = _panel(x, y, style.over(xlab=label, ylab=f"{kind.capitalize()} residuals"), grid)
        if not isinstance(x, Factor):
            draw_rule(ax, Style(lty=2), 0, 0)
            if model.is_linear:
                _draw_polynomial(ax, x, y, 2, None, 1, 1)
            else:
                draw_smooth(ax, x, y, passes=0, col="magenta")
            marks.draw(ax, x, y, marks.extreme(np.abs(y)), rows.frame.rows.names)
