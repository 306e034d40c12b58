"""An option of the wrong kind gets the package's own error, which names it."""

import pytest

from rmodels import RModelsError, TukeyHSD, aov, data, kruskal_test, quantile, scale, summary, t_test, wilcox_test


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: quantile([1, 2], digits="a"), "'digits'"),
        (lambda: summary([1, 2], maxsum="a"), "'maxsum'"),
        (lambda: scale([]), "no rows"),
        (lambda: wilcox_test([1, 2], digits_rank=None), "'digits_rank'"),
        (lambda: t_test(), "either"),
        (lambda: t_test([1, 2], formula="y ~ 1"), "either"),
        (lambda: kruskal_test({}), '"g" is missing'),
        (lambda: TukeyHSD(aov("weight ~ group", data("PlantGrowth")), which=1), "'which'"),
    ],
)
def test_error_names_the_cause(attempt, words):
    with pytest.raises(RModelsError, match=words):
        attempt()
