"""`coef` and `predict` at any penalty, for the results of both `glmnet` and `cv_glmnet`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.matching import passes_on
from rmodels.core.types import Data, MatrixLike, VectorLike
from rmodels.distributions.parameters import as_numbers
from rmodels.errors import ArgumentError, DataError, some_of
from rmodels.formulas.frame import ModelFrame
from rmodels.inference.refitting import Refittable
from rmodels.models.glmnet.coefficients import ClassArray, NumberedMatrix, SparseMatrix
from rmodels.models.glmnet.families import mean_of
from rmodels.models.glmnet.observations import Predictors, predictors, read_matrix, read_observations, read_offset
from rmodels.models.glmnet.summary import PathSummary
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix, NamedList
from rmodels.printing.numbers import format_numbers
from rmodels.printing.result import prints_if_unused
from rmodels.values.labels import RowLabels

if TYPE_CHECKING:
    from rmodels.models.glmnet.fit import ElasticNet

Penalties: TypeAlias = VectorLike | Mapping[str, float]
_TYPES = ("link", "response", "coefficients", "nonzero", "class")
_REFIT_ARGUMENTS = ("x", "y", "weights", "offset", "penalty_factor", "lower_limits", "upper_limits")


class PathModel(Refittable):
    """A model with a path of coefficients."""

    @property
    def glmnet_fit(self) -> "ElasticNet":
        raise NotImplementedError

    @property
    def source_frame(self) -> ModelFrame | None:
        source = self.glmnet_fit.source
        return None if source is None else source.frame

    def chosen_penalties(self, s: Penalties | None) -> Penalties | None:
        """What the user's `s` stands for. None is the whole path."""
        return s

    def _at(
        self, s: Penalties | None, exact: bool, original: Mapping[str, object]
    ) -> tuple["ElasticNet", Floats, list[str]]:
        """The path, its values at the penalties, and the names of those."""
        fit, s = self.glmnet_fit, self.chosen_penalties(s)
        if s is None:
            return fit, fit.path.values, fit.step_names
        sizes, columns = _penalties(s)
        fit = _refitted(fit, sizes, original) if exact else fit
        return fit, fit.path.at(sizes), columns

    @prints_if_unused
    @public
    def summary(self) -> PathSummary:
        """The fit's table, and the order in which the predictors enter."""
        return PathSummary(fit=self, net=self.glmnet_fit)

    @public
    @passes_on(_REFIT_ARGUMENTS)
    def get_coef(self, s: Penalties | None = None, exact: bool = False, **original: object) -> SparseMatrix | NamedList:
        """The coefficients, with a column for each penalty. A multinomial fit has a table for each class.

        Args:
            s: The penalties. The default is the whole path or, after `cv_glmnet`, "lambda.1se" (not "lambda.min").
            exact: Whether to fit again at these penalties, and not to interpolate.
            **original: With `exact`, a fit to a matrix needs `x`, `y` and any `weights` and `offset` again.
        """
        fit, values, columns = self._at(s, exact, original)
        return fit.table(values, columns)

    @public
    @passes_on(_REFIT_ARGUMENTS)
    def predict(
        self,
        newx: Predictors | None = None,
        s: Penalties | None = None,
        type: str = "link",
        exact: bool = False,
        newoffset: MatrixLike | None = None,
        newdata: Data | None = None,
        **original: object,
    ) -> Matrix | ClassArray | NamedList:
        """Predict for new rows, with a column for each penalty.

        Args:
            newx: A matrix with the fit's columns or, after a formula, a table with its variables.
            s: The penalties. The default is the whole path or, after `cv_glmnet`, "lambda.1se" (not "lambda.min").
            type: It is "link", "response", "class", "coefficients" or "nonzero".
            exact: Whether to fit again at these penalties, and not to interpolate.
            newoffset: The offset of the new rows, if a fit to a matrix had one.
            newdata: This is another name for `newx`.
            **original: With `exact`, a fit to a matrix needs `x`, `y` and any `weights` and `offset` again.
        """
        kind = choose(type, _TYPES, "type")
        fit, values, columns = self._at(s, exact, original)
        if kind == "coefficients":
            return fit.table(values, columns)
        if kind == "nonzero":
            lists = [_nonzero(fit, values[:, at, 1:], columns) for at in range(values.shape[1])]
            return NamedList(zip(fit.classes, lists)) if fit.family == "multinomial" else lists[0]
        x, rows, offset = _new_rows(fit, newdata if newx is None else newx, newoffset)
        return _predictions(fit, kind, fit.path.links(values, x, offset), rows, columns)


def _predictions(
    fit: "ElasticNet", kind: str, links: Floats, rows: RowLabels | None, columns: list[str]
) -> Matrix | ClassArray:
    if kind == "class" and fit.classes:
        is_binary = fit.family == "binomial"
        likeliest = (links[:, :, 0] > 0).astype(int) if is_binary else links.argmax(axis=2)
        labels = np.array(fit.classes, dtype=object)[likeliest]
        labels[np.isnan(links[:, :, 0])] = None
        table = _table(labels, rows, columns)
        return table if is_binary else NumberedMatrix(table)
    predictions = mean_of(fit.family, links) if kind == "response" else links
    if fit.family != "multinomial":
        return _table(predictions[:, :, 0], rows, columns)
    tables = [(name, _table(predictions[:, at], rows, list(fit.classes))) for at, name in enumerate(columns)]
    return ClassArray.of(predictions.transpose(0, 2, 1), tables)


