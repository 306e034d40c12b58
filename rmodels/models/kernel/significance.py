"""`npsigtest`: the bootstrap test of Racine (1997) and Racine, Hart and Li (2006) that a predictor has no effect.

The statistic is the mean squared gradient. Samples under the null hypothesis add resampled residuals to the fit
with that predictor held at its median or commonest level.
"""

import math
import sys
from collections.abc import Iterator
from typing import Self

import numpy as np

from rmodels.core.arguments import check_count, choose, chosen_positions
from rmodels.core.boundary import public, records_call
from rmodels.core.limits import check_repeats
from rmodels.core.matching import passes_on
from rmodels.core.types import Data, FormulaLike, Selection, VectorLike
from rmodels.distributions.stream import Stream
from rmodels.errors import ArgumentError
from rmodels.language.call import Call
from rmodels.models.kernel.bandwidth import Bandwidths, bandwidths_for, npregbw
from rmodels.models.kernel.regression import KernelRegression
from rmodels.models.kernel.search import find_bandwidths
from rmodels.models.kernel.smoother import Smoother
from rmodels.models.smoothers.points import copy_of
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Array
from rmodels.printing.numbers import format_p_values
from rmodels.printing.result import Plotted, prints_if_unused
from rmodels.printing.settings import settings
from rmodels.printing.tables import Cells
from rmodels.printing.text import pad_right, widest

_METHODS = {"iid": "IID", "wild": "Wild", "wild-rademacher": "Rademacher Wild", "pairwise": "Pairwise"}
_ROOT_5 = math.sqrt(5)
_MAMMEN = (1 + _ROOT_5) / (2 * _ROOT_5)
# The chance of the first multiplier, and the two multipliers. The first law is Mammen's.
_MULTIPLIERS = {
    "wild": (_MAMMEN, (1 - _ROOT_5) / 2, (1 + _ROOT_5) / 2),
    "wild-rademacher": (_MAMMEN, -1.0, 1.0),  # np keeps Mammen's chance here, in place of a half
}
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_BATCH = 32  # samples that share one pass over the weights


class SignificanceTest(Plotted):
    """The result of `npsigtest`."""

    bws: Bandwidths
    statistics: Floats
    replications: Floats
    positions: tuple[int, ...]
    pmethod: str
    ptype: str
    pivot: bool
    joint: bool
    boot_num: int

    r_fields = ("In", "In_bootstrap", "P", "ixvar", "bws", "pmethod", "ptype", "pivot", "joint", "boot_num")

    In = copy_of("statistics")
    In_bootstrap = copy_of("replications")

    @property
    def P(self) -> Array:
        return (self.replications > self.statistics).mean(axis=0).view(Array)

    @property
    def ixvar(self) -> Array:
        return (np.array(self.positions) + 1).view(Array)

    @prints_if_unused
    @public
    def summary(self) -> Self:
        """The test itself, which prints all that there is."""
        return self

    def cells(self, digits: int | None = None) -> Cells:
        names = ["Joint"] if self.joint else [self.bws.xnames[at] for at in self.positions]
        cells = format_p_values(self.P.tolist(), digits or max(1, settings["digits"] - 2))
        return Cells(names, ["P Value"], [cells])

    def r_text(self, digits: int | None = None) -> str:
        names, p_values = [self.bws.xnames[at] for at in self.positions], self.P.tolist()
        stars = [next((mark for level, mark in _STARS if p < level), "") for p in p_values]
        (cells,) = self.cells(digits).columns
        results = [f"{pad_right(cell, widest(cells))} {mark}" for cell, mark in zip(cells, stars)]
        if self.joint:
            verdict = f"Joint Significance Test\nP Value:  {results[0]}"
        else:
            rows = (f"\n{pad_right(name, widest(names))} {result}" for name, result in zip(names, results))
            verdict = "Individual Significance Tests\nP Value: " + " ".join(rows)
        tested = ", ".join(f"{name} ({at + 1})" for name, at in zip(names, self.positions))
        return (
            f"\nKernel Regression Significance Test\nType {self.ptype} Test with {self.pmethod} Bootstrap "
            f"({self.boot_num} replications, Pivot = {str(self.pivot).upper()}, joint = {str(self.joint).upper()})\n"
            f"Explanatory variables tested for significance:\n{tested}\n\n{self.bws.table_text(digits)}\n{verdict}\n"
            "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1\n\n"
        )


def _statistics(smoother: Smoother, widths: Floats, y: Floats, tested: Integers, pivot: bool) -> Floats:
    gradients = smoother.gradients(widths, y, tested)
    if pivot:
        errors = smoother.errors(widths, y)[:, :, None] * smoother.gradient_error_ratios(widths)[tested]
        gradients /= np.maximum(errors, sys.float_info.epsilon)
    return np.mean(gradients**2, axis=(0, 2))


