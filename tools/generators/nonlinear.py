"""Random nonlinear and robust fits, and the verbs on them."""

import re

from tools.generators.formula import draw_formula
from tools.transcripts import Step

LENIENCY = "~"

# The table, the formula, and values near the estimates. Curves without values start themselves.
_CURVES = [
    ("mtcars", "mpg ~ a * exp(b * wt)", {"a": 50, "b": -0.3}),
    ("mtcars", "mpg ~ a + b * exp(-k * disp)", {"a": 14, "b": 40, "k": 0.012}),
    ("cars", "dist ~ a * speed^b", {"a": 0.6, "b": 1.5}),
    ("trees", "Volume ~ k * Girth^a * Height^b", {"k": 0.0015, "a": 2, "b": 1.1}),
    ("Puromycin", "rate ~ Vm * conc/(K + conc)", {"Vm": 190, "K": 0.06}),
    ("airquality", "Ozone ~ exp(a + b * Wind)", {"a": 5, "b": -0.14}),
    ("Orange", "circumference ~ A/(1 + exp((m - age)/s))", {"A": 190, "m": 730, "s": 350}),
    ("Indometh", "log(conc) ~ a + b * time^p", {"a": 5, "b": -5, "p": 0.2}),
    ("Puromycin", "rate ~ SSmicmen(conc, Vm, K)", {}),
    ("DNase", "density ~ SSlogis(log(conc), Asym, xmid, scal)", {}),
    ("DNase", "density ~ SSfpl(log(conc), A, B, xmid, scal)", {}),
    ("Loblolly", "height ~ SSasymp(age, Asym, R0, lrc)", {}),
    ("CO2", "uptake ~ SSasympOff(conc, Asym, lrc, c0)", {}),
]
_NLS_VERBS = [
    "fit", "summary(fit)", "summary(fit, correlation=TRUE)", "coef(fit)", "vcov(fit)", "confint(fit)",
    "confint(fit, 1, level=0.9)", "logLik(fit)", "BIC(fit)", "deviance(fit)", "sigma(fit)", "nobs(fit)",
    "head(fitted(fit))", "head(resid(fit))", 'head(resid(fit, "pearson"))', "predict(fit, head(TABLE, 3))",
]  # fmt: skip
_RLM_VERBS = [
    "fit", "summary(fit)", "summary(fit)", 'summary(fit, method="XtWX", correlation=TRUE)', "vcov(fit)",
    "head(fit$w)", "sigma(fit)", "head(fitted(fit))", "head(resid(fit))", "AIC(fit)", "predict(fit, head(TABLE, 3))",
    'predict(fit, head(TABLE, 2), interval="pred", se.fit=TRUE)',
]  # fmt: skip


def _port(line):
    return re.sub(r"(se|psi|scale|wt|test)\.(\w+)", r"\1_\2", line).replace("TRUE", "True").replace("$", ".")


def _steps(rng, function, formula, table, texts, options, verbs):
    """`texts` are arguments that hold R text, and `options` pairs of R and Python."""
    r = "".join(f", {name} = {text}" for name, text in texts.items()) + "".join(f", {each[0]}" for each in options)
    python = "".join(f', {name}="{text}"' for name, text in texts.items()) + "".join(f", {each[1]}" for each in options)
    fit = Step(
        f"fit <- {function}({formula}, data = {table}{r})", f'fit = {function}("{formula}", data={table}{python})'
    )
    lines = [line.replace("TABLE", table) for line in rng.sample(verbs, 3)]
    # After a fit that fails, both sides go on with a plain one.
    plain = 'nls("mpg ~ a * wt", mtcars, {"a": 1})' if function == "nls" else 'rlm("mpg ~ 1", mtcars)'
    plain_r = plain.replace('{"a": 1}', "list(a = 1)").replace('"', "")
    return [Step(f"library(MASS); fit <- {plain_r}", f"fit = {plain}"), fit, *(Step(x, _port(x)) for x in lines)]


def _draw_nls(rng):
    table, formula, near = rng.choice(_CURVES)
    start = {name: float(f"{value * rng.uniform(0.85, 1.15):.3g}") for name, value in near.items()}
    options = []
    if start:
        options.append((f"start = list({', '.join(f'{k} = {v}' for k, v in start.items())})", f"start={start}"))
        if rng.random() < 0.2:
            name, value = rng.choice((("tol", 0.01), ("scaleOffset", 1000), ("maxiter", 200)))
            options.append((f"control = list({name} = {value})", f'control={{"{name}": {value}}}'))
    response = re.search(r"(\w+)\)? ~", formula)[1]
    texts = {"subset": f"-c({rng.randint(1, 9)}, {rng.randint(10, 20)})", "weights": f"1/sqrt({response})"}
    texts = {name: text for name, text in texts.items() if rng.random() < 0.3}
    return _steps(rng, "nls", formula, table, texts, options, _NLS_VERBS)


def _draw_rlm(rng):
    table, formula, numeric = draw_formula(rng)
    texts = {"weights": f"1 + round({rng.choice(numeric)})%%3", "subset": "-c(3, 7)"}
    texts = {name: text for name, text in texts.items() if rng.random() < 0.25}
    psi = rng.choice(([], [], ["k=2"], ["psi=psi.bisquare"], ['psi="psi.hampel"'], ["psi=psi.bisquare", "c=6"]))
    others = ['scale.est="Huber"', "maxit=50", "acc=1e-06", 'wt.method="case"', 'test.vec="coef"']
    options = [(each, each if '"psi' in each else _port(each)) for each in psi + rng.sample(others, rng.randint(0, 2))]
    return _steps(rng, "rlm", formula, table, texts, options, _RLM_VERBS)


def draw(rng):
    return rng.choice((_draw_nls, _draw_rlm))(rng)
