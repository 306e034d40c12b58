"""MATLAB's `fitlm`, as a front-end to `lm`."""

from itertools import combinations
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.boundary import public, records_call
from rmodels.core.types import Data, MatrixLike, VectorLike
from rmodels.errors import ArgumentError, DataError
from rmodels.evaluation.environment import Environment
from rmodels.language.call import Call
from rmodels.language.deparser import deparse
from rmodels.language.formula import to_formula
from rmodels.language.nodes import Name
from rmodels.models.lm.fit import LinearModel, lm
from rmodels.printing.containers import Frame, Matrix, NamedList, NamedVector, Vector
from rmodels.values.inputs import Table, as_table, snapshot

_MODELS = ("constant", "linear", "interactions", "purequadratic", "quadratic")


class RSquared(NamedTuple):
    Ordinary: float
    Adjusted: float


class MatlabModel(LinearModel):
    """The result of `fitlm`: an `lm` fit that has MATLAB's properties too."""

    RMSE: float
    MSE: float
    SSE: float
    DFE: int
    NumObservations: int
    CoefficientNames: list[str]

    r_fields = (  # type: ignore[assignment]
        *LinearModel.r_fields, "Coefficients", "CoefficientNames", "Fitted", "Residuals", "Rsquared", "RMSE", "MSE",
        "SSE", "DFE", "NumObservations",
    )  # fmt: skip

    @property
    def Coefficients(self) -> Frame:
        tests = self.summary().coefficients.reindex(self.design.names)
        return Frame(tests.to_numpy(), index=tests.index, columns=["Estimate", "SE", "tStat", "pValue"])

    @property
    def Fitted(self) -> Vector:
        return Vector(self.get_fitted(), name="Fitted")

    @property
    def Residuals(self) -> Frame:
        return Frame({"Raw": self.get_residuals()})

    @property
    def Rsquared(self) -> RSquared:
        found = self.summary()
        return RSquared(found.r_squared, found.adj_r_squared)

    @public
    def predict(  # type: ignore[override]
        self, newdata: MatrixLike | None = None, *args: Any, **options: Any
    ) -> NamedVector | Matrix | NamedList:
        """Predict for new rows, or for the fitted ones.

        Args:
            newdata: A table, or an array with a column for each predictor.
            *args: These are as in `LinearModel.predict`.
            **options: These are as in `LinearModel.predict`, such as `interval`.
        """
        is_array = isinstance(newdata, np.ndarray | list | tuple | pd.Series)
        return super().predict(cast(Data, _predictors(newdata) if is_array else newdata), *args, **options)


def _is_table(x: object) -> bool:
    return isinstance(x, dict) or (isinstance(x, pd.DataFrame) and x.columns.dtype.kind != "i")


def _predictors(x: Any) -> Table:
    """A table as it is, or the columns of an array under the names x1, x2 and so on."""
    if _is_table(x):
        return as_table(x)
    if np.ndim(x) not in (1, 2):
        raise DataError(f"'x' must be a vector, a matrix or a table, not of {np.ndim(x)} dimensions")
    columns = pd.DataFrame(x)
    return as_table(columns.set_axis([f"x{at + 1}" for at in range(columns.shape[1])], axis=1))


def _response(y: Any) -> object:
    """One vector, which MATLAB users may give as a row or a column."""
    if np.ndim(y) == 2:
        if 1 not in np.shape(y):
            raise DataError(f"'y' must be one vector, not a matrix of shape {np.shape(y)}")
        y = y.squeeze() if isinstance(y, pd.DataFrame) else np.ravel(y)
    return snapshot(y)


def _formula_text(table: Table, response: str, model: str, intercept: bool) -> str:
    labels = {name: deparse(Name(name)) for name in table.names if name != response}
    terms = [] if model == "constant" else list(labels.values())
    if model in ("interactions", "quadratic"):
        terms += [f"{first}:{second}" for first, second in combinations(labels.values(), 2)]
    if model in ("purequadratic", "quadratic"):
        terms += [f"I({label}^2)" for name, label in labels.items() if isinstance(table.column(name), np.ndarray)]
    return f"{deparse(Name(response))} ~ {' + '.join(terms) or 1}{'' if intercept else ' - 1'}"


@records_call
def fitlm(
    call: Call,
    /,
    x: MatrixLike,
    y: MatrixLike | None = None,
    modelspec: str = "linear",
    *,
    Intercept: bool = True,
    Weights: VectorLike | None = None,
) -> MatlabModel:
    """Regress `y` on the columns of `x`, which are named x1, x2 and so on (MATLAB's `fitlm`; R's `lm`).

    The result is an `lm` fit with `Fitted`, `Coefficients`, `Rsquared.Ordinary`, `Rsquared.Adjusted`, `Residuals.Raw`
    and `RMSE`.

    Args:
        x: The predictors, as a vector, a matrix or a table.
        y: The response. The default is the last column of the table `x`.
        modelspec: It is "constant", "linear", "interactions", "purequadratic", "quadratic" or an R formula.
        Intercept: Whether the model has an intercept.
        Weights: Each row's weight.

    >>> model = fitlm([1, 2, 3, 4], [2, 4, 5, 9])
    >>> model.Fitted
    [1] 1.7 3.9 6.1 8.3
    >>> round(model.Rsquared.Adjusted, 4)
    0.8962
    """
    table = _predictors(x := snapshot(x))
    if isinstance(y, str):
        modelspec, y = y, None
    if y is None and not _is_table(x):
        raise ArgumentError("fitlm() needs the response 'y', unless 'x' is a table that holds it")
    if y is not None and "y" in table:
        raise ArgumentError("the table has a column y already: rename it, or leave out the argument 'y'")
    if not (isinstance(modelspec, str) and "~" in modelspec):
        response = table.names[-1] if y is None else "y"
        modelspec = _formula_text(table, response, choose(modelspec, _MODELS, "modelspec"), Intercept)
    elif not Intercept:
        modelspec += " - 1"
    if not isinstance(x, pd.Series | pd.DataFrame | dict):
        table = Table({name: table.column(name) for name in table.names})  # so that rows take the labels of y
    formula = to_formula(modelspec)
    shown = Call("lm", {"formula": formula.node} | ({} if Weights is None else {"weights": call.arguments["Weights"]}))
    data = Environment(table, {} if y is None else {"y": _response(y)})
    fit = lm.__wrapped__(shown, formula, data, weights=Weights, na_action="na.exclude")  # type: ignore[attr-defined]
    errors = {"RMSE": fit.get_sigma(), "MSE": fit.dispersion, "SSE": fit.deviance, "DFE": fit.df_residual}
    return fit.recast(MatlabModel, **errors, NumObservations=fit.nobs, CoefficientNames=list(fit.design.names))
