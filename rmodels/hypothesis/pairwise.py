"""Tests of each pair of groups, with p-values adjusted for their number."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import special

from rmodels.core.arguments import choose
from rmodels.core.boundary import records_call
from rmodels.core.limits import check_size
from rmodels.core.matching import passes_on
from rmodels.core.types import VectorLike
from rmodels.describing.samples import sample
from rmodels.errors import ArgumentError, DataError
from rmodels.hypothesis import inputs
from rmodels.hypothesis.adjustment import METHODS, adjusted_p_values
from rmodels.hypothesis.result import HypothesisTest
from rmodels.hypothesis.student import t_test
from rmodels.hypothesis.wilcoxon import wilcox_test
from rmodels.language.call import Call
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_p_values, undefined
from rmodels.printing.result import Result
from rmodels.printing.settings import settings
from rmodels.printing.tables import Cells
from rmodels.values.inputs import to_value
from rmodels.values.kinds import to_factor

_MOST_GROUPS = 1_000


class PairwiseTests(Result):
    """The result of `pairwise_t_test` and `pairwise_wilcox_test`."""

    method: str
    data_name: str
    p_adjust_method: str
    levels: Sequence[str]
    triangle: Floats
    """The adjusted p-values, with a row for each group but the first and a column for each but the last."""

    r_fields = ("method", "data_name", "p_value", "p_adjust_method")

    @property
    def p_value(self) -> Matrix:
        return Matrix(self.triangle, index=self.levels[1:], columns=self.levels[:-1], copy=True)

    def cells(self, digits: int | None = None) -> Cells:
        texts, is_known = np.full(self.triangle.shape, "-", dtype=object), ~np.isnan(self.triangle)
        texts[is_known] = format_p_values(self.triangle[is_known], digits or max(1, settings["digits"] - 5))
        return Cells(self.levels[1:], self.levels[:-1], texts.T.tolist())

    def r_text(self, digits: int | None = None) -> str:
        rows, names, columns, _ = self.cells(digits)
        return (
            f"\n\tPairwise comparisons using {self.method} \n\ndata:  {self.data_name} \n\n"
            f"{matrix_text(rows, names, columns, right=False)}\nP value adjustment method: {self.p_adjust_method} \n"
        )


class _Groups:
    """The values of each group, with missing ones in their places, and each pair as a later and an earlier group."""

    def __init__(self, call: Call, x: VectorLike, g: VectorLike, adjustment: str) -> None:
        self.name = f"{call.text_of('x')} and {call.text_of('g')}"
        self.adjustment = choose(adjustment, METHODS, "p_adjust_method")
        values, group = sample(x), to_factor(to_value(g, "g")).without_unused_levels()
        if len(values) != len(group.codes):
            raise DataError(f"'x' and 'g' must have the same length, not {len(values)} and {len(group.codes)}")
        if len(group.levels) < 2:
            raise DataError("all observations are in the same group")
        check_size("the number of groups", len(group.levels), _MOST_GROUPS)
        self.levels = group.levels
        self.samples = [values[group.codes == code] for code in range(len(group.levels))]
        self.earlier, self.later = np.triu_indices(len(group.levels), 1)

    def tested(self, test: Callable[..., HypothesisTest], **options: object) -> list[HypothesisTest]:
        return [test(self.samples[a], self.samples[b], **options) for a, b in zip(self.later, self.earlier)]

    def result(self, method: str, p_values: Sequence[float]) -> PairwiseTests:
        triangle = np.full((len(self.levels) - 1,) * 2, np.nan)
        triangle[self.later - 1, self.earlier] = undefined(adjusted_p_values(np.array(p_values), self.adjustment))
        return PairwiseTests(
            method=method, data_name=self.name, p_adjust_method=self.adjustment, levels=self.levels, triangle=triangle
        )


@records_call
@passes_on(t_test)
def pairwise_t_test(
    call: Call,
    /,
    x: VectorLike,
    g: VectorLike,
    p_adjust_method: str = "holm",
    pool_sd: bool | None = None,
    paired: bool = False,
    alternative: str = "two.sided",
    **options: object,
) -> PairwiseTests:
    """Compare the means of each pair of groups (R's `pairwise.t.test`).

    Args:
        x: These are the values.
        g: It holds the group of each value.
        p_adjust_method: It is one of the methods of `p_adjust`.
        pool_sd: Whether all groups share one standard deviation. By default they do, unless the tests are paired.
        paired: True pairs the values of two groups in their order.
        alternative: It is "two.sided", "less" or "greater", and speaks of the later group against the earlier.
        **options: These go to `t_test`, where the standard deviation is not pooled.

    >>> plants = data("PlantGrowth")
    >>> pairwise_t_test(plants["weight"], plants["group"], "none").p_value
               ctrl        trt1
    trt1 0.19438788          NA
    trt2 0.08768168 0.004459236
    """
    groups, alternative = _Groups(call, x, g, p_adjust_method), inputs.check_alternative(alternative)
    if paired and pool_sd:
        raise ArgumentError("pooling of SD is incompatible with paired tests")
    if paired or not (pool_sd is None or pool_sd):
        tests = groups.tested(t_test, paired=paired, alternative=alternative, **options)
        method = "paired t tests" if paired else "t tests with non-pooled SD"
        return groups.result(method, [test.p_value for test in tests])
    known = [values[~np.isnan(values)] for values in groups.samples]
    sizes = np.array([len(values) for values in known])
    means = np.array([values.sum() for values in known]) / sizes
    df = np.maximum(sizes - 1, 0).sum()
    variance = sum(np.square(values - mean).sum() for values, mean in zip(known, means)) / df
    a, b = groups.later, groups.earlier
    t = (means[a] - means[b]) / np.sqrt(variance * (1 / sizes[a] + 1 / sizes[b]))
    tails = zip(special.stdtr(df, t), special.stdtr(df, -t))
    return groups.result("t tests with pooled SD", [inputs.p_value(alternative, *both) for both in tails])


@records_call
@passes_on(wilcox_test)
def pairwise_wilcox_test(
    call: Call, /, x: VectorLike, g: VectorLike, p_adjust_method: str = "holm", paired: bool = False, **options: object
) -> PairwiseTests:
    """Compare each pair of groups by their ranks (R's `pairwise.wilcox.test`).

    Args:
        x: These are the values.
        g: It holds the group of each value.
        p_adjust_method: It is one of the methods of `p_adjust`.
        paired: True pairs the values of two groups in their order.
        **options: These go to `wilcox_test`, as `exact` and `alternative` do.

    >>> pairwise_wilcox_test([1, 2, 3, 4, 5, 6], ["a", "a", "a", "b", "b", "b"]).p_value
        a
    b 0.1
    """
    groups = _Groups(call, x, g, p_adjust_method)
    tests = groups.tested(wilcox_test, paired=paired, **options)
    return groups.result(tests[0].method, [test.p_value for test in tests])
