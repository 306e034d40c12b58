"""`smooth_spline` and its result."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_number
from rmodels.core.boundary import records_call
from rmodels.core.pairing import check_pairing
from rmodels.errors import ArgumentError, FitError, suggestion, warn
from rmodels.language.call import Call
from rmodels.models.smoothers.points import as_points, clock_of
from rmodels.models.smoothers.search import minimize
from rmodels.models.smoothers.spline_points import Pooled, knot_sequence, pool, scaled_weights
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, NamedList
from rmodels.printing.numbers import format_number
from rmodels.printing.result import Plotted
from rmodels.values.times import Clock

_SEARCH: dict[str, Any] = {"low": -1.5, "high": 1.5, "tol": 1e-4, "eps": 2e-8, "maxit": 500}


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

    @property
    def x(self) -> Array:
        return self.pooled.x.copy().view(Array)

    @property
    def y(self) -> Array:
        return self.curve.copy().view(Array)

    @property
    def w(self) -> Array:
        return self.pooled.weights.copy().view(Array)

    @property
    def yin(self) -> Array:
        return self.pooled.y.copy().view(Array)

    @property
    def lev(self) -> Array:
        return self.leverages.copy().view(Array)

    @property
    def tol(self) -> float:
        return self.pooled.tol

    @property
    def n(self) -> int:
        return len(self.rows["x"])

    @property
    def data(self) -> NamedList:
        return NamedList({name: values.copy().view(Array) for name, values in self.rows.items()})

    @property
    def fit(self) -> NamedList:
        least, greatest = self.pooled.x[[0, -1]].tolist()
        knots, coefficients = self.knots.copy().view(Array), self.coefficients.copy().view(Array)
        return NamedList(knot=knots, nk=len(coefficients), min=least, range=greatest - least, coef=coefficients)

    @property
    def row_leverages(self) -> Floats:
        """Each point's leverage, shared among its rows by their weights."""
        totals = self.pooled.weights
        return (self.leverages / np.where(totals > 0, totals, 1))[self.pooled.point_of_row] * self.rows["w"]

    @property
    def cv_crit(self) -> float:
        weights = self.rows["w"]
        with np.errstate(all="ignore"):
            if self.cv:
                errors = (self.rows["y"] - self.curve[self.pooled.point_of_row]) / (1 - self.row_leverages)
                return float(weights @ np.square(errors) / weights.sum())
            spent = (self.df_offset + self.penalty * self.df) / self.n
            return float((self.pooled.within + self.pen_crit) / weights.sum() / np.square(1 - spent))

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
    x: Any,
    y: Any = None,
    w: Any = None,
    df: float | None = None,
    spar: float | None = None,
    lambda_: float | None = None,
    cv: bool | None = False,
    all_knots: Any = False,
    nknots: Any = None,
    keep_data: bool = True,
    df_offset: float = 0,
    penalty: float = 1,
    control_spar: Mapping[str, float] | None = None,
    tol: float | None = None,
) -> SmoothingSpline:
    """A cubic smoothing spline (R's `smooth.spline`).

    The smoothness is `spar` or `lambda_`, or gives `df` degrees of freedom. Without any, it minimises generalized
    cross-validation or, with `cv=True`, the leave-one-out error. `control_spar` may set that search's `low`,
    `high`, `tol`, `eps` and `maxit`. Values of x within `tol` are pooled. The data is always kept, whatever
    `keep_data` says.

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
    if not pd.api.types.is_scalar(cv):
        raise ArgumentError(f"'cv' must be True, False or None, not {cv!r}")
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
        spar, crit, iterations = minimize(try_spar, **(_search_settings(control_spar) if control_spar else _SEARCH))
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


def _checked_choices(pooled: Pooled, df: Any, spar: Any, lambda_: Any, cv: bool | None) -> float | None:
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


def _search_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise ArgumentError(f"'control_spar' must be a dict, such as {{\"low\": 0}}, not {given!r}")
    for name in given.keys() - _SEARCH.keys():
        raise ArgumentError(f"'control_spar' takes {', '.join(_SEARCH)}, not '{name}'{suggestion(name, _SEARCH)}")
    chosen = {name: check_number(value, name) for name, value in {**_SEARCH, **given}.items()}
    if chosen["low"] >= chosen["high"] or min(chosen["tol"], chosen["eps"], chosen["maxit"]) < 0:
        raise ArgumentError("invalid 'control.spar': 'low' must be below 'high', and the others not negative")
    return chosen | {"maxit": int(chosen["maxit"])}
