"""`augment`: the data with each row's fitted value, residual and diagnostics."""

from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_level, choose
from rmodels.core.types import Data
from rmodels.formulas.frame import ModelFrame
from rmodels.hypothesis.contingency import ChiSquaredTest
from rmodels.inference.deletion import Deletion
from rmodels.inference.influence import cooks_distance
from rmodels.language.nodes import names_in
from rmodels.models.components.prcomp import PrincipalComponents
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.models.lm.fit import LinearModel
from rmodels.models.nls.fit import NonlinearModel
from rmodels.models.rlm.fit import RobustModel
from rmodels.models.smoothers.loess_fit import Loess
from rmodels.models.smoothers.spline_fit import SmoothingSpline
from rmodels.printing.render import index_text
from rmodels.tidying.estimates import scores_of
from rmodels.tidying.rows import beside, beside_fitted
from rmodels.tidying.verbs import TidyFrame, augment_methods, table
from rmodels.values.inputs import as_table
from rmodels.values.kinds import numbers
from rmodels.verbs import fitted, residuals

Columns = dict[str, Any]


def _predicted(found: Any) -> Columns:
    """The columns for whatever `predict` gave: values, values with limits, or a list with standard errors."""
    values = np.asarray(found["fit"] if isinstance(found, dict) else found)
    columns = dict(zip((".fitted", ".lower", ".upper"), values.T if values.ndim == 2 else [values]))
    return columns | {".se.fit": found["se.fit"] if isinstance(found, dict) else None}


def on_fitted_rows(frame: ModelFrame, data: Data | None, columns: Columns) -> TidyFrame:
    """Columns may come padded for `na.exclude`, or not."""
    kept = {
        name: np.asarray(values)[slice(None) if len(values) == len(frame) else frame.complete]
        for name, values in columns.items()
        if values is not None
    }
    return beside_fitted(frame.table() if data is None else data, frame.rows.index, kept, frame.complete)


def _on_new_rows(frame: ModelFrame, newdata: Data, columns: Columns) -> TidyFrame:
    """Residuals are added if the new rows have the response."""
    label, given = frame.terms.response or "", as_table(newdata, "newdata")
    known = frame.environment.table
    needed = [name for name in names_in(frame.terms.variables[label]) if known is None or name in known]
    if needed and all(name in given for name in needed):
        columns[".resid"] = numbers(frame.for_new_data(given, [label]).response).ravel() - columns[".fitted"]
    return beside(given, columns)


def _influence(fit: LinearModel | GeneralizedModel, kind: str) -> Columns:
    """Rows of zero weight have no influence, and no standardised residual."""
    rows = Deletion(fit, "augment")
    measures = {".hat": rows.hat, ".sigma": rows.sigma, ".cooksd": rows.cooks_distance()}
    measures[".std.resid"] = rows.standardized(kind)
    columns = {name: np.full(len(fit.frame), np.nan if name == ".std.resid" else 0.0) for name in measures}
    for name, values in measures.items():
        columns[name][rows.used] = values
    return columns


@augment_methods.register(LinearModel)
def _linear(
    fit: LinearModel,
    data: Data | None = None,
    newdata: Data | None = None,
    se_fit: bool = False,
    interval: str = "none",
    conf_level: float = 0.95,
) -> TidyFrame:
    level = check_level(conf_level, "conf_level")
    columns = _predicted(fit.predict(newdata, se_fit=se_fit, interval=interval, level=level))
    if newdata is not None:
        return _on_new_rows(fit.frame, newdata, columns)
    return on_fitted_rows(fit.frame, data, columns | {".resid": fit.residual_array} | _influence(fit, "deviance"))


@augment_methods.register(GeneralizedModel)
def _generalized(
    fit: GeneralizedModel,
    data: Data | None = None,
    newdata: Data | None = None,
    type_predict: str = "link",
    type_residuals: str = "deviance",
    se_fit: bool = False,
) -> TidyFrame:
    scale = choose(type_predict, ("link", "response"), "type_predict")
    kind = choose(type_residuals, ("deviance", "pearson"), "type_residuals")
    columns = _predicted(fit.predict(newdata, type=scale, se_fit=se_fit))
    if newdata is not None:
        return beside(newdata, columns)
    return on_fitted_rows(fit.frame, data, columns | {".resid": fit.residuals_of(kind)} | _influence(fit, kind))


