"""Random descriptions, tests and analyses of variance, on shipped tables and on made-up vectors."""

import json

import pandas as pd

from rmodels import data
from tools.transcripts import Step

TABLES = [
    "mtcars", "iris", "airquality", "ToothGrowth", "warpbreaks", "npk", "esoph", "swiss", "quakes", "rock",
    "penguins", "chickwts", "infert", "LifeCycleSavings", "attenu", "pressure", "longley", "randu",
]  # fmt: skip
DESIGNS = [
    ("ToothGrowth", "len", ["supp", "factor(dose)"]),
    ("warpbreaks", "breaks", ["wool", "tension"]),
    ("npk", "yield", ["block", "N", "P", "K"]),
    ("mtcars", "mpg", ["factor(cyl)", "factor(am)", "factor(gear)"]),
    ("penguins", "body_mass", ["species", "sex", "island"]),
    ("airquality", "Ozone", ["factor(Month)"]),
    ("chickwts", "weight", ["feed"]),
    ("esoph", "ncases", ["agegp", "alcgp"]),
    ("InsectSprays", "sqrt(count)", ["spray"]),
]
ALTERNATIVES = ["two.sided", "less", "greater"]
LEVELS = [0.8, 0.9, 0.95, 0.99]


def literal(value):
    """A value in R and in Python."""
    if isinstance(value, list):
        r, python = (", ".join(each) for each in zip(*map(literal, value)))
        return f"c({r})", f"[{python}]"
    if value is None or isinstance(value, bool):
        return "NA" if value is None else str(value).upper(), str(value)
    return json.dumps(value), json.dumps(value)


def call(function, *arguments, **options):
    """Each argument is a pair of R and Python text. An option is such a pair, or a value."""
    named = {name: value if isinstance(value, tuple) else literal(value) for name, value in options.items()}
    r = [*(each[0] for each in arguments), *(f"{name.replace('_', '.')} = {v[0]}" for name, v in named.items())]
    python = [*(each[1] for each in arguments), *(f"{name}={v[1]}" for name, v in named.items())]
    return f"{function.rstrip('_').replace('_', '.')}({', '.join(r)})", f"{function}({', '.join(python)})"


def same(text):
    return text, text


def formula(text):
    return text, f'"{text}"'


def column(table, name):
    return f"{table}${name}", f'{table}["{name}"]'


def assigned(name, value):
    return f"{name} <- {value[0]}", f"{name} = {value[1]}"


def some(rng, **choices):
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.45}


def vector(rng, name, size, gaps=True):
    power, decimals = rng.choice([-4, -1, 0, 0, 0, 1, 2, 5]), rng.choice([0, 1, 4, 6])
    centre = rng.choice([0, 0.5, 3])
    values = [float(f"{round(rng.gauss(centre, 2), decimals)}e{power}") for _ in range(size)]
    if gaps and rng.random() < 0.2:
        values[rng.randrange(size)] = None
    return assigned(name, literal(values))


def describing(rng):
    table = rng.choice(TABLES)
    frame = data(table)
    numeric = [name for name in frame if pd.api.types.is_numeric_dtype(frame[name])]
    x, any_column = column(table, rng.choice(numeric)), column(table, rng.choice(list(frame)))
    chosen = literal(rng.sample(numeric, min(len(numeric), 3)))
    part = f"{table}[{chosen[0]}]", f"{table}[{chosen[1]}]"
    uses = ["everything", "complete.obs", "pairwise"]
    probabilities = [rng.choice([0, 0.1, 0.2, 0.25, 0.3, 0.5, 0.7, 1, round(rng.random(), 4)]) for _ in range(4)]
    return [
        call(rng.choice(["summary", "str_"]), same(table)),
        call("summary", any_column),
        vector(rng, "v", rng.choice([3, 10, 20, 30])),
        call("summary", same("v"), **some(rng, digits=[2, 5])),
        ("summary(data.frame(v))", 'summary(pd.DataFrame({"v": v}))'),
        call("str_", same("v")),
        call("quantile", rng.choice([x, same("v")]), literal(probabilities), na_rm=True, type=rng.randint(1, 9)),
        call(rng.choice(["mean", "median", "sd", "var"]), x, **some(rng, na_rm=[True])),
        call("mean", same("v"), trim=rng.choice([0.1, 0.25, 0.5]), na_rm=True),
        call(rng.choice(["cor", "cov"]), part, **some(rng, use=uses, method=["spearman", "kendall"])),
        call("scale", same("v"), **some(rng, center=[False, 2], scale=[False])),
        call("table", call("cut", x, literal(rng.randint(2, 6)), **some(rng, right=[False], dig_lab=[2, 4]))),
    ]


