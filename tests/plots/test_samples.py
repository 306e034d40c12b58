"""The plots of densities, distribution functions and autocorrelations. Limits are those of R's `par("usr")`."""

import pytest

import rmodels as rm

mtcars = rm.data("mtcars")


def test_a_density_is_labelled_as_in_r():
    faithful = rm.data("faithful")
    ax = rm.plot(rm.density(faithful["eruptions"]))
    assert (ax.get_title(), ax.get_xlabel()) == ("density(x = faithful$eruptions)", "N = 272   Bandwidth = 0.3348")


@pytest.mark.parametrize(
    ("x", "limits"), [(mtcars["wt"], (1.0186496, 5.9183504)), ([1, 2, 10], (-4.22, 15.22)), ([3], (2.7975, 3.2025))]
)
def test_a_distribution_function_has_room_beside_its_steps(x, limits):
    assert rm.plot(rm.ecdf(x)).get_xlim() == pytest.approx(limits)


def test_lines_adds_a_distribution_function():
    ax = rm.plot(rm.ecdf([1, 4]))
    assert rm.lines(rm.ecdf([2, 3])) is ax
    assert [[2, 0.5], [3, 1]] in [line.get_xydata().tolist() for line in ax.lines]


def test_autocorrelations_have_rs_limits():
    ax = rm.plot(rm.acf(mtcars["mpg"], plot=False))
    assert (*ax.get_xlim(), *ax.get_ylim()) == pytest.approx((-0.6, 15.6, -0.593243747, 1.061278606))
