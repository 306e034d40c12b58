"""Correlations over the rows that each pair shares, against numpy on those rows."""

import numpy as np
import pytest

from rmodels import cor, cov


@pytest.mark.parametrize(("ours", "theirs"), [(cor, np.corrcoef), (cov, np.cov)])
@pytest.mark.parametrize("outlier", [0, 1e9])
def test_each_pair_uses_its_own_rows(ours, theirs, outlier):
    rng = np.random.default_rng(5)
    x = rng.normal(1e6, 1, (40, 5))
    x[rng.random(x.shape) < 0.2] = np.nan
    x[0, :2] = 1e6 + outlier, np.nan  # far from the rows that the first two columns share
    shared = ~np.isnan(x)
    expected = [[theirs(x[shared[:, i] & shared[:, j]][:, [i, j]].T)[0, 1] for j in range(5)] for i in range(5)]
    np.testing.assert_allclose(ours(x, use="pairwise"), expected, rtol=1e-8)
    np.testing.assert_allclose(ours(x[:, :2], x[:, 2:], use="pairwise"), np.array(expected)[:2, 2:], rtol=1e-8)
