"""Pages, additions, looks and refusals, and the plotted numbers that R's display list does not hold as series."""

import subprocess
import sys

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import rmodels as r

CARS, MTCARS, IRIS = (r.data(name) for name in ("cars", "mtcars", "iris"))
FIT = r.lm("mpg ~ wt + hp + qsec", data=MTCARS)


def texts(ax):
    return [text.get_text() for text in ax.texts]


def test_matplotlib_loads_on_first_use_and_keeps_its_settings():
    script = """
import sys, rmodels as r
assert "matplotlib" not in sys.modules
import matplotlib
matplotlib.use("agg")
before = dict(matplotlib.rcParams)
r.plot(r.data("cars")).figure.canvas.draw()
assert dict(matplotlib.rcParams) == before
"""
    subprocess.run([sys.executable, "-W", "error::RuntimeWarning", "-c", script], check=True)


def test_plots_fill_the_cells_in_order_and_then_turn_the_page():
    old = r.par(mfcol=(2, 2))
    first, second, third, _, fifth = (r.plot(CARS) for _ in range(5))
    assert first.figure is third.figure is not fifth.figure
    assert second.get_position().y0 < first.get_position().y0 == third.get_position().y0
    r.par(old)
    assert r.plot(CARS).figure is not r.plot(CARS).figure


def test_given_axes_are_used_and_no_figure_is_opened():
    ax = Figure().subplots()
    assert r.plot(FIT, which=1, ax=ax) is ax
    assert ax.get_title() == "Residuals vs Fitted"
    assert pyplot.get_fignums() == []


def test_files_are_written_when_closed(tmp_path):
    r.png(tmp_path / "page%d.png", 300, 200)
    r.plot(CARS), r.plot(CARS)
    r.dev_off()
    assert pyplot.imread(tmp_path / "page2.png").shape[:2] == (200, 300)
    assert pyplot.get_fignums() == []


def test_additions_leave_the_limits_alone():
    ax, fit = r.plot(CARS), r.lm("dist ~ speed", data=CARS)
    limits = ax.axis()
    r.points(100, 1000)
    x, y = r.abline(fit).lines[-1].get_data()
    assert ax.axis() == limits
    assert np.allclose(y, r.predict(fit, {"speed": x}))


def test_the_quartile_line_joins_the_quartiles():
    r.qqnorm(CARS["dist"])
    line = r.qqline(CARS["dist"]).lines[-1]
    assert np.interp([-0.6744898, 0.6744898], *line.get_data()) == pytest.approx([26, 56])


def test_the_extreme_rows_are_named_and_cooks_contours_hold_their_level():
    residuals, leverage = r.plot(FIT, [1, 5])
    assert texts(residuals)[-3:] == r.resid(FIT).abs().nlargest(3).index.tolist()
    hat, standardized = leverage.lines[-1].get_data()
    assert np.allclose(standardized**2 * hat / (4 * (1 - hat)), 1)


def test_a_column_colours_the_rows_that_a_subset_keeps():
    ax = r.plot("Sepal.Length ~ Petal.Length", IRIS, subset="Petal.Length > 2", col="Species")
    assert {line.get_markeredgecolor(): len(line.get_xdata()) for line in ax.lines} == {"#DF536B": 50, "#61D04F": 50}


def test_many_points_share_one_artist():
    x = np.random.default_rng(0).normal(size=100_000)
    (line,) = r.plot(x, x).lines
    assert line.get_rasterized()


def test_names_with_dollar_signs_stay_text():
    table = CARS.set_axis(["$a^$", "$\\b$"], axis=1).set_axis([f"$\\{at}$" for at in range(50)])
    for ax in (r.plot(table), r.plot(r.lm("`$a^$` ~ .", data=table), 1), r.biplot(r.prcomp(table))):
        r.legend("top", legend=list(table), ax=ax)
        ax.figure.canvas.draw()  # mathtext would fail on these
    assert "$a^$" in texts(ax)


def test_pairs_sets_each_row_against_each_column():
    panels = r.pairs("~ mpg + wt + hp", data=MTCARS)
    assert np.array_equal(panels[0, 2].lines[0].get_xydata(), MTCARS[["hp", "mpg"]])


