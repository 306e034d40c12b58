"""Random additive models on simulated data: every basis, method and family, and the verbs on the result."""

import json
import math

from tools.transcripts import Step

LENIENCY = "~"

_SMOOTHS = [
    *["s({0})"] * 4, "s({0}, k = 6)", "s({0}, k = 15)", 's({0}, bs = "cr")', 's({0}, bs = "cr", k = 5)',
    's({0}, bs = "ts")', 's({0}, bs = "cs")', 's({0}, bs = "cc")', 's({0}, bs = "ps")', "s({0}, k = 4, fx = TRUE)",
    's({0}, bs = "ps", m = c(1, 1), k = 8)', "s({0}, m = 1)", "s({0}, m = 3)", "s({0}, by = u, k = 6)",
    "f + s({0}, by = f, k = 5)", "s({0}, sp = 0.5)",
]  # fmt: skip
_SURFACES = [
    "s(x, z)", "s(x, z, k = 12)", "te(x, z)", "te(x, z, k = c(3, 4))", 'te(x, z, bs = c("tp", "ps"), k = 4)',
    "s(x) + s(z) + ti(x, z, k = 4)", "ti(x) + ti(z) + ti(x, z)", "s(x, k = 6) + te(x, z, k = 4)",
    "s(x, k = 6) + s(x, z, k = 15)", "te(x, z, v, k = 3)", "te(x, z, by = u, k = 3)",
]  # fmt: skip
_EXTRAS = [*[""] * 5, " + v", " + f", " + f * v", ' + s(g, bs = "re")', " + offset(v/4)", ' + s(g, v, bs = "re")']
# The family as both languages write it, and its response.
_FAMILIES = [
    *[("gaussian", "y")] * 8, *[("poisson", "count")] * 2, *[("binomial", "yes")] * 2,
    ("binomial", "cbind(hits, 8 - hits)"), ('binomial(link="probit")', "yes"), ("quasipoisson", "count"),
    ('binomial(link="cloglog")', "cbind(hits, 8 - hits)"), ('Gamma(link="log")', "size"), ("Gamma", "size"),
    ('gaussian(link="log")', "size"), ("quasibinomial", "cbind(hits, 8 - hits)"),
    ('inverse_gaussian(link="log")', "size"), ('poisson(link="sqrt")', "count"),
]  # fmt: skip
_OPTIONS = [
    *[("", "")] * 8, (", gamma = 1.4", ", gamma=1.4"), (", select = TRUE", ", select=True"),
    (", weights = w", ', weights="w"'), (", subset = v > 0.1", ', subset="v > 0.1"'),
]  # fmt: skip
_VERBS = [
    ("fit", "fit"),
    ("AIC(fit)", "AIC(fit)"),
    ("logLik(fit)", "logLik(fit)"),
    ("anova(fit)", "anova(fit)"),
    ("round(head(residuals(fit)), 3)", "np.round(head(residuals(fit)), 3)"),
    ('round(head(residuals(fit, "pearson")), 3)', 'np.round(head(residuals(fit, "pearson")), 3)'),
    ('predict(fit, d[2:4, ], "response", se.fit = TRUE)', 'predict(fit, d.iloc[1:4], "response", se_fit=True)'),
    ("round(vcov(fit, freq = TRUE)[1, 1], 5)", "round(vcov(fit, freq=True).iloc[0, 0], 5)"),
]


def _poisson(rng, mean):
    count, total = 0, rng.expovariate(1)
    while total < mean:
        count, total = count + 1, total + rng.expovariate(1)
    return count


def _row(rng, bend, strength):
    x, z, u, v = rng.random(), rng.gauss(10, 2), rng.uniform(0.5, 2), rng.random()
    f, g = rng.randrange(3), rng.randrange(7)
    eta = strength * (math.sin(bend * x) + 0.08 * (z - 10) ** 2 * x - 0.3 + 0.2 * f * x + 0.3 * math.sin(g))
    eta = min(eta, 2.5)
    chance = 1 / (1 + math.exp(-eta))
    return {
        "x": round(x, 3), "z": round(z, 1), "u": round(u, 2), "v": round(v, 2), "f": "abc"[f], "g": "ghijklm"[g],
        "w": rng.randint(1, 4), "y": round(5 + eta + rng.gauss(0, 0.5), 3), "count": _poisson(rng, math.exp(1.5 + eta)),
        "yes": int(rng.random() < chance), "hits": sum(rng.random() < chance for _ in range(8)),
        "size": round(math.exp(1 + eta / 2) * rng.gammavariate(12, 1 / 12), 3),
    }  # fmt: skip


def _table(rng, count):
    bend, strength = rng.uniform(1, 9), rng.uniform(0.3, 1.2)
    rows = [_row(rng, bend, strength) for _ in range(count)]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    if rng.random() < 0.15:
        columns["x"][rng.randrange(5, count)] = None
    text = ", ".join(
        f"{name} = c({json.dumps(values)[1:-1].replace('null', 'NA')})" for name, values in columns.items()
    )
    return Step(f"library(mgcv); d <- data.frame({text}, stringsAsFactors = TRUE)", f"d = pd.DataFrame({columns})")


def draw(rng):
    family, response = rng.choice(_FAMILIES)
    table = _table(rng, rng.randint(150, 300) if response == "yes" else rng.randint(70, 200))
    terms = " + ".join(rng.choice(_SMOOTHS).format(name) for name in rng.sample("xz", rng.randint(1, 2)))
    formula = f"{response} ~ {rng.choice(_SURFACES) if rng.random() < 0.25 else terms}{rng.choice(_EXTRAS)}"
    method, (r_options, options) = rng.choice(["GCV.Cp", "GCV.Cp", "REML", "REML", "ML"]), rng.choice(_OPTIONS)
    if "select" in options:  # it adds a penalty, which would need a second sp
        formula = formula.replace(", sp = 0.5", "")
    r_rest = f'{family.replace("_", ".")}, d, method = "{method}"{r_options})'
    rest = f'{family}, d, method="{method}"{options})'
    steps = [
        table,
        Step(f"fit <- gam({formula}, {r_rest}", f"fit = gam({formula!r}, {rest}"),
        Step("summary(fit)", "summary(fit)"),
        *(Step(*verb) for verb in rng.sample(_VERBS, 2)),
    ]
    if rng.random() < 0.15:
        smaller = f"{response} ~ I(x^2) + s(z, k = 3, fx = TRUE)"
        steps.append(Step(f"anova(gam({smaller}, {r_rest}, fit)", f"anova(gam({smaller!r}, {rest}, fit)"))
    return steps
