"""Random formulas: every operator, with transformations, bases and factors, through `lm` and `model_matrix`."""

from tools.transcripts import Step

# For each table: positive numeric columns, then expressions that are factors.
TABLES = {
    "mtcars": (["mpg", "disp", "hp", "drat", "wt", "qsec"], ["factor(cyl)", "factor(am)", "ordered(gear)"]),
    "iris": (["Sepal.Length", "Sepal.Width", "Petal.Length", "Petal.Width"], ["Species"]),
    "airquality": (["Ozone", "Solar.R", "Wind", "Temp", "Day"], ["factor(Month)"]),
    "swiss": (["Fertility", "Agriculture", "Examination", "Education", "Catholic"], []),
    "CO2": (["conc", "uptake"], ["Type", "Treatment"]),
    "penguins": (["bill_len", "bill_dep", "flipper_len", "body_mass"], ["species", "island", "sex"]),
    "quakes": (["long", "depth", "mag", "stations"], []),
    "infert": (["age", "stratum", "pooled.stratum"], ["education", "as.factor(induced)"]),
}
_TRANSFORMS = [
    "log({})", "sqrt({})", "I({}^2)", "I(1/{})", "I({0} - mean({0}, na.rm=TRUE))", "scale({})", "log({}, 2)",
    "ns({}, df=3)", "bs({}, df=4)", "ns({}, 2)", "poly({}, 2, raw=TRUE)", "cut({}, 3)", "I({}/1e3)",
    "I({0} > median({0}, na.rm=TRUE))", "pmax({0} - median({0}, na.rm=T), 0)", "I(-{}^-.5)", "exp(-{}/1000)",
]  # fmt: skip


def variable(rng, numeric, factors):
    if factors and rng.random() < 0.35:
        return rng.choice(factors)
    column = rng.choice(numeric)
    return rng.choice(_TRANSFORMS).format(column) if rng.random() < 0.3 else column


def expression(rng, variables, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(variables)
    left, right = (expression(rng, variables, depth - 1) for _ in range(2))
    if rng.random() < 0.1:
        return f"({left} + {right})^{rng.choice((2, 2, 3))}"
    text = left + rng.choice((" + ", "+", " + ", " * ", "*", ":", " : ", "/", " %in% ", " - ")) + right
    return f"({text})" if rng.random() < 0.3 else text


def draw_formula(rng, depth=2):
    """A table's name, a formula on it, and its numeric predictors."""
    table = rng.choice(list(TABLES))
    response, *numeric = rng.sample(TABLES[table][0], len(TABLES[table][0]))
    # One expression for each column, so that near-collinear pairs do not leave the digits to rounding noise.
    pool = [variable(rng, [column], []) for column in numeric] + TABLES[table][1]
    right = expression(rng, rng.sample(pool, min(4, len(pool))), rng.randint(1, depth))
    right = rng.choice(("{}",) * 8 + ("{} - 1", "0 + {}", "{} + 0", f"{{}} + offset({numeric[0]}/10)")).format(right)
    return table, f"{rng.choice((response, response, f'log({response})'))} ~ {right}", numeric


def draw(rng):
    table, formula, numeric = draw_formula(rng, depth=3)
    if rng.random() < 0.1:
        dot = rng.choice((".", ". - {}", ".:{}", "{} * .", ".^2", "(.) + I({}^2)")).format(numeric[0])
        table, formula = (
            (table, f"{formula.partition(' ~')[0]} ~ {dot}") if table in ("iris", "swiss") else (table, formula)
        )
    kind = rng.choice(("contr.treatment",) * 5 + ("contr.sum", "contr.helmert", "contr.SAS"))
    change = rng.choice((f". ~ . - {numeric[0]}", f"~ . * {numeric[-1]}", "sqrt(.) ~ (.)^2", ". ~ . - 1"))
    return [
        Step(f'options(contrasts = c("{kind}", "contr.poly"))', f'options(contrasts=["{kind}", "contr.poly"])'),
        Step(f"fit <- lm({formula}, data = {table})", f'fit = lm("{formula}", data={table})'),
        Step("formula(fit)", "formula(fit)"),
        Step("fit$call", "fit.call"),
        Step("round(head(model.matrix(fit), 2), 6)", "np.round(head(model_matrix(fit), 2), 6)"),
        Step(f"update(formula(fit), {change})", f'update(formula(fit), "{change}")'),
        Step("coef(fit)", "coef(fit)"),
    ]
