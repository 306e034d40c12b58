"""Plots of R's values."""

from rmodels import base, plot


def test_bars_and_boxes_give_rs_values():
    assert base.barplot([3, 1], space=0).tolist() == [0.5, 1.5]
    assert dict(base.boxplot([1, 2, 3, 4, 50]).items())["out"].tolist() == [50]


def test_a_table_is_drawn_with_its_names():
    ax = plot(base.data("UCBAdmissions"))
    assert (ax.get_xlabel(), ax.texts[0].get_text()) == ("Admit", "Admitted")
