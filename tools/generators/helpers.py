"""Random calls of the helpers around a regression."""

import re

from tools.transcripts import Step

LENIENCY = "~"

_PACKAGES = "suppressMessages({library(car); library(lmtest); library(sandwich); library(MASS); library(mgcv)})"
_SETUP = f"{_PACKAGES}; sumary <- faraway::sumary; ols_coll_diag <- olsrr::ols_coll_diag; graphics.off(); pdf(NULL)"
# The table, the response, the family, numeric terms, other terms, a weight and a cluster.
_MODELS = [
    ("mtcars", "mpg", "", ["wt", "hp", "qsec", "drat"], ["factor(cyl)", "log(disp)"], "carb", "gear"),
    ("swiss", "Fertility", "", ["Agriculture", "Education", "Catholic"], ["Examination"], "Education", "Examination"),
    ("airquality", "Ozone", "", ["Solar.R", "Wind", "Temp"], ["factor(Month)"], "Month", "Day"),
    ("iris", "Sepal.Length", "", ["Sepal.Width", "Petal.Length", "Petal.Width"], ["Species"], "Sepal.Width", "Species"),
    ("mtcars", "carb", "poisson", ["wt", "hp", "qsec"], ["factor(am)"], "gear", "cyl"),
    ("airquality", "Ozone", "quasipoisson", ["Solar.R", "Wind", "Temp"], ["factor(Month)"], "Month", "Day"),
    ("infert", "case", "binomial", ["age", "parity", "spontaneous"], ["education"], "parity", "stratum"),
]  # fmt: skip
_ANY_FIT = [
    "sumary(fit)", "printCoefmat(coef(summary(fit)), digits=4)", "coefci(fit, level=0.9)", "coefci(fit, vcov=vcovHC)",
    'waldtest(fit, "{a}")', 'waldtest(fit, "{a}", test="Chisq", vcov=vcovHC)', "vcovCL(fit, cluster=<~{cluster}>)",
    'vcovCL(fit, cluster=<~{cluster} + {weight}>, type="HC1")', "labels(terms(fit))", "head(hat(model.matrix(fit)))",
    'deltaMethod(fit, "{a} / {b}")', 'deltaMethod(fit, "exp({a} - 2 * {b})", level=0.9, rhs=1)', "influencePlot(fit)",
    "residualPlots(fit)", "head(avPlots(fit)[[{a}]], 3)", "head(model.response(model.frame(fit)))",
    "durbinWatsonTest(fit, max.lag=2, reps=200)", 'durbinWatsonTest(fit, alternative="positive", reps=200)',
]  # fmt: skip
_BY_FAMILY = {
    "": [
        "summary(powerTransform(fit))", "qqPlot(fit)", "qqPlot(resid(fit))", "ols_coll_diag(fit)", 'lrtest(fit, "{a}")',
        'durbinWatsonTest(fit, method="normal", reps=200)', "summary(powerTransform(<cbind({a}, {b}) ~ 1>, {table}))",
        "concurvity(gam(<{response} ~ s({a}, k=5) + s({b}, k=5)>, data={table}))[:, 2:3]",
    ],
    "poisson": ["lrtest(fit)", "waldtest(fit)"],
    "binomial": ["lrtest(fit)", "dose.p(fit, p=0.3)"],
}  # fmt: skip
_NUMERICAL = [
    "optimize(FUNCTION x^2 - {k} * log(x), c(0.1, 9))", "optimize(FUNCTION dgamma(x, {k} + 1), c(0, 20), maximum=TRUE)",
    "uniroot(FUNCTION exp(x) - {k} - 1, c(0, 4))", 'uniroot(FUNCTION x^3 - {k} * 9, c(0, 1), extendInt="yes")',
    'uniroot(FUNCTION {k} - exp(x), c(3, 4), extendInt="downX", tol=1e-8)', "integrate(dnorm, -Inf, {k})",
    "integrate(FUNCTION x * dgamma(x, {k}), 0, Inf)", "integrate(dt, 0, 40, df={k})",
]  # fmt: skip
_SPELLINGS = {
    "TRUE": "True", "FUNCTION": "lambda x:", "Inf": "np.inf", "model.matrix": "model_matrix", "max.lag": "max_lag",
    "model.response": "model_response", "model.frame": "model_frame", "dose.p": "dose_p", "[:, 2:3]": ".iloc[:, 1:3]",
    "<": '"', ">": '"', "[[": '["', "]]": '"]',
}  # fmt: skip


def _step(line):
    """Formulas stand in angle brackets."""
    python = line
    if "FUNCTION" in line:
        python = re.sub(r"\bc\((.*?)\)", r"[\1]", re.sub(r"\b(exp|log)\(", r"np.\1(", line)).replace("^", "**")
    for old, new in _SPELLINGS.items():
        python = python.replace(old, new)
    r = re.sub("[<>]", "", line).replace("FUNCTION", "function(x)").replace("[:", "[")
    return Step(r.replace("[[", '[["').replace("]]", '"]]'), python)


def draw(rng):
    table, response, family, numeric, others, weight, cluster = rng.choice(_MODELS)
    a, b, *more = rng.sample(numeric, rng.randint(2, len(numeric)))
    formula = f"{response} ~ {' + '.join([a, b, *more, *rng.sample(others, rng.randint(0, 1))])}"
    options = f", weights=<{weight}>" if rng.random() < 0.2 else ""
    fit = f"fit = {'glm' if family else 'lm'}(<{formula}>, {family and family + ', '}data={table}{options})"
    names = {"a": a, "b": b, "table": table, "response": response, "weight": weight, "cluster": cluster}
    lines = [*rng.sample(_ANY_FIT + _BY_FAMILY.get(family, []) * 2, 3), rng.choice(_NUMERICAL)]
    seed, k = rng.randrange(1000), round(rng.uniform(1, 6), 2)
    steps = (_step(line.format(k=k, **names)) for line in (fit, *lines))
    return [Step(f"{_SETUP}; set.seed({seed})", f"set_seed({seed})"), *steps]
