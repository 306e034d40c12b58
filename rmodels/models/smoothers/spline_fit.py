"""`smooth_spline` and its result."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import public, records_call
from rmodels.core.pairing import check_pairing
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import ArgumentError, FitError, suggestion, warn
from rmodels.language.call import Call
from rmodels.models.smoothers.points import as_points, as_vector, clock_of, copy_of, unnamed
from rmodels.models.smoothers.spline_points import Pooled, knot_sequence, pool, scaled_weights
from rmodels.numerics import Floats
from rmodels.numerics.minimum import lowest_between
from rmodels.printing.containers import Array, NamedList, Vector
from rmodels.printing.numbers import format_number
from rmodels.printing.result import Plotted
from rmodels.values.times import Clock

_SEARCH = {"low": -1.5, "high": 1.5, "tol": 1e-4, "eps": 2e-8, "maxit": 500}


class SmoothingSpline(Plotted):
    """The result of `smooth_spline`. `x`, `y`, `w`, `yin` and `lev` have a value for each distinct x."""

    call: Call
    clock: Clock | None
    rows: dict[str, Floats]
    """x, y and the scaled weights, as given."""
    index: pd.Index | None
    pooled: Pooled
    knots: Floats
    coefficients: Floats
    curve: Floats
    leverages: Floats
    n: int
    tol: float
    cv: bool | None
    df_offset: float
    penalty: float
    df: float
    spar: float
    ratio: float
    lambda_: float
    crit: float
    pen_crit: float
    iterations: int

    r_fields = (
        "x", "y", "w", "yin", "tol", "data", "n", "lev", "cv", "cv_crit", "pen_crit", "crit", "df", "spar", "ratio",
        "lambda_", "fit", "call",
    )  # fmt: skip

    x = copy_of("pooled.x")
    y = copy_of("curve")
    w = copy_of("pooled.weights")
    yin = copy_of("pooled.y")
    lev = copy_of("leverages")

    @property
    def data(self) -> NamedList:
        return NamedList({name: values.copy().view(Array) for name, values in self.rows.items()})

    @property
    def fit(self) -> NamedList:
        least, greatest = self.pooled.x[[0, -1]].tolist()
        knots, coefficients = self.knots.copy().view(Array), self.coefficients.copy().view(Array)
        return NamedList(knot=knots, nk=len(coefficients), min=least, range=greatest - least, coef=coefficients)

    @property
    def row_curve(self) -> Floats:
        return self.curve[self.pooled.point_of_row]

    @property
    def cv_crit(self) -> float:
        weights, totals = self.rows["w"], self.pooled.weights
        with np.errstate(all="ignore"):
            if self.cv:  # a point's leverage is shared among its rows by their weights
                shares = (self.leverages / np.where(totals > 0, totals, 1))[self.pooled.point_of_row] * weights
                return float(weights @ np.square((self.rows["y"] - self.row_curve) / (1 - shares)) / weights.sum())
            spent = (self.df_offset + self.penalty * self.df) / self.n
            return float((self.pooled.within + self.pen_crit) / weights.sum() / np.square(1 - spent))

    def by_row(self, values: Floats) -> Vector | Array:
        """A value for each row, on the index of the data if it had one."""
        return values.view(Array) if self.index is None else unnamed(values, self.index)

    @public
    def predict(self, x: MatrixLike | None = None, deriv: int = 0) -> NamedList:
        """The curve or a derivative, as a list of `x` and `y`.

        Args:
            x: Where to evaluate it. The default is the distinct values in the data.
            deriv: The order of the derivative, from 0 to 3.
        """
        from rmodels.models.smoothers.spline_system import curve_at

        if deriv not in range(4):
            raise ArgumentError(f"'deriv' must be between 0 and 3, not {deriv!r}")
        if isinstance(x, Mapping) and len(x) == 1:
            (x,) = x.values()
        points = self.pooled.x if x is None else as_vector(x, "x", self.clock)
        least, spread = self.pooled.x[0], self.pooled.x[-1] - self.pooled.x[0]
        curve = curve_at(self.knots, self.coefficients, (points - least) / spread, int(deriv)) / spread**deriv
        return NamedList(x=points.copy().view(Array), y=curve.view(Array))

    @public
    def get_fitted(self) -> Vector | Array:
        """The curve at each row."""
        return self.by_row(self.row_curve)

    @public
    def get_residuals(self, type: str = "working") -> Vector | Array:
        """The response less the curve, at each row.

        Args:
            type: "working" and "response" are plain, and "deviance" and "pearson" are weighted.
        """
        errors = self.rows["y"] - self.row_curve
        if choose(type, ("working", "response", "deviance", "pearson"), "type") in ("deviance", "pearson"):
            errors *= np.sqrt(self.rows["w"])
        return self.by_row(errors)

    @public
    def get_nobs(self) -> int:
        """The number of rows, ties included."""
        return self.n

    @public
    def hatvalues(self) -> Vector | Array:
        """The leverages. As in R, rows that tie in x each get that of their whole group."""
        return self.by_row(np.interp(self.rows["x"], self.pooled.x, self.leverages))

    def r_text(self, digits: int | None = None) -> str:
        search = f" ({self.iterations} iterations)" if self.iterations else ""
        weighted = "weighted " if (self.rows["w"] != self.rows["w"][0]).any() else ""
        text = (
            f"Call:\n{self.call}\n\nSmoothing Parameter  spar= {format_number(self.spar, digits)}"
            f"  lambda= {format_number(self.lambda_, digits)}{search}\n"
            f"Equivalent Degrees of Freedom (Df): {format_number(self.df, digits)}\n"
            f"Penalized Criterion ({weighted}RSS): {format_number(self.pen_crit, digits)}\n"
        )
        score = "PRESS(l.o.o. CV)" if self.cv else "GCV"
        return text if self.cv is None else f"{text}{score}: {format_number(self.cv_crit, digits)}\n"


@records_call
def smooth_spline(
    call: Call,
    /,
    x: MatrixLike,
    y: VectorLike | None = None,
    w: VectorLike | None = None,
    df: float | None = None,
    spar: float | None = None,
    lambda_: float | None = None,
    cv: bool | None = False,
    all_knots: VectorLike = False,
    nknots: int | Callable[[int], float] | None = None,
    keep_data: bool = True,
    df_offset: float = 0,
    penalty: float = 1,
    control_spar: Mapping[str, float] | None = None,
    tol: float | None = None,
) -> SmoothingSpline:
    """A cubic smoothing spline (R's `smooth.spline`).

    Without `df`, `spar` or `lambda_`, cross-validation chooses the smoothness.

    Args:
        x: The predictor or, alone, a table of both coordinates.
        y: The response.
        w: A weight for each row.
        df: The degrees of freedom to aim for.
        spar: The smoothing parameter, usually from 0 to 1.
        lambda_: The penalty on curvature, in place of `spar`.
        cv: True chooses by the leave-one-out error, False by generalized cross-validation, and None computes neither.
        all_knots: True puts a knot at each distinct x. Numbers from 0 to 1 are the knots themselves.
        nknots: The number of knots, or a function that gives it from the number of distinct x.
        keep_data: It has no effect, since the data is always kept.
        df_offset: What generalized cross-validation adds to the degrees of freedom.
        penalty: What it multiplies them by.
        control_spar: A dict with any of the search's `low`, `high`, `tol`, `eps` and `maxit`.
        tol: Values of x this close are pooled.

    >>> cars = data("cars")
    >>> rprint(smooth_spline(cars["speed"], cars["dist"]).df)
    [1] 2.635278
    """
    from rmodels.models.smoothers.spline_system import SplineSystem, Trial

    index = next((given.index for given in (x, y) if isinstance(given, pd.Series | pd.DataFrame)), None)
    clock = None if y is None else clock_of(x)
    x, y = as_points(x, y)
    if index is not None:
        check_pairing({"x": index, "w": w})
    rows = {"x": x.copy(), "y": y.copy(), "w": scaled_weights(w, len(x))}
    pooled = pool(rows["x"], rows["y"], rows["w"], tol)
    cv = None if pd.isna(cv) else bool(cv)
    df_offset, penalty = check_number(df_offset, "df_offset"), check_number(penalty, "penalty")
    df = _checked_choices(pooled, df, spar, lambda_, cv)
    scaled = (pooled.x - pooled.x[0]) / (pooled.x[-1] - pooled.x[0])
    knots = knot_sequence(scaled, all_knots, nknots)
    system = SplineSystem(knots, scaled, pooled.y, pooled.weights)
    total_weight = pooled.weights.sum()
    trial: Trial

    def criterion() -> float:
        if df is not None:
            return 3 + (df - trial.df) ** 2
        if cv:
            return trial.left_out_squares / len(scaled)
        spent = (df_offset + penalty * trial.df) / total_weight
        return float((pooled.within + trial.squares) / total_weight / (1 - spent) ** 2)

    def try_spar(value: float) -> float:
        nonlocal trial
        trial = system.solve(system.ratio * 256.0 ** min(3 * value - 1, 100))
        return criterion()

    if lambda_ is not None:
        trial = system.solve(check_number(lambda_, "lambda_", least=0))
        spar, crit, iterations = np.nan, criterion(), 0
    elif spar is not None:
        crit, iterations = try_spar(check_number(spar, "spar")), 0
    else:  # R keeps the last trial, which is within the tolerance of the best
        spar, crit, iterations = _search(try_spar, control_spar or {})
    if not 0 < trial.df < len(scaled) + 1:
        size = "large" if trial.lambda_ > system.ratio else "small"
        raise FitError(f"smoothing parameter value too {size}: at lambda = {trial.lambda_:.3g}, rounding hides the fit")
    return SmoothingSpline(
        call=call,
        rows=rows,
        clock=clock,
        index=index,
        pooled=pooled,
        knots=knots,
        coefficients=trial.coefficients,
        curve=trial.curve,
        leverages=trial.leverages,
        n=len(x),
        tol=pooled.tol,
        cv=cv,
        df_offset=df_offset,
        penalty=penalty,
        df=np.nan if cv is None else trial.df,
        spar=float(spar),
        ratio=system.ratio if lambda_ is None else np.nan,
        lambda_=trial.lambda_,
        crit=crit,
        pen_crit=trial.squares,
        iterations=iterations,
    )


def _checked_choices(
    pooled: Pooled, df: float | None, spar: float | None, lambda_: float | None, cv: bool | None
) -> float | None:
    """The degrees of freedom to aim for, if any."""
    count = len(pooled.x)
    if spar is not None and lambda_ is not None:
        raise ArgumentError("must not specify both 'spar' and 'lambda'")
    if cv is None and spar is None and lambda_ is None:
        raise ArgumentError("'cv' must not be NA when 'df' is specified, or the smoothness is to be chosen")
    if cv and count < len(pooled.point_of_row):
        warn("cross-validation with non-unique 'x' values seems doubtful")
    if df is None or 1 < check_number(df, "df") <= count:
        return df
    warn(f"not using invalid df; must have 1 < df <= n := #{{unique x}} = {count}")
    return None


def _search(criterion: Callable[[float], float], given: Mapping[str, float]) -> tuple[float, float, int]:
    """The best `spar`, its criterion, and the count of iterations."""
    if not isinstance(given, Mapping):
        raise ArgumentError(f"'control_spar' must be a dict, such as {{\"low\": 0}}, not {given!r}")
    for name in given.keys() - _SEARCH.keys():
        raise ArgumentError(f"'control_spar' takes {', '.join(_SEARCH)}, not '{name}'{suggestion(name, _SEARCH)}")
    low, high, tol, eps, maxit = (check_number(given.get(name, usual), name) for name, usual in _SEARCH.items())
    if low >= high or min(tol, eps, maxit) < 0:
        raise ArgumentError("invalid 'control.spar': 'low' must be below 'high', and the others not negative")
    best, iterations = lowest_between(criterion, low, high, relative=eps, absolute=tol / 3, most_steps=int(maxit))
    return best.point, best.value, iterations
