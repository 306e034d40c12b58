"""`model_tables`: the effects or the means of each term of an analysis of variance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.verbs import no_method
from rmodels.describing.counts import packed
from rmodels.errors import ArgumentError, DataError, suggestion, warn
from rmodels.models.aov.means import factor_terms, term_means
from rmodels.models.aov.strata import StratifiedModel
from rmodels.models.lm.fit import LinearModel
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Matrix, NamedList, NamedVector, named
from rmodels.printing.layout import matrix_text, named_vector_text
from rmodels.printing.numbers import format_number, format_numbers, zap_small
from rmodels.printing.result import Result
from rmodels.printing.settings import settings
from rmodels.printing.tables import Cells
from rmodels.printing.text import tell
from rmodels.values.kinds import to_factor
from rmodels.values.statistics import trimmed_mean


class TermTable(NamedTuple):
    """A term's values and their numbers of observations, with an axis for each factor."""

    axes: list[pd.Index]
    values: Floats
    sizes: Integers

    def text(self, digits: int, with_sizes: bool) -> str:
        values, rows = self.values, list(self.axes[0])
        if with_sizes and values.ndim == 1:
            return matrix_text(["", "rep"], rows, [format_numbers(pair, digits) for pair in zip(values, self.sizes)])
        if with_sizes:  # each row is followed by its counts
            values = np.stack((values, self.sizes.astype(float)), axis=1).reshape(-1, *values.shape[1:])
            rows = [name for level in rows for name in (level, "rep")]
        texts = np.reshape(format_numbers(zap_small(values.ravel(), digits)), values.shape)
        cells = np.where(np.isnan(values), "", texts)
        if values.ndim == 1:
            return f"{self.axes[0].name}\n{named_vector_text(rows, cells.tolist())}"
        text, (first, second, *others) = "", self.axes
        for backwards in np.ndindex(values.shape[:1:-1]):
            page = matrix_text(rows, list(second), cells.T[backwards].tolist(), False, 1, first.name, second.name)
            heading = ", ".join(f"{axis.name} = {axis[at]}" for axis, at in zip(others, reversed(backwards)))
            text += f", , {heading}\n\n{page}\n" if others else page
        return text


class ModelTables(Result):
    """The result of `model_tables`."""

    kind: str
    grand_mean: float | None
    terms: dict[str, TermTable]
    is_balanced: bool
    errors: dict[str, float]

    def field_names(self) -> Sequence[str]:
        return ("tables", "n", "se") if self.errors else ("tables", "n")

    @property
    def tables(self) -> NamedList:
        tables = {label: packed(table.values.copy(), table.axes) for label, table in self.terms.items()}
        return NamedList(tables if self.grand_mean is None else {"Grand mean": self.grand_mean, **tables})

    @property
    def n(self) -> NamedVector | NamedList:
        if self.is_balanced:
            return named([table.sizes.flat[0] for table in self.terms.values()], list(self.terms))
        return NamedList({label: packed(table.sizes.copy(), table.axes) for label, table in self.terms.items()})

    @property
    def se(self) -> NamedVector | NamedList:
        if self.kind == "effects":
            return named(list(self.errors.values()), list(self.errors))
        sizes = {label: [str(self.terms[label].sizes.flat[0])] for label in self.errors}
        return NamedList({label: Matrix(error, sizes[label], sizes[label]) for label, error in self.errors.items()})

    def exported_tables(self, digits: int | None = None) -> dict[str, Cells]:
        parts = self.tables
        for label, (axes, values, sizes) in self.terms.items():
            parts[label] = packed(np.reshape(zap_small(values.ravel(), digits or 4), values.shape), axes)
            if not self.is_balanced:
                parts[f"{label} rep"] = packed(sizes, axes)
        if self.errors:
            parts["Standard errors"] = named(format_numbers(self.errors.values(), digits or 4), list(self.errors))
        return parts.exported_tables()

    def r_text(self, digits: int | None = None) -> str:
        digits, text = digits or 4, f"Tables of {self.kind}\n"
        if self.grand_mean is not None:
            text += "Grand mean\n" + named_vector_text([""], [format_number(self.grand_mean, settings["digits"])])
        text += "".join(
            f"\n {label} \n{table.text(digits, not self.is_balanced)}" for label, table in self.terms.items()
        )
        if self.errors:
            sizes = (str(table.sizes.flat[0]) for table in self.terms.values())
            columns = list(zip(format_numbers(self.errors.values(), digits), sizes))
            text += f"\nStandard errors {'of effects' if self.kind == 'effects' else 'for differences of means'}\n"
            text += matrix_text(["", "replic."], list(self.errors), columns)
        return text


@public
def model_tables(
    x: LinearModel | StratifiedModel, type: str = "effects", se: bool = False, cterms: str | Sequence[str] | None = None
) -> ModelTables:
    """The effects or the means of each term that is made of factors (R's `model.tables`).

    Args:
        x: A fit of `aov`.
        type: It is "effects" or "means". Each term is taken after those before it.
        se: True adds standard errors, if the design is balanced.
        cterms: The terms to show. The default is all.

    >>> model_tables(aov("len ~ supp", data=data("ToothGrowth")), "means").tables.supp
    supp
          OJ       VC
    20.66333 16.96333
    """
    fit = x.pooled if isinstance(x, StratifiedModel) else x
    if not isinstance(fit, LinearModel):
        no_method("model_tables", x)
    kind = choose(type, ("effects", "means"), "type")
    terms, labels = factor_terms(fit, "model_tables")
    chosen = labels if cterms is None else np.ravel(cterms).tolist()
    if unknown := [label for label in chosen if label not in labels]:
        raise ArgumentError(f"'cterms' must be terms of factors, not '{unknown[0]}'{suggestion(unknown[0], labels)}")
    variances = _variances(x) if isinstance(x, StratifiedModel) else dict.fromkeys(labels, fit.dispersion)
    tables = {}
    for label in chosen:
        axes = [pd.Index(to_factor(fit.frame.values[name]).levels, name=name) for name in terms[label]]
        _, values, sizes = term_means(fit, terms[label], alone=kind == "effects")
        shape = [len(axis) for axis in axes]
        tables[label] = TermTable(axes, values.reshape(shape, order="F"), sizes.reshape(shape, order="F"))
    is_balanced = not any(np.ptp(table.sizes) for table in tables.values())
    errors = {}
    if se and not is_balanced:
        tell("Design is unbalanced - use emmeans() for se's")
    elif se and kind == "means" and x is not fit:
        warn("SEs for type 'means' are not given for a fit with Error() strata")
    elif se:
        count = 1 + (kind == "means")
        errors = {label: np.sqrt(count * variances[label] / table.sizes.flat[0]) for label, table in tables.items()}
    mean = trimmed_mean(fit.response) if kind == "means" and fit.design.intercept else None
    return ModelTables(kind=kind, grand_mean=mean, terms=tables, is_balanced=is_balanced, errors=errors)


def _variances(fit: StratifiedModel) -> dict[str, float]:
    """The error variance of the stratum in which each term is estimated."""
    variances = {}
    for stratum in fit.strata.values():
        for label in stratum.term_effects():
            if label in variances:
                raise DataError(
                    f"model_tables() needs an orthogonal design, and {label} is estimated in several strata: "
                    "use lmer() and emmeans()"
                )
            variances[label] = stratum.dispersion
    return variances
