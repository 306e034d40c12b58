"""Tests of one or more proportions."""

import numpy as np
from scipy import special

from rmodels.core.arguments import check_level, check_number
from rmodels.core.boundary import records_call
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.describing.samples import numeric, sample
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.hypothesis.inputs import check_alternative, limits, p_value
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.numerics import Floats
from rmodels.printing.numbers import undefined


def _within(interval: tuple[float, float], least: float) -> tuple[float, float]:
    return max(interval[0], least), min(interval[1], 1)


@records_call
def binom_test(
    call: Call,
    /,
    x: VectorLike,
    n: VectorLike | None = None,
    p: float = 0.5,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
) -> HypothesisTest:
    """Test a chance of success exactly, with the interval of Clopper and Pearson (R's `binom.test`).

    Args:
        x: Give the number of successes, or the numbers of successes and of failures.
        n: This is the number of trials.
        p: This is the chance of success under the null hypothesis.
        alternative: It is "two.sided", "less" or "greater".
        conf_level: This is the level of the interval.

    >>> round(binom_test(14, 40).p_value, 5)
    0.08069
    """
    from scipy.stats import binomtest

    alternative, conf_level = check_alternative(alternative), check_level(conf_level, "conf_level")
    counts, name = sample(x), call.text_of("x")
    if len(counts) == 1 and n is not None:
        counts, name = np.append(counts, sample(n, "n") - counts), f"{name} and {call.text_of('n')}"
    if len(counts) != 2:
        raise DataError("incorrect length of 'x': give successes and 'n', or successes and failures")
    if not ((counts >= 0) & (np.abs(counts - counts.round()) <= 1e-7)).all() or not counts.any():
        raise DataError("'x' must be nonnegative and integer, and 'n' must be a positive integer >= 'x'")
    successes, failures = map(round, counts.tolist())
    trials = successes + failures

    def limit(side: int, tail: float) -> float:
        if side < 0:
            return special.betaincinv(successes, failures + 1, tail) if successes else 0.0
        return special.betainccinv(successes + 1, failures, tail) if failures else 1.0

    return HypothesisTest(
        method="Exact binomial test",
        data_name=name,
        statistics={"number of successes": successes},
        parameters={"number of trials": trials},
        p_value=float(binomtest(successes, trials, check_number(p, "p", 0, 1), alternative.replace(".", "-")).pvalue),
        estimates={"probability of success": successes / trials},
        null_values={"probability of success": p},
        alternative=alternative,
        limits=_within(limits(alternative, conf_level, limit), 0),
        conf_level=conf_level,
    )


def _successes_and_trials(call: Call, x: object, n: object) -> tuple[Floats, Floats, str]:
    counts, name = numeric(x).values, call.text_of("x")
    if counts.ndim == 2 or n is None:
        if counts.shape[-1] != 2:
            raise DataError("'x' must have 2 columns, of successes and failures, unless 'n' gives the trials")
        successes, trials = np.atleast_2d(counts)[:, 0], np.atleast_2d(counts).sum(axis=1)
    else:
        successes, trials, name = counts, sample(n, "n"), f"{name} out of {call.text_of('n')}"
    if len(successes) != len(trials):
        raise DataError("'x' and 'n' must have the same length")
    if (trials <= 0).any():
        raise DataError("elements of 'n' must be positive")
    if (successes < 0).any() or (successes > trials).any():
        raise DataError("elements of 'x' must be nonnegative, and must not be greater than those of 'n'")
    return successes, trials, name


def _score_limit(share: float, trials: float, z: float) -> float:
    """Wilson's (1927) limit, on the side of the sign of `z`."""
    if not 0 < share < 1 and (share >= 1) == (z > 0):
        return float(z > 0)
    spread = np.sqrt(share * (1 - share) / trials + (z / trials) ** 2 / 4)
    return (share + z * z / (2 * trials) + z * spread) / (1 + z * z / trials)


@records_call
def prop_test(
    call: Call,
    /,
    x: MatrixLike,
    n: VectorLike | None = None,
    p: VectorLike | None = None,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    correct: bool = True,
) -> HypothesisTest:
    """Test whether several proportions are equal, or have given values (R's `prop.test`).

    Args:
        x: Give the successes in each group, or a table with columns of successes and of failures.
        n: These are the trials in each group.
        p: These are the chances under the null hypothesis. One group's is 0.5 by default.
        alternative: It is "two.sided", "less" or "greater", for one proportion or the difference of two.
        conf_level: This is the level of the interval.
        correct: True applies Yates' correction to one or two groups.

    >>> prop_test([33, 21], [70, 75]).estimate
       prop 1    prop 2
    0.4714286 0.2800000
    """
    alternative, conf_level = check_alternative(alternative), check_level(conf_level, "conf_level")
    successes, trials, name = _successes_and_trials(call, x, n)
    given = None if p is None else sample(p, "p")
    if given is not None and (len(given) != len(trials) or not ((given > 0) & (given < 1)).all()):
        raise ArgumentError("'p' must have the same length as 'x' and 'n', and its elements must be in (0,1)")
    if not (complete := ~np.isnan(successes + trials)).any():
        raise DataError("not enough data")
    successes, trials, count = successes[complete], trials[complete], int(complete.sum())
    if given is not None or count == 1:
        given = np.array([0.5]) if given is None else given[complete]
        name += f", null probabilit{'y' if count == 1 else 'ies'} {'0.5' if p is None else call.text_of('p')}"
    shares, chances = successes / trials, successes.sum() / trials.sum() if given is None else given
    expected = np.array([trials * chances, trials * (1 - chances)])
    yates, interval, direction = 0.5 if correct and count <= 2 else 0.0, None, 0.0
    if count == 1:
        direction, yates = successes[0] - expected[0, 0], min(yates, abs(successes[0] - expected[0, 0]))

        def limit(side: int, tail: float) -> float:
            return _score_limit(shares[0] + side * yates / trials[0], trials[0], -side * special.ndtri(tail))

        interval = _within(limits(alternative, conf_level, limit), 0)
    elif count == 2 and given is None:
        direction, unit = shares[0] - shares[1], (1 / trials).sum()
        yates, error = min(yates, abs(direction) / unit), np.sqrt((shares * (1 - shares) / trials).sum())

        def limit(side: int, tail: float) -> float:
            return direction + side * (yates * unit - special.ndtri(tail) * error)

        interval = _within(limits(alternative, conf_level, limit), -1)
    else:
        alternative = "two.sided"
    if (expected < 5).any():
        warn("Chi-squared approximation may be incorrect")
    gaps = np.abs([successes, trials - successes] - expected) - yates
    statistic, df = undefined((gaps**2 / expected).sum()), count - (given is None)
    z = np.sign(direction) * np.sqrt(statistic)
    one_sided = p_value(alternative, special.ndtr(z), special.ndtr(-z))
    names = ["p"] if count == 1 else [f"prop {at + 1}" for at in np.flatnonzero(complete)]
    kind = "test for equality of proportions" if given is None else "test for given proportions"
    return HypothesisTest(
        method=f"{count}-sample {'proportions test' if count == 1 else kind} "
        f"with{'' if yates else 'out'} continuity correction",
        data_name=name,
        statistics={"X-squared": statistic},
        parameters={"df": df},
        p_value=float(special.chdtrc(df, statistic)) if alternative == "two.sided" else one_sided,
        estimates=dict(zip(names, shares.tolist())),
        null_values={} if given is None else dict(zip(names, given.tolist())),
        alternative=alternative,
        limits=interval,
        conf_level=conf_level,
    )
