"""Kernel regressions: every estimator, kernel and criterion, on mixed predictors, with the verbs on them."""

from tools.transcripts import Step

LENIENCY = "~"
# For each table: its numeric columns, and its factors.
TABLES = {
    "cars": (["dist", "speed"], []),
    "mtcars": (["mpg", "wt", "hp", "qsec", "disp"], ["factor(cyl)", "factor(am)", "ordered(gear)", "ordered(carb)"]),
    "trees": (["Volume", "Girth", "Height"], []),
    "iris": (["Sepal.Length", "Petal.Length", "Sepal.Width", "Petal.Width"], ["Species"]),
    "airquality": (["Ozone", "Temp", "Wind", "Solar.R"], ["ordered(Month)"]),
    "swiss": (["Fertility", "Agriculture", "Education", "Examination"], []),
    "USArrests": (["Murder", "Assault", "UrbanPop", "Rape"], []),
    "faithful": (["eruptions", "waiting"], []),
    "ToothGrowth": (["len"], ["supp", "factor(dose)"]),
}
VERBS = [
    ("head(fitted(fit))", "head(fitted(fit))"),
    ("head(residuals(fit))", "head(residuals(fit))"),
    ("head(se(fit))", "head(se(fit))"),
    ("head(gradients(fit))", "head(gradients(fit))"),
    ("head(gradients(fit, errors = TRUE))", "head(gradients(fit, errors=True))"),
    ("c(fit$R2, fit$MSE, fit$MAE, fit$CORR)", "[fit.R2, fit.MSE, fit.MAE, fit.CORR]"),
    ("fit", "fit"),
    ("fit$bws", "fit.bws"),
]


def both(options):
    def r_value(value):
        if isinstance(value, list):
            return f"c({', '.join(map(str, value))})"
        return str(value).upper() if isinstance(value, bool) else repr(value)

    in_r = "".join(f", {name.replace('_', '.')} = {r_value(value)}" for name, value in options.items())
    return in_r, "".join(f", {name}={value!r}" for name, value in options.items())


def given_bandwidth(rng, table, predictor):
    from rmodels import data

    if predictor not in TABLES[table][0]:
        return round(rng.uniform(0.05, 0.45), 2)
    return float(f"{data(table)[predictor].std() * rng.uniform(0.6, 1.5):.2g}")


def draw(rng):
    table = rng.choice(list(TABLES))
    numeric, factors = TABLES[table]
    response = rng.choice(numeric[:2])
    others = [name for name in numeric + factors if name != response]
    predictors = rng.sample(others, min(len(others), rng.choice([1, 1, 1, 2, 2, 3])))
    options = {"regtype": rng.choice(["lc", "ll"])}
    if rng.random() < 0.3:
        options["ckertype"] = rng.choice(["epanechnikov", "epanechnikov", "uniform"])
    if rng.random() < 0.15:
        options |= {"ukertype": "liracine", "okertype": "wangvanryzin"}
    flush = ""
    if rng.random() < 0.35:
        options["bws"] = [given_bandwidth(rng, table, each) for each in predictors]
    else:
        options["bwmethod"] = rng.choice(["cv.ls", "cv.aic"])
        if rng.random() < 0.2:
            options["nmulti"] = rng.randint(1, 4)
        # npseed leaves a spare normal draw behind after an odd count of them, and a second odd search uses it up.
        if (options.get("nmulti", len(predictors)) - 1) * len(set(predictors) & set(numeric)) % 2:
            flush = "; spare <- npregbw(dist ~ speed, data = cars, nmulti = 2)"
    formula, (in_r, in_python) = f"{response} ~ {' + '.join(predictors)}", both(options)
    steps = [
        Step("library(np); options(np.messages = FALSE); npseed(42)", "npseed(42)"),
        Step(
            f"fit <- suppressWarnings(npreg({formula}, data = {table}{in_r}, gradients = TRUE)){flush}",
            f'fit = npreg("{formula}", data={table}{in_python}, gradients=True)',
        ),
        Step("summary(fit)", "summary(fit)"),
    ]
    verbs = [*VERBS, ("summary(fit$bws)", "summary(fit.bws)")] if "bws" in options else VERBS
    steps += [Step(f"suppressWarnings({r})" if "resid" in r else r, python) for r, python in rng.sample(verbs, 2)]
    if not set(predictors) & set(factors) and table != "airquality":
        steps.append(
            Step(
                f"suppressWarnings(predict(fit, newdata = head({table}, 3), se.fit = TRUE))",
                f"predict(fit, newdata=head({table}, 3), se_fit=True)",
            )
        )
    if rng.random() < 0.4:
        method = rng.choice(["iid", "iid", "wild", "wild-rademacher", "pairwise"])
        in_r, in_python = both(
            {"boot_num": 29, "boot_method": method, "pivot": rng.random() < 0.7, "joint": rng.random() < 0.2}
        )
        steps.append(Step(f"suppressWarnings(npsigtest(fit{in_r}))", f"npsigtest(fit{in_python})"))
    return steps
