"""What the fits of `polr` and `multinom` share."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_count, check_number, choose
from rmodels.core.boundary import public
from rmodels.core.limits import check_size
from rmodels.core.types import Data
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.formulas.frame import ModelFrame
from rmodels.inference.estimates import root_of
from rmodels.inference.likelihood import HasLikelihood, LogLikelihood
from rmodels.inference.refitting import FormulaModel
from rmodels.inference.term_tests import HasTermTests, likelihood_ratio_anova, refitted_changes
from rmodels.language.spelling import python_name
from rmodels.models.categorical.variable_metric import Minimum, Stopping
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import AnovaTable, Matrix, NamedVector, Vector
from rmodels.printing.numbers import format_number
from rmodels.printing.result import Result

_MOST_PARAMETERS = 2_000
_MOST_PROBABILITIES = 100_000_000
_R_SINGULAR = np.sqrt(np.finfo(float).eps)


class CategoryModel(FormulaModel, HasTermTests, HasLikelihood):
    """A model of the probability of each category."""

    lev: list[str]
    minimum: Minimum
    """Of minus the log-likelihood."""
    stopping: Stopping
    edf: int
    total_weight: float
    least_decimals: ClassVar[int] = 0
    """Those of the printed deviance and AIC."""

    def probabilities(self, frame: ModelFrame) -> Floats:
        """A row for each row of the frame, and a column for each category."""
        raise NotImplementedError

    def on_columns(self, columns: Integers) -> tuple[int, float]:
        """The number of parameters and the deviance of a fit to these columns of the design."""
        raise NotImplementedError

    def term_tests(self, kind: str, test: str | None, covariance: Floats | None, response: str) -> AnovaTable:
        choose(test or "LR", ("LR",), "test_statistic")
        if covariance is not None:
            raise ArgumentError("likelihood ratio tests cannot use 'vcov'")
        changes = refitted_changes(self.design, kind, (self.edf, self.deviance), self.on_columns)
        return likelihood_ratio_anova(changes, 1.0, f"Analysis of Deviance Table (Type {kind} tests)\n\n{response}")

    @property
    def deviance(self) -> float:
        return 2 * self.minimum.value

    @property
    def AIC(self) -> float:
        return self.deviance + 2 * self.edf

    @property
    def convergence(self) -> int:
        return int(not self.minimum.converged)

    @property
    def log_likelihood(self) -> LogLikelihood:
        return LogLikelihood.of(-self.minimum.value, self.edf, self.total_weight)  # type: ignore[arg-type]

    @property
    def fitted_values(self) -> Matrix:
        return self.frame.rows.matrix(self.probabilities(self.frame), self.lev)

    @public
    def get_fitted(self) -> NamedVector | Matrix:
        """The fitted probability of each category."""
        return self.frame.padded(self.probabilities(self.frame), self.lev)

    @public
    def predict(self, newdata: Data | None = None, type: str = "class") -> Vector | NamedVector | Matrix:
        """Predict for new rows, or for the fitted ones.

        Args:
            newdata: A table with the predictors.
            type: It is "class" for the likeliest category, or "probs" for the probability of each.
        """
        frame = self.frame if newdata is None else self.frame.for_new_data(newdata)
        found = frame.padded(self.probabilities(frame), self.lev)
        if choose(type, ("class", "probs"), "type") == "probs":
            return self.shown_probabilities(found)
        values = found.to_numpy()
        codes = np.where(np.isnan(values[:, 0]), -1, values.argmax(axis=1))
        return Vector(pd.Categorical.from_codes(codes, self.lev), index=found.index, name=self.frame.terms.response)

    def shown_probabilities(self, found: NamedVector | Matrix) -> NamedVector | Matrix:
        return found.iloc[0].rename(None) if len(found) == 1 else found

    def closing_text(self, digits: int | None = None) -> str:
        deviance, aic = (format_number(value, digits, self.least_decimals) for value in (self.deviance, self.AIC))
        return f"\nResidual Deviance: {deviance} \nAIC: {aic} \n"


class CategorySummary(Result):
    """A summary that, as in R, has the fields of its fit too."""

    fit: CategoryModel

    def __getitem__(self, name: str) -> object:
        return (
            self.fit[name]
            if python_name(name) in self.fit.r_fields and name not in self.r_fields
            else super().__getitem__(name)
        )

    __getattr__ = __getitem__

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)  # pickle would otherwise look for this method among the fields of a fit not yet there


def stopping_rule(given: Mapping[str, object], default: Stopping) -> Stopping:
    """The default, changed by the controls of R's `optim`."""
    known = ("maxit", "reltol", "abstol", "trace", "REPORT")
    if strangers := [name for name in given if name not in known]:
        raise ArgumentError(f"unknown name in control: '{strangers[0]}'; use {', '.join(known)}")
    tolerances = {name: check_number(given[name], name) for name in ("reltol", "abstol") if name in given}
    return Stopping(
        check_count(given.get("maxit", default.maxit), "maxit", 0),
        tolerances.get("reltol", default.reltol),
        tolerances.get("abstol", default.abstol),
        check_count(given.get("REPORT", 10), "REPORT") if given.get("trace") else 0,
    )


def case_weights(frame: ModelFrame) -> Floats:
    if frame.weights is not None and not frame.weights.any():
        raise DataError("no observations informative: every row has zero weight")
    return np.ones(len(frame)) if frame.weights is None else frame.weights


def check_problem_size(frame: ModelFrame, categories: int, parameters: int) -> None:
    cure = f"{frame.terms.response} has {categories} categories"
    check_size("the number of parameters", parameters, _MOST_PARAMETERS, cure)
    check_size("the number of rows times categories", len(frame) * categories, _MOST_PROBABILITIES, cure)


def inverse_root(information: Floats) -> Floats:
    """A root of the inverse or, where the information is singular, of R's generalized inverse.

    R also takes predictors on very different scales for a singularity, and then gives errors that are far too small.
    """
    scales = np.sqrt(np.abs(information.diagonal()))
    if scales.all():
        values, vectors = np.linalg.eigh(information / np.outer(scales, scales))
        if values[0] > 1e-11 * values[-1]:
            if np.linalg.cond(information) * _R_SINGULAR > 1:
                warn("the Hessian is badly scaled: these standard errors come from its inverse, and R's are too small")
            return vectors / np.sqrt(values) / scales[:, None]
    warn("the Hessian is singular, so the standard errors mean little: look for aliased terms or separated categories")
    return root_of(np.linalg.pinv(information, _R_SINGULAR, hermitian=True).astype(float))