@augment_methods.register(AdditiveModel)
def _additive(
    fit: AdditiveModel,
    data: Data | None = None,
    newdata: Data | None = None,
    type_predict: str = "link",
    type_residuals: str = "deviance",
) -> TidyFrame:
    scale = choose(type_predict, ("link", "response"), "type_predict")
    columns = _predicted(fit.predict(newdata, type=scale, se_fit=True))
    if newdata is not None:
        return beside(newdata, columns)
    hat = np.asarray(fit.hat)
    columns |= {".resid": residuals(fit, type=type_residuals), ".hat": hat, ".sigma": np.full(len(hat), np.nan)}
    return on_fitted_rows(fit.frame, data, columns | {".cooksd": cooks_distance(fit)})


def _robust_influence(fit: RobustModel) -> Columns:
    """Leverages under the final weights. An M-estimate has no residual df, so the scaled measures are missing."""
    prior = 1.0 if fit.frame.weights is None else fit.frame.weights
    hat = np.square(np.linalg.qr(fit.rows.dense() * np.sqrt(np.asarray(fit.w) * prior)[:, None]).Q).sum(axis=1)
    squares = fit.residual_array**2 * prior
    spread, missing = np.sqrt((squares.sum() - squares / (1 - hat)) / (len(hat) - fit.rank - 1)), hat * np.nan
    return {".hat": hat, ".sigma": spread, ".cooksd": missing, ".std.resid": missing}


@augment_methods.register(RobustModel)
def _robust(fit: RobustModel, data: Data | None = None, newdata: Data | None = None, se_fit: bool = False) -> TidyFrame:
    columns = _predicted(fit.predict(newdata, se_fit=se_fit))
    if newdata is not None:
        return _on_new_rows(fit.frame, newdata, columns)
    return on_fitted_rows(fit.frame, data, columns | {".resid": fit.residual_array} | _robust_influence(fit))


@augment_methods.register(Loess)
def _local(fit: Loess, data: Data | None = None, newdata: Data | None = None, se_fit: bool = False) -> TidyFrame:
    columns = _predicted(fit.predict(newdata, se=se_fit))
    if newdata is not None:
        return _on_new_rows(fit.frame, newdata, columns)
    return on_fitted_rows(fit.frame, data, columns | {".resid": fit.response - fit.fitted_array})


@augment_methods.register(NonlinearModel)
def _nonlinear(fit: NonlinearModel, data: Data | None = None, newdata: Data | None = None) -> TidyFrame:
    if newdata is not None:
        return beside(newdata, _predicted(fit.predict(newdata)))
    columns = {".fitted": fit.fitted_array, ".resid": fit.residual_array}
    if data is None:
        return beside(fit.model.drop(columns="(weights)", errors="ignore"), columns, shows_names=False)
    return on_fitted_rows(fit.frame, data, columns)


@augment_methods.register(SmoothingSpline)
def _spline(fit: SmoothingSpline, data: Data | None = None) -> TidyFrame:
    columns, own = {".fitted": fitted(fit), ".resid": residuals(fit)}, pd.DataFrame(fit.rows, index=fit.index)
    found = beside_fitted(own if data is None else data, own.index, columns)
    return found.drop(columns=".rownames", errors="ignore")


@augment_methods.register(PrincipalComponents)
def _components(fit: PrincipalComponents, data: Data | None = None, newdata: Data | None = None) -> TidyFrame:
    scores = scores_of(fit) if newdata is None else fit.predict(newdata)
    columns = {f".fitted{name}": values for name, values in scores.items()}
    if newdata is not None:
        return beside(pd.DataFrame(newdata) if isinstance(newdata, np.ndarray) else newdata, columns)
    return beside_fitted(pd.DataFrame(index=scores.index) if data is None else data, scores.index, columns)


@augment_methods.register(ChiSquaredTest)
def _cells(test: ChiSquaredTest) -> TidyFrame:
    """A row for each cell, with the first variable changing fastest."""
    observed = test.observed
    counts = np.asarray(observed, dtype=float)
    axes = getattr(observed, "axes", [pd.RangeIndex(size) for size in counts.shape])
    cells = np.indices(counts.shape).reshape(counts.ndim, -1, order="F")
    labels = {axis.name or f"Var{at + 1}": np.array(index_text(axis))[cells[at]] for at, axis in enumerate(axes)}
    columns = {".observed": counts, ".prop": counts / counts.sum()}
    if counts.ndim == 2:
        columns |= {".row.prop": counts / counts.sum(axis=1, keepdims=True), ".col.prop": counts / counts.sum(axis=0)}
    columns |= {".expected": test.expected, ".resid": test.residuals, ".std.resid": test.stdres}
    return table(labels | {name: np.asarray(values).ravel("F") for name, values in columns.items()})
