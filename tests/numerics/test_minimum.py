import math

import pytest

from rmodels.numerics.minimum import Trial, lowest_between

TOLERANCES = {"relative": 1e-8, "absolute": 1e-6}


@pytest.mark.parametrize(
    ("function", "lowest"),
    [
        (math.cos, math.pi),
        (lambda x: abs(x - 1), 1),
        (lambda x: x, 0),
        (lambda x: (x - 4) ** 2 if x > 2 else math.nan, 4),
    ],
)
def test_the_minimum_is_found_within_the_tolerance(function, lowest):
    best, _ = lowest_between(function, 0, 5, **TOLERANCES)
    assert best.point == pytest.approx(lowest, abs=3e-6)
    assert best.value == function(best.point)


def test_a_known_trial_is_not_repeated_and_the_steps_are_limited():
    tried = []

    def function(x):
        tried.append(x)
        return math.cos(x)

    lowest_between(function, 0, 5, most_steps=3, start=Trial(3, math.cos(3)), **TOLERANCES)
    assert len(tried) == 3
    assert 3 not in tried