def counting(rng):
    table, names = rng.choice(
        [("mtcars", ["cyl", "am", "vs", "gear"]), ("penguins", ["species", "sex", "island", "year"]),
         ("infert", ["education", "case", "induced", "spontaneous"])]
    )  # fmt: skip
    names = rng.sample(names, rng.choice([1, 2, 2, 2, 3, 4]))
    columns, options = [column(table, name) for name in names], some(rng, useNA=["ifany", "always"])
    titled = call("table", **dict(zip(names, columns)), **options)
    steps = [
        assigned("t", rng.choice([titled, call("table", *columns, **options)])),
        same("t"),
        call("prop_table", same("t"), **some(rng, margin=list(range(1, len(names) + 1)))),
    ]
    if len(names) < 3:
        tested = columns if len(names) == 2 and rng.random() < 0.5 else [same("t")]
        field = rng.choice(["observed", "expected", "residuals", "stdres"])
        test = call("chisq_test", *tested, **some(rng, correct=[False]))
        steps += [assigned("s", test), same("s"), (f"s${field}", f"s.{field}")]
    return steps


def testing(rng):
    size, paired = rng.choice([4, 5, 7, 9, 12, 20, 35, 49, 60]), rng.random() < 0.5
    steps = [vector(rng, "x", size), vector(rng, "y", size if paired else rng.randint(3, 55))]
    samples = [same("x"), same("y")][: 2 if paired else rng.randint(1, 2)]
    shared = some(rng, alternative=ALTERNATIVES, conf_level=LEVELS)
    location = shared | some(rng, mu=[1, -0.5]) | ({"paired": True} if paired else {})
    steps += [
        call("t_test", *samples, **location, **some(rng, var_equal=[True])),
        call("wilcox_test", *samples, **location, **some(rng, exact=[False], correct=[False], conf_int=[True])),
    ]
    for method in ("pearson", "kendall", "spearman") * paired:
        steps.append(call("cor_test", *samples, method=method, **shared, **some(rng, exact=[False], continuity=[True])))
    return steps


def comparing(rng):
    table, response, factors = rng.choice(DESIGNS)
    factors, given = rng.sample(factors, rng.randint(1, min(2, len(factors)))), {"data": same(table)}
    one_way = formula(f"{response} ~ {factors[0]}")
    centre = some(rng, center=[same("mean"), same("median")])
    levene = call("leveneTest", formula(f"{response} ~ {' * '.join(factors)}"), **given, **centre)
    return [
        assigned("fit", call("aov", formula(f"{response} ~ {rng.choice([' + ', ' * ']).join(factors)}"), **given)),
        same("fit"),
        call("summary", same("fit")),
        call("TukeyHSD", same("fit"), **some(rng, which=factors, ordered=[True], conf_level=LEVELS)),
        call(rng.choice(["coef", "anova", "confint", "summary_lm"]), same("fit")),
        call("kruskal_test", one_way, **given),
        call(rng.choice(["t_test", "wilcox_test"]), one_way, **given),
        (f"car::{levene[0]}", levene[1]),
    ]


def draw(rng):
    return [Step(*pair) for pair in rng.choice([describing, counting, testing, testing, comparing])(rng)]
