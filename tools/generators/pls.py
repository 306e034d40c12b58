"""Random fits by `pcr` and `plsr`, and the verbs on them."""

from tools.transcripts import Step

LENIENCY = "~"

_MODELS = [
    ("mtcars", "mpg", ["wt", "hp", "disp", "drat", "qsec", "cyl"]),
    ("mtcars", "cbind(mpg, qsec)", ["wt", "hp", "disp", "drat", "carb"]),
    ("swiss", "Fertility", ["Agriculture", "Examination", "Education", "Catholic"]),
    ("airquality", "log(Ozone)", ["Solar.R", "Wind", "Temp", "Month", "Day"]),
    ("iris", "Sepal.Length", ["Sepal.Width", "Petal.Length", "Petal.Width", "Species"]),
]
_OPTIONS = [
    ["", ", ncomp=2", ", ncomp=3"],
    ["", ", scale=TRUE"],
    ["", ', validation="LOO"', ', validation="CV"', ', validation="CV", segments=4'],
]
_VERBS = [
    "fit", "summary(fit)", "summary(fit)", "coef(fit)", "coef(fit, ncomp=2, intercept=TRUE)", "explvar(fit)",
    "loadings(fit)", "RMSEP(fit)", 'MSEP(fit, estimate="all")', "R2(fit)", "R2(fit, newdata=na.omit(tail(TABLE, 12)))",
    "predict(fit, head(TABLE, 3))", "drop(predict(fit, head(TABLE), ncomp=2))", "fit$validation$PRESS",
    "RMSEP(fit)$val",
]  # fmt: skip


def _port(line):
    return line.replace("TRUE", "True").replace("na.omit", "na_omit").replace("$", ".")


def draw(rng):
    function, (table, response, terms) = rng.choice(["pcr", "plsr"]), rng.choice(_MODELS)
    formula = f"{response} ~ {' + '.join(rng.sample(terms, rng.randint(3, len(terms))))}"
    options, seed = "".join(map(rng.choice, _OPTIONS)), rng.randrange(1000)
    verbs = [line for line in _VERBS if "validation" in options or "validation" not in line]
    lines = [line.replace("TABLE", table) for line in rng.sample(verbs, 3)]
    return [
        Step(f"suppressMessages(library(pls)); set.seed({seed})", f"set_seed({seed})"),
        Step(
            f"fit <- {function}({formula}, data={table}{options})",
            f'fit = {function}("{formula}", data={table}{_port(options)})',
        ),
        *(Step(line, _port(line)) for line in lines),
    ]