def _null_samples(
    bws: Bandwidths, tested: Integers, method: str, count: int, batch: int, stream: Stream
) -> Iterator[tuple[Smoother, Floats]]:
    """Batches of responses on which the tested predictors have no effect, each with its smoother."""
    smoother, y, rows = bws.smoother, bws.response, bws.nobs
    if method == "pairwise":
        for _ in range(count):
            drawn = stream.sample(rows, replace=True)
            values = np.ascontiguousarray(smoother.x.values[:, drawn])
            values[tested] = smoother.x.values[tested]
            yield Smoother(smoother.x.replace(values=values), smoother.method), y[None, drawn]
        return
    held = smoother.points.copy()
    held[:, tested] = [smoother.x.typical(at) for at in tested]
    null = smoother.fit(bws.widths, y[None], held).levels[:, 0]
    residuals = y - null - np.mean(y - null)
    residuals *= np.std(y - smoother.fit(bws.widths, y[None]).levels[:, 0]) / (residuals.std() or 1)
    for done in range(0, count, batch):
        size = min(batch, count - done) * rows
        if method == "iid":
            yield smoother, null + residuals[stream.sample(rows, size, replace=True)].reshape(-1, rows)
        else:
            chance, first, second = _MULTIPLIERS[method]
            yield smoother, null + residuals * np.where(stream.uniform(size) <= chance, first, second).reshape(-1, rows)


@records_call
@passes_on(npregbw)
def npsigtest(
    call: Call,
    /,
    formula: FormulaLike | Bandwidths | KernelRegression | None = None,
    data: Data | None = None,
    *,
    bws: VectorLike | Bandwidths | KernelRegression | None = None,
    boot_num: int = 399,
    boot_method: str = "iid",
    boot_type: str = "I",
    pivot: bool = True,
    joint: bool = False,
    index: Selection | None = None,
    random_seed: int = 42,
    **options: object,
) -> SignificanceTest:
    """Test whether predictors matter in a kernel regression (`npsigtest` in R's package np).

    Args:
        formula: The result of `npreg` or `npregbw`, or a formula.
        data: The table that holds the variables.
        bws: Such a result, or bandwidths to use as they are.
        boot_num: The number of bootstrap samples.
        boot_method: How to resample: "iid", "wild", "wild-rademacher" or "pairwise".
        boot_type: "I" keeps the bandwidths, and "II" searches for them again on each sample.
        pivot: Whether to divide each gradient by its standard error.
        joint: Whether to test the predictors together.
        index: The predictors to test, by name or by number from 1. The default is all.
        random_seed: The draws are R's after `set.seed` with this number.
        **options: Any arguments of `npregbw`.

    >>> npsigtest(npreg("mpg ~ wt + qsec", data=data("mtcars"), bws=[0.4, 1.5])).P
    [1] 0 0
    """
    first, given = (each.bws if isinstance(each, KernelRegression) else each for each in (formula, bws))
    method, kind = choose(boot_method, list(_METHODS), "boot_method"), choose(boot_type, ("I", "II"), "boot_type")
    count, stream = check_repeats(boot_num, "boot_num", 9), Stream(check_count(random_seed, "random_seed", -(2**31)))
    chosen = bandwidths_for(call, first, data, given, options)
    positions = chosen_positions(chosen.xnames, index, "index")
    if not positions or len(set(positions)) < len(positions):
        raise ArgumentError(f"index contains repeated values (must be unique), or none: {index!r}")
    places = chosen.smoother.x.places[positions]
    statistics, replications = [], []
    for tested in [places] if joint else places[:, None]:
        statistics.append(_statistics(chosen.smoother, chosen.widths, chosen.response[None], tested, pivot)[0])
        found: list[float] = []
        widths = chosen.widths.copy()
        for smoother, samples in _null_samples(chosen, tested, method, count, _BATCH if kind == "I" else 1, stream):
            if kind == "II":
                stream.uniform(2)  # as np's search does
                widths[tested] = find_bandwidths(smoother, samples[0], chosen.search, chosen.widths)[0][tested]
            found.extend(_statistics(smoother, widths, samples, tested, pivot))
        replications.append(found)
    return SignificanceTest(
        bws=chosen,
        statistics=np.array(statistics),
        replications=np.array(replications).T,
        positions=tuple(positions),
        pmethod=_METHODS[method],
        ptype=kind,
        pivot=bool(pivot),
        joint=bool(joint),
        boot_num=count,
    )
