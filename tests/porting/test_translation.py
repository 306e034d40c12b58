import ast
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rmodels import FormulaError, LimitError
from rmodels.language.parser import parse
from rmodels.porting import Porter, port

seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def code(source):
    """The port's lines, less its heading."""
    lines = port(source).text.splitlines()[2:]
    return [line for line in lines if line and not line.startswith("from rmodels")]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("n <- 5  # rows\n# half\nn / 2", ["n = 5  # rows", "# half", "print(n / 2)"]),
        ("x = pt(2, 5, lower = F)", ["x = pt(2, 5, lower_tail=False)"]),
        ("t <- 2; u <- t(t)", ["t = 2", "u = base.t(t)"]),
        ("x <- 1:3; y <- x; y[2] <- 0", ["x = seq(1, 3)", "y = copy(x)", "at(y)[2] = 0"]),
        ("f <- function(x) cat(x)\nf(1)", ["def f(x):", "    cat(x)", "f(1)"]),
        ("plot(1, 2, panel.first = grid())", ["plot(1, 2)", "grid()"]),
        ("install.packages('MASS'); ?lm", ['# install.packages("MASS")', "# ?lm"]),
        (
            "library(MASS); f <- lm(medv ~ ., weights = 1/age, Boston)",
            [
                "# library(MASS)",
                'Boston = data("Boston", package="MASS")',
                'f = lm("medv ~ .", weights="1/age", data=Boston)',
            ],
        ),
    ],
)
def test_a_port_is_plain(source, expected):
    assert code(source) == expected


def test_a_table_of_an_unlisted_package_comes_from_the_only_one_that_could_have_it():
    assert 'Boston = data("Boston", package="ISLR2")' in code("library(ISLR2); library(leaps); head(Boston)")
    assert port("library(ISLR2); library(alr4); head(Boston)").marks


def test_lmertest_hides_lme4():
    assert "from rmodels.base.lmerTest import lmer" in port("library(lmerTest); m <- lmer(y ~ (1 | g))").text


@pytest.mark.parametrize(
    ("source", "stops"),
    [
        ("xyplot(y ~ x)", False),
        ("kmeans(cars, 2)", False),
        ("set.seed(1); kmeans(cars, 2)", True),
        ("set.seed(1); xyplot(rnorm(3) ~ 1:3)", True),
        ("k <- kmeans(cars, 2)", True),
        ("system('ls')", True),
        ("f <- function() eval(1)", True),
        ("if (FALSE) y <- x <- 1 else exec('1')", False),
    ],
)
def test_an_unported_line_stops_the_port_if_it_may_change_anything(source, stops):
    assert [mark.stops for mark in port(source).marks] == [stops]


@pytest.mark.parametrize(
    ("body", "call", "is_marked"),
    [
        ("x + rnorm(1) + y", "f(runif(1), 2)", False),
        ("x - y", "f(runif(1), rnorm(1))", False),
        ("y - x", "f(runif(1), rnorm(1))", True),
        ("{ e <- rnorm(1); x + e }", "f(runif(1), 2)", True),
        ("{ set.seed(2); x }", "f(runif(1), 2)", True),
        ("if (y) x else 0", "f(runif(1), FALSE)", True),
        ("{ cat('a'); x }", "f(print(1), 2)", True),
        ("{ cat('a'); x }", "f(runif(1), 2)", False),
        ("{ n <<- n + 1; x }", "f(n, 2)", True),
    ],
)
def test_a_call_is_left_if_evaluating_its_arguments_first_would_show(body, call, is_marked):
    assert bool(port(f"set.seed(1); n <- 0; f <- function(x, y) {body}; {call}").marks) == is_marked


def test_a_mark_has_the_line_and_a_pointer():
    (mark,) = port("for (i in 1:2) {\n  print(i)\n  m <- randomForest(cars)\n}").marks
    assert mark.line == 3
    assert "scikit-learn" in mark.reason


