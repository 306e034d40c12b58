"""Random bootstraps, simulations from fits, and draws and tails of the less common distributions."""

from tools.transcripts import Step

LENIENCY = "~"

_COLUMNS = [("cars", "dist"), ("mtcars", "wt"), ("trees", "Volume"), ("swiss", "Education"), ("stackloss", "Air.Flow")]
_STATISTICS = [
    ("mean(x[i]) / 7 + sd(x[i])", None),
    ("log(var(x[i]))", None),
    ("c(mean(log(x[i])), var(log(x[i])) / 30)", "[mean(np.log(x[i])), var(np.log(x[i])) / 30]"),
]
_FITS = [
    ("lm", "mpg ~ wt + hp", "mtcars"),
    ("lm", "mpg ~ poly(wt, 2) + factor(cyl)", "mtcars"),
    ("lm", "log(Volume) ~ log(Girth) + offset(log(Height))", "trees"),
    ("lm", "mpg ~ wt", "mtcars, weights=@carb@"),
    ("glm", "breaks ~ wool + tension", "warpbreaks, family=poisson"),
    ("glm", "dist ~ speed", "cars, family=Gamma"),
    ("glm", "vs ~ qsec", "mtcars, family=binomial"),
]


def _port(line):
    for old in ("boot.ci", "lower.tail", "log.p", "high.moments"):
        line = line.replace(old, old.replace(".", "_"))
    return line.replace("TRUE", "True").replace("FALSE", "False").replace("=c(", "=(").replace("@", '"')


def _step(line):
    return Step(line.replace("@", ""), _port(line))


def _levels(rng):
    return rng.choice(["0.95", "0.9", "0.8", "c(0.9, 0.99)"])


def _boot(rng):
    (table, column), (statistic, ported) = rng.choice(_COLUMNS), rng.choice(_STATISTICS)
    options = f"R={rng.choice([25, 99, 200, 500])}" + rng.choice(["", "", ', sim="balanced"', ", strata=g"])
    kinds = rng.sample(["norm", "basic", "perc", "bca", *["stud"] * bool(ported)], rng.randint(2, 4))
    cut = rng.randint(3, 12)
    return [
        Step(f"x <- {table}${column}", f'x = {table}["{column}"]'),
        Step(f"g <- seq_along(x) > {cut}", f"g = np.arange(len(x)) >= {cut}"),
        Step(f"f <- function(x, i) {statistic}", f"f = lambda x, i: {ported or statistic.replace('log', 'np.log')}"),
        Step(f"b <- boot(x, f, {options})", f"b = boot(x, f, {options})"),
        _step("b"),
        _step(f"boot.ci(b, conf={_levels(rng)}, type=c({str(kinds)[1:-1]}))"),
    ]


def _fitted(rng):
    function, formula, data = rng.choice(_FITS)
    return function, Step(
        f"fit <- {function}({formula}, data={data.replace('@', '')})",
        f'fit = {function}("{formula}", data={_port(data)})',
    )


def _boot_of_fit(rng):
    function, fit = _fitted(rng)
    method = rng.choice(["case", "residual"]) if function == "lm" else "case"
    call = f'Boot(fit, R={rng.choice([40, 99])}, method="{method}")'
    return [
        fit,
        Step(f"b <- suppressMessages({call})", f"b = {call}"),
        _step(rng.choice(["summary(b)", "summary(b, high.moments=TRUE, extremes=TRUE)", "vcov(b)", "b"])),
        _step(f'confint(b, level={_levels(rng)}, type="{rng.choice(["bca", "norm", "basic", "perc"])}")'),
    ]


def _simulate(rng):
    line = f"tail(simulate(fit, nsim={rng.randint(1, 3)}{rng.choice(['', ', seed=4'])}))"
    return [_fitted(rng)[1], Step(f"suppressMessages({line})", line)]


def _distribution(rng):
    def size():
        return round(10 ** rng.uniform(-1, 1.7), 2)

    white, black, chance = rng.randint(0, 40) ** 2, rng.randint(1, 40) ** 2, rng.randint(1, 100) / 100
    name, parameters = rng.choice([
        ("cauchy", f"{size()}, {size()}"), ("lnorm", f"{chance}, {size() / 20}"), ("weibull", f"{size()}, {size()}"),
        ("geom", chance), ("nbinom", f"{size()}, {chance}"), ("nbinom", f"{size()}, mu={size()}"),
        *[("hyper", f"{white}, {black}, {rng.randint(0, white + black)}")] * 2,
    ])  # fmt: skip
    side = f"lower.tail={rng.choice(['TRUE', 'FALSE'])}"
    return [
        Step(f"x <- tail(r{name}(300, {parameters}), 5)", f"x = r{name}(300, {parameters})[-5:]"),
        _step("x"),
        _step(f"d{name}(x, {parameters}, log={rng.choice(['TRUE', 'FALSE'])})"),
        _step(f"p{name}(x, {parameters}, {side}, log.p={rng.choice(['TRUE', 'FALSE'])})"),
        Step(
            f"q{name}(c(0, 0.01, {chance}, 0.999, 1), {parameters}, {side})",
            f"q{name}([0, 0.01, {chance}, 0.999, 1], {parameters}, {_port(side)})",
        ),
    ]


def _multivariate(rng):
    weights = tuple(rng.randint(0, 9) + (at == 0) for at in range(rng.randint(2, 5)))
    rows, columns = rng.randint(8, 20), rng.sample(["mpg", "wt", "hp", "qsec", "drat"], rng.randint(2, 4))
    return [
        _step(f"rmultinom(4, size={rng.randint(0, 500)}, prob=c{weights})"),
        Step(f"d <- mtcars[c({str(columns)[1:-1]})]", f"d = mtcars[{columns}]"),
        Step("means <- colMeans(d)", "means = d.mean()"),
        _step(f"mvrnorm({rows}, means, cov(d), empirical={rng.choice(['TRUE', 'FALSE'])})"),
    ]


def draw(rng):
    seed = rng.randrange(10_000)
    steps = rng.choice([_boot, _boot, _boot_of_fit, _simulate, _distribution, _distribution, _multivariate])(rng)
    start = f"suppressMessages({{library(boot); library(car); library(MASS)}}); set.seed({seed})"
    return [Step(start, f"set_seed({seed})"), *steps, _step("runif(1)")]
