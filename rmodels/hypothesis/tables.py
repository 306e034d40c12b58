"""Fisher's exact test, and the tests for paired and for stratified counts."""

import numpy as np
from scipy import special

from rmodels.core.arguments import check_level, check_number
from rmodels.core.boundary import records_call
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import DataError, warn
from rmodels.hypothesis.contingency import simulated_p_value, table_or_factors
from rmodels.hypothesis.inputs import check_alternative, limits, p_value
from rmodels.hypothesis.network import exact_p_value
from rmodels.hypothesis.odds_ratios import FirstCells
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.numerics import Floats
from rmodels.printing.numbers import format_number, undefined


class FisherTest(HypothesisTest):
    """The result of `fisher_test`, which has no statistic."""

    @property
    def statistic(self) -> None:  # type: ignore[override]
        return None


def _whole(counts: Floats) -> Floats:
    if (np.abs(counts - counts.round()) > 1e-7).any():
        warn("'x' has been rounded to integer")
    return counts.round()


@records_call
def fisher_test(
    call: Call,
    /,
    x: MatrixLike,
    y: VectorLike | None = None,
    workspace: float = 200_000,
    *,
    or_: float = 1,
    alternative: str = "two.sided",
    conf_int: bool = True,
    conf_level: float = 0.95,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> FisherTest:
    """Test a two-way table or two factors for independence, exactly (R's `fisher.test`).

    Args:
        x: Give a table of counts, or the first factor.
        y: This is the second factor.
        workspace: It is accepted as in R, and changes nothing.
        or_: This is a 2 by 2 table's odds ratio under the null hypothesis.
        alternative: For a 2 by 2 table it is "two.sided", "less" or "greater".
        conf_int: False leaves out the interval for the odds ratio.
        conf_level: This is the level of that interval.
        simulate_p_value: True finds a larger table's p-value from random tables.
        B: This many tables are drawn.

    >>> fisher_test([[3, 1], [1, 3]]).estimate
    odds ratio
      6.408309
    """
    alternative, conf_level = check_alternative(alternative), check_level(conf_level, "conf_level")
    counts, name = table_or_factors(call, x=x, y=y)
    counts, method = _whole(counts), "Fisher's Exact Test for Count Data"
    if counts.shape == (2, 2):
        cells = FirstCells(counts[..., None])
        return FisherTest(
            method=method,
            data_name=name,
            statistics={},
            p_value=cells.p_value(alternative, check_number(or_, "or_", 0)),
            estimates={"odds ratio": cells.estimate()},
            null_values={"odds ratio": or_},
            alternative=alternative,
            limits=cells.limits(alternative, conf_level) if conf_int else None,
            conf_level=conf_level,
        )
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        chance = 1.0
    elif simulate_p_value:
        chance = simulated_p_value(counts, np.ones(counts.shape), lambda tables: special.gammaln(tables + 1), B)
        method += f" with simulated p-value\n\t (based on {format_number(B)} replicates)"
    else:
        chance = exact_p_value(counts)
    return FisherTest(method=method, data_name=name, statistics={}, p_value=chance, alternative=alternative)


@records_call
def mcnemar_test(call: Call, /, x: MatrixLike, y: VectorLike | None = None, correct: bool = True) -> HypothesisTest:
    """Test a square table of paired answers for symmetry (R's `mcnemar.test`).

    Args:
        x: Give the table, or the first answers.
        y: These are the second answers.
        correct: True applies a continuity correction to a 2 by 2 table.

    >>> round(mcnemar_test([[52, 9], [21, 38]]).p_value, 5)
    0.04461
    """
    counts, name = table_or_factors(call, x=x, y=y)
    if len(counts) != counts.shape[1]:
        raise DataError("'x' must be square, or 'x' and 'y' must have the same number of levels")
    above, below = (each[np.triu_indices(len(counts), 1)] for each in (counts, counts.T))
    corrected = bool(correct and len(counts) == 2 and above[0] != below[0])
    statistic = undefined(((np.abs(above - below) - corrected) ** 2 / (above + below)).sum())
    return HypothesisTest(
        method="McNemar's Chi-squared test" + " with continuity correction" * corrected,
        data_name=name,
        statistics={"McNemar's chi-squared": statistic},
        parameters={"df": len(above)},
        p_value=float(special.chdtrc(len(above), statistic)),
    )


def _departures(counts: Floats) -> tuple[Floats, Floats]:
    """Observed less expected counts over all strata, without the last row and column, and their covariance."""
    totals = counts.sum(axis=(0, 1))
    rows, columns = ((counts.sum(axis=axis)[:-1] / totals).T for axis in (1, 0))
    expected = np.einsum("k,ki,kj->ij", totals, rows, columns)
    down, across = (x[:, :, None] * (np.eye(x.shape[1]) - x[:, None, :]) for x in (rows, columns))
    covariance = np.einsum("k,kia,kjb->ijab", totals**2 / (totals - 1), down, across, optimize=True)
    return (counts[:-1, :-1].sum(axis=2) - expected).ravel(), covariance.reshape(expected.size, -1)


def _common_ratio(counts: Floats) -> tuple[float, float]:
    """Mantel and Haenszel's estimate, and the error of its logarithm by Robins, Breslow and Greenland (1986)."""
    totals = counts.sum(axis=(0, 1))
    (a, b), (c, d) = counts
    r, s, p, q = np.array([a * d, b * c, a + d, b + c]) / totals
    variance = (p @ r / r.sum() ** 2 + (p @ s + q @ r) / (r.sum() * s.sum()) + q @ s / s.sum() ** 2) / 2
    return undefined(r.sum() / s.sum()), np.sqrt(variance)


@records_call
def mantelhaen_test(
    call: Call,
    /,
    x: MatrixLike,
    y: VectorLike | None = None,
    z: VectorLike | None = None,
    alternative: str = "two.sided",
    correct: bool = True,
    exact: bool = False,
    conf_level: float = 0.95,
) -> HypothesisTest:
    """Test two factors for independence within each level of a third (R's `mantelhaen.test`).

    Args:
        x: Give a three-way table whose last factor is the strata, or the first factor.
        y: This is the second factor.
        z: These are the strata.
        alternative: For 2 by 2 strata it is "two.sided", "less" or "greater".
        correct: True applies a continuity correction to 2 by 2 strata.
        exact: True gives the exact conditional test for 2 by 2 strata.
        conf_level: This is the level of the interval for their common odds ratio.

    >>> round(mantelhaen_test(data("UCBAdmissions"), alternative="less").p_value, 4)
    0.1161
    """
    alternative, conf_level = check_alternative(alternative), check_level(conf_level, "conf_level")
    counts, name = table_or_factors(call, x=x, y=y, z=z)
    if (counts.sum(axis=(0, 1)) < 2).any():
        raise DataError("sample size in each stratum must be > 1")
    gaps, covariance = _departures(counts)
    if len(gaps) > 1:
        if np.linalg.matrix_rank(covariance) < len(gaps):
            raise DataError("the counts' covariance is singular: drop the levels that are empty in every stratum")
        statistic = float(gaps @ np.linalg.solve(covariance, gaps))
        return HypothesisTest(
            method="Cochran-Mantel-Haenszel test",
            data_name=name,
            statistics={"Cochran-Mantel-Haenszel M^2": statistic},
            parameters={"df": len(gaps)},
            p_value=float(special.chdtrc(len(gaps), statistic)),
        )
    if exact:
        cells, method = FirstCells(_whole(counts)), "Exact conditional test of independence in 2 x 2 x k tables"
        statistics, chance = {"S": counts[0, 0].sum()}, cells.p_value(alternative)
        estimate, interval = cells.estimate(), cells.limits(alternative, conf_level)
    else:
        yates = 0.5 if correct and abs(gaps[0]) >= 0.5 - 1e-12 else 0
        method = f"Mantel-Haenszel chi-squared test with{'' if yates else 'out'} continuity correction"
        score = (gaps[0] - np.sign(gaps[0]) * yates) / np.sqrt(covariance[0, 0])
        statistics = {"Mantel-Haenszel X-squared": undefined(score**2)}
        chance = p_value(alternative, special.ndtr(score), special.ndtr(-score))
        estimate, error = _common_ratio(counts)
        logs = limits(alternative, conf_level, lambda side, tail: np.log(estimate) - side * special.ndtri(tail) * error)
        interval = tuple(undefined(np.exp(logs)))
    return HypothesisTest(
        method=method,
        data_name=name,
        statistics=statistics,
        parameters={} if exact else {"df": 1},
        p_value=chance,
        estimates={"common odds ratio": estimate},
        null_values={"common odds ratio": 1},
        alternative=alternative,
        limits=interval,
        conf_level=conf_level,
    )
