"""Tukey's honest significant differences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rmodels.core.arguments import check_level
from rmodels.core.boundary import public
from rmodels.core.limits import check_size
from rmodels.core.verbs import no_method
from rmodels.distributions.studentized_range import StudentizedRange
from rmodels.errors import ArgumentError, FitError, suggestion, warn
from rmodels.formulas.terms import Term
from rmodels.language.call import Call
from rmodels.language.deparser import backticked
from rmodels.models.aov.means import factor_terms, term_means
from rmodels.models.lm.fit import LinearModel
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix
from rmodels.printing.numbers import format_number, format_numbers
from rmodels.printing.result import Plotted, match_field
from rmodels.printing.settings import settings
from rmodels.printing.tables import Cells

_COLUMNS = ("diff", "lwr", "upr", "p adj")
_MOST_MEANS = 1_000


class Comparisons(NamedTuple):
    pairs: list[str]
    values: Floats
    """A row for each pair, under `_COLUMNS`."""

    def cells(self, digits: int | None) -> Cells:
        columns = (*self.values.T[:3], self.values[:, 3].round(digits or settings["digits"]))
        return Cells(self.pairs, _COLUMNS, [format_numbers(column, digits) for column in columns])


class TukeyIntervals(Plotted):
    """The result of `TukeyHSD`. Each term's table is a field: `result.dose` or `result["supp:dose"]`."""

    comparisons: dict[str, Comparisons]
    conf_level: float
    ordered: bool
    orig_call: Call

    def field_names(self) -> list[str]:
        return list(vars(self).get("comparisons", ()))

    def __getitem__(self, name: str) -> Matrix:
        term = match_field(str(name), self.field_names(), "the result of TukeyHSD")
        pairs, values = self.comparisons[term]
        return Matrix(values, index=pairs, columns=_COLUMNS, copy=True)

    __getattr__ = __getitem__

    def cells(self, digits: int | None = None) -> Cells:
        """Every term's comparisons in one table."""
        pairs = [f"{term}: {pair}" for term, found in self.comparisons.items() for pair in found.pairs]
        return Comparisons(pairs, np.vstack([found.values for found in self.comparisons.values()])).cells(digits)

    def r_text(self, digits: int | None = None) -> str:
        text = "  Tukey multiple comparisons of means\n"
        text += f"    {format_number(100 * self.conf_level, 2)}% family-wise confidence level\n"
        text += "    factor levels have been ordered\n" if self.ordered else ""
        text += f"\nFit: {self.orig_call}\n\n"
        for term, found in self.comparisons.items():
            text += f"${backticked(term)}\n{found.cells(digits).text()}\n"
        return text


@public
def TukeyHSD(
    x: LinearModel, which: str | Sequence[str] | None = None, ordered: bool = False, conf_level: float = 0.95
) -> TukeyIntervals:
    """Simultaneous intervals for all differences between the means of the terms `which` (R's `TukeyHSD`).

    Args:
        x: A fit of `aov` or `lm`.
        which: The terms to compare. The default is all that are made of factors.
        ordered: Whether to sort the levels by their means, so that every difference is positive.
        conf_level: The confidence level, which holds for all of a term's intervals together.

    >>> TukeyHSD(aov("len ~ supp", data=data("ToothGrowth"))).supp
          diff       lwr       upr      p adj
    VC-OJ -3.7 -7.567006 0.1670064 0.06039337
    """
    if not isinstance(x, LinearModel):
        no_method("TukeyHSD", x)
    level = check_level(conf_level, "conf_level")
    if x.df_residual < 2:
        raise FitError(f"TukeyHSD() needs at least 2 residual degrees of freedom, and the fit has {x.df_residual}")
    terms, usable = factor_terms(x, "TukeyHSD")
    chosen = usable if which is None else np.ravel(which).tolist()
    if unknown := [label for label in chosen if label not in terms]:
        raise ArgumentError(f"'which' specified no factors: '{unknown[0]}'{suggestion(str(unknown[0]), usable)}")
    if chosen and set(chosen).isdisjoint(usable):
        raise ArgumentError(f"'which' specified no factors: choose among {', '.join(usable)}")
    if not set(chosen) <= set(usable):
        warn("'which' specified some non-factors which will be dropped")
    comparisons = {label: _compare(x, terms[label], ordered, level) for label in chosen if label in usable}
    return TukeyIntervals(comparisons=comparisons, conf_level=level, ordered=bool(ordered), orig_call=x.call)


def _compare(fit: LinearModel, term: Term, ordered: bool, level: float) -> Comparisons:
    names, means, sizes = term_means(fit, term)
    count = len(names)
    check_size(f"the number of means of {':'.join(term)}", count, _MOST_MEANS, "choose other terms with which=")
    order = np.argsort(means, kind="stable") if ordered else np.arange(count)
    first, second = order[np.array(np.triu_indices(count, 1))]
    differences = means[second] - means[first]
    errors = np.sqrt(fit.dispersion / 2 * (1 / sizes[first] + 1 / sizes[second]))
    distribution = StudentizedRange(count, fit.df_residual)
    margins = distribution.quantile(level) * errors
    p_values = distribution.upper_tail(np.abs(differences) / errors)
    pairs = [f"{names[b]}-{names[a]}" for a, b in zip(first.tolist(), second.tolist())]
    return Comparisons(pairs, np.column_stack((differences, differences - margins, differences + margins, p_values)))
