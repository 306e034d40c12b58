"""The tests of Kolmogorov and Smirnov, on the widest gap between two distribution functions."""

from collections.abc import Callable

import numpy as np
from scipy import special

from rmodels import distributions
from rmodels.core.boundary import records_call
from rmodels.core.limits import check_size
from rmodels.core.types import Data, NaAction, VectorLike
from rmodels.describing.samples import sample
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.hypothesis.inputs import check_alternative, first_argument, samples
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.numerics import Floats

MAX_STEPS = 100_000_000
_STATISTICS = {"two.sided": "D", "greater": "D^+", "less": "D^-"}


def _sizes(gaps: np.ndarray, alternative: str) -> np.ndarray:
    return np.abs(gaps) if alternative == "two.sided" else gaps if alternative == "greater" else -gaps


def _limiting_tail(statistic: float, count: float, alternative: str) -> float:
    scaled = np.sqrt(count) * statistic
    return special.kolmogorov(scaled) if alternative == "two.sided" else np.exp(-2 * scaled**2)


def _one_sample(x: Floats, chances: Floats, alternative: str, exact: bool | None) -> tuple[float, float, bool]:
    if len(chances) != len(x) or not ((chances >= 0) & (chances <= 1)).all():
        raise DataError("'y' must give a probability for each value of 'x'")
    if has_ties := not np.diff(x).all():
        warn("ties should not be present for the one-sample Kolmogorov-Smirnov test")
    count = len(x)
    steps = np.arange(count + 1) / count
    statistic = _sizes(np.array([steps[1:], steps[:-1]]) - chances, alternative).max()
    if not (count < 100 and not has_ties if exact is None else exact):
        return statistic, _limiting_tail(statistic, count, alternative), False
    from scipy.stats import ksone, kstwo

    return statistic, (kstwo if alternative == "two.sided" else ksone).sf(statistic, count), True


def _two_samples(x: Floats, y: Floats, alternative: str, exact: bool | None) -> tuple[float, float, bool]:
    m, n, pooled = len(x), len(y), np.sort(np.append(x, y))
    ends_tie = np.append(pooled[1:] != pooled[:-1], True)
    # Gaps are counted in units of 1 / (m n), so that equal ones are exactly equal.
    below = np.searchsorted(x, pooled, "right")
    widest = _sizes(below * (m + n) - np.arange(1, m + n + 1) * m, alternative)[ends_tie].max()
    statistic = widest / (m * n)
    if not (m * n < 10_000 if exact is None else exact):
        if not ends_tie.all():
            warn("p-value will be approximate in the presence of ties")
        return statistic, _limiting_tail(statistic, m * n / (m + n), alternative), False
    check_size("the number of steps in an exact test", m * (m + n), MAX_STEPS, "pass exact=False")
    # Schröer and Trenkler (1995): deal the pooled values out at random, and stop where a gap is as wide.
    dealt, tail = np.arange(m + 1), 0.0
    chances = (dealt == 0).astype(float)
    for step, is_checked in enumerate(ends_tie):
        moved = chances * (m - dealt) / (m + n - step)
        chances *= (n - step + dealt) / (m + n - step)
        chances[1:] += moved[:-1]
        if is_checked:
            stopped = _sizes(dealt * (m + n) - (step + 1) * m, alternative) >= widest
            tail += chances[stopped].sum()
            chances[stopped] = 0
    return statistic, tail, True


def _distribution(y: object) -> Callable[..., object] | None:
    if not isinstance(y, str):
        return y if callable(y) else None
    if not (y.startswith("p") and y in distributions.__all__):
        raise ArgumentError(f"'y' must be numeric, a function, or the name of one such as \"pnorm\", not {y!r}")
    return getattr(distributions, y)


@records_call
def ks_test(
    call: Call,
    /,
    x: VectorLike | Formula | None = None,
    y: VectorLike | Data | Callable[..., object] | None = None,
    *parameters: float,
    alternative: str = "two.sided",
    exact: bool | None = None,
    formula: str | Formula | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    **named: float,
) -> HypothesisTest:
    """Test whether a sample has a given distribution, or that of another sample (R's `ks.test`).

    Args:
        x: Give the sample, or a formula such as "y ~ group".
        y: Give a second sample, or a continuous distribution function or its name, such as "pnorm".
        *parameters: These go to that function.
        alternative: It is "two.sided", or says that the distribution function of `x` is "less" or "greater".
        exact: By default the p-value is exact for under 100 values without ties, or for under 10,000 pairs.
        formula: It is another name for a formula in `x`.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        na_action: It says what to do with a formula's incomplete rows.
        **named: These go to the distribution function too, as in `mean=70, sd=13`.

    >>> round(ks_test(data("swiss")["Agriculture"], data("swiss")["Catholic"], alternative="greater").p_value, 6)
    0.008077
    """
    alternative, distribution = check_alternative(alternative), _distribution(y)
    first, second, name, _ = samples(
        call, first_argument(x, formula), None if distribution else y, False, data, subset, na_action
    )
    if not len(first) or (second is not None and not len(second)):
        raise DataError(f"not enough '{'y' if len(first) else 'x'}' data")
    first = np.sort(first)
    if second is not None:
        if parameters or named:
            warn("Parameter(s) ignored: two samples are compared with each other")
        statistic, chance, exact = _two_samples(first, second, alternative, exact)
    elif distribution:
        chances = sample(distribution(first, *parameters, **named), "y")
        statistic, chance, exact = _one_sample(first, chances, alternative, exact)
    else:
        raise ArgumentError("'y' is missing: give a second sample, or a distribution such as \"pnorm\"")
    other = "the null hypothesis" if second is None else "that of y"
    side = f"the CDF of x lies {'above' if alternative == 'greater' else 'below'} {other}"
    return HypothesisTest(
        method=f"{'Exact' if exact else 'Asymptotic'} {'one' if second is None else 'two'}-sample "
        "Kolmogorov-Smirnov test",
        data_name=name,
        statistics={_STATISTICS[alternative]: float(statistic)},
        p_value=min(1.0, float(chance)),
        alternative="two-sided" if alternative == "two.sided" else side,
    )
