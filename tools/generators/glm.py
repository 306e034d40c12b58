"""Random generalized linear models of every family and link, and the verbs on them."""

import re

from tools.transcripts import Step

# For each table: positive responses, counts, binomial responses, numeric predictors, factors.
_TABLES = {
    "mtcars": (["mpg", "qsec"], ["carb", "gear"], ["am", "vs", "I(mpg > 19)", "cbind(carb, 8 - carb)"],
               ["wt", "hp", "drat", "disp"], ["factor(cyl)"]),
    "infert": (["age"], ["parity"], ["case", "cbind(induced, 2 - induced)", "education"],
               ["stratum", "pooled.stratum"], ["factor(spontaneous)"]),
    "airquality": (["Ozone", "Wind"], ["Ozone", "Solar.R"], ["I(Ozone > 40)", "factor(Wind < 9)"],
                   ["Temp", "Day"], ["factor(Month)"]),
    "esoph": (["I(ncontrols + 1)"], ["ncases"], ["cbind(ncases, ncontrols)"],
              ["as.numeric(agegp)"], ["alcgp", "tobgp"]),
    "swiss": (["Fertility"], ["Examination"], ["I(Fertility > 70)", "cbind(Examination, 50)"],
              ["Agriculture", "Education", "Catholic"], ["I(Infant.Mortality > 20)"]),
    "penguins": (["body_mass", "bill_dep"], ["body_mass"], ["sex"], ["bill_len", "flipper_len"], ["species", "island"]),
}  # fmt: skip
_FAMILIES = [
    (0, "gaussian", ["identity", "log", "inverse"]), (0, "Gamma", ["inverse", "log", "identity"]),
    (0, "inverse.gaussian", ["1/mu^2", "log", "inverse"]), (1, "poisson", ["log", "sqrt", "identity"]),
    (1, "quasipoisson", ["log", "sqrt"]), (2, "binomial", ["logit", "probit", "cloglog", "cauchit"]),
    (2, "binomial", ["logit"]), (2, "quasibinomial", ["logit", "probit"]),
]  # fmt: skip
_VERBS = [
    "fit", "summary(fit)", "summary(fit)", "summary(fit, dispersion=2, correlation=TRUE)", "anova(fit)",
    'anova(fit, test="TEST")', 'anova(fit, test="TEST", dispersion=1.5)', "confint(fit)",
    "confint(fit, 1, level=0.9)", 'confint(fit, test="Rao")', "confint.default(fit)", "vcov(fit)", "logLik(fit)",
    "BIC(fit)", "extractAIC(fit, k=3)", "sigma(fit)", "nobs(fit)", "head(fitted(fit))", "head(weights(fit))",
    'head(weights(fit, "working"))', 'head(resid(fit, "RESIDUAL"))', 'head(resid(fit, "RESIDUAL"))',
    "predict(fit, head(TABLE, 3))", "predict(fit, head(TABLE, 3), se.fit=TRUE)",
    'predict(fit, tail(TABLE, 2), type="response", se.fit=TRUE)',
    "predict(fit, head(TABLE, 1), se.fit=TRUE)", 'predict(fit, head(TABLE, 2), type="terms", se.fit=TRUE)',
    'anova(update(fit, ". ~ 1", data=na.omit(TABLE)), update(fit, data=na.omit(TABLE)), test="TEST")',
    'anova(update(fit, data=na.omit(TABLE)), update(fit, ". ~ 1", data=na.omit(TABLE)))',
]  # fmt: skip


def port(line):
    """A line of R as Python."""
    line = re.sub(r"na\.omit\((\w+)\)", r"\1.dropna()", line).replace("TRUE", "True").replace(" <- ", " = ")
    line = re.sub(r"(confint|se|inverse|cv|set)\.(default|fit|gaussian|glm|seed)", r"\1_\2", line)
    return line.replace("$", ".").replace("boot::", "")


def _predictors(rng, numeric, factors):
    x, other, group = rng.choice(numeric), rng.choice(numeric), rng.choice(factors)
    return rng.choice((
        x, f"0 + {x}", f"{x} + {other}", f"{x} + {group}", f"{group} + log({x})",
        f"{x} * {group}", f"poly({x}, 2) + {group}", f"ns({x}, df = 2)", f"0 + {group} + {x}",
        f"{x} + I(2 * {x}) + {group}", f"{group} + offset(log({x})/50)",
    ))  # fmt: skip


def draw(rng):
    table = rng.choice(list(_TABLES))
    *responses, numeric, factors = _TABLES[table]
    kind, family, links = rng.choice(_FAMILIES)
    link = rng.choice(links)
    family += rng.choice(("", "()")) if link == links[0] else f'(link="{link}")'
    formula = f"{rng.choice(responses[kind])} ~ {_predictors(rng, numeric, factors)}"
    column = rng.choice(numeric)
    extras = {
        "weights": rng.choice((f"1 + round({column})%%3", f"round({column})%%3")),
        "subset": rng.choice((f"which({column} > quantile({column}, 0.1, na.rm = TRUE))", "-c(3, 7)")),
    }
    chosen = {name: text for name, text in extras.items() if rng.random() < 0.2}
    r = "".join(f", {name} = {text}" for name, text in chosen.items())
    python = "".join(f', {name}="{text}"' for name, text in chosen.items())
    if rng.random() < 0.15:
        r, python = r + ', na.action = "na.exclude"', python + ', na_action="na.exclude"'
    if rng.random() < 0.1:
        r, python = r + ", control = list(epsilon = 1e-04)", python + ', control={"epsilon": 1e-04}'
    lines = rng.sample(_VERBS, 4)
    if "subset" not in chosen and table not in ("airquality", "penguins") and rng.random() < 0.4:
        lines += [f"set.seed({rng.randint(1, 99)})", f"boot::cv.glm(TABLE, fit, K={rng.choice((3, 5, 10, 13))})$delta"]
    words = {
        "TABLE": table,
        "TEST": rng.choice(("Chisq", "F", "Rao", "Cp", "LRT")),
        "RESIDUAL": rng.choice(("deviance", "pearson", "working", "response", "partial")),
    }
    lines = [re.sub("|".join(words), lambda found: words[found[0]], line) for line in lines]
    fit = Step(
        f"fit <- glm({formula}, family = {family}, data = {table}{r})",
        f'fit = glm("{formula}", family={port(family)}, data={table}{python})',
    )
    # After a fit that fails, both sides go on with a plain one.
    fallback = Step(f"fit <- glm({column} ~ 1, data = {table})", f'fit = glm("{column} ~ 1", data={table})')
    return [fallback, fit, *(Step(line, port(line)) for line in lines)]
