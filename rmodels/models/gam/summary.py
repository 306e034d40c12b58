"""The summary of an additive model, and its text."""

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from rmodels.core.arguments import check_number
from rmodels.errors import warn
from rmodels.inference.coefficients import CoefficientTable
from rmodels.language.formula import Formula
from rmodels.models.gam.significance import parametric_test, random_effect_test, smooth_test
from rmodels.models.glm.families import Family
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix, NamedVector, named
from rmodels.printing.numbers import format_general, undefined
from rmodels.printing.result import Result
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells, coefficient_cells

if TYPE_CHECKING:
    from rmodels.models.gam.fit import AdditiveModel

_PERFECT = 1e-26


class AdditiveSummary(Result):
    """The result of `summary` on a `gam` fit."""

    fit: "AdditiveModel"
    table: CoefficientTable
    labels: list[str]
    """Those of the smooths that were tested."""
    tests: Floats
    """For each of them: edf, reference degrees of freedom, chi-squared statistic and p-value."""
    covariance: Floats
    scale: float
    test_df: float | None
    """The residual degrees of freedom of F and t tests, or None where the scale is known."""
    r_sq: float
    dev_expl: float
    dispersion: float
    family: Family
    formula: Formula
    method: str
    sp_criterion: NamedVector
    residual_df: float
    m: int
    n: int
    rank: int
    np: int

    _aligned: ClassVar[tuple[int, ...]] = (0,)
    """The columns of the table of smooths that share their decimals."""

    r_fields = (
        "p_coeff", "se", "p_t", "p_pv", "residual_df", "m", "chi_sq", "s_pv", "scale", "r_sq", "family", "formula", "n",
        "dev_expl", "edf", "dispersion", "pTerms_pv", "pTerms_chi_sq", "pTerms_df", "cov_unscaled", "cov_scaled",
        "p_table", "pTerms_table", "s_table", "method", "sp_criterion", "rank", "np",
    )  # fmt: skip

    @property
    def statistic(self) -> str:
        return "Chi.sq" if self.test_df is None else "F"

    def _shown(self, tests: Floats) -> Floats:
        """The tests with the statistic that is printed. They end with df, chi-squared and the p-value."""
        shown = tests.copy()
        if self.test_df is not None:
            np.divide(tests[:, -2], tests[:, -3], out=shown[:, -2], where=tests[:, -3] > 0)
        return undefined(shown)

    @cached_property
    def term_tests(self) -> Floats:
        coefficients = self.fit.estimate.coefficients
        with np.errstate(all="ignore"):
            tests = [
                parametric_test(coefficients[at], self.covariance[at, at], self.test_df) for at in self.fit.design.spans
            ]
        return np.array(tests, dtype=float).reshape(-1, 3)

    @property
    def p_table(self) -> Matrix:
        return self.table.matrix()

    @property
    def s_table(self) -> Matrix:
        return Matrix(self._shown(self.tests), index=self.labels, columns=["edf", "Ref.df", self.statistic, "p-value"])

    @property
    def pTerms_table(self) -> Matrix:
        columns = ["df", self.statistic, "p-value"]
        return Matrix(self._shown(self.term_tests), index=self.fit.design.labels, columns=columns)

    @property
    def p_coeff(self) -> NamedVector:
        return named(self.table.values[:, 0], self.table.names)

    @property
    def se(self) -> NamedVector:
        return named(np.sqrt(self.covariance.diagonal()), self.fit.layout.names)

    @property
    def p_t(self) -> NamedVector:
        return named(self.table.values[:, 2], self.table.names)

    @property
    def p_pv(self) -> NamedVector:
        return named(self.table.values[:, 3], self.table.names)

    @property
    def edf(self) -> Array:
        return self.tests[:, 0].copy().view(Array)

    @property
    def chi_sq(self) -> NamedVector:
        return named(self.tests[:, 2], self.labels)

    @property
    def s_pv(self) -> Array:
        return self.tests[:, 3].copy().view(Array)

    @property
    def pTerms_df(self) -> NamedVector:
        return named(self.term_tests[:, 0], self.fit.design.labels)

    @property
    def pTerms_chi_sq(self) -> NamedVector:
        return named(self.term_tests[:, 1], self.fit.design.labels)

    @property
    def pTerms_pv(self) -> NamedVector:
        return named(self.term_tests[:, 2], self.fit.design.labels)

    @property
    def cov_scaled(self) -> Matrix:
        return Matrix(self.covariance, index=self.fit.layout.names, columns=self.fit.layout.names, copy=True)

    @property
    def cov_unscaled(self) -> Matrix:
        return Matrix(self.cov_scaled / self.scale)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        return self.table.cells(digits or fewer_digits(), signif_stars)

    def smooth_cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        columns, values = ["edf", "Ref.df", self.statistic, "p-value"], self._shown(self.tests)
        digits = digits or fewer_digits()
        return coefficient_cells(self.labels, columns, values, digits, signif_stars, estimates=self._aligned)

    def exported_tables(self, digits: int | None = None) -> dict[str, Cells]:
        tables = {"": self.cells(digits), "Smooth terms": self.smooth_cells(digits)}
        return {title: each for title, each in tables.items() if each.row_names} or {"": tables[""]}

    def smooths_text(self, digits: int | None, signif_stars: bool | None) -> str:
        if not self.labels:
            return ""
        return f"Approximate significance of smooth terms:\n{self.smooth_cells(digits, signif_stars).text()}"

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        parametric = (
            f"\nParametric coefficients:\n{self.cells(digits, signif_stars).text()}" if self.table.names else ""
        )
        rank = f"Rank: {self.rank}/{self.np}\n" if self.rank < self.np else ""
        return (
            f"{self.fit.heading()}{parametric}\n{self.smooths_text(digits, signif_stars)}\n{rank}"
            f"R-sq.(adj) =  {format_general(self.r_sq, 3, 5)}   "
            f"Deviance explained = {format_general(100 * self.dev_expl, 3, 4)}%\n"
            f"{self.method} = {format_general(undefined(self.fit.estimate.score), 5)}  "
            f"Scale est. = {format_general(self.scale, 5, 0):<8}  n = {self.n}\n"
        )


