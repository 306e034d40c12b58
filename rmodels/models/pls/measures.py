"""`MSEP`, `RMSEP` and `R2`: how well each number of components predicts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.types import Data, VectorLike
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix
from rmodels.printing.layout import matrix_text, named_vector_text
from rmodels.printing.numbers import format_numbers
from rmodels.printing.pages import Pages
from rmodels.printing.result import Plotted
from rmodels.printing.tables import Cells

if TYPE_CHECKING:
    from rmodels.models.pls.fit import ComponentRegression


class ValidationMeasure(Plotted):
    """The result of `MSEP`, `RMSEP` or `R2`."""

    values: Floats
    """Estimates by responses by models."""
    estimates: list[str]
    responses: list[str]
    counts: list[int]
    type: str

    r_fields = ("val", "type", "comps")

    @property
    def models(self) -> list[str]:
        return [f"{count} comps" if count else "(Intercept)" for count in self.counts]

    @property
    def val(self) -> Pages:
        titles = ("estimate", "response", "model")
        return Pages.of(self.values, self.estimates, self.responses, self.models, titles=titles)

    @property
    def comps(self) -> Array:
        return np.array(self.counts, float).view(Array)

    def cells(self, digits: int | None = None) -> Cells:
        rows = [f"{name} {response}" for name in self.estimates for response in self.responses]
        rows = rows if len(self.responses) > 1 else self.estimates
        return Matrix(self.values.reshape(len(rows), -1), index=rows, columns=self.models).cells(digits or 4)

    def _table_text(self, table: Floats, digits: int) -> str:
        if 1 in table.shape:
            names = self.estimates if len(table) > 1 else self.models
            return named_vector_text(names, format_numbers(table.ravel(), digits), gap=2)
        return matrix_text(self.estimates, self.models, [format_numbers(column, digits) for column in table.T], gap=2)

    def r_text(self, digits: int | None = None) -> str:
        return "".join(
            f"\nResponse: {name} \n" * (len(self.responses) > 1) + self._table_text(self.values[:, at], digits or 4)
            for at, name in enumerate(self.responses)
        )


def _errors(fit: "ComponentRegression", estimate: str, newdata: Data | None) -> tuple[Floats, Floats]:
    """The mean squared errors with 0, 1, 2, ... components, and the variance of the responses that they are of."""
    y = fit.y
    if estimate == "train":
        baseline, residuals = y - y.mean(axis=0), None
    elif estimate == "test":
        if newdata is None:
            raise ArgumentError('Missing `newdata\'. The estimate "test" needs rows with their responses')
        y, predictions = fit.tested_on(newdata)
        baseline, residuals = y - fit.y.mean(axis=0), y[:, :, None] - predictions
    elif fit.validated is None:
        raise ArgumentError("`object' has no `validation' component: fit it with validation=\"CV\"")
    else:
        baseline, residuals = (y - y.mean(axis=0)) * len(y) / (len(y) - 1), fit.validated.residuals
    squares = fit.training_squares if residuals is None else np.einsum("ijk,ijk->jk", residuals, residuals)
    errors = np.column_stack((np.square(baseline).sum(axis=0), squares)) / len(y)
    if estimate == "adjCV" and fit.validated:
        errors[:, 1:] += fit.training_squares / len(y) - fit.validated.adjustment
    return errors, y.var(axis=0)[:, None]


def measure(
    kind: str,
    fit: "ComponentRegression",
    estimate: str | Sequence[str] | None = None,
    newdata: Data | None = None,
    ncomp: VectorLike | int | None = None,
    intercept: bool = True,
) -> ValidationMeasure:
    if not hasattr(type(fit), "tested_on"):
        no_method(kind, fit)
    crossed = ["CV"] if kind == "R2" else ["CV", "adjCV"]
    validated, tested = crossed * (fit.validated is not None), ["test"] * (newdata is not None)
    names = [
        choose(name, ("all", "train", *crossed, "test"), "estimate")
        for name in (tested or validated or ["train"] if estimate is None else np.ravel(estimate).tolist())
    ]
    names = ["train", *validated, *tested] if "all" in names else names
    counts = [0] * intercept + fit.chosen_counts(ncomp)
    errors, variances = zip(*(_errors(fit, name, newdata) for name in names))
    values = np.array(errors)[:, :, counts]
    values = 1 - values / np.array(variances) if kind == "R2" else np.sqrt(values) if kind == "RMSEP" else values
    if kind == "R2":
        values[np.abs(values) < 1e-14] = 0.0  # the mean explains nothing, though arithmetic leaves noise
    return ValidationMeasure(values=values, estimates=names, responses=fit.responses, counts=counts, type=kind)


@public
def MSEP(
    object: "ComponentRegression",
    estimate: str | Sequence[str] | None = None,
    newdata: Data | None = None,
    ncomp: VectorLike | int | None = None,
    *,
    intercept: bool = True,
) -> ValidationMeasure:
    """The mean squared error of prediction, for each number of components (pls's `MSEP`).

    Args:
        object: The result of `pcr` or `plsr`.
        estimate: Any of "train", "CV", "adjCV", "test" and "all". The default is the most honest one at hand.
        newdata: The rows of a test set, with their responses.
        ncomp: The numbers of components. The default is all.
        intercept: Whether to include the model of no components.

    >>> MSEP(pcr("mpg ~ wt + hp", data=data("mtcars")))
    (Intercept)      1 comps      2 comps
         35.189       13.987        6.095
    """
    return measure("MSEP", object, estimate, newdata, ncomp, intercept)


@public
def RMSEP(
    object: "ComponentRegression",
    estimate: str | Sequence[str] | None = None,
    newdata: Data | None = None,
    ncomp: VectorLike | int | None = None,
    *,
    intercept: bool = True,
) -> ValidationMeasure:
    """The root mean squared error of prediction, for each number of components (pls's `RMSEP`).

    Args:
        object: The result of `pcr` or `plsr`.
        estimate: Any of "train", "CV", "adjCV", "test" and "all". The default is the most honest one at hand.
        newdata: The rows of a test set, with their responses.
        ncomp: The numbers of components. The default is all.
        intercept: Whether to include the model of no components.

    >>> RMSEP(pcr("mpg ~ wt + hp", data=data("mtcars")))
    (Intercept)      1 comps      2 comps
          5.932        3.740        2.469
    """
    return measure("RMSEP", object, estimate, newdata, ncomp, intercept)


@public
def R2(
    object: "ComponentRegression",
    estimate: str | Sequence[str] | None = None,
    newdata: Data | None = None,
    ncomp: VectorLike | int | None = None,
    *,
    intercept: bool = True,
) -> ValidationMeasure:
    """The share of the variance that is predicted, for each number of components (pls's `R2`).

    Args:
        object: The result of `pcr` or `plsr`.
        estimate: Any of "train", "CV", "test" and "all". The default is the most honest one at hand.
        newdata: The rows of a test set, with their responses.
        ncomp: The numbers of components. The default is all.
        intercept: Whether to include the model of no components.

    >>> R2(pcr("mpg ~ wt + hp", data=data("mtcars")))
    (Intercept)      1 comps      2 comps
         0.0000       0.6025       0.8268
    """
    return measure("R2", object, estimate, newdata, ncomp, intercept)
