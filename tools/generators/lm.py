"""Random linear models with weights, subsets and missing rows, and the verbs on them."""

from tools.generators.formula import draw_formula
from tools.transcripts import Step

_VERBS = [
    ("fit",), ("summary(fit)",), ("summary(fit)",), ("anova(fit)",), ("confint(fit)",), ("vcov(fit)",),
    ("logLik(fit)",), ("AIC(fit)",), ("BIC(fit)",), ("extractAIC(fit)",), ("deviance(fit)",), ("sigma(fit)",),
    ("nobs(fit)",), ("head(fitted(fit))",), ("coef(summary(fit))",),
    ("confint(fit, level=0.995)",), ("round(tail(resid(fit)), 6)", "np.round(tail(resid(fit)), 6)"),
    ("logLik(fit, REML=TRUE)", "logLik(fit, REML=True)"),
    ("summary(fit, correlation=TRUE)", "summary(fit, correlation=True)"),
    ("print(summary(fit), digits=6)", "rprint(summary(fit), digits=6)"),
    ("predict(fit, head(TABLE, 3))",),
    ('predict(fit, tail(TABLE, 3), interval="pred", level=0.9)',),
    ("predict(fit, head(TABLE, 2), se.fit=TRUE)", "predict(fit, head(TABLE, 2), se_fit=True)"),
    ('predict(fit, head(TABLE, 2), type="terms", se.fit=TRUE)',
     'predict(fit, head(TABLE, 2), type="terms", se_fit=True)'),
    ('head(predict(fit, interval="conf"), 3)',),
    ("head(predict(fit, se.fit=TRUE)$se.fit)", "head(predict(fit, se_fit=True).se_fit)"),
    ("anova(update(fit, . ~ 1, data=na.omit(TABLE)), update(fit, data=na.omit(TABLE)))",
     'anova(update(fit, ". ~ 1", data=TABLE.dropna()), update(fit, data=TABLE.dropna()))'),
]  # fmt: skip


def draw(rng):
    table, formula, numeric = draw_formula(rng)
    column = rng.choice(numeric)
    extras = {
        "subset": rng.choice((f"{column} > quantile({column}, 0.2, na.rm = TRUE)", "-c(3, 7)", "seq(1, 31, by = 3)")),
        "weights": rng.choice((f"1/{column}", f"as.numeric({column} > min({column}, na.rm = TRUE))")),
    }
    chosen = {name: text for name, text in extras.items() if rng.random() < 0.25}
    exclude = rng.random() < 0.2
    r = "".join(f", {name} = {text}" for name, text in chosen.items()) + ', na.action = "na.exclude"' * exclude
    python = "".join(f', {name}="{text}"' for name, text in chosen.items()) + ', na_action="na.exclude"' * exclude
    setting = rng.choice(("digits=7",) * 4 + ("digits=4", "digits=10", "scipen=5", f"width={rng.randint(30, 120)}"))
    steps = [
        Step(f"options({setting})", f"options({setting})"),
        Step(f"fit <- lm({formula}, data = {table}{r})", f'fit = lm("{formula}", data={table}{python})'),
    ]
    return steps + [Step(*(line.replace("TABLE", table) for line in (v[0], v[-1]))) for v in rng.sample(_VERBS, 4)]
