"""Long vectors must come out as C's printf gives each number."""

import numpy as np
import pytest

from rmodels.printing.numbers import format_numbers


@pytest.mark.parametrize("digits", [1, 2, 4, 7, 10])
@pytest.mark.parametrize("scale", [1, 30, 1e4])
def test_each_cell_is_the_correctly_rounded_number(digits, scale):
    values = (np.random.default_rng(digits).normal(size=2000) * scale).round(3)
    values = values[np.abs(values) > 0.1] + 0.0005 * (digits > 2)  # many lie near a tie
    cells = format_numbers(values, digits)
    width, decimals = len(cells[0]), len(cells[0].partition(".")[2])
    assert cells == [f"{value:{width}.{decimals}f}" for value in values]
