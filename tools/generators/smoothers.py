"""Random uses of loess, smoothing splines, lowess, ksmooth and the bases, on the shipped tables."""

from tools.transcripts import Step

LENIENCY = "~"
COLUMNS = {
    "mtcars": ["mpg", "disp", "hp", "drat", "wt", "qsec"],
    "swiss": ["Fertility", "Agriculture", "Examination", "Education", "Catholic", "Infant.Mortality"],
    "USArrests": ["Murder", "Assault", "UrbanPop", "Rape"],
    "iris": ["Sepal.Length", "Sepal.Width", "Petal.Length", "Petal.Width"],
    "LifeCycleSavings": ["sr", "pop15", "pop75", "dpi", "ddpi"],
    "quakes": ["lat", "long", "depth", "mag", "stations"],
    "attitude": ["rating", "complaints", "privileges", "learning", "raises", "critical"],
    "randu": ["x", "y", "z"],
}


def spelled(options):
    """Keyword arguments in R and in Python."""

    def r_value(value):
        if isinstance(value, list):
            return f"c({', '.join(map(r_value, value))})"
        return str(value).upper() if isinstance(value, bool) else f'"{value}"' if isinstance(value, str) else str(value)

    r = "".join(f", {name} = {r_value(value)}" for name, value in options.items())
    names = {name: name.rstrip(".").replace(".", "_").replace("lambda", "lambda_") for name in options}
    return r, "".join(f", {names[name]}={value!r}" for name, value in options.items())


def some(rng, chance, **choices):
    return {name.replace("_", "."): rng.choice(values) for name, values in choices.items() if rng.random() < chance}


def both(line):
    return Step(line, line.replace("$", ".").replace("TRUE", "True").replace("FALSE", "False"))


def two_columns(rng):
    table = rng.choice(list(COLUMNS))
    x, y, w = rng.sample(COLUMNS[table], 3)
    return [(f"{table}${name}", f'{table}["{name}"]') for name in (x, y, w)]


def draw_loess(rng):
    table = rng.choice(list(COLUMNS))
    y, *xs = rng.sample(COLUMNS[table], min(len(COLUMNS[table]), 1 + rng.choice([1, 1, 1, 2, 2, 3, 4])))
    spans = [0.3, 0.4, 0.5, 0.6, 0.9, 1, 1.5] if len(xs) == 1 else [0.8, 0.9, 1, 2]
    options = some(rng, 0.5, span=spans, degree=[0, 1, 1, 2], family=["symmetric", "gaussian"])
    options |= some(rng, 0.12, surface=["direct"], statistics=["exact"], trace_hat=["approximate"], cell=[0.1, 0.4])
    if options.get("degree") == 0:  # R warns that it cannot form the smoother matrix of a local constant
        options.pop("statistics", None)
    if len(xs) > 1:
        options |= some(rng, 0.15, normalize=[False], parametric=xs)
        options |= some(rng, 0.15 * (options.get("degree", 2) == 2), drop_square=xs)
    r, python = spelled(options)
    if rng.random() < 0.2:
        r, python = f", weights = 1/(1 + {xs[0]}^2){r}", f', weights="1/(1 + {xs[0]}^2)"{python}'
    formula = f"{y} ~ {' + '.join(xs)}"
    steps = [
        Step(f"fit <- loess({formula}, data = {table}{r})", f'fit = loess("{formula}", data={table}{python})'),
        *map(both, ("head(fitted(fit))", "summary(fit)", "head(resid(fit))")),
        both(f"predict(fit, tail({table}, 3), se={'FALSE' if options.get('degree') == 0 else 'TRUE'})"),
    ]
    if rng.random() < 0.2:
        steps += [both("wider = update(fit, span=3)"), both("anova(wider, fit)")]
    return steps


def draw_spline(rng):
    x, y, w = two_columns(rng)
    smoothness = [{}, {}, {"df": rng.randint(2, 12)}, {"spar": rng.randint(2, 12) / 10}, {"lambda": 0.002}]
    options = rng.choice(smoothness) | some(rng, 0.15, cv=[True], nknots=[8, 12], penalty=[1.4], df_offset=[1])
    r, python = spelled(options)
    if rng.random() < 0.25:
        r, python = f", w = {w[0]}^2{r}", f", w={w[1]}**2{python}"
    points, derivative = sorted(round(rng.uniform(0, 10) ** 2, 1) for _ in range(4)), rng.choice([0, 0, 1, 2])
    return [
        Step(f"fit <- smooth.spline({x[0]}, {y[0]}{r})", f"fit = smooth_spline({x[1]}, {y[1]}{python})"),
        *map(both, ("fit", "head(fitted(fit))", "head(residuals(fit))", "head(fit$lev)")),
        Step(f"predict(fit, c{tuple(points)}, deriv = {derivative})", f"predict(fit, {points}, deriv={derivative})"),
    ]


def on_columns(function, columns, options, before="", after=""):
    r, python = spelled(options)
    arguments = [", ".join(each) for each in zip(*columns)]
    return Step(
        f"{before}{function}({arguments[0]}{r}){after}",
        f"{before}{function}({arguments[1]}{python}){after.replace('$', '.')}",
    )


def draw_scatter(rng):
    columns = two_columns(rng)[:2]
    if rng.random() < 0.6:
        options = some(rng, 0.5, f=[0.05, 0.1, 0.2, 0.5, 1], iter=[0, 1, 5], delta=[0, 0.5])
        return [on_columns("lowess", columns, options, after="$y")]
    options = some(rng, 0.7, kernel=["normal", "box"], bandwidth=[1, 2, 10, 50], n_points=[7, 20])
    return [on_columns("ksmooth", columns, options)]


def draw_basis(rng):
    function = rng.choice(["bs", "ns", "poly"])
    options = {"df": rng.randint(4, 7)} | some(rng, 0.3, intercept=[True])
    if function == "poly":
        options = {"degree": rng.randint(1, 4)} | some(rng, 0.3, raw=[True])
    steps = [on_columns(function, two_columns(rng)[:1], options, before="basis = "), both("basis")]
    return [*steps, Step("predict(basis, c(0.5, 3, 20))", "predict(basis, [0.5, 3, 20])")]


def draw(rng):
    return rng.choices([draw_loess, draw_spline, draw_scatter, draw_basis], [5, 3, 1.2, 0.8])[0](rng)
