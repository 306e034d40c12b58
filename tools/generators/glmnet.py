"""Random glmnet, cv.glmnet and lm.ridge calls on the shipped tables."""

from tools.transcripts import Step

LENIENCY = "~"
MEASUREMENTS = {
    "mtcars": (32, "mpg disp hp drat wt qsec"),
    "swiss": (47, "Fertility Agriculture Examination Education Catholic"),
    "attitude": (30, "rating complaints privileges learning raises critical advance"),
    "LifeCycleSavings": (50, "sr pop15 pop75 dpi ddpi"),
    "USArrests": (50, "Murder Assault UrbanPop Rape"),
    "USJudgeRatings": (43, "CONT INTG DMNR DILG CFMG DECI PREP FAMI ORAL"),
    "quakes": (1000, "lat long depth mag"),
    "iris": (150, "Sepal.Length Sepal.Width Petal.Length Petal.Width"),
    "infert": (248, "age parity stratum pooled.stratum"),
}
RESPONSES = {
    "binomial": [("mtcars", "am"), ("mtcars", "vs"), ("infert", "case")],
    "poisson": [("mtcars", "carb"), ("quakes", "stations"), ("infert", "spontaneous")],
    "multinomial": [("iris", "Species"), ("infert", "induced"), ("infert", "education"), ("mtcars", "cyl")],
}
MEASURES = {
    "gaussian": ["mse", "mae", "deviance"],
    "binomial": ["deviance", "class", "auc", "mse", "mae"],
    "poisson": ["deviance", "mse", "mae"],
    "multinomial": ["deviance", "class", "mse", "mae"],
}


def spelled(value):
    """A value in R and in Python."""
    if isinstance(value, tuple):
        return value
    if isinstance(value, list):
        return f"c({', '.join(map(str, value))})", str(value)
    if isinstance(value, bool):
        return str(value).upper(), str(value)
    return (f'"{value}"',) * 2 if isinstance(value, str) else (str(value),) * 2


def call(function, *values, to="", **named):
    pairs = [spelled(value) for value in values]
    for name, value in named.items():
        r, python = spelled(value)
        pairs.append((f"{name.rstrip('_').replace('_', '.')} = {r}", f"{name}={python}"))
    r, python = (", ".join(side) for side in zip(*pairs))
    return Step(f"{to and to + ' <- '}{function.replace('_', '.')}({r})", f"{to and to + ' = '}{function}({python})")


def same(text):
    return text, text


def draw_options(rng, family, width):
    choices = {
        "alpha": rng.choice([0, 0.1, 0.5, 0.9]),
        "nlambda": rng.choice([5, 8, 20, 50]),
        "lambda_min_ratio": rng.choice([0.1, 0.001]),
        "lambda_": [0.5, 0.01, 0.1, 0.03],
        "weights": same("w"),
        "standardize": False,
        "intercept": False,
        "penalty_factor": [1, *(rng.choice([0, 0.5, 1, 2]) for _ in range(width - 1))],
        "lower_limits": rng.choice([0, -0.2, -1]),
        "upper_limits": rng.choice([0.1, 1, 3]),
        "exclude": rng.randint(2, width),
        "control": ("list(thresh = 1e-10)", '{"thresh": 1e-10}'),
    }
    if family != "multinomial":
        choices["offset"] = same("o")
    if family == "gaussian":
        choices["type_gaussian"] = "naive"
    options = {name: value for name, value in choices.items() if rng.random() < (0.5 if name == "alpha" else 0.15)}
    return options if family == "gaussian" else {"family": family} | options


def draw_ridge(rng, table, response, columns):
    formula = f"{response} ~ {' + '.join(columns)}{rng.choice(['', '', ' - 1'])}"
    penalties = sorted(round(rng.uniform(0, 9), 2) for _ in range(rng.randint(1, 4)))
    fit = call("lm_ridge", (formula, repr(formula)), data=same(table), lambda_=penalties, to="fit")
    fields = [Step(f"fit${name}", f"fit.{name}") for name in ("GCV", "coef", "scales", "kHKB", "kLW")]
    return [Step("library(MASS)", "None"), fit, Step("fit", "fit"), *fields]


def draw(rng):
    family = rng.choice(["gaussian", "gaussian", *RESPONSES])
    table, response = rng.choice(RESPONSES.get(family) or [(name, None) for name in MEASUREMENTS])
    count, columns = MEASUREMENTS[table][0], MEASUREMENTS[table][1].split()
    rng.shuffle(columns)
    response = response or columns.pop()
    columns = columns[: rng.randint(3, len(columns))]
    if family == "gaussian" and rng.random() < 0.1:
        return draw_ridge(rng, table, response, columns)
    formula, width = f"~ {' + '.join(columns)} - 1", len(columns)
    steps = [
        Step("library(glmnet)", "None"),
        call("set_seed", rng.randrange(1000)),
        call("model_matrix", (formula, repr(formula)), data=same(table), to="x"),
        Step(f"y <- {table}${response}", f'y = {table}["{response}"]'),
        call("runif", count, 0.2, 2, to="w"),
        call("rnorm", count, 0, 0.3, to="o"),
    ]
    shape = rng.choice(["dense"] * 6 + ["sparse", "wide"])
    if shape == "wide" and count <= 50:
        noise = rng.choice([60, 520])
        r = f"x <- unname(cbind(x, matrix(rnorm({count * noise}), {count})))"
        steps.append(Step(r, f"x = np.hstack((x, rnorm({count * noise}).reshape(-1, {count}).T))"))
        width += noise
    elif shape == "sparse":
        r = "x <- Matrix::Matrix(unname(x * (w > 0.8)), sparse = TRUE)"
        steps.append(Step(r, 'x = __import__("scipy.sparse").sparse.csr_array(x.to_numpy() * (w > 0.8)[:, None])'))
    options = draw_options(rng, family, width)
    if width > 20:
        options.pop("penalty_factor", None)
    if rng.random() < 0.4:
        options |= {"type_measure": rng.choice(MEASURES[family]), "nfolds": rng.choice([3, 5, 10])}
        s = rng.choice(["lambda.min", "lambda.1se"])
        steps.append(call("cv_glmnet", same("x"), same("y"), to="fit", **options))
    else:
        s = [round(10 ** rng.uniform(-2.5, 0.3), 3) for _ in range(rng.randint(1, 3))]
        steps.append(call("glmnet", same("x"), same("y"), to="fit", **options))
        steps += [Step(f"fit${name}", f"fit.{name}") for name in ("nulldev", "npasses")]
    kind = rng.choice(["link", "response", "nonzero", "class" if "nomial" in family else "link"])
    offset = {"newoffset": ("o[1:4]", "o[:4]")} if "offset" in options else {}
    predictions = call("predict", same("fit"), ("x[1:4, ]", "x[:4]"), s=s, type=kind, **offset)
    return [*steps, Step("fit", "fit"), call("coef", same("fit"), s=s), predictions]
