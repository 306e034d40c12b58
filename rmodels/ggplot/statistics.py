"""What plotnine calls back for: smooths fitted by rmodels, summaries, and curves of R's functions."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

import rmodels
from rmodels import base
from rmodels.errors import ArgumentError, RModelsError, warn
from rmodels.numerics import Floats
from rmodels.values.calling import as_function, keyword_name
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import double

_METHODS = ("lm", "glm", "loess", "gam", "rlm", "glm_nb")
_LOESS_BELOW = 1000


def keywords(arguments: object) -> dict[str, object]:
    """An R list, such as `method.args`, as keyword arguments."""
    return {keyword_name(name): value for name, value in as_vector(arguments).items()}


def smoother(method: object, formula: object, arguments: object) -> Callable[..., pd.DataFrame]:
    """A `method` for plotnine's `stat_smooth`. As in ggplot2, a fit that fails is a warning and no line."""
    chosen = getattr(method, "__name__", None) or keyword_name(as_vector(method or "auto").item().rpartition("::")[2])
    if chosen not in (*_METHODS, "auto"):
        raise ArgumentError(f"geom_smooth() has the methods {', '.join(_METHODS)}, and not '{chosen}'")

    def smooth(data: pd.DataFrame, xseq: Floats, params: Mapping[str, Any]) -> pd.DataFrame:
        name = chosen if chosen != "auto" else "loess" if params["largest_group"] < _LOESS_BELOW else "gam"
        defaults: dict[str, dict[str, object]] = {"loess": {"span": params["span"]}, "gam": {"method": "REML"}}
        options = defaults.get(name, {}) | ({"weights": "weight"} if "weight" in data else {}) | keywords(arguments)
        model = formula or ('y ~ s(x, bs = "cs")' if name == "gam" else "y ~ x")
        try:
            fit = getattr(base, name)(model, data=data.filter(["x", "y", "weight"]).astype(float), **options)
            return _band(fit.as_argument(), name, pd.DataFrame({"x": xseq}), params["se"] and params["level"])
        except RModelsError as error:
            warn(f"Failed to fit a group in geom_smooth(): {error}")
            return pd.DataFrame({"x": [], "y": []})

    return smooth


def _band(fit: Any, method: str, grid: pd.DataFrame, level: float) -> pd.DataFrame:
    """The curve and its pointwise interval, which for a model with a link is made on the link's scale."""
    has_link = method in ("glm", "gam", "glm_nb")
    if not level:
        return grid.assign(y=np.asarray(fit.predict(grid, **({"type": "response"} if has_link else {}))))
    found = fit.predict(grid, **{"se" if method == "loess" else "se_fit": True})
    centre, error = np.asarray(found["fit"]), np.asarray(found["se.fit"])
    half = error * rmodels.qt((1 + level) / 2, np.inf if has_link else found["df"])
    back = fit.family.linkinv if has_link else np.asarray
    return grid.assign(y=back(centre), ymin=back(centre - half), ymax=back(centre + half), se=error)


def on_numbers(function: object, arguments: object) -> Callable[[Floats | float], float]:
    """An R function that gives one number, or its name, as a function of Python's numbers."""
    called, more = as_function(function if callable(function) else as_vector(function)), keywords(arguments)
    return lambda x: float(as_vector(called(double(np.array(x, dtype=float, ndmin=1)), **more)).array[0])


def summary_options(options: dict[str, Any]) -> dict[str, Any]:
    """Takes `stat_summary`'s functions out of R's options, and gives plotnine's. The default is `mean_se`."""
    arguments, found = options.pop("fun_args", None), {}
    for ours, theirs in (("fun", "fun_y"), ("fun_min", "fun_ymin"), ("fun_max", "fun_ymax")):
        if (function := options.pop(ours, options.pop(theirs, None))) is not None:
            found[theirs] = on_numbers(function, arguments)
    whole = options.pop("fun_data", "mean_se")
    if callable(whole):
        return {"fun_data": lambda y: pd.DataFrame({k: v.array for k, v in whole(double(y.to_numpy())).items()})}
    return found or {
        "fun_data": as_vector(whole).item(),
        "fun_args": {name: as_vector(each).item() for name, each in keywords(arguments).items()},
    }
