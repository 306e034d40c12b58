"""Random factorial designs, unbalanced and with missing rows, and their marginal means and contrasts."""

import re

from tools.transcripts import Step

LENIENCY = "~"
_MODELS = [
    "lm(y ~ RIGHT, data=d)", "lm(y ~ RIGHT, data=d)", "aov(y ~ RIGHT, data=d)", "lm(y ~ RIGHT, data=d, weights=w)",
    "lm(log(y) ~ RIGHT, data=d)", "lm(sqrt(y) ~ RIGHT, data=d)", "glm(k ~ RIGHT, data=d, family=poisson)",
    "glm(cbind(k, w + 2) ~ RIGHT, data=d, family=binomial)", "glm(y ~ RIGHT, data=d, family=Gamma)",
    "lmer(y ~ RIGHT + (1 | id), data=d)",
]  # fmt: skip
_RIGHT = [
    "a + b", "a * b", "a * b", "a * b + x", "a * x + b", "a + b + factor(n)", "a * factor(n) + b", "a + b + log(x)",
    "a * b + poly(x, 2)", "b * z + a", "a * b * z",
]  # fmt: skip
_MEANS = ["~ a", "~ a", "~ b", "~ a | b", "~ b | a", "~ a * b"]
_OPTIONS = ["", "", "", ', type="response"', ", level=0.9", ', weights="proportional"', ', weights="cells"']
_ADJUSTMENTS = ["tukey", "bonferroni", "holm", "sidak", "scheffe", "none", "fdr", "dunnettx", "hommel"]
_VERBS = [
    "em", "em", "pairs(em)", "pairs(em)", "confint(pairs(em))", 'pairs(em, adjust="ADJUST")', "joint_tests(fit)",
    'confint(em, adjust="ADJUST")', 'summary(pairs(em, reverse=TRUE), infer=TRUE, adjust="ADJUST")', "test(em, null=2)",
    'contrast(em, "trt.vs.ctrl")', 'contrast(em, "eff")', 'contrast(em, "poly")', 'test(pairs(em), side=">")',
    'contrast(em, "consec", adjust="ADJUST")', 'summary(em, type="response", infer=TRUE)', "pairs(regrid(em))",
    "test(pairs(em), joint=TRUE)", 'joint_tests(fit, by="b")', "emmeans(fit, pairwise ~ a | b)",
    'contrast(emmeans(fit, ~ a * b), interaction="pairwise")', 'pairs(emmeans(fit, ~ a * b), simple="b")',
]  # fmt: skip


def step(r):
    """An R line and its port, for lines whose formulas end at a comma or at the last parenthesis."""
    python = re.sub(r"^(\w+) <- ", r"\1 = ", r).replace("TRUE", "True").replace("weights=w", 'weights="w"')
    python = re.sub(r"(?<=[mvr]\()(.*? ~ .*?)(?=, data=)", r'"\1"', python)
    return Step(r, re.sub(r"(?<=fit, )(\w* ?~[^,)]*)", r'"\1"', python))


def draw_table(rng):
    """The steps that make `d`, with the factors a and b."""
    first = rng.choice((["ctl", "hi", "lo"], ["A", "B", "C", "D"], ["p", "q"], ["a-1", "a-2", "b", "c", "dd"]))
    second, size = rng.choice((["F", "M"], ["east", "north", "west"])), rng.randint(45, 90)
    a, b = rng.choices(first, k=size), rng.choices(second, k=size)
    effect, unit, centre = rng.choice((0.1, 0.5, 1.5)), rng.choice((0.01, 1, 1, 100)), rng.choice((10, 10, 300))
    shifts = {level: effect * rng.gauss(0, 1) for level in first}
    columns = {
        "a": a, "b": b, "x": [round(rng.uniform(1, 9), 2) for _ in a], "n": rng.choices((5, 10, 20), k=size),
        "z": rng.choices((0, 1), k=size), "w": rng.choices((1, 2, 3), k=size), "k": rng.choices(range(1, 9), k=size),
        "id": [at % 9 for at in range(size)],
        "y": [round(unit * (centre + shifts[level] + at % 9 / 3 + rng.gauss(0, 1)), 6) for at, level in enumerate(a)],
    }  # fmt: skip
    if rng.random() < 0.25:
        columns["y"][rng.randrange(size)] = None
    r = ", ".join(f"{name} = c({str(values)[1:-1]})" for name, values in columns.items()).replace("None", "NA")
    return [
        Step(f"d <- data.frame({r}, stringsAsFactors = TRUE)", f"d = pd.DataFrame({columns})"),
    ]


def draw(rng):
    right, steps = rng.choice(_RIGHT), draw_table(rng)
    lines = [
        f"fit <- {rng.choice(_MODELS).replace('RIGHT', right)}",
        f"em <- emmeans(fit, {rng.choice(_MEANS)}{rng.choice(_OPTIONS)})",
        *rng.sample(_VERBS, 4),
        *['emtrends(fit, pairwise ~ a, var="x")'] * ("a * x" in right),
    ]
    steps.insert(0, Step("library(emmeans); library(lme4)", "None"))
    return steps + [step(line.replace("ADJUST", rng.choice(_ADJUSTMENTS))) for line in lines]