def test_a_documents_chunks_share_their_variables():
    porter = Porter()
    chunks = [porter.read("y <- 1:2; x <- y", 5), porter.read("x[1] <- 0\nkmeans(x)", 20)]
    ported = porter.written([line for chunk in chunks for line in porter.translate(chunk)])
    assert "x = copy(y)" in ported.text
    assert [mark.line for mark in ported.marks] == [21]


@pytest.mark.parametrize("text", ["x <- 1", "function(x) x", "if (a) b", "a; b", "f(1)(2)", "a@b"])
def test_a_formula_refuses_statements(text):
    with pytest.raises(FormulaError):
        parse(f"y ~ {text}")


@pytest.mark.parametrize(
    "source",
    ["x" * 2_000_001, "(" * 10_000, "{" * 10_000, "a <- " * 10_000 + "1", "if (a) b else " * 10_000 + "c"],
    ids=range(5),
)
def test_a_script_past_the_limits_is_refused(source):
    with pytest.raises(LimitError):
        port(source)


@pytest.mark.parametrize("step", [" + 1", " |> sqrt()"])
def test_an_expression_too_long_for_python_is_marked(step):
    assert len(port("x <- 1" + step * 5000).marks) == 1


@seeded
@given(st.text(st.characters(exclude_categories=["Cs"])))
def test_text_stays_text(text):
    quoted = text.replace("\\", "\\\\").replace('"', '\\"')
    comment = text.replace("\n", " ")
    body = ast.parse(port(f'x <- "{quoted}" #{comment}\nunknown("{quoted}")').text).body
    assert [type(each) for each in body] == [ast.ImportFrom, ast.Assign, ast.Expr]
    assert body[1].value.value == text


ATOMS = ["x", "a.b", "a_b", "`a b`", "lambda", "c", "T", "1", "2L", "1i", "'s'", "NULL", "NA", "...", "cars", "break"]
FORMS = """-{0} | !{0} | ({0}) | {{{0}; {1}}} | {0} + {1} | {0}:{1} | ({0} < {1}) | {0} && {1} | {0} %in% {1}
| {0} ~ {1}
| {0} <- {1} | x <<- {0} | x[{0}, ] <- {1} | names(x)[{0}] <- {1} | ({0})$y | ({0})[[{1}]] | ({0})({1}) | {0} |> c({1})
| if ({0}) {1} | if ({0}) {1} else {0} | for (i in {0}) {1} | while ({0}) {1} | function(x, y = {0}, ...) {1}
| return({0}) | switch({0}, a = , b = {1}) | switch({0}) | c(a = {0}, {1}) | c(a = {0}, a = {1})
| lm({0}, subset = {1})
| with({0}, {1}) | tryCatch({0}, error = {1}) | replicate({0}, {1}) | attach({0}) | data({0}) | `if`({0}) | update({0})
| on.exit({0}) | assign({0}, {1}) | options({0}) | x$a[{0}] <- {1} | x[[{0}]]$b <- {1} | local({0}) | within({0}, {1})
| f({0}) <- {1} | f() <- {0} | missing({0}) | load({0}) | source({0}) | rm({0}) | detach({0}) | `[`({0}) | ({0})@s"""
scripts = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS.replace("\n", " ").split(" | ")), inner, inner),
    max_leaves=10,
)


@seeded
@given(scripts)
def test_whatever_parses_gives_valid_python(source):
    try:
        ported = port(f"x <- a.b <- a_b <- `a b` <- lambda <- 1\n{source}")
    except FormulaError as error:
        assert "unexpected" in str(error)
    else:
        compile(ported.text, "port", "exec")
        assert ported.text.count("skipped(") + ported.text.count("unported(") == len(ported.marks)


def test_the_manuals_example_is_what_the_porter_writes():
    page = (Path(__file__).parents[2] / "docs/porting.md").read_text(encoding="utf-8")
    source, ported = (page.partition(f"```{language}\n")[2].partition("```")[0] for language in ("r", "python"))
    assert port(source).text == ported
