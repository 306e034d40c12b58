"""Long vectors take quicker routes, which must agree with scipy's functions."""

import numpy as np
import pytest
from scipy import special, stats

from rmodels import pbinom, pf, ppois, pt, qbinom, qpois

POINTS = np.concatenate((np.sinh(np.linspace(-6, 6, 1500)), [0, -np.inf, np.inf, np.nan]))


@pytest.mark.parametrize("df", [1, 2, 3, 4, 7, 30, 119, 120, 2.5])
def test_t_tails(df):
    np.testing.assert_allclose(pt(POINTS, df), special.stdtr(df, POINTS), rtol=1e-10)
    np.testing.assert_allclose(pt(POINTS, df, lower_tail=False), special.stdtr(df, -POINTS), rtol=1e-10)


@pytest.mark.parametrize("df1", [1, 2, 5, 120])
@pytest.mark.parametrize("df2", [1, 2, 20, 117])
def test_f_tails(df1, df2):
    np.testing.assert_allclose(pf(POINTS, df1, df2), stats.f.cdf(POINTS, df1, df2), rtol=1e-9)
    np.testing.assert_allclose(pf(POINTS, df1, df2, lower_tail=False), stats.f.sf(POINTS, df1, df2), rtol=1e-9)


def test_counts():
    chances, counts = np.linspace(0.001, 0.999, 500), np.linspace(-3, 55, 500)
    np.testing.assert_array_equal(qbinom(chances, 50, 0.3), stats.binom.ppf(chances, 50, 0.3))
    np.testing.assert_array_equal(qpois(chances, 7), stats.poisson.ppf(chances, 7))
    np.testing.assert_allclose(pbinom(counts, 50, 0.3), stats.binom.cdf(counts, 50, 0.3))
    np.testing.assert_allclose(ppois(counts, 7, lower_tail=False), stats.poisson.sf(counts, 7))
