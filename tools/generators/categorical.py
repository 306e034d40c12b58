"""Random negative binomial, ordinal and multinomial fits, and the verbs on them."""

import re

from tools.transcripts import Step

LENIENCY = "~"

# The table, the response, and terms to choose from.
_COUNTS = [
    ("warpbreaks", "breaks", ["wool", "tension", "wool * tension"]),
    ("quakes", "stations", ["mag", "depth", "lat", "offset(log(mag))"]),
    ("airquality", "Ozone", ["Wind", "Temp", "factor(Month)", "poly(Day, 2)"]),
    ("mtcars", "hp", ["wt", "qsec", "factor(cyl)", "am"]),
]
_CATEGORIES = [
    ("infert", "factor(spontaneous)", ["age", "parity", "education", "case", "case * parity"]),
    ("airquality", "factor(Month)", ["Wind", "Temp", "log(Ozone)"]),
    ("esoph", "tobgp", ["ncases", "alcgp", "sqrt(ncontrols)"]),
    ("warpbreaks", "tension", ["breaks", "wool", "log(breaks) * wool"]),
    ("quakes", "cut(mag, c(3, 4.3, 4.6, 5, 7))", ["lat", "I(depth/100)", "I(long > 180)"]),
]
_WEIGHTS = {"infert": "parity", "warpbreaks": "as.numeric(wool)", "esoph": "ncases + 1", "mtcars": "gear"}
_SHARED = [
    "fit", "summary(fit)", "summary(fit)", "coef(fit)", "vcov(fit)", "confint(fit)", "logLik(fit)", "BIC(fit)",
    "extractAIC(fit)", "Anova(fit)", "head(fitted(fit))", "predict(fit, head(TABLE, 4))", "glance(fit)", "tidy(fit)",
    "nobs(fit)",
]  # fmt: skip
_PROBABILITIES = 'predict(fit, head(TABLE, 3), type="probs")'
_VERBS = {
    "glm.nb": ["anova(fit)", 'drop1(fit, test="Chisq")', "step(fit)", "stepAIC(fit)", "head(rstandard(fit))"],
    "polr": [_PROBABILITIES, 'drop1(fit, test="Chisq")', "step(fit)", "coeftest(fit)", "fit$zeta"],
    "multinom": [_PROBABILITIES, "step(fit)", "stepAIC(fit)", "head(resid(fit))", "summary(fit, Wald.ratios=TRUE)"],
}


def _port(line):
    return re.sub(r"(glm|Wald)\.", r"\1_", line).replace("TRUE", "True").replace("FALSE", "False").replace("$", ".")


def draw(rng):
    function = rng.choice(list(_VERBS))
    table, response, terms = rng.choice(_COUNTS if function == "glm.nb" else _CATEGORIES)
    formula = f"{response} ~ {' + '.join(rng.sample(terms, rng.randint(2, 3)))}"
    options = {"polr": f', method="{rng.choice(["logistic", "logistic", "probit", "cloglog", "loglog"])}"'}
    options["multinom"] = rng.choice(["", ", trace=FALSE"])
    texts = {"weights": _WEIGHTS[table]} if table in _WEIGHTS and rng.random() < 0.3 else {}
    r, python = (
        f"{function}({mark}{formula}{mark}, data=d"
        + "".join(f", {name}={mark}{text}{mark}" for name, text in texts.items())
        + f"{options.get(function, '')})"
        for mark in ("", '"')
    )
    rows = f"d <- na.omit({table})", f"d = na_omit({table})"
    steps = [
        Step(
            "suppressMessages({library(MASS); library(nnet); library(car); library(lmtest); library(broom)}); "
            + rows[0],
            rows[1],
        ),
        Step(f"fit <- {r}", f"fit = {_port(python)}"),
    ]
    for line in rng.sample(_SHARED + _VERBS[function], 3):
        line = line.replace("TABLE", "d")
        steps.append(Step(f"as.data.frame({line})" if line.startswith(("tidy", "glance")) else line, _port(line)))
    if rng.random() < 0.2:
        steps.append(Step("anova(fit, update(fit, . ~ 1))", 'anova(fit, update(fit, ". ~ 1"))'))
    return steps
