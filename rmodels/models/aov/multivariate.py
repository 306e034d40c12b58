"""The results of `aov` and `manova` for several responses."""

from typing import ClassVar

from scipy import linalg

from rmodels.core.boundary import public
from rmodels.formulas.matrix import INTERCEPT
from rmodels.language.call import Call
from rmodels.models.aov.splits import Split
from rmodels.models.aov.stratum import Stratum, VarianceSummaries
from rmodels.models.lm.fit import MultipleResponseModel
from rmodels.models.lm.multivariate import multivariate_table
from rmodels.printing.containers import AnovaTable, Matrix, NamedList
from rmodels.printing.result import Result, prints_if_unused
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells


class ResponseSummaries(VarianceSummaries):
    """A table of variance for each response."""

    note: str

    def __getitem__(self, name: str | int) -> AnovaTable:
        return super().__getitem__(name).table

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        digits = digits or fewer_digits(2)
        text = "".join(f"{name} :\n{table.r_text(digits, signif_stars)}\n" for name, table in self.tables.items())
        return text + (self.note and self.note + "\n")


def summarize_responses(
    fit: MultipleResponseModel, intercept: bool, split: Split | None, expand_split: bool
) -> ResponseSummaries:
    names = fit.response_names or [""] * fit.response.shape[1]
    tables = {
        f" Response {name or number}": Stratum.of(each).table(intercept, split, expand_split)
        for number, (name, each) in enumerate(zip(names, fit.each_response()), 1)
    }
    return ResponseSummaries(tables=tables, note=fit.frame.deleted_note)


class MultipleVarianceModel(MultipleResponseModel):
    """The result of `aov` with a matrix response."""

    written_call: Call | None = None

    def r_text(self, digits: int | None = None) -> str:
        names = self.response_names or [f"resp {at + 1}" for at in range(self.response.shape[1])]
        note = self.frame.deleted_note
        return f"Call:\n   {self.written_call or self.call}\n{Stratum.of(self).terms_text(digits, names)}" + (
            note and note + "\n"
        )

    @prints_if_unused
    @public
    def summary(  # type: ignore[override]
        self, intercept: bool = False, split: Split | None = None, expand_split: bool = True
    ) -> ResponseSummaries:
        """An analysis of variance table for each response.

        Args:
            intercept: Whether to give the intercept a row.
            split: Rows for the contrasts of a term, numbered from 1: {"dose": {"linear": 1, "rest": [2, 3]}}.
            expand_split: Whether the interactions of a factor are split as the factor is.
        """
        return summarize_responses(self, intercept, split, expand_split)

    @public
    def get_coef(self, complete: bool = False) -> Matrix:
        """The coefficients, with a column for each response.

        Args:
            complete: Whether to keep the aliased ones, as NA.
        """
        return super().get_coef(complete)


class ManovaSummary(Result):
    """The result of `summary` on a `manova` fit."""

    table: AnovaTable
    SS: NamedList
    """The sums of squares and products of each term, and of the residuals."""

    r_fields = ("row_names", "SS", "Eigenvalues", "stats")

    @property
    def row_names(self) -> list[str]:
        return list(self.SS)

    @property
    def Eigenvalues(self) -> Matrix:
        *terms, error = self.SS.values()
        return Matrix([linalg.eigvalsh(term, error)[::-1] for term in terms], index=self.row_names[:-1])

    @property
    def stats(self) -> Matrix:
        return Matrix(self.table, copy=True)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        return self.table.cells(digits, signif_stars)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        return self.cells(digits, signif_stars).text()


class ManovaModel(MultipleVarianceModel):
    """The result of `manova`."""

    r_class: ClassVar = ("manova", "maov", "aov", "mlm", "lm")

    @prints_if_unused
    @public
    def summary(self, test: str = "Pillai", intercept: bool = False) -> ManovaSummary:  # type: ignore[override]
        """The multivariate test of each term.

        Args:
            test: The statistic is "Pillai", "Wilks", "Hotelling-Lawley" or "Roy".
            intercept: Whether to give the intercept a row.
        """
        effects = {label: self.solution.effects[at] for label, at in Stratum.of(self).term_effects().items()}
        parts = {label: part for label, part in effects.items() if intercept or label != INTERCEPT}
        parts["Residuals"], names = self.weighted_residuals, self.response_names
        products = {label: Matrix(part.T @ part, names, names).without_row_names() for label, part in parts.items()}
        return ManovaSummary(table=multivariate_table([self], test).loc[list(parts)], SS=NamedList(products))