def test_a_box_has_tukeys_hinges():
    ax = r.boxplot([1, 2, 3, 4, 5, 6, 7, 30])
    assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == {2.5, 6.5}
    assert ax.lines[-1].get_ydata().tolist() == [30]


def test_a_biplot_factors_the_centred_data():
    table = CARS - CARS.mean()
    ax = r.biplot(r.prcomp(table))
    rows, arrows = np.split(np.array([text.xy for text in ax.texts[:52]]), [50])
    ax.figure.canvas.draw()
    ratio = ax.child_axes[0].get_xlim()[1] / ax.get_xlim()[1]
    assert np.allclose(rows @ arrows.T * ratio, table)


def test_searches_plot_their_metrics():
    steps, best, every = r.ols_step_both_p(FIT), r.ols_step_best_subset(FIT), r.ols_step_all_possible(FIT)
    assert np.allclose(r.plot(steps)[2].lines[0].get_ydata(), steps.metrics["aic"])
    assert np.allclose(r.plot(best)[2].lines[0].get_ydata(), best.metrics["cp"])
    distances = r.plot(every)[2]  # as olsrr draws them
    assert distances.lines[1].get_ydata() == pytest.approx([12.884573, 1.35267, 1])
    assert texts(distances) == ["1", "4", "7"]


def test_a_search_that_is_not_printed_opens_no_figure():
    assert len(r.plot(r.ols_step_best_subset(FIT), print_plot=False)) == 6
    assert pyplot.get_fignums() == []


def test_tukey_intervals_run_from_the_top_down():
    intervals = r.TukeyHSD(r.aov("Sepal.Width ~ Species", data=IRIS))
    (ax,) = r.plot(intervals)
    assert np.allclose(ax.lines[0].get_xydata()[:2], [(intervals.Species.iloc[0, at], 3) for at in (1, 2)])


def test_the_best_subset_is_the_top_row():
    search = r.regsubsets("mpg ~ .", data=MTCARS)
    top = r.plot(search).images[0].get_array()[-1, :, 0]
    assert np.array(search.xnames)[top == 0].tolist() == ["(Intercept)", "wt", "qsec", "am"]


def test_contours_of_a_smooth_follow_its_predictions():
    fit = r.gam("Volume ~ te(Girth, Height, k=3)", data=r.data("trees"))
    contours = r.plot(fit, select=1, se=False).collections[0]
    girth, height = contours.get_paths()[2].vertices.T
    found = r.predict(fit, {"Girth": girth, "Height": height}, type="terms").to_numpy()
    assert np.allclose(found, contours.levels[2], atol=0.05)


def test_bootstrap_bands_surround_the_kernel_estimate():
    fit = r.npreg("dist ~ speed", data=CARS, bws=3)
    middle, lower, upper = (line.get_ydata() for line in r.plot(fit, plot_errors_method="boot").lines)
    assert np.allclose(lower + upper, 2 * middle)
    assert (upper - middle) / 2 == pytest.approx(np.full(50, 5), abs=5)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: r.lines([1], [2]), "plot.new has not been called yet"),
        (lambda: r.plot([1, 2], [1, 2, 3]), "lengths differ"),
        (lambda: r.plot(CARS, xlabel="x"), "did you mean 'xlab'"),
        (lambda: r.plot(CARS, col="bleu"), "invalid color name 'bleu'"),
        (lambda: r.plot(CARS, pch=26), "'pch' must be"),
        (lambda: r.plot(CARS, type="l", lty="dashy"), "invalid line type"),
        (lambda: r.plot(CARS, xlim=3), "invalid 'xlim'"),
        (lambda: r.plot([np.nan]), "need finite 'ylim'"),
        (lambda: r.plot(FIT, 7), "must be in 1:6"),
        (lambda: r.plot(FIT, ax=Figure().subplots()), "holds one panel"),
        (lambda: r.plot(r.summary(FIT)), "no applicable method"),
        (lambda: r.par(mfrow=2), "must be 2 numbers"),
        (lambda: r.pairs(np.zeros((3, 500))), "past the limit"),
        (lambda: r.hist([1, 2], breaks=1e9), "past the limit"),
    ],
)
def test_bad_input_is_named(attempt, words):
    with pytest.raises(r.RModelsError, match=words):
        attempt()