class AdditiveTermTests(AdditiveSummary):
    """The result of `anova` on one `gam` fit: the summary, with a test for each parametric term."""

    _aligned = (0, 1)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        labels, columns = self.fit.design.labels, ["df", self.statistic, "p-value"]
        values = self._shown(self.term_tests)
        return coefficient_cells(
            labels, columns, values, digits or fewer_digits(), False, estimates=(0,), statistics=(1,)
        )

    def smooth_cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        return super().smooth_cells(digits, False)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        parametric = f"\nParametric Terms:\n{self.cells(digits).text()}" if self.fit.design.labels else ""
        return f"{self.fit.heading()}{parametric}\n{self.smooths_text(digits, signif_stars)}"


def scale_of(fit: "AdditiveModel | GeneralizedModel", dispersion: float | None) -> float:
    """The dispersion that the user gave, or else the fit's."""
    return fit.dispersion if dispersion is None else check_number(dispersion, "dispersion", above=0)


def summarize(fit: "AdditiveModel", dispersion: float | None, freq: bool, re_test: bool = True) -> AdditiveSummary:
    found, smooths = fit.estimate, fit.layout.smooths
    scale = scale_of(fit, dispersion)
    test_df = fit.df_residual if fit.scale_estimated and dispersion is None else None
    if fit.family.family == "gaussian" and fit.deviance <= _PERFECT * (fit.response.weights @ np.square(fit.mu)):
        warn("essentially perfect fit: summary may be unreliable")
    bayesian = scale * found.unscaled
    covariance = found.frequentist * (scale / fit.scale) if freq else bayesian
    count = len(fit.design.names)
    errors = np.sqrt(covariance.diagonal()[:count])
    labels, tests = [], []
    for smooth in smooths:
        at = smooth.span
        if smooth.null_dimension:
            df = min(smooth.size, float(found.reference_edf[at].sum()))
            test = smooth_test(found.coefficients[at], bayesian[at, at], found.r[:, at], df, test_df)
        elif re_test:
            test = random_effect_test(found, smooth, smooths, scale, fit.df_residual if fit.scale_estimated else None)
        else:
            continue
        labels.append(smooth.label)
        tests.append((found.edf[at].sum(), *test))
    return AdditiveSummary(
        fit=fit,
        table=CoefficientTable.of(fit.design.names, np.arange(count), found.coefficients[:count], errors, test_df),
        labels=labels,
        tests=np.array(tests, dtype=float).reshape(-1, 4),
        covariance=covariance,
        scale=scale,
        test_df=test_df,
        r_sq=_adjusted_r_squared(fit),
        dev_expl=undefined(1 - np.divide(fit.deviance, fit.null_deviance)),
        dispersion=scale,
        family=fit.family,
        method=f"-{fit.method}" if fit.method in ("REML", "ML") else fit.method,
        formula=fit.formula,
        sp_criterion=fit.gcv_ubre,
        residual_df=fit.df_residual,
        m=len(smooths),
        n=len(fit.frame),
        rank=fit.rank,
        np=len(fit.layout.names),
    )


def _adjusted_r_squared(fit: "AdditiveModel") -> float:
    y, weights = fit.response.y, fit.response.weights
    errors = np.sqrt(weights) * np.array((y - fit.mu, y - weights @ y / weights.sum()))
    errors -= errors.mean(axis=1, keepdims=True)
    left, total = np.einsum("ij,ij->i", errors, errors)
    return undefined(1 - left * (len(y) - 1) / (total * fit.df_residual))
