"""`princomp`: principal components by the eigenvectors of the covariance matrix, and their loadings."""

from collections.abc import Mapping
from typing import Any, cast

import numpy as np

from rmodels.core.arguments import check_number
from rmodels.core.boundary import public, records_call
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, VectorLike
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError, DataError
from rmodels.language.call import Call
from rmodels.models.components.decompositions import is_symmetric, symmetric_eigen
from rmodels.models.components.results import Components, Importance
from rmodels.models.components.variables import Variables, is_formula, read_matrix, read_variables
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix, NamedVector
from rmodels.printing.layout import matrix_text, named_vector_text
from rmodels.printing.numbers import format_numbers, round_decimals
from rmodels.printing.render import bracketed_rows, index_text, is_numbering
from rmodels.printing.result import Result, prints_if_unused

_NOT_FINITE = "'x' must contain finite values only"


class Loadings(Matrix):
    """A matrix that prints with blanks for its small entries. A part of it is a plain matrix, as in R."""

    def entries_text(self, digits: int, cutoff: float, sort: bool = False) -> str:
        values, cutoff = self.to_numpy(), check_number(cutoff, "cutoff")
        names = bracketed_rows(range(len(self))) if is_numbering(self.index) else self.row_names()
        if sort:
            sizes = np.abs(values)
            order = np.argsort(np.where(sizes.max(axis=1) < 0.5, values.shape[1], sizes.argmax(axis=1)), kind="stable")
            values, names = values[order], [names[row] for row in order]
        entries = values.ravel("F").tolist()
        cells = format_numbers([round_decimals(entry, digits) for entry in entries])
        cells = [" " * len(cell) if abs(entry) < cutoff else cell for entry, cell in zip(entries, cells)]
        columns = [cells[start : start + len(values)] for start in range(0, len(cells), len(values))]
        return "\nLoadings:\n" + matrix_text(names, index_text(self.columns), columns, right=False)

    def r_text(self, digits: int | None = None, cutoff: float = 0.1, sort: bool = False) -> str:  # type: ignore[override]
        digits = digits or 3
        squares = np.square(self.to_numpy()).sum(axis=0)
        rows = {"SS loadings": squares, "Proportion Var": squares / len(self)}
        if len(squares) > 1:
            rows["Cumulative Var"] = np.cumsum(squares / len(self))
        columns = [format_numbers([round_decimals(each, digits) for each in column]) for column in zip(*rows.values())]
        shares = matrix_text(list(rows), index_text(self.columns), columns)
        return f"{self.entries_text(digits, cutoff, sort)}\n{shares}"


class EigenComponents(Components):
    """The result of `princomp`."""

    call: Call
    axes: Floats
    scales: Floats
    centred: Floats | None
    """The rows, if scores are wanted."""
    n_obs: int | None

    r_fields = ("sdev", "loadings", "center", "scale", "n_obs", "scores", "call")
    prefix = "Comp."

    @property
    def sdev(self) -> NamedVector:
        return NamedVector(self.deviations, index=self.component_names, copy=True)

    @property
    def loadings(self) -> Loadings:
        return cast(Loadings, self.variables.by_column(self.axes, self.component_names, Loadings))

    @property
    def scores(self) -> Matrix | None:
        if self.centred is None:
            return None
        return self.variables.by_row(self.centred @ (self.axes / self.scales[:, None]), self.component_names)

    def r_text(self, digits: int | None = None) -> str:
        deviations = named_vector_text(self.component_names, format_numbers(self.deviations, digits))
        sizes = f" {self.variables.count}  variables and  {self.n_obs or 'NA'} observations."
        return f"Call:\n{self.call}\n\nStandard deviations:\n{deviations}\n{sizes}\n"

    @prints_if_unused
    @public
    def summary(self, loadings: bool = False, cutoff: float = 0.1) -> "EigenComponentsSummary":
        """Each component's standard deviation and share of the variance.

        Args:
            loadings: Whether to print the loadings too.
            cutoff: Loadings smaller than this are left blank.
        """
        return self.recast(EigenComponentsSummary, print_loadings=loadings, cutoff=cutoff)

    @public
    def predict(self, newdata: MatrixLike | None = None) -> Matrix | None:
        """The scores on each component.

        Args:
            newdata: Other rows than the fitted ones.
        """
        return self.scores if newdata is None else self._new_scores(newdata, self.axes)


class EigenComponentsSummary(Importance, EigenComponents):
    """The result of `summary` on a `princomp`."""

    print_loadings: bool
    cutoff: float

    r_fields = (*EigenComponents.r_fields, "cutoff", "print_loadings")  # type: ignore[assignment]

    def r_text(self, digits: int | None = None, loadings: bool | None = None, cutoff: float | None = None) -> str:
        text = f"Importance of components:\n{self.cells().text()}"
        if self.print_loadings if loadings is None else loadings:
            # As in R, `digits` is for the loadings alone.
            text += self.loadings.entries_text(digits or 3, self.cutoff if cutoff is None else cutoff)
        return text


