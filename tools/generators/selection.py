"""Random searches on the shipped tables: step, drop1, add1, olsrr and regsubsets."""

from tools.transcripts import Step

TABLES = {
    "mtcars": ("mpg", "disp", "hp", "drat", "wt", "qsec", "cyl", "carb", "gear"),
    "swiss": ("Fertility", "Agriculture", "Examination", "Education", "Catholic", "Infant.Mortality"),
    "attitude": ("rating", "complaints", "privileges", "learning", "raises", "critical", "advance"),
    "LifeCycleSavings": ("sr", "pop15", "pop75", "dpi", "ddpi"),
    "USJudgeRatings": ("CONT", "INTG", "DMNR", "DILG", "CFMG", "DECI", "PREP", "FAMI", "ORAL", "WRIT", "PHYS", "RTEN"),
    "iris": ("Sepal.Length", "Sepal.Width", "Petal.Length", "Petal.Width"),
    "rock": ("area", "peri", "shape", "perm"),
    "longley": ("GNP.deflator", "GNP", "Unemployed", "Armed.Forces", "Population", "Employed"),
    "quakes": ("lat", "long", "depth", "mag", "stations"),
    "infert": ("age", "parity", "induced", "spontaneous", "stratum"),
}
FACTORS = {"iris": ["Species"], "infert": ["education"]}
FACTOR_MODELS = (
    ("warpbreaks", "breaks", ("wool", "tension")),
    ("npk", "yield", ("block", "N", "P", "K")),
    ("CO2", "uptake", ("Type", "Treatment", "log(conc)")),
    ("mtcars", "mpg", ("factor(cyl)", "wt", "factor(am)", "poly(hp, 2)")),
    ("iris", "Sepal.Length", ("Species", "Petal.Length", "Sepal.Width")),
)
GLMS = (
    ("infert", "case", "binomial", ("age", "parity", "induced", "spontaneous", "education")),
    ("esoph", "cbind(ncases, ncontrols)", "binomial", ("agegp", "alcgp", "tobgp")),
    ("warpbreaks", "breaks", "poisson", ("wool", "tension")),
    ("warpbreaks", "breaks", "quasipoisson", ("wool", "tension")),
    ("mtcars", "carb", "poisson", ("wt", "hp", "qsec", "drat", "factor(am)")),
    ("mtcars", "mpg", "Gamma", ("wt", "hp", "qsec", "drat", "factor(cyl)")),
    ("swiss", "Fertility", "gaussian", TABLES["swiss"][1:]),
)


def spelled(value, in_r):
    if isinstance(value, bool):
        return str(value).upper() if in_r else str(value)
    if isinstance(value, list):
        items = ", ".join(spelled(item, in_r) for item in value)
        return f"c({items})" if in_r else f"[{items}]"
    if isinstance(value, dict):
        pattern = "{} = {}" if in_r else '"{}": {}'
        items = ", ".join(pattern.format(name, spelled(item, in_r)) for name, item in value.items())
        return f"list({items})" if in_r else f"{{{items}}}"
    return f'"{value}"' if isinstance(value, str) and not (in_r and "~" in value) else str(value)


def call(target, function, first, **options):
    """One call in both languages. `first` is a formula or a variable, and `data` and `family` are variables."""
    lines = []
    for in_r in (True, False):
        arguments = [spelled(first, in_r) if "~" in first else first]
        for name, value in options.items():
            text = value if name in ("data", "family") else spelled(value, in_r)
            is_dotted = in_r and not function.startswith("ols_")
            arguments.append(f"{name.replace('_', '.') if is_dotted else name}={text}")
        lines.append(f"{target and target + (' <- ' if in_r else ' = ')}{function}({', '.join(arguments)})")
    package = {"ols_": "olsrr", "regs": "leaps"}.get(function[:4], "MASS" if function == "stepAIC" else "")
    return Step(f"{package and f'library({package}); '}{lines[0]}", lines[1])


def field(name, *path):
    return Step("$".join((name, *path)), ".".join((name, *path)))


def some(rng, chance=0.35, **choices):
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < chance}


def numeric_model(rng, most=7):
    table = rng.choice(list(TABLES))
    response, *terms = rng.sample(TABLES[table], rng.randint(4, min(most, len(TABLES[table]))))
    terms += FACTORS.get(table, []) * (rng.random() < 0.6)
    rng.shuffle(terms)
    return table, response, terms


