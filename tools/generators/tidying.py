"""broom's tables for every kind of model and test, on random tables, formulas and arguments."""

import re

from tools.transcripts import Step

LENIENCY = "~"
# For each table: numeric columns with the response first, a factor, and a binary response.
TABLES = {
    "mtcars": (["mpg", "wt", "hp", "qsec", "disp"], "factor(cyl)", "am"),
    "iris": (["Sepal.Length", "Petal.Length", "Sepal.Width", "Petal.Width"], "Species", "I(Sepal.Length > 5.8)"),
    "airquality": (["Ozone", "Temp", "Wind", "Solar.R"], "factor(Month)", "I(Ozone > 30)"),
    "quakes": (["stations", "mag", "depth", "lat"], "cut(long, 3)", "I(stations > 30)"),
}
INTERVALS = ["", ", conf.int = TRUE", ", conf.int = TRUE, conf.level = 0.8"]
NEW = ", newdata = head({table}, 4)"
# For each kind: its package, its fit, and the arguments of tidy, glance and augment, where broom has them.
KINDS = {
    "lm": (
        "stats", "lm(<{y} ~ {x} + {g}>, data = {table})", [*INTERVALS, ", conf.int = TRUE, exponentiate = TRUE"], [""],
        ["", NEW, ", se_fit = TRUE", NEW + ', interval = "prediction", conf.level = 0.9', ', interval = "conf"'],
    ),
    "weighted": ("stats", "lm(<log({y}) ~ {x}>, data = {table}, weights = <abs({z})>)", INTERVALS, [""], ["", NEW]),
    "zero-weights": ("stats", "lm(<{y} ~ {x}>, data = {table}, weights = <1 * ({z} > {z}[2])>)", [""], [""], [""]),
    "aliased": ("stats", "lm(<{y} ~ {x} + I(2 * {x}) + {z} - 1>, data = {table})", INTERVALS, [""], [""]),
    "summary": ("stats", "summary(lm(<{y} ~ {x} * {z}>, data = {table}))", INTERVALS, [""], []),
    "responses": ("stats", "lm(<cbind({y}, {z}) ~ {x}>, data = {table})", INTERVALS, [], []),
    "glm": (
        "stats", 'glm(<{b} ~ {x}>, family = "binomial", data = {table})',
        [*INTERVALS, ", conf.int = TRUE, exponentiate = TRUE"], [""],
        ["", ', type.residuals = "pearson", se_fit = TRUE', NEW + ', type.predict = "response", se_fit = TRUE'],
    ),
    "gamma": ("stats", 'glm(<{y} ~ {x} + {z}>, family = Gamma("log"), data = {table})', INTERVALS, [""], ["", NEW]),
    "gam": (
        "mgcv", "gam(<{y} ~ {z} + s({x})>, data = {table})", ["", ", parametric = TRUE, conf.int = TRUE"], [""],
        ["", NEW],
    ),
    "gam-gamma": (
        "mgcv", 'gam(<{y} ~ s({x}, k = 5)>, family = Gamma("log"), data = {table})', [""], [""],
        ["", ', type.predict = "response", type.residuals = "pearson"'],
    ),
    "nls": (
        "stats", "nls(<{y} ~ a + b * log(abs({x}))>, data = {table}, start = list(a = 1, b = 1))", INTERVALS, [], [NEW]
    ),
    "rlm": ("MASS", "rlm(<{y} ~ {x} + {z}>, data = {table})", INTERVALS, [""], ["", ", se_fit = TRUE", NEW]),
    "aov": ("stats", "aov(<{y} ~ {g} + {x}>, data = {table})", ["", ", intercept = TRUE"], [""], []),
    "tukey": ("stats", "TukeyHSD(aov(<{y} ~ {g}>, data = {table}))", [""], [], []),
    "anova": ("stats", "anova(lm(<{y} ~ {x} * {g}>, data = {table}))", [""], [], []),
    "comparison": ("stats", "anova(lm(<{y} ~ {g}>, data = {table}), lm(<{y} ~ 1>, data = {table}))", [""], [], []),
    "deviance": ("stats", 'anova(glm(<{b} ~ {x} + {z}>, family = "binomial", data = {table}))', [""], [], []),
    "Anova": ("car", "Anova(lm(<{y} ~ {x} + {g}>, data = {table}))", [""], [], []),
    "drop1": ("stats", 'drop1(lm(<{y} ~ {x} + {g}>, data = {table}), test = "F")', [""], [], []),
    "coeftest": ("lmtest", "coeftest(lm(<{y} ~ {x} + {z}>, data = {table}))", INTERVALS, [], []),
    "bptest": ("lmtest", "bptest(lm(<{y} ~ {x} + {z}>, data = {table}))", [""], [""], []),
    "t": ("stats", "t.test(<{x} ~ {b}>, data = {table})", [""], [""], []),
    "cor": ("stats", "cor.test(<~ {x} + {y}>, data = {table})", [""], [], []),
    "kruskal": ("stats", "kruskal.test(<{y} ~ {g}>, data = {table})", [""], [], []),
    "levene": ("car", "leveneTest(<{y} ~ {g}>, data = {table})", [""], [], []),
    "prcomp": ("stats", "prcomp(<~ {y} + {x} + {z}>, data = {table})", [', "pcs"'], [], []),
    "loess": ("stats", "loess(<{y} ~ {x}>, data = {table})", [], [], ["", ", se_fit = TRUE", NEW]),
    "regsubsets": ("leaps", "regsubsets(<{y} ~ {x} + {z} + {g}>, data = {table})", [""], [], []),
}  # fmt: skip


def step(line):
    """A line of R, with <> around R text, and its port."""
    parts = re.split(r"<((?:~|[\w(]).*?)>(?=[,)])", line)
    ported = [f'"{part}"' if at % 2 else _ported(part) for at, part in enumerate(parts)]
    return Step("".join(parts), "".join(ported))


def _ported(code):
    code = code.replace(" = ", "=").replace(" <- ", " = ").replace("TRUE", "True").replace("list(", "dict(")
    return re.sub(r"(?<=[a-z])\.(?=[a-z]+[=(])", "_", code)


def shown(verb, arguments):
    """The first rows of a table, as a data frame without row names."""
    call = step(f"{verb}(fit{arguments})")
    return Step(
        f"print(head(as.data.frame(suppressWarnings({call.r})), 4), digits = 5, row.names = FALSE)",
        f"rprint(head({call.python}, 4), digits=5, row_names=False)",
    )


def draw(rng, kind=None, table=None):
    table = table or rng.choice(list(TABLES))
    (y, *numeric), g, b = TABLES[table]
    x, z = rng.sample(numeric, 2)
    package, fit, *verbs = KINDS[kind or rng.choice(list(KINDS))]
    first = step("fit <- " + fit.format(table=table, y=y, x=x, z=z, g=g, b=b))
    first.r = f"library(broom); library({package}); {first.r}"
    chosen = [(verb, rng.choice(each)) for verb, each in zip(("tidy", "glance", "augment"), verbs) if each]
    return [first, *(shown(verb, arguments.format(table=table)) for verb, arguments in chosen)]
