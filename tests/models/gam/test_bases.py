"""The bases against what they are by definition."""

import numpy as np
import pytest
from scipy import integrate, interpolate, stats

from rmodels import gam, predict, runif, set_seed
from rmodels.models.gam.chi_squared import upper_tail
from rmodels.models.gam.lanczos import dominant_eigenvectors
from rmodels.models.gam.specification import Margin
from rmodels.models.gam.splines import cubic_spline, p_spline
from rmodels.models.gam.thin_plate import thin_plate_spline

RNG = np.random.default_rng(2)
X = np.sort(RNG.exponential(size=400))


def built(builder, name, size=8, x=X):
    return builder(Margin(("x",), name, size, (None, None), False), {"x": x}, {})


@pytest.mark.parametrize(("builder", "name"), [(thin_plate_spline, "tp"), (cubic_spline, "cr"), (cubic_spline, "cc")])
def test_the_penalty_is_the_integrated_squared_second_derivative(builder, name):
    spline, coefficients = built(builder, name), RNG.normal(size=8 - (name == "cc"))
    grid, step = np.linspace(X[0], X[-1], 20_001, retstep=True)
    bends = np.diff(coefficients @ spline.basis.at({"x": grid}), 2) / step**2
    assert integrate.trapezoid(bends**2, dx=step) == pytest.approx(
        coefficients @ spline.penalties[0] @ coefficients, 1e-2
    )


@pytest.mark.parametrize(("name", "ends"), [("cr", "natural"), ("cc", "periodic")])
def test_a_cubic_spline_interpolates_its_coefficients(name, ends):
    spline = built(cubic_spline, name)
    coefficients = RNG.normal(size=len(spline.values))
    expected = interpolate.CubicSpline(spline.basis.knots, np.resize(coefficients, 8), bc_type=ends)
    np.testing.assert_allclose(coefficients @ spline.values, expected(X), atol=1e-12)


@pytest.mark.parametrize(("builder", "name"), [(thin_plate_spline, "tp"), (cubic_spline, "cr"), (p_spline, "ps")])
def test_splines_are_straight_beyond_the_data(builder, name):
    beyond = built(builder, name).basis.at({"x": X[-1] + np.array([1.0, 2.0, 3.0])})
    np.testing.assert_allclose(np.diff(beyond, 2), 0, atol=1e-8)


def test_running_sums_give_the_sum_over_the_knots():
    spline = built(thin_plate_spline, "tp")
    basis = spline.basis
    direct = basis.radial_weights @ np.abs(basis.knots.T - (X - basis.centre)) ** 3 / 12
    np.testing.assert_allclose(spline.values[:6], direct / basis.sizes[:6], atol=1e-9)


def test_lanczos_finds_the_eigenvalues_that_are_largest_in_size():
    matrix = np.abs(X[:, None] - X) ** 3
    values, vectors = dominant_eigenvectors(matrix.dot, len(X), 10)
    expected = sorted(np.linalg.eigvalsh(matrix), key=abs)[-10:]
    np.testing.assert_allclose(values, sorted(expected, reverse=True), rtol=1e-8)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-9 * values[0])


def test_smooths_sum_to_zero_over_the_data():
    table = {"x": X, "z": RNG.random(400), "v": RNG.random(400), "y": RNG.normal(size=400) + np.sin(X)}
    terms = predict(gam('y ~ s(x, bs = "ps") + te(z, v)', data=table), type="terms")
    np.testing.assert_allclose(terms.sum(), 0, atol=1e-10)


def test_drawing_knots_leaves_the_users_stream_alone():
    x = RNG.random(2100)
    set_seed(1)
    expected = runif(1)
    set_seed(1)
    fit = gam("y ~ s(x)", data={"x": x, "y": x + RNG.normal(size=2100)})
    assert runif(1) == expected
    assert fit.layout.smooths[0].basis.basis.knots.shape == (1, 2000)


@pytest.mark.parametrize("bound", [0.01, 1, 4, 15, 60])
@pytest.mark.parametrize("df", [1, 2, 7])
def test_davies_method_gives_chi_squared_and_f_tails(bound, df):
    assert upper_tail(2 * bound, [2], [df]) == pytest.approx(stats.chi2.sf(bound, df), abs=2e-5)
    assert upper_tail(0, [1, -bound / 20], [df, 20]) == pytest.approx(stats.f.sf(bound / df, df, 20), abs=2e-5)


def test_one_triangle_gives_the_surface_of_the_whole_matrix(monkeypatch):
    x, z, noise = np.random.default_rng(5).random((3, 400))
    table = {"x": x, "z": z, "y": np.sin(5 * x * z) + noise}
    from_triangle = predict(gam("y ~ s(x, z)", data=table))
    monkeypatch.setattr("rmodels.models.gam.thin_plate._MOST_KNOTS_FOR_A_MATRIX", 400)
    assert np.allclose(from_triangle, predict(gam("y ~ s(x, z)", data=table)))