def fitted(rng):
    """A fit to some of the terms, and all of them."""
    kind, options = rng.random(), {}
    if kind < 0.35:
        table, response, options["family"], terms = rng.choice(GLMS)
    else:
        table, response, terms = rng.choice(FACTOR_MODELS) if kind < 0.6 else numeric_model(rng, 6)
    used = rng.sample(terms, rng.randint(0, len(terms)))
    right = " + ".join(used) or "1"
    if 2 <= len(used) <= 3 and table != "esoph":
        right = rng.choice((right, right, " * ".join(used), f"({right})^2", f"{right} - 1", "/".join(used[:2])))
    return call("fit", "glm" if options else "lm", f"{response} ~ {right}", **options, data=table), used, terms


def single_terms(rng):
    fit, _, terms = fitted(rng)
    tests = ["F", "Chisq", *(["LRT", "Rao"] if "glm" in fit.r else [])]
    options = some(rng, 0.8, test=tests) | some(rng, 0.2, k=[3, 4.5], scale=[0.5, 2])
    scope = rng.choice(("~ . + " + " + ".join(terms), "~ . + (" + " + ".join(terms[:3]) + ")^2"))
    return [fit, call("", "drop1", "fit", **options), call("", "add1", "fit", scope=scope, **options)]


def steps(rng):
    fit, used, terms = fitted(rng)
    upper = rng.choice(("~ . + " + " + ".join(terms), "~ . + (" + " + ".join(terms[:3]) + ")^2"))
    options = some(rng, 0.7, scope=[upper, upper, {"lower": f"~ {used[0] if used else 1}", "upper": upper}])
    options |= some(rng, direction=["both", "forward", "backward"], k=[1, 3.5, 6]) | some(rng, 0.1, steps=[1, 2])
    search = call("best", rng.choice(("step", "stepAIC")), "fit", **options)
    return [fit, search, field("best"), field("best", "anova")]


def olsrr(rng):
    table, response, terms = numeric_model(rng, 9)
    direction, criterion = rng.choice(("forward", "backward", "both")), rng.choice(("p", "p", "aic", "adj_r2"))
    options = some(rng, progress=[True], details=[True])
    levels = [0.01, 0.05, 0.15, 0.3, 0.6]
    if criterion == "p":
        options |= some(
            rng, 0.7, **dict.fromkeys(("p_enter", "p_remove") if direction == "both" else ("p_val",), levels)
        )
    fit = call("fit", "lm", f"{response} ~ {' + '.join(terms)}", data=table)
    search = call("found", f"ols_step_{direction}_{criterion}", "fit", **options)
    return [fit, search, field("found"), *[field("found", "metrics")] * (direction != "backward")]


def olsrr_subsets(rng):
    table, response, terms = numeric_model(rng, 5)
    fit = call("fit", "lm", f"{response} ~ {' + '.join(terms)}", data=table)
    options = some(rng, 0.2, max_order=[2, 3])
    if rng.random() < 0.3:
        return [fit, call("", "ols_regress", "fit"), call("", "ols_vif_tol", "fit")]
    if rng.random() < 0.4:
        return [fit, call("found", "ols_step_all_possible", "fit", **options), field("found"), field("found", "result")]
    options = options or some(rng, 0.2, include=terms[:1], exclude=terms[1:2], metric=["aic", "predrsq", "cp", "adjr"])
    return [fit, call("found", "ols_step_best_subset", "fit", **options), field("found"), field("found", "metrics")]


def leaps(rng):
    table, response, terms = numeric_model(rng, 12)
    options = some(rng, 0.5, method=["forward", "backward", "exhaustive"], nvmax=[2, 3, 5, 12], nbest=[1, 2, 3])
    options |= some(rng, 0.2, force_in=[1, 2], force_out=[3]) | some(rng, 0.05, intercept=[False])
    search = call("found", "regsubsets", f"{response} ~ {' + '.join(terms)}", data=table, **options)
    fields = [field("table", name) for name in ("which", "rss", "rsq", "adjr2", "cp", "bic")]
    return [search, call("table", "summary", "found"), field("table"), *fields, call("", "coef", "found", id=1)]


def draw(rng):
    return rng.choice((single_terms, steps, steps, olsrr, olsrr, olsrr_subsets, leaps))(rng)
