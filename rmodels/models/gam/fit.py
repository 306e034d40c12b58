"""The result of `gam`."""

import math
from functools import cached_property

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.types import Data, Selection
from rmodels.errors import ArgumentError, warn
from rmodels.formulas.frame import ModelFrame
from rmodels.inference.comparison import comparable
from rmodels.inference.deletion import cooks_formula
from rmodels.inference.estimates import Estimates, root_of
from rmodels.inference.likelihood import LogLikelihood
from rmodels.inference.refitting import FormulaModel
from rmodels.language.digits import number_pattern
from rmodels.models.gam.anova import compare
from rmodels.models.gam.estimation import Estimate
from rmodels.models.gam.layout import AdditiveRows, Layout
from rmodels.models.gam.prediction import predicted
from rmodels.models.gam.smooths import Smooth
from rmodels.models.gam.summary import AdditiveSummary, AdditiveTermTests, scale_of, summarize
from rmodels.models.glm.base import FamilyModel
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.models.glm.irls import Control, irls
from rmodels.numerics import Floats
from rmodels.numerics.rows import DenseRows
from rmodels.printing.containers import AnovaTable, Array, Matrix, NamedList, NamedVector, Vector, named
from rmodels.printing.numbers import format_number, round_decimals, undefined
from rmodels.printing.result import prints_if_unused

_EDF_PER_LINE = 7


