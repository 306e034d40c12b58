"""Log axes have R's ticks, and labels do not run into each other."""

from itertools import combinations

import pytest

import rmodels as rm


def overlaps(ax, texts):
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in texts() if text.get_text()]
    return any(first.overlaps(second) for first, second in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("ends", "ticks"),  # from R's axTicks
    [
        ((63, 87), [65, 70, 75, 80, 85]),
        ((10, 34), [10, 15, 20, 25, 30]),
        ((2, 450), [2, 5, 10, 20, 50, 100, 200]),
        ((0.9, 1100), [1, 5, 10, 50, 100, 500, 1000]),
        ((1, 1e5), [1, 10, 100, 1000, 1e4, 1e5]),
    ],
)
def test_a_log_axis_has_rs_ticks(ends, ticks):
    ax = rm.plot(ends, ends, log="x", xaxs="i")
    assert [
        tick for tick in ax.get_xticks() if ends[0] <= tick * (1 + 1e-9) and tick <= ends[1] + 1e-6
    ] == pytest.approx(ticks)


def test_crowded_log_labels_are_left_out():
    rm.par(mfrow=[2, 3])
    ax = rm.plot([3, 9000], [1, 2], log="x")
    low, high = ax.get_xlim()  # matplotlib also lists labels beyond the limits, which it never draws
    drawn = [label for label in ax.get_xticklabels() if low <= label.get_position()[0] <= high]
    assert sum(bool(label.get_text()) for label in drawn) > 2
    assert not overlaps(ax, lambda: drawn)


def test_the_steps_of_a_search_can_be_read():
    search = rm.ols_step_forward_p(rm.lm("mpg ~ .", rm.data("mtcars")), p_val=0.99)
    for ax in rm.plot(search):
        assert ax.get_xticklabels()[0].get_text() == "+wt"
        assert not overlaps(ax, lambda ax=ax: ax.texts)


def test_a_smooth_surface_is_seen_from_rs_side():
    """At theta = 30, R has the corner of the largest x and the smallest y nearest: between south and east."""
    ax = rm.plot(rm.gam("Volume ~ s(Girth, Height, k = 10)", data=rm.data("trees")), scheme=1, select=1)
    assert (ax.azim, ax.elev) == (-60, 30)
