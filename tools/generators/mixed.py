"""Random mixed models on simulated, unbalanced groups, and the verbs on them."""

import re

from tools.transcripts import Step

LENIENCY = "~"

_FIXED = ["x", "x + f", "x * f", "f * k", "x + I(x^2) + z", "f + z + k", "1", "0 + f + x", "scale(z) + x * k"]
_RANDOM = [
    "(1 | g)", "(1 | g)", "(x | g)", "(x || g)", "(1 | g) + (1 | h)", "(1 | g/k)", "(1 | h) + (x | g)",
    "(1 | g) + (1 | g:f)", "(1 | h) + (0 + x | g)",
]  # fmt: skip
_VERBS = [
    "fit", "summary(fit)", "summary(fit)", "fixef(fit)", "VarCorr(fit)", "logLik(fit)", "BIC(fit)", "anova(fit)",
    "head(coef(fit)$g)", "head(fitted(fit))", "ngrps(fit)", "isSingular(fit)", "Anova(fit, type=3)",
    'drop1(fit, test="Chisq")', 'confint(fit, method="Wald")', "predict(fit, head(d, 3))",
    'predict(fit, head(d, 3), re.form=NA, type="response")', 'head(resid(fit, "pearson"))',
    "head(simulate(fit, 2, seed=1))",
]  # fmt: skip
_LINEAR_VERBS = ["sigma(fit)", 'confint(fit, ".sig01")', "predict(fit, head(d, 3), se.fit=TRUE)"]
# Verbs and fits on which we depart from lme4 on purpose, as docs/models/mixed.md explains.
_DEPARTURES = [("simulate", "weights"), ("predict", "offset"), ("se.fit", r"\|.*\||g/k")]


def port(line):
    line = line.replace("re.form=NA", "re_form=np.nan").replace("se.fit", "se_fit").replace("reduce.", "reduce_")
    return line.replace("TRUE", "True").replace("FALSE", "False").replace("$", ".")


def simulated(rng, response):
    """Steps that make `d`. `response` is the R and the Python of `y`, from the linear predictor `e`."""
    count, groups, others = rng.randint(120, 400), rng.randint(10, 24), rng.randint(6, 9)
    spreads = [round(rng.uniform(0.5, 0.9), 2) for _ in range(5)]
    sizes = {"g": groups, "h": others, "f": 3, "k": 2}
    steps = [Step(f"set.seed({(seed := rng.randint(1, 10**6))})", f"_ = set_seed({seed})")]
    steps += [
        Step(f"{x} <- floor(runif({count}) * {n})", f"{x} = (runif({count}) * {n}).astype(int)")
        for x, n in sizes.items()
    ]
    steps += [
        Step(f"{x} <- {text}", f"{x} = {text}")
        for x, text in (("x", f"rnorm({count})"), ("z", f"runif({count}, 1, 4)"))
    ]
    effects = [
        (groups, "g", ""),
        (groups, "g", " * x"),
        (others, "h", ""),
        (2 * groups, "2 * g + k", ""),
        (3 * groups, "3 * g + f", ""),
    ]
    text = "0.3 * x + 0.2 * f" + "".join(f" + rnorm({n}, 0, {s})[{at}]{by}" for (n, at, by), s in zip(effects, spreads))
    steps.append(Step(f"e <- {text.replace(']', ' + 1]')}", f"e = {text}"))
    steps.append(Step(*(f"y {sign} {each.replace('COUNT', str(count))}" for sign, each in zip(("<-", "="), response))))
    r = "d <- data.frame(y = y, x = x, z = z, g = g, h = h, f = factor(f), k = factor(k))"
    python = "d = pd.DataFrame(dict(y=y, x=x, z=z, g=g, h=h, f=f.astype(str), k=k.astype(str)))"
    return [*steps, Step(r, python)]


def fitting(rng, function, response, options, texts):
    """The step that makes `fit`. `texts` are arguments that hold R text, of which some are used."""
    is_scalar = any(re.match(r"nAGQ=[2-9]", each) for each in options)
    formula = f"{response} ~ {rng.choice(_FIXED)} + {'(1 | g)' if is_scalar else rng.choice(_RANDOM)}"
    texts = {name: text for name, text in texts.items() if rng.random() < 0.2}
    r = "".join(f", {each}" for each in (*options, *(f"{name} = {text}" for name, text in texts.items())))
    python = "".join(f", {each}" for each in (*map(port, options), *(f'{name}="{x}"' for name, x in texts.items())))
    return Step(f"fit <- {function}({formula}, data = d{r})", f'fit = {function}("{formula}", data=d{python})')


def linear(rng, options):
    steps = simulated(rng, ["5 + e + rnorm(COUNT)"] * 2)
    return [*steps, fitting(rng, "lmer", "y", options, {"weights": "z", "subset": "x > -1.5", "offset": "log(z)"})]


def _generalized(rng):
    link = rng.choice(("poisson", "binomial", "binomial", 'binomial("probit")'))
    options = [f"family={link}", *rng.choice(([], [], [], ["nAGQ=0"], ["nAGQ=7"]))]
    response, drawn = "y", ["rpois(COUNT, exp(1 + e / 2))", "rpois(COUNT, np.exp(1 + e / 2))"]
    if link != "poisson":
        response, trials = rng.choice((("y", 1), ("cbind(y, 6 - y)", 6)))
        drawn = [f"rbinom(COUNT, {trials}, plogis(e))"] * 2
    # At its default inner tolerance, lme4's standard errors are off by up to about 1%.
    options.append('control=glmerControl("bobyqa", tolPwrss=1e-13)')
    return [*simulated(rng, drawn), fitting(rng, "glmer", response, options, {"subset": "x > -1.5", "offset": "z/9"})]


def draw(rng):
    if rng.random() < 0.6:
        steps, verbs = linear(rng, rng.choice(([], [], ["REML=FALSE"]))), _VERBS + _LINEAR_VERBS
    else:
        steps, verbs = _generalized(rng), _VERBS
    verbs = [verb for verb in verbs if not any(a in verb and re.search(b, steps[-1].r) for a, b in _DEPARTURES)]
    start = Step("library(lme4); library(car); lmer <- lme4::lmer", "_ = None")
    return [start, *steps, *(Step(line, port(line)) for line in rng.sample(verbs, 3))]
