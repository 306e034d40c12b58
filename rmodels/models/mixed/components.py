"""The results of `VarCorr`, `ranef` and `coef`."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.numerics import Floats
from rmodels.printing.containers import Frame, NamedList, named, named_matrix
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers, round_decimals, undefined
from rmodels.printing.settings import fewer_digits, settings
from rmodels.printing.tables import Cells


def _correlations(covariance: Floats) -> Floats:
    spread = np.sqrt(covariance.diagonal())
    with np.errstate(invalid="ignore"):
        return np.where(np.eye(len(spread)), 1.0, undefined(covariance / np.outer(spread, spread)))


class VarianceComponents(NamedList):
    """The result of `VarCorr`: each term's covariance matrix, and the residual standard deviation `sc`."""

    sc: float
    has_residual: bool
    _terms: list[tuple[str, list[str], Floats]]

    @classmethod
    def of(cls, terms: Sequence[tuple[str, list[str], Floats]], sigma: float | None) -> "VarianceComponents":
        """From each term's grouping, names and covariance."""
        groups = [group for group, _, _ in terms]
        if len(set(groups)) < len(groups):  # then R makes all the names syntactic and unique
            groups = [re.sub(r"[^\w.]", ".", group) for group in groups]
            groups = [f"{x}.{seen}" if (seen := groups[:at].count(x)) else x for at, x in enumerate(groups)]
        result = cls()
        result._terms = [(group, names, values) for group, (_, names, values) in zip(groups, terms)]
        result.sc, result.has_residual = sigma or 1.0, sigma is not None
        for group, names, values in result._terms:
            attributes = {
                "class": np.array(["vcmat_us", "matrix", "array"]),
                "stddev": named(np.sqrt(values.diagonal()), names),
                "correlation": named_matrix(_correlations(values), names, names),
            }
            result[group] = named_matrix(values, names, names).with_attributes(attributes)
        return result

    def cells(self, digits: int | None = None, comp: str | Sequence[str] = "Std.Dev.") -> Cells:
        digits = digits or fewer_digits(2)
        terms = self._terms + [("Residual", [""], np.array([[self.sc**2]]))] * self.has_residual
        variances = np.concatenate([values.diagonal() for _, _, values in terms])
        shown = {"Variance": variances, "Std.Dev.": np.sqrt(variances)}
        wanted = [choose(each, list(shown), "comp") for each in ([comp] if isinstance(comp, str) else comp)]
        headings = ["Groups", "Name", *(name for name in shown if name in wanted)]
        columns = [
            ["" if at else group for group, names, _ in terms for at in range(len(names))],
            [name for _, names, _ in terms for name in names],
            *(format_numbers(shown[name], digits) for name in headings[2:]),
        ]
        if (widest := max(len(names) for _, names, _ in terms)) > 1:
            rows = [row for _, _, values in terms for row in _correlation_rows(values, max(2, digits - 2))]
            columns += [[row[at] if at < len(row) else "" for row in rows] for at in range(widest)]
            headings += ["Corr", *[""] * (widest - 1)]
        return Cells([""] * len(variances), headings, columns)

    def exported_tables(self, digits: int | None = None) -> dict[str, Cells]:
        return {"": self.cells(digits)}

    def r_text(self, digits: int | None = None, comp: str | Sequence[str] = "Std.Dev.") -> str:
        cells = self.cells(digits, comp)
        return matrix_text(cells.row_names, cells.column_names, cells.columns, right=False)

    @public
    def as_data_frame(self) -> Frame:
        """A row for each variance and covariance."""
        rows: list[tuple[str, str | None, str | None, float, float]] = []
        for group, names, values in self._terms:
            rows += [(group, name, None, value, value**0.5) for name, value in zip(names, values.diagonal())]
            pairs, correlations = zip(*np.triu_indices(len(names), 1)), _correlations(values)
            rows += [(group, names[a], names[b], values[a, b], correlations[a, b]) for a, b in pairs]
        rows += [("Residual", None, None, self.sc**2, self.sc)] * self.has_residual
        return Frame(rows, columns=["grp", "var1", "var2", "vcov", "sdcor"]).astype({"var2": "string"})


def _correlation_rows(covariance: Floats, decimals: int) -> list[list[str]]:
    """The cells below the diagonal, which share one format."""
    below = _correlations(covariance)[np.tril_indices(len(covariance), -1)]
    cells = iter(format_numbers([round_decimals(value, decimals) for value in below], nsmall=decimals))
    return [[next(cells) for _ in range(row)] for row in range(len(covariance))]


class ConditionalModes(NamedList):
    """The result of `ranef`: a table for each grouping, and their conditional standard deviations in `condsd`."""

    condsd: dict[str, Frame]

    def r_text(self, digits: int | None = None) -> str:
        opening, closing = "“”" if settings["useFancyQuotes"] else '""'
        names = " ".join(f"{opening}{name}{closing}" for name in self.condsd)
        return super().r_text(digits) + (names and f"with conditional variances for {names} \n")

    @public
    def as_data_frame(self) -> Frame:
        """A row for each effect of each level."""
        parts = []
        for group, table in self.items():
            terms, levels = np.repeat(table.columns, len(table)), np.tile(table.index, table.shape[1])
            part = {"grpvar": group, "term": terms, "grp": levels, "condval": table.to_numpy().ravel("F")}
            errors = {"condsd": self.condsd[group].to_numpy().ravel("F")} if self.condsd else {}
            parts.append(pd.DataFrame(part | errors))
        return Frame(pd.concat(parts, ignore_index=True))


class GroupCoefficients(NamedList):
    """The result of `coef`: for each grouping, the fixed effects plus each level's own."""

    def r_text(self, digits: int | None = None) -> str:
        return super().r_text(digits) + 'attr(,"class")\n[1] "coef.mer"\n'
