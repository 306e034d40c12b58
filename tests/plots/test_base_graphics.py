"""The plots that scripts draw by hand. The expected numbers and colours are R's."""

import string

import numpy as np
import pandas as pd
import pytest

import rmodels as r

CARS, MTCARS, TEETH = (r.data(name) for name in ("cars", "mtcars", "ToothGrowth"))
GEARS = r.table(MTCARS["am"], MTCARS["gear"])


@pytest.mark.parametrize(
    ("colours", "expected"),
    [
        (lambda: r.rainbow(7), "FF0000 FFDB00 49FF00 00FF92 0092FF 4900FF FF00DB"),
        (lambda: r.rainbow(3, alpha=0.5), "FF000080 00FF0080 0000FF80"),
        (lambda: r.heat_colors(7), "FF0000 FF3300 FF6600 FF9900 FFCC00 FFFF00 FFFF80"),
        (lambda: r.terrain_colors(7), "00A600 63C600 E6E600 E9BD3A ECB176 EFC2B3 F2F2F2"),
        (lambda: r.topo_colors(7), "4C00FF 004CFF 00E5FF 00FF4D E6FF00 FFFF00 FFE0B3"),
        (lambda: r.colorRampPalette(["red", "white", "blue"])(8)[:4], "FF0000 FF4848 FF9191 FFDADA"),
        (lambda: r.rgb(10.7, 20, 30, maxColorValue=255), "0A141E"),
        (lambda: r.adjustcolor(["red", 2], 0.3), "FF00004D DF536B4D"),
    ],
)
def test_colours(colours, expected):
    assert list(colours()) == [f"#{code}" for code in expected.split()]


def test_the_palette_gives_numbers_their_colours():
    r.palette(["orange", "blue"])
    ax = r.plot(CARS, col=3)
    r.palette("default")
    assert ax.lines[0].get_markeredgecolor() == "orange"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hat(epsilon)[i+1]", r"${\hat{ε}}_{\mathrm{i}+1}$"),
        ("sqrt(lambda) <= 2", r"$\sqrt{λ}≤2$"),
        ("paste('in $ ', m^2)", r"$\mathrm{in\ \$\ }{\mathrm{m}}^{2}$"),
    ],
)
def test_expressions_become_mathtext(text, expected):
    assert r.plot(CARS, xlab=r.expression(text)).get_xlabel() == expected


def test_every_place_draws_every_character_of_an_expression():
    quoted = '"' + string.punctuation.replace("\\", "\\\\").replace('"', '\\"') + 'é"'
    labels = r.expression(f"bold({quoted}) ~ sum(x[i]^2, i == 1, n)", "f(frac(a, b), -bar(y)) %+-% Sigma^2^3")
    ax = r.plot(CARS, main=labels)
    r.text([5, 10], [50, 50], labels)
    r.axis(3, [5, 10], labels)
    r.mtext(labels)
    key = r.legend("top", labels, title="$1 or $2", lty=1)
    ax.figure.canvas.draw()
    assert key.get_title().get_text() == r"\$1 or \$2"


def test_bquote_finds_the_callers_variables():
    slope = 0.256  # noqa: F841 (the label reads it)
    assert str(r.bquote("beta == .(round(slope, 2))")).strip() == "expression(beta == 0.26)"


def test_bars_stand_where_rs_do():
    assert r.barplot(GEARS, beside=True).midpoints.tolist() == [[1.5, 4.5, 7.5], [2.5, 5.5, 8.5]]
    assert r.barplot([1, 2, 3], width=[1, 2, 3], space=1).midpoints.tolist() == [2.5, 6, 10.5]
    ax = r.barplot(GEARS, legend=True, horiz=True)
    assert [path.vertices[:, 0].max() for path in ax.collections[0].get_paths()] == [15, 15, 4, 12, 0, 5]
    assert [label.get_text() for label in ax.get_legend().get_texts()] == ["0", "1"]


def test_boxplot_gives_rs_statistics():
    found = r.boxplot("len ~ supp", TEETH, plot=False)
    assert found.stats[:, 0].tolist() == [8.2, 15.2, 22.7, 25.8, 30.9]
    assert r.boxplot({"a": [1, 2, 3, 4, 50], "b": [1, 2]}, horizontal=True).statistics.out.tolist() == [50]


def test_a_mosaics_areas_follow_the_counts():
    areas = np.array([np.ptp(path.vertices, axis=0).prod() for path in r.plot(GEARS).collections[0].get_paths()])
    np.testing.assert_allclose(32 * areas / areas.sum(), [15, 4, 0, 0, 8, 5], atol=1e-9)


def test_layout_and_overlay():
    r.layout(np.array([[1, 1], [2, 3]]))
    wide, left, right = (r.plot(CARS) for _ in range(3))
    r.par(new=True)
    assert r.plot(CARS).get_position().bounds == right.get_position().bounds
    assert wide.get_position().intervalx.tolist() == pytest.approx([left.get_position().x0, right.get_position().x1])
    assert r.par("usr") == pytest.approx((3.16, 25.84, -2.72, 124.72))


def test_stacked_points_and_separate_polygons():
    heights = r.stripchart([2, 1, 2], method="stack").lines[0].get_ydata()
    assert heights[0] == heights[1] == 1 < heights[2]
    assert len(r.polygon([1, 2, 2, np.nan, 1, 2, 1], [1, 1, 2, np.nan, 0, 0, 1]).collections[0].get_paths()) == 2


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: r.gray(2), "invalid gray level"),
        (lambda: r.rgb(2, 0, 0), r"color intensity 2, not in \[0,1\]"),
        (lambda: r.axis(1, [1, 2], ["a"]), "'at' and 'labels' lengths differ, 2 != 1"),
        (lambda: r.mtext("a", side=5), "'side' must be"),
        (lambda: r.pie([1, -1]), "must be positive"),
        (lambda: r.image([2, 1], [1, 2], np.eye(2)), "increasing 'x' and 'y'"),
        (lambda: r.contour([1, 2, 3], [1, 2], np.eye(2)), "must be 3 by 2"),
        (lambda: r.layout([1, 3]), "at least one reference"),
        (lambda: r.coplot("dist ~ speed", CARS), "invalid conditioning formula"),
        (lambda: r.barplot(pd.Series([1, 2]), ["a"]), "incorrect number of names"),
    ],
)
def test_bad_input_is_named(draw, message):
    r.plot(CARS)
    with pytest.raises(r.RModelsError, match=message):
        draw()
