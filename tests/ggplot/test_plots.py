"""Ported plots. Expected values are those of ggplot2's `layer_data`, unless a test computes its own."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib import pyplot
from matplotlib.text import Text

from rmodels.cli import main
from rmodels.errors import RModelsError, RModelsWarning
from rmodels.porting import port


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(source):
    scope = {}
    exec(port(f"library(ggplot2)\n{source}").text, scope)
    return scope


def layer_data(source):
    plot = run(f"p <- {source}")["p"].to_plotnine()
    plot.draw()
    return plot.layers[0].data


def texts(source):
    run(source)
    pyplot.gcf().canvas.draw()
    return [each.get_text() for each in pyplot.gcf().findobj(Text)]


@pytest.mark.parametrize(
    ("source", "first_row"),
    [
        ("ggplot(cars, aes(speed, dist)) + geom_smooth()", [5.89363, -14.0214, 25.8087]),
        (
            "ggplot(cars, aes(speed, dist)) + geom_smooth(method = lm, formula = y ~ poly(x, 2), level = 0.9)",
            [7.72264, -5.94603, 21.3913],
        ),
        (
            'ggplot(mtcars, aes(wt, am)) + stat_smooth(method = "glm", method.args = list(family = "binomial"))',
            [0.997406, 0.786559, 0.999975],
        ),
        ("ggplot(quakes, aes(depth, mag)) + geom_smooth()", [4.83547, 4.77867, 4.89226]),
        ('ggplot(cars, aes(speed, dist, weight = speed)) + geom_smooth(method = "lm")', [-5.75686, -19.352, 7.83832]),
    ],
)
def test_smooths_are_ggplot2s(source, first_row):
    assert layer_data(source).loc[0, ["y", "ymin", "ymax"]].tolist() == pytest.approx(first_row, rel=1e-4)


def test_bins_are_ggplot2s():
    found = layer_data("ggplot(faithful, aes(eruptions)) + geom_histogram(bins = 8)")
    assert found["count"].tolist() == [28, 57, 10, 6, 25, 63, 73, 10]


def test_a_jitter_takes_from_the_stream_what_ggplot2_takes(capsys):
    run("set.seed(1); ggplot(cars, aes(speed, dist)) + geom_jitter(); runif(1)")
    assert capsys.readouterr().out == "[1] 0.5728534\n"


def test_a_mapping_sees_columns_first_and_then_the_variables_of_its_function():
    scope = run("f <- function(k, speed) ggplot(cars, aes(speed * k, dist)) + geom_point()\np <- f(10, 0)")
    assert scope["p"].to_plotnine().layers[0].geom.data["x"].max() == 250


def test_text_is_never_python_or_mathematics():
    name = "open('made', 'w')"
    shown = texts(f"""
        d <- data.frame(1:2, c("$1 or $2", "b")); names(d) <- c("{name}", "{name} ")
        ggplot(d, aes(`{name}`, `{name}`, colour = `{name} `)) + geom_point() + facet_wrap(~`{name} `)""")
    assert name in shown
    assert r"\$1 or \$2" in shown
    for mapping in (f'aes_string("{name}", "dist")', f"aes(speed, after_stat(`{name}`))"):
        with pytest.raises(RModelsError):
            run(f"ggplot(cars, {mapping}) + geom_bar()")
    assert not Path("made").exists()


@pytest.mark.parametrize("labels", ["scales::percent", "scales::percent_format(accuracy = 1)"])
def test_shares_are_labelled_as_percentages(labels):
    assert "50%" in texts(f"ggplot(mtcars, aes(wt, am)) + geom_point() + scale_y_continuous(labels = {labels})")


def test_a_column_named_mpg_is_not_ggplot2s_table():
    assert 'data("mpg", package="ggplot2")' in port("library(ggplot2)\nhead(mpg)").text
    assert run("attach(mtcars); most <- max(mpg); detach(mtcars)")["most"].item() == 33.9


def test_horizontal_boxes_keep_their_axes():
    run("ggplot(InsectSprays, aes(count, spray)) + geom_boxplot() + xlim(0, 100)")
    (panel,) = pyplot.gcf().axes
    assert [each.get_text() for each in panel.get_yticklabels()] == list("ABCDEF")
    assert panel.get_xlim() == pytest.approx((-5, 105))


@pytest.mark.parametrize("source", ["gridExtra::grid.arrange(p, p, p, ncol = 2)", "(p | p) / p", "p + p + p"])
def test_several_plots_share_a_page(source):
    assert texts(f'p <- qplot(speed, dist, data = cars, main = "Cars")\n{source}').count("Cars") == 3


def test_figures_join_the_others_in_one_file(capsys):
    Path("a.R").write_text("plot(cars)\np <- ggplot(cars, aes(speed, dist))\np + geom_point()\nhist(cars$dist)")
    assert main(["run", "a.R"]) == 0
    assert capsys.readouterr().out == ""
    assert len(re.findall(rb"/Type /Page\b", Path("Rplots.pdf").read_bytes())) == 3


def test_looks_that_have_no_port_are_marked_and_the_script_goes_on(capsys):
    source = "p <- ggplot(cars, aes(speed, dist)) + theme_few() + scale_x_log10(labels = scales::nothing)\np\n1"
    assert [mark.stops for mark in port(f"library(ggplot2)\n{source}").marks] == [False, False]
    with pytest.warns(RModelsWarning, match="goes without"):
        run(source)
    assert capsys.readouterr().out == "[1] 1\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("ggplot(cars, aes(sped, dist)) + geom_point()", "sped"),
        ("ggplot(cars, aes(1:3, dist)) + geom_point()", r"same as the data \(50\): x"),
        ("ggplot(cars) + geom_point(cars)", "created by aes"),
        ('ggplot(cars, aes(speed, dist)) + geom_smooth(method = "nls")', "not 'nls'"),
    ],
)
def test_mistakes_are_named(source, message):
    with pytest.raises(RModelsError, match=message):
        run(source)


def test_the_header_names_plotnine_and_porting_does_not_need_it():
    code = "import sys; sys.modules['plotnine'] = None\nfrom rmodels.porting import port\n"
    code += "text = port('ggplot(cars, aes(speed)) + geom_bar()').text; print(text); exec(text)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert "plotnine" in done.stdout.split("\n")[1]
    assert "need plotnine: pip install 'rmodels[ggplot]'" in done.stderr