@records_call
def princomp(
    call: Call,
    /,
    x: MatrixLike | FormulaLike | None = None,
    data: Data | bool | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    *,
    cor: bool = False,
    scores: bool = True,
    covmat: MatrixLike | None = None,
    formula: FormulaLike | None = None,
    fix_sign: bool = True,
) -> EigenComponents:
    """Principal components from the covariance matrix, with divisor n, or the correlations (R's `princomp`).

    Args:
        x: A matrix, a table, or a one-sided formula.
        data: The table that holds the formula's variables.
        subset: The rows to use, as R text or as values.
        na_action: What to do with rows that have missing values, such as "na.exclude".
        cor: Whether to use the correlations.
        scores: Whether to keep the scores.
        covmat: A covariance matrix to use instead of the rows' own, or a dict of `cov`, `center` and `n_obs`.
        formula: Another name for `x`.
        fix_sign: Whether to make each component's first loading positive.

    >>> princomp(data("USArrests"), cor=True).sdev
       Comp.1    Comp.2    Comp.3    Comp.4
    1.5748783 0.9948694 0.5971291 0.4164494
    """
    x = formula if x is None else x
    if is_formula(x):
        given = {"formula" if name == "x" else name: node for name, node in call.arguments.items()}
        call = Call(call.function, {"formula": given["formula"]} | given)
    elif isinstance(data, bool):  # without a formula, R takes `cor` second and `scores` third
        meant = {"data": "cor"}
        cor, data = data, None
        if isinstance(subset, bool):
            scores, subset, meant["subset"] = subset, None, "scores"
        call = Call(call.function, {meant.get(name, name): node for name, node in call.arguments.items()})
    count: int | None
    if covmat is None:
        values, variables = read_variables(x, data, subset, na_action)
        centres, count = variables.column_means(values, _NOT_FINITE), len(values)
        if len(values) < variables.count:
            raise DataError("'princomp' can only be used with more units than variables: use prcomp")
        if cor and (flat := variables.constant_columns(values)):
            raise DataError(f"cannot use 'cor = TRUE' with a constant variable: see column {flat}")
        centred = values - centres
        covariance = centred.T @ centred / count
    else:
        covariance, centres, count, variables = _given_covariance(covmat)
        centred = None
        if x is not None:
            values, variables = read_variables(x, data, subset, na_action)
            variables.column_means(values, _NOT_FINITE)
            if variables.count != len(covariance):
                raise DataError(f"'covmat' has {len(covariance)} columns, and 'x' has {variables.count}")
            centred = values - centres
    scales = np.sqrt(covariance.diagonal()) if cor else np.ones(variables.count)
    deviations, axes = _components(covariance / np.outer(scales, scales))
    return EigenComponents(
        call=call,
        variables=variables,
        deviations=deviations,
        axes=axes * np.where(axes[0] < 0, -1, 1) if fix_sign else axes,
        centres=centres,
        scales=scales,
        centred=centred if scores else None,
        kept=len(deviations),
        n_obs=count,
    )


def _given_covariance(covmat: MatrixLike) -> tuple[Floats, Floats, int | None, Variables]:
    parts: Mapping[str, Any] = covmat if isinstance(covmat, Mapping) and "cov" in covmat else {"cov": covmat}
    covariance, variables = read_matrix(parts["cov"], "covmat")
    if not is_symmetric(covariance):
        raise DataError("'covmat' must be a symmetric matrix of finite numbers")
    centres = read_matrix(parts.get("center", np.full(variables.count, np.nan)), "center")[0].flatten()
    if len(centres) != variables.count:
        raise DataError(f"the 'center' of 'covmat' must have {variables.count} numbers")
    return covariance, centres, parts.get("n_obs", parts.get("n.obs")), variables


def _components(covariance: Floats) -> tuple[Floats, Floats]:
    if not np.isfinite(covariance).all():
        raise DataError("cannot use 'cor = TRUE' with a constant variable, or values too large for a double")
    variances, axes = symmetric_eigen(covariance)
    if variances[-1] < -9 * np.finfo(float).eps * variances[0]:
        raise DataError("covariance matrix is not non-negative definite")
    return np.sqrt(np.maximum(variances, 0)), axes


@public
def loadings(x: Result, /) -> Loadings:
    """The loadings of a fit, which print with blanks for small ones (R's `loadings`).

    Args:
        x: The result of `princomp`, `pcr` or `plsr`.

    >>> loadings(princomp(data("USArrests"), cor=True))["Comp.1"]
       Murder   Assault  UrbanPop      Rape
    0.5358995 0.5831836 0.2781909 0.5434321
    """
    if isinstance(x, Result) and "loadings" in x.r_fields:
        return x["loadings"]
    if hasattr(type(x), "rotation"):
        raise ArgumentError("the loadings of a prcomp are its field 'rotation'")
    no_method("loadings", x)
