"""Results that are one table can be exported."""

import pytest

from rmodels import TukeyHSD, aov, data, influence_measures, lm, outlierTest, summary

CARS = lm("dist ~ speed", data=data("cars"))


@pytest.mark.parametrize(
    ("make", "rows", "words"),
    [
        (lambda: TukeyHSD(aov("breaks ~ wool + tension", data("warpbreaks"))), 4, "tension: H-M"),
        (lambda: summary(data("cars")), 6, "Median :15.0"),
        (lambda: outlierTest(CARS), 1, "3.184993"),
        (lambda: influence_measures(CARS), 50, "cook.d"),
        (lambda: summary(influence_measures(CARS)), 5, "cook.d"),
    ],
)
def test_markdown_has_every_row(make, rows, words):
    text = make().to_markdown()
    assert len(text.splitlines()) == rows + 2
    assert words in text
