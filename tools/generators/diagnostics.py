"""Diagnostics of random lm and glm fits to the shipped tables."""

from tools.transcripts import Step

# A table: its positive responses, other numeric columns, factors, a column to weight by, and a subset.
TABLES = {
    "mtcars": ("mpg hp qsec", "wt disp drat", "factor(cyl) factor(am) factor(gear)", "wt", "mpg < 31"),
    "iris": ("Sepal.Length Petal.Length", "Sepal.Width Petal.Width", "Species", "Sepal.Width", "Sepal.Width > 2.8"),
    "swiss": ("Fertility Agriculture", "Examination Education Catholic", "I(Catholic>50)", "Education", "Education<20"),
    "airquality": ("Ozone Wind", "Solar.R Temp Day", "factor(Month)", "Temp", "Day < 15"),
    "trees": ("Volume Height", "Girth", "I(Girth>13)", "Girth", "Height > 64"),
    "LifeCycleSavings": ("sr pop75", "pop15 dpi ddpi", "I(pop15>35)", "pop15", "ddpi < 10"),
    "ToothGrowth": ("len", "dose", "supp", "dose", "len > 6"),
    "CO2": ("uptake", "conc", "Type Treatment", "conc", "conc > 100"),
    "attitude": ("rating advance", "complaints privileges learning raises", "I(critical>75)", "raises", "raises > 50"),
}
GLMS = (
    ("am ~ wt + hp", "binomial", "mtcars"),
    ("vs ~ mpg + factor(am)", "binomial", "mtcars"),
    ("case ~ spontaneous * induced + education", "binomial", "infert"),
    ("cbind(ncases, ncontrols) ~ agegp + alcgp", "binomial", "esoph"),
    ("cbind(ncases, ncontrols) ~ tobgp + alcgp", "quasibinomial", "esoph"),
    ("breaks ~ wool * tension", "poisson", "warpbreaks"),
    ("breaks ~ wool + tension", "quasipoisson", "warpbreaks"),
    ("carb ~ wt + hp + offset(log(gear))", "poisson", "mtcars"),
    ("Ozone ~ Wind + Temp + Solar.R", "Gamma", "airquality"),
    ("Volume ~ Girth + Height", "gaussian", "trees"),
)
MEASURES = "hatvalues rstandard rstudent studres stdres cooks.distance dffits dfbeta dfbetas covratio"


def both(r, python=None):
    """A step whose port, unless given, differs only in its spelling."""
    if python is None:
        python = r.replace("TRUE", "True").replace("FALSE", "False").replace("$", ".")
        for name in ("cooks.distance", "influence.measures", "lm.influence", "shapiro.test", "white.adjust", "n.max"):
            python = python.replace(name, name.replace(".", "_"))
    return Step(r, python)


def linear_fit(rng):
    table = rng.choice(list(TABLES))
    responses, numeric, factors, weight, subset = TABLES[table]
    variables = rng.sample(numeric.split(), rng.randint(1, len(numeric.split())))
    forms = ("{}", "{}", "{}", "log({})", "poly({}, 2)", "I({}/10)")
    terms = [(rng.choice(forms) if name != "Solar.R" else "{}").format(name) for name in variables]
    terms += rng.sample(factors.split(), rng.randint(len(terms) < 2, 1))
    if rng.random() < 0.25:
        terms[-2:] = [" * ".join(terms[-2:])]
    traits = {name for name, chance in (("aliased", 0.08), ("weights", 0.25), ("subset", 0.2)) if rng.random() < chance}
    if "aliased" in traits:
        terms += [variables[0], f"I(2 * {variables[0]})"]
    formula = f"{rng.choice(responses.split())} ~ {' + '.join(terms)}"
    given = {"weights": f"1/{weight}", "subset": subset}
    extras = [(name, text) for name, text in given.items() if name in traits]
    r = "".join(f", {name} = {text}" for name, text in extras)
    python = "".join(f', {name}="{text}"' for name, text in extras)
    if table == "airquality" and rng.random() < 0.5:
        r, python = r + ', na.action = "na.exclude"', python + ', na_action="na.exclude"'
        traits.add("excluded")
    step = Step(f"fit <- lm({formula}, data = {table}{r})", f'fit = lm("{formula}", data={table}{python})')
    return step, traits, table, variables


