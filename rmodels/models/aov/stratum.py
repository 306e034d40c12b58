"""The sums of squares of the terms in one error stratum, and their table. A fit without `Error()` has one stratum."""

import sys
from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import numpy as np

from rmodels.core.boundary import public
from rmodels.formulas.matrix import INTERCEPT, Design
from rmodels.models.aov.splits import Split, split_parts
from rmodels.models.lm.anova import variance_columns
from rmodels.models.lm.base import LeastSquaresModel
from rmodels.numerics import Integers
from rmodels.numerics.least_squares import Solution
from rmodels.printing.containers import AnovaTable, Matrix, NamedList, NamedVector, named
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_number, format_numbers, undefined, zap_small
from rmodels.printing.result import Result, match_field, prints_if_unused
from rmodels.printing.settings import fewer_digits, settings
from rmodels.printing.tables import Cells, anova_cells
from rmodels.printing.text import pad_right, widest


class VarianceSummary(Result):
    """The table of an `aov` fit. R's `s[[1]]` is `s[0]` or `s.table`."""

    _columns: dict[str, list[float]]
    _names: list[str]
    _name_width: int
    _note: str = ""

    @property
    def table(self) -> AnovaTable:
        return AnovaTable.of(self._columns, self._names, "")

    def __getitem__(self, name: str | int) -> AnovaTable | NamedVector:
        if name in self._columns:
            return self.table[name]
        return self.table if name == 0 else super().__getitem__(str(name))

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        names = [pad_right(name, self._name_width) for name in self._names]
        values = np.array(list(self._columns.values())).T
        return anova_cells(names, list(self._columns), values, digits or fewer_digits(), signif_stars)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        return self.cells(digits, signif_stars).text() + (self._note and self._note + "\n")


class Stratum(Result):
    """One error stratum of an `aov` fit."""

    design: Design
    columns: Integers
    """The columns of the design that have a part in this stratum."""
    solution: Solution
    df_residual: int

    r_class: ClassVar = ("aov", "lm")
    r_fields = ("coefficients", "rank", "df_residual")

    @classmethod
    def of(cls, fit: LeastSquaresModel[NamedVector] | LeastSquaresModel[Matrix]) -> Self:
        solution = fit.solution if fit.df_residual else fit.solution._replace(rss=0 * fit.solution.rss)
        columns = np.arange(len(fit.design.names))
        return cls(design=fit.design, columns=columns, solution=solution, df_residual=fit.df_residual)

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def kept(self) -> Integers:
        """The columns of the design that are estimated here."""
        return self.columns[self.solution.kept]

    @property
    def coefficients(self) -> NamedVector:
        return named(self.solution.coefficients[self.solution.kept], [self.design.names[at] for at in self.kept])

    @property
    def dispersion(self) -> float:
        return float(self.solution.rss) / self.df_residual if self.df_residual else undefined(np.nan)

    def term_effects(self) -> dict[str, Integers]:
        """The positions of each term's effects. A wholly aliased term has none, and is left out."""
        labels, owners = [INTERCEPT, *self.design.labels], self.design.assign[self.kept]
        return {labels[term]: np.flatnonzero(owners == term) for term in np.unique(owners)}

    def r_text(self, digits: int | None = None) -> str:
        return self.terms_text(digits, ["Sum of Squares"])

    def terms_text(self, digits: int | None, responses: Sequence[str]) -> str:
        """What a fit prints after its call, with a row of sums of squares for each response."""
        effects, rss = self.solution.effects.reshape(-1, len(responses)), np.atleast_1d(self.solution.rss)
        terms = {label: at for label, at in self.term_effects().items() if label != INTERCEPT}
        sums = {label: (np.square(effects[at]).sum(axis=0), len(at)) for label, at in terms.items()}
        sums |= {"Residuals": (rss, self.df_residual)} if self.df_residual else {}
        sums = sums or {"<empty>": (0 * rss, 0)}
        squares = zap_small(np.concatenate([each for each, _ in sums.values()]), settings["digits"])
        cells = zip(*(format_numbers(row, digits) for row in np.reshape(squares, (len(sums), -1)).T))
        columns = [[*column, str(df)] for column, (_, df) in zip(cells, sums.values())]
        text = "\nTerms:\n" + matrix_text([*responses, "Deg. of Freedom"], list(sums), columns) + "\n"
        if self.df_residual:
            errors = " ".join(format_number(error, digits) for error in np.sqrt(rss / self.df_residual))
            text += f"Residual standard error{'s' * (len(rss) > 1)}: {errors}\n"
        if terms:
            if (count := len(self.columns)) > self.rank:
                text += f"{count - self.rank} out of {count} effects not estimable\n"
            r = np.abs(self.solution.r)
            is_balanced = np.triu(r, 1).sum() <= sys.float_info.epsilon**0.5 * r.trace()
            text += f"Estimated effects {'are balanced' if is_balanced else 'may be unbalanced'}\n"
        return text

    @prints_if_unused
    @public
    def summary(
        self, intercept: bool = False, split: Split | None = None, expand_split: bool = True
    ) -> VarianceSummary:
        """The analysis of variance table.

        Args:
            intercept: Whether to give the intercept a row.
            split: Rows for the contrasts of a term, numbered from 1: {"dose": {"linear": 1, "rest": [2, 3]}}.
            expand_split: Whether the interactions of a factor are split as the factor is.
        """
        return self.table(intercept, split, expand_split)

    def table(self, intercept: bool, split: Split | None, expand_split: bool) -> VarianceSummary:
        parts = {} if split is None else split_parts(self.design, split, expand_split)
        rows: list[tuple[str, Integers]] = []
        for label, at in self.term_effects().items():
            rows.append((label, at))
            for name, columns in parts.get(label, {}).items():
                rows.append((f"  {label}: {name}", np.flatnonzero(np.isin(self.kept, columns))))
        width = widest(name for name, _ in rows)  # R pads the names before it drops the intercept's row
        rows = [(name, at) for name, at in rows if intercept or name != INTERCEPT]
        names, df = [name for name, _ in rows], np.array([len(at) for _, at in rows], dtype=np.intp)
        squares = np.array([np.square(self.solution.effects[at]).sum() for _, at in rows])
        table = variance_columns(df, squares, self.df_residual, float(self.solution.rss))
        if self.df_residual:
            return VarianceSummary(_columns=table, _names=[*names, "Residuals"], _name_width=width)
        table = {name: table[name][:-1] for name in ("Df", "Sum Sq", "Mean Sq")}
        return VarianceSummary(_columns=table, _names=names, _name_width=width)


class VarianceSummaries(Result):
    """Several tables of variance, each by its heading or by its position from 0."""

    tables: Mapping[str, VarianceSummary]

    def field_names(self) -> list[str]:
        return list(vars(self).get("tables", ()))

    def __getitem__(self, name: str | int) -> VarianceSummary | AnovaTable:
        headings = self.field_names()
        return self.tables[headings[name] if isinstance(name, int) else match_field(name, headings, "the summary")]

    def exported_tables(self, digits: int | None = None) -> dict[str, Cells]:
        return NamedList(self.tables).exported_tables(digits)

    def r_text(self, digits: int | None = None, signif_stars: bool | None = None) -> str:
        return "".join(f"\n{name}\n{table.r_text(digits, signif_stars)}" for name, table in self.tables.items())
