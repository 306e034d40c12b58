"""Random tables, their tests, and descriptions of random samples, on R's values."""

import re

from tools.transcripts import Step

_ALTERNATIVES = ["", ', alternative="less"', ', alternative="greater"']
_LEVELS = ["", ", conf.level=0.9", ", conf.level=0.99"]
_CORRECTIONS = ["", ", correct=FALSE"]
_FACTORS = {
    "mtcars": ["cyl", "gear", "am", "vs", "carb"],
    "esoph": ["agegp", "alcgp", "tobgp"],
    "infert": ["education", "induced", "case", "spontaneous"],
}
_SUMMED = {"mtcars": ["wt", "hp"], "esoph": ["ncases"], "infert": ["age"]}


def _vector(values):
    return f"c({', '.join(map(str, values))})"


def _counts(rng, size, least=0):
    most = rng.choice([4, 9, 25] if size > 6 else [4, 12, 40, 150])
    return _vector(rng.randint(least, most) for _ in range(size))


def _sample(rng):
    size, digits, scale = rng.choice([8, 15, 40, 130]), rng.choice([1, 4]), rng.choice([1, 1, 30])
    return _vector(round(scale * rng.choice([rng.gauss(0, 1), rng.expovariate(1)]), digits) for _ in range(size))


def _options(rng, *groups):
    return "".join(map(rng.choice, groups))


def _tabulation(rng):
    name = rng.choice(list(_FACTORS))
    factors = rng.sample(_FACTORS[name], rng.choice([2, 3]))
    margin = _vector(rng.sample(range(1, len(factors) + 1), rng.randint(1, len(factors) - 1)))
    verbs = [
        "x", "summary(x)", "addmargins(x)", f"addmargins(x, {margin})", f"margin.table(x, {margin})", "ftable(x)",
        f"round(prop.table(x, {margin}), 3)", f"ftable(x, row.vars={margin})", f"ftable(x, col.vars={margin})",
        "addmargins(prop.table(x))", f"addmargins(x, {margin}, mean)",
    ]  # fmt: skip
    return [
        f"x <- xtabs({rng.choice(['', '', *_SUMMED[name]])} ~ {' + '.join(factors)}, {name})",
        *rng.sample(verbs, 3),
    ]


def _two_by_two(rng):
    return [
        f"x <- matrix({_counts(rng, 4)}, 2)",
        f"fisher.test(x{_options(rng, _ALTERNATIVES, _LEVELS)})",
        f"mcnemar.test(x{_options(rng, _CORRECTIONS)})",
    ]


def _larger(rng):
    rows, columns = rng.choice([(2, 3), (2, 5), (3, 3), (4, 2), (3, 4)])
    return [f"x <- matrix({_counts(rng, rows * columns)}, {rows})", "fisher.test(x, workspace=2e7)"]


def _strata(rng):
    shape = rng.choice([(2, 2, 2), (2, 2, 5), (2, 2, 3), (3, 2, 3)])
    options = _options(rng, _ALTERNATIVES, _LEVELS, [*_CORRECTIONS, ", exact=TRUE"])
    counts = _counts(rng, shape[0] * shape[1] * shape[2], 1)
    return [f"x <- array({counts}, {_vector(shape)})", f"mantelhaen.test(x{options})"]


def _proportions(rng):
    trials = [rng.randint(3, rng.choice([20, 900])) for _ in range(rng.choice([1, 2, 2, 4]))]
    successes, chances = [rng.randint(0, n) for n in trials], [rng.randint(5, 95) / 100 for _ in trials]
    options = _options(rng, ["", "", f", p={_vector(chances)}"], _ALTERNATIVES, _LEVELS, _CORRECTIONS)
    return [
        f"prop.test({_vector(successes)}, {_vector(trials)}{options})",
        f"binom.test({successes[0]}, {trials[0]}, {chances[0]}{_options(rng, _ALTERNATIVES, _LEVELS)})",
    ]


def _distributions(rng):
    kernels = ["", "", *(f', kernel="{name}"' for name in ("epan", "rect", "tri", "biw", "cos", "optcos"))]
    widths = ["", "", ', bw="SJ"', ', bw="nrd"', ", adjust=2", ", n=100", ", n=1000, cut=1"]
    verbs = [
        f"density(x{_options(rng, kernels, widths)})", f"ks.test(x, y{_options(rng, _ALTERNATIVES)})", "ecdf(x)",
        f'ks.test(x, "pnorm", 0.4, sd=1.2{_options(rng, _ALTERNATIVES)})', "fivenum(x)", "summary(ecdf(y))",
        "weighted.mean(x, abs(x))", "ecdf(x)(y)",
    ]  # fmt: skip
    return [f"x <- {_sample(rng)}", f"y <- {_sample(rng)}", *rng.sample(verbs, 3)]


def _series(rng):
    kinds = ["", ', type="covariance"', ', type="partial"']
    return [
        f"x <- {_sample(rng)}",
        f"acf(x, plot=FALSE{_options(rng, kinds, ['', ', lag.max=5'])})",
        f"Box.test(x, {rng.randint(1, 6)}{rng.choice(['', ', type=' + repr('Ljung')])})",
    ]


def _port(line):
    line = re.sub(r"xtabs\(([^,]*),", r'xtabs("\1",', line).replace("<-", "=")
    return re.sub(r"(?<=[a-zA-Z])\.(?=[a-z])", "_", line).replace("TRUE", "True").replace("FALSE", "False")


def draw(rng):
    kinds = [_tabulation, _tabulation, _two_by_two, _larger, _strata, _proportions, _distributions, _distributions]
    lines = rng.choice([*kinds, _series])(rng)
    return [Step("library(base)", "from rmodels.base import *"), *(Step(line, _port(line)) for line in lines)]