def hypotheses(rng):
    texts = []
    for first in rng.sample((1, 2), rng.randint(1, 2)):
        start, middle = rng.choice(("", "2*", "-", "0.5 * ", "11 ")), rng.choice((" = ", " + 1 = ", " - 3 = 0.1*"))
        texts.append((start, first, middle, rng.choice((0, 0, -1.5, 2)) if "*" not in middle else None))
    r = [
        f'paste0("{a}", names(coef(fit))[{at + 1}], "{b}", {"names(coef(fit))[1]" if c is None else c})'
        for a, at, b, c in texts
    ]
    python = [
        f'"{a}" + coef(fit).index[{at}] + "{b}" + {"coef(fit).index[0]" if c is None else repr(str(c))}'
        for a, at, b, c in texts
    ]
    extra = rng.choice(("", "", ', test = "Chisq"', ', test = "F"', ", vcov = vcovHC"))
    return Step(
        f"linearHypothesis(fit, c({', '.join(r)}){extra})", f"linearHypothesis(fit, [{', '.join(python)}]{extra})"
    )


def shared_steps(rng):
    kind = rng.choice(("const", "HC0", "HC1", "HC2", "HC3", "HC4", "HC4m", "HC5"))
    return [
        *(both(f"head({name}(fit))") for name in rng.sample(MEASURES.split(), 4)),
        both(f"head(lm.influence(fit)${rng.choice(('hat', 'sigma', 'coefficients', 'wt'))})"),
        both("influence.measures(fit)"),
        Step("invisible(summary(influence.measures(fit)))", "summary(influence_measures(fit))"),
        both(f"outlierTest(fit{rng.choice(('', '', ', cutoff = 0.9', ', cutoff = 20, n.max = 3'))})"),
        both("vif(fit)"),
        both("Anova(fit)"),
        both("Anova(fit, type = 3)"),
        both("coeftest(fit)"),
        both(f'coeftest(fit, vcov = vcovHC(fit, type = "{kind}"))'),
        both(f'vcovHC(fit, type = "{kind}")'),
        hypotheses(rng),
    ]


def linear_steps(rng, traits, table, variables):
    steps = [
        both("shapiro.test(resid(fit))"),
        both(f"shapiro.test(head(rstudent(fit), {rng.randint(7, 14)}))"),
        both(f"bptest(fit{rng.choice(('', ', studentize = FALSE'))})"),
        both("ncvTest(fit)"),
        both('head(rstandard(fit, type = "predictive"))'),
    ]
    if "aliased" not in traits:
        steps.append(both(f'Anova(fit, white.adjust = "hc{rng.randint(0, 4)}", type = {rng.randint(2, 3)})'))
        steps.append(both(f'dwtest(fit, alternative = "{rng.choice(("greater", "two.sided", "less"))}")'))
    if table != "airquality" and "subset" not in traits:
        terms = " + ".join(variables)
        steps.append(Step(f"ncvTest(fit, ~ {terms})", f'ncvTest(fit, "~ {terms}")'))
        steps.append(Step(f"bptest(fit, ~ {terms}, data = {table})", f'bptest(fit, "~ {terms}", data={table})'))
    if "weights" not in traits:  # where R's boxcox leaves the response unweighted
        steps.append(both(f"boxcox(fit, plotit = FALSE, interp = {rng.choice(('TRUE', 'FALSE'))})$y"))
    return steps


def draw(rng):
    load = Step("library(car); library(lmtest); library(sandwich); library(MASS)", "packages = None")
    if rng.random() < 0.3:
        formula, family, table = rng.choice(GLMS)
        size = rng.randint(1, 5)
        fit = Step(
            f"fit <- glm({formula}, family = {family}, data = {table}, subset = -{size})",
            f'fit = glm("{formula}", family={family}, data={table}, subset="-{size}")',
        )
        own = [both(f'Anova(fit, test = "{test}", type = {rng.randint(2, 3)})') for test in ("F", "Wald")]
        own.append(both('head(rstandard(fit, type = "pearson"))'))
    else:
        fit, *facts = linear_fit(rng)
        own = linear_steps(rng, *facts)
    return [load, fit, *rng.sample(shared_steps(rng) + own, 6)]