class AdditiveModel(FamilyModel):
    """The result of `gam`. Its `design` is that of the parametric terms."""

    layout: Layout
    estimate: Estimate
    method: str
    optimizer: str
    scale_estimated: bool
    nsdf: int

    compares_with_any = True
    """`anova` of an `lm` or a `glm` accepts it as another model."""

    r_fields = (
        "coefficients", "residuals", "fitted_values", "family", "linear_predictors", "deviance", "null_deviance",
        "weights", "prior_weights", "df_null", "y", "converged", "sig2", "scale", "edf", "edf1", "edf2", "hat", "R",
        "sp", "full_sp", "nsdf", "Ve", "Vp", "Vc", "gcv_ubre", "aic", "rank", "scale_estimated", "method", "smooth",
        "formula", "model", "terms", "xlevels", "offset", "df_residual", "optimizer", "outer_info", "call",
    )  # fmt: skip

    @cached_property
    def estimates(self) -> Estimates:
        values, root = self.estimate.coefficients, self.estimate.root
        return Estimates(
            names=self.layout.names, values=values, root=root, scale=self.scale, residual_df=self.df_residual
        )

    def posterior(self, unconditional: bool) -> Estimates:
        """After REML or ML, the covariance can include the uncertainty of the smoothing parameters."""
        if unconditional and self.estimate.corrected is not None:
            return self.estimates.replace(root=root_of(self.estimate.corrected), scale=1.0)
        return self.estimates

    @property
    def term_spans(self) -> dict[str, slice]:
        return self.layout.spans

    def rows_on(self, frame: ModelFrame) -> AdditiveRows:
        return AdditiveRows(self.layout, frame)

    @property
    def log_likelihood(self) -> LogLikelihood:
        found = self.estimate
        used = found.edf if found.corrected_edf is None else found.corrected_edf
        df = min(float(used.sum()), len(used)) + self.scale_estimated + self.family.estimates_theta
        return LogLikelihood.of(found.edf.sum() + self.scale_estimated - self.aic / 2, df, len(self.frame))

    @property
    def comparison_df(self) -> float:
        """The residual degrees of freedom, less what smoothing bias and the choice of the smoothness use up."""
        found = self.estimate
        choosing = 0.0 if found.corrected_edf is None else found.corrected_edf.sum() - found.edf.sum()
        return len(self.frame) - found.reference_edf.sum() - choosing

    @property
    def mu(self) -> Floats:
        return self.estimate.mu

    def by_row(self, values: Floats) -> Vector:
        """mgcv's vectors have no names, so these keep the data's index and do not print it."""
        return Vector(values, index=self.frame.rows.index, name=self.terms.response, copy=True)

    def padded(self, values: Floats, from_fit: bool = False) -> Vector | NamedVector:
        """With gaps under `na.exclude`. R's direct search names what comes `from_fit` if there is a random effect."""
        is_named = from_fit and self.optimizer == "magic" and any(each.is_random for each in self.layout.smooths)
        return self.frame.padded(values) if is_named else Vector(self.frame.padded(values), name=self.terms.response)

    @property
    def hat(self) -> Vector:
        return self.by_row(self.estimate.working_weights * self.rows_on(self.frame).squared_norms(self.estimate.root))

    @property
    def offset(self) -> Vector:
        return self.by_row(np.zeros(len(self.frame)) if self.frame.offset is None else self.frame.offset)

    @cached_property
    def null_deviance(self) -> float:
        response, offset, count = self.response, self.frame.offset, len(self.frame)
        with np.errstate(all="ignore"):
            if not self.design.intercept and self.optimizer == "magic":
                return self.family.deviance(response, self.family.linkinv(self.offset.to_numpy()))
            if self.design.intercept and offset is not None:
                return irls(DenseRows(np.ones((count, 1)), True), response, self.family, offset, Control()).deviance
            mean = response.weights @ response.y / response.weights.sum()
            return self.family.deviance(response, np.full(count, mean))

    @cached_property
    def df_residual(self) -> float:
        return len(self.frame) - float(self.estimate.edf.sum())

    @property
    def scale(self) -> float:
        return undefined(self.estimate.scale)

    sig2 = dispersion = scale

    @property
    def edf(self) -> NamedVector:
        return named(self.estimate.edf, self.layout.names)

    @property
    def edf1(self) -> NamedVector:
        return named(self.estimate.reference_edf, self.layout.names)

    @property
    def edf2(self) -> Array | None:
        with np.errstate(all="ignore"):
            return _array(self.estimate.corrected_edf)

    @property
    def R(self) -> Matrix:
        return Matrix(self.estimate.r, index=self.layout.names, columns=self.layout.names, copy=True)

    @property
    def Vp(self) -> Array | None:
        return _array(self.estimate.bayesian)

    @property
    def Ve(self) -> Array | None:
        return _array(self.estimate.frequentist)

    @property
    def Vc(self) -> Array | None:
        with np.errstate(all="ignore"):
            return _array(self.estimate.corrected)

    @property
    def sp(self) -> NamedVector:
        """The smoothing parameters that were estimated."""
        return self.full_sp.iloc[self.estimate.penalties.free]

    @property
    def full_sp(self) -> NamedVector:
        penalties = self.estimate.penalties
        values = penalties.given.copy()
        values[penalties.free] = np.exp(self.estimate.logs)
        return named(values, [each.name for each in penalties.each])

    @property
    def gcv_ubre(self) -> NamedVector:
        return named([self.estimate.score], [self.settings["method"]])

    @cached_property
    def aic(self) -> float:
        found, deviance = self.estimate, self.deviance
        # The family estimates its scale as a mean deviance, and R makes that come out as the fit's own scale.
        if self.family.scale_parameters and not (self.family.family == "gaussian" and found.scale_is_estimated):
            deviance = (found.likelihood_scale or found.scale) * self.response.weights.sum()
        with np.errstate(all="ignore"):
            return self.family.aic(self.response, found.mu, deviance) + 2 * float(found.edf.sum())

    @property
    def rank(self) -> int:
        return self.estimate.root.shape[1]

    @property
    def outer_info(self) -> NamedList | None:
        if (end := self.estimate.convergence) is None:
            return None
        return NamedList(conv=end.outcome, iter=end.iterations, grad=_array(end.gradient), hess=_array(end.hessian))

    @property
    def smooth(self) -> list[NamedList]:
        return [_described(each) for each in self.layout.smooths]

    @prints_if_unused
    @public
    def summary(self, dispersion: float | None = None, freq: bool = False, re_test: bool = True) -> AdditiveSummary:
        """Test the parametric coefficients and the smooths.

        Args:
            dispersion: A known scale to use instead of the fit's.
            freq: Whether the parametric tests use the frequentist covariance.
            re_test: Whether to test the terms that can shrink to zero, such as random effects.
        """
        return summarize(self, dispersion, freq, re_test)

    @public
    def get_anova(
        self, *others: FormulaModel, dispersion: float | None = None, test: str | None = None, freq: bool = False
    ) -> AdditiveTermTests | AnovaTable:
        """Test each term of one fit, or compare several fits.

        Args:
            *others: Fits from `gam` or `glm` to compare with.
            dispersion: A known scale to use instead of the fit's.
            test: The test of a comparison: "F", "Chisq" or "LRT". The default suits the family.
            freq: Whether the parametric tests of one fit use the frequentist covariance.
        """
        given = comparable((self, *others), FormulaModel)
        fits = [each for each in given if isinstance(each, AdditiveModel | GeneralizedModel)]
        if len(fits) < len(given):
            raise ArgumentError(
                "anova() compares a gam with other gam or glm fits; to compare it with an lm, put the lm first"
            )
        if len(fits) > 1:
            return compare(fits, dispersion, test)
        if test is not None:
            warn("test argument ignored")
        return summarize(self, dispersion, freq).recast(AdditiveTermTests)

    @public
    def predict(
        self,
        newdata: Data | None = None,
        type: str = "link",
        se_fit: bool = False,
        terms: Selection | None = None,
        exclude: Selection | None = None,
        *,
        unconditional: bool = False,
    ) -> NamedVector | Matrix | NamedList:
        """Predict for new rows, or for the fitted ones.

        Args:
            newdata: A table with the predictors.
            type: One of "link", "response", "terms", "iterms" and "lpmatrix".
            se_fit: Whether to give a list with the standard errors too.
            terms: The labels of the only terms to use, such as "s(x)".
            exclude: The labels of terms to leave out.
            unconditional: Whether the errors include the uncertainty of `sp`, after REML or ML.
        """
        kind = choose(type, ("link", "response", "terms", "iterms", "lpmatrix"), "type")
        if unconditional and self.estimate.corrected is None:
            warn("Smoothness uncertainty corrected covariance not available: it needs method REML or ML")
        return predicted(self, self.posterior(unconditional), newdata, kind, se_fit, terms, exclude)

    @public
    def vcov(  # type: ignore[override]  # in mgcv the second argument is not `complete`
        self, *, freq: bool = False, dispersion: float | None = None, unconditional: bool = False
    ) -> Matrix:
        """The Bayesian covariance matrix of the coefficients.

        Args:
            freq: Whether to give the frequentist one instead.
            dispersion: A known scale to use instead of the fit's.
            unconditional: Whether to include the uncertainty of `sp`, after REML or ML.
        """
        values = self.estimate.frequentist if freq else self.posterior(unconditional).covariance()
        factor = 1.0 if dispersion is None else scale_of(self, dispersion) / self.scale
        return Matrix(values * factor, index=self.layout.names, columns=self.layout.names)

    @public
    def get_fitted(self) -> Vector | NamedVector:
        """The fitted means."""
        return self.padded(self.mu, from_fit=True)

    @public
    def get_residuals(self, type: str = "deviance") -> Vector | NamedVector:
        """The residuals.

        Args:
            type: One of "deviance", "pearson", "scaled.pearson", "working" and "response".
        """
        kind = choose(type, ("deviance", "pearson", "scaled.pearson", "working", "response"), "type")
        if kind == "scaled.pearson":
            return self.padded(self.residuals_of("pearson") / math.sqrt(self.scale), from_fit=True)
        return self.padded(self.residuals_of(kind), from_fit=kind != "working")

    @public
    def get_sigma(self) -> float:
        """The square root of the scale."""
        return math.sqrt(self.scale)

    @public
    def model_matrix(self, data: Data | None = None) -> Matrix:
        """The parametric columns, and then those of each smooth.

        Args:
            data: Other rows than the fitted ones.
        """
        frame = self.frame if data is None else self.frame.for_new_data(data)
        return frame.rows.matrix(self.rows_on(frame).dense(), self.layout.names, copy=False)

    @public
    def hatvalues(self) -> Vector:
        """The leverages."""
        return self.hat

    influence = hatvalues

    @public
    def cooks_distance(self) -> Vector:
        """How far each row moves the fit."""
        hat = self.hat.to_numpy()
        return self.by_row(cooks_formula(self.residuals_of("pearson"), hat, 1 - hat, self.scale, self.edf.sum()))

    def heading(self) -> str:
        return f"{self.family.r_text()}Formula:\n{self.formula}\n"

    def r_text(self, digits: int | None = None) -> str:
        edf, size = self.estimate.edf, len(self.layout.names)
        text = f"Total model degrees of freedom {format_number(edf.sum())} \n"
        if self.layout.smooths:
            shares = [round_decimals(float(edf[each.span].sum()), 4) + 0.0 for each in self.layout.smooths]
            pattern, width = number_pattern(shares, 3, 100, 0)
            cells = [f"{pattern % each:>{width}} " for each in shares]
            for at in range(_EDF_PER_LINE - 1, len(cells), _EDF_PER_LINE):
                cells[at] += "\n"
            total = format_number(round_decimals(float(edf.sum()), 2))
            text = f"\nEstimated degrees of freedom:\n{''.join(cells)} total = {total} \n"
        rank = f"rank: {self.rank}/{size}" if self.rank < size else ""
        return (
            f"{self.heading()}{text}\n{self.method} score: {format_number(undefined(self.estimate.score))}     {rank}\n"
        )


def _array(values: Floats | None) -> Array | None:
    return None if values is None else values.copy().view(Array)


def _described(smooth: Smooth) -> NamedList:
    """The main fields of one of mgcv's smooth objects. Positions count from 1, as they do there."""
    fields = {"label": smooth.label, "term": list(smooth.term), "by": smooth.by or "NA", "dim": len(smooth.term)}
    fields |= {"df": smooth.size, "first.para": smooth.start + 1, "last.para": smooth.span.stop}
    fields |= {"S": [_array(each) for each in smooth.penalties], "rank": list(smooth.ranks)}
    return NamedList(fields | {"null.space.dim": smooth.null_dimension})