def _penalties(s: Penalties) -> tuple[Floats, list[str]]:
    """The lambdas that are asked for, and the names of their columns."""
    if isinstance(s, str):
        raise ArgumentError(f"'s' must be numbers; s={s!r} needs the result of cv_glmnet")
    sizes = as_numbers(list(s.values()) if isinstance(s, Mapping) else s, "s").ravel()
    if not len(sizes) or np.isnan(sizes).any():
        raise ArgumentError("'s' must be one or more numbers, none of them missing")
    if isinstance(s, Mapping):
        return sizes, [str(name) for name in s]
    return sizes, [f"s={text}" for text in format_numbers(sizes.tolist())]


def _refitted(fit: "ElasticNet", sizes: Floats, original: Mapping[str, object]) -> "ElasticNet":
    """The path again, with these lambdas among its own."""
    from rmodels.models.glmnet.solve import solve

    if np.isin(sizes, fit.path.lambdas).all():
        return fit
    if not ((sizes >= 0) & (sizes < np.inf)).all():
        raise ArgumentError("lambdas should be non-negative and finite")
    seen = fit.source
    if seen is None:
        seen_with = {"x": True, "y": True, "offset": fit.offset, "weights": "weights" in fit.call.arguments}
        if absent := [name for name, was_given in seen_with.items() if was_given and name not in original]:
            raise ArgumentError(
                "used coef.glmnet() or predict.glmnet() with `exact=TRUE` so must in addition supply original "
                f"argument(s) {' and '.join(absent)} in order to safely rerun glmnet"
            )
        seen = read_observations(fit.family, *(original.get(name) for name in _REFIT_ARGUMENTS[:4]))
        if seen.x.shape != (fit.nobs, len(fit.names)):
            raise DataError(f"'x' must be the original matrix, of {fit.nobs} rows and {len(fit.names)} columns")
    options = fit.options.replace(lambdas=np.union1d(sizes, fit.path.lambdas)[::-1].copy())
    return fit.replace(path=solve(seen, options))


def _nonzero(fit: "ElasticNet", slopes: Floats, columns: list[str]) -> NamedList:
    """For each lambda, the numbers of the columns in use, counted from 1."""
    numbers = (np.sort(fit.path.active[each != 0]) + 1 for each in slopes)
    return NamedList({name: each.view(Array) if len(each) else None for name, each in zip(columns, numbers)})


def _new_rows(fit: "ElasticNet", new: Any, newoffset: MatrixLike | None) -> tuple[Any, RowLabels | None, Floats | None]:
    source, offset = fit.source, None
    if source is not None and source.frame is not None and source.design is not None and _is_table(fit, new):
        if newoffset is not None:
            raise ArgumentError("the offset of a formula comes from the new data, so leave out 'newoffset'")
        frame = source.frame if new is None else source.frame.for_new_data(new)
        x, newoffset = predictors(source.design, frame), frame.offset
        rows: RowLabels | None = frame.rows
    elif new is None:
        raise ArgumentError("You need to supply a value for 'newx'")
    else:
        x, names, rows = read_matrix(new, "newx")
        x = x[None] if x.ndim == 1 else x
        if x.shape[1] != len(fit.names):
            raise DataError(f"The number of variables in newx must be {len(fit.names)}, not {x.shape[1]}")
        if names and tuple(names) != tuple(fit.names) and sorted(set(names)) == sorted(fit.names):
            x = x[:, pd.Index(names).get_indexer(pd.Index(fit.names))]  # R would go by position, and be wrong
        elif names and fit.given_names and (absent := [name for name in fit.names if name not in names]):
            raise DataError(
                f"'newx' lacks the column{'s' * (len(absent) > 1)} {some_of(absent)} that the fit has; "
                "to match its columns by position, pass newx.to_numpy()"
            )
    if fit.offset:
        if newoffset is None:
            raise ArgumentError("No newoffset provided for prediction, yet offset used in fit of glmnet")
        offset = read_offset(newoffset, (x.shape[0], fit.path.values.shape[1]), "newoffset")
    return x, rows, offset


def _is_table(fit: "ElasticNet", new: object) -> bool:
    """Whether the new rows hold a formula's variables, and not the columns of its design."""
    if isinstance(new, Matrix) and list(new.columns) == list(fit.names):
        return False
    return not isinstance(new, np.ndarray | list | pd.Series) and not hasattr(new, "tocsc")


def _table(values: np.ndarray, rows: RowLabels | None, columns: list[str]) -> Matrix:
    if rows is None:
        return Matrix(values, columns=columns, copy=False).without_row_names()
    return rows.matrix(values, columns, copy=False)
