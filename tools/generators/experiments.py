"""Random factorial experiments in blocks, some with rows lost, and their analyses."""

import re
from itertools import product

from tools.transcripts import Step

LENIENCY = "~"
_STRATA = [
    "y ~ a * b + Error(s/a)", "y ~ a * b + Error(s/(a * b))", "y ~ a * b + Error(s)", "y ~ g * a + Error(s/a)",
    "y ~ x + a + Error(s)", "y ~ g * a * b + Error(s/(a * b))", "y ~ a + b + Error(s + s:b)",
]  # fmt: skip
_TERMS = ["a", "a + b", "a * b", "s + a * b", "a * b * g", "b + g * a", "a/b"]
_ALIASED = ["g + s + a", "a * x + I(x/3 + 2)", "a + b + I(a == 'lo')", "s + g * b", "a * b + x"]
_TESTS = [
    'pairwise.t.test(d$y, d$a, "ADJUST")', 'pairwise.t.test(d$y, d$s, "ADJUST", pool.sd=FALSE, alternative="SIDE")',
    'pairwise.wilcox.test(d$y, d$a, "ADJUST")', 'pairwise.wilcox.test(d$z, d$s, exact=FALSE, alternative="SIDE")',
    "oneway.test(y ~ a, data=d)", "oneway.test(y ~ a * b, data=d, var.equal=TRUE)", "bartlett.test(y ~ s, data=d)",
    "bartlett.test(d$z, d$a)", 'var.test(y ~ g, data=d, alternative="SIDE")', "var.test(d$y, d$z, 2, conf.level=0.9)",
]  # fmt: skip


def step(r):
    python = (
        re.sub(r"^(\w+) <- ", r"\1 = ", r).replace("TRUE", "True").replace("FALSE", "False").replace("NULL", "None")
    )
    python = re.sub(
        r"((?:cbind\(.*?\)|\w+|log\(\w+\)) ~ .*?)(?=, data=)", r'"\1"', re.sub(r"d\$(\w)", r'd["\1"]', python)
    )
    return Step(r, re.sub(r"(?<=[a-z])\.(?=[a-z][a-z.]*[(=])", "_", python))


def _table(rng, lost):
    first = rng.choice((["hi", "lo"], ["ctl", "hi", "lo"], ["absent", "hi", "lo", "moderately.high"]))
    blocks, second = [f"s{at}" for at in range(rng.choice((4, 6, 8)))], rng.choice((["F", "M"], ["e", "n", "w"]))
    rows = list(product(blocks, first, second))
    rows = rng.sample(rows, len(rows) - lost)
    unit, centre, effect = rng.choice((0.01, 1, 1, 100)), rng.choice((0, 10, 300)), rng.choice((0.2, 1, 3))
    shifts = {level: effect * rng.gauss(0, 1) for level in blocks + first + second}
    columns = dict(zip("sab", map(list, zip(*rows)))) | {
        "g": ["pq"[int(row[0][1]) % 2] for row in rows],
        "x": [round(rng.uniform(1, 9), 2) for _ in rows],
        "y": [round(unit * (centre + sum(map(shifts.get, row)) + rng.gauss(0, 1)), 7) for row in rows],
        "z": [round(shifts[row[1]] + rng.gauss(0, 2), 1) for row in rows],
    }
    r = ", ".join(f"{name} = c({str(values)[1:-1]})" for name, values in columns.items())
    return Step(f"d <- data.frame({r}, stringsAsFactors = TRUE)", f"d = pd.DataFrame({columns})")


def _power(rng):
    given = {
        "n": rng.randint(4, 90), "delta": round(rng.uniform(0.2, 1.5), 2), "sd": rng.choice((1, 1.5, 2.2)),
        "sig.level": rng.choice((0.01, 0.05, 0.1)), "power": rng.choice((0.6, 0.8, 0.95)),
    } | {rng.choice(("n", "n", "delta", "sd", "power")): "NULL"}  # fmt: skip
    design, side = rng.choice(("two.sample", "one.sample", "paired")), rng.choice(("two.sided", "one.sided"))
    numbers = ", ".join(f"{name}={value}" for name, value in given.items())
    return f'power.t.test({numbers}, type="{design}", alternative="{side}", strict={rng.choice(("TRUE", "FALSE"))})'


def draw(rng):
    lost, terms = rng.choice((0, 0, 1, 3)), rng.choice(_TERMS)
    tables = f'model.tables(fit, "{rng.choice(("means", "effects"))}", se={rng.choice(("TRUE", "FALSE"))})'
    law, test = f"{rng.randint(2, 12)}, {rng.randint(3, 80)}", rng.choice(("Pillai", "Wilks", "Hotelling", "Roy"))
    lines = rng.choice((
        [f"fit <- aov({rng.choice(_STRATA)}, data=d)", "summary(fit)", "fit", "coef(fit)"],
        [f"fit <- aov({rng.choice(_STRATA[:4])}, data=d)", "summary(fit)", "fit" if lost else "model.tables(fit)"],
        [f"fit <- aov(y ~ {terms}, data=d)", tables],
        [f"fit <- aov(y ~ {terms}, data=d)", "dummy.coef(fit)", *["SPLIT"] * ("/" not in terms)],
        [f"fit <- lm(y ~ {rng.choice(_ALIASED)}, data=d)", "alias(fit)"],
        [f"fit <- manova(cbind(y, z) ~ {terms}, data=d)", "fit", f'summary(fit, test="{test}")', "summary.aov(fit)"],
        rng.sample(_TESTS, 3) + ["friedman.test(z ~ a | s, data=d, subset=FIRST)"] * (not lost),
        [_power(rng), f"qtukey({rng.choice((0.9, 0.95, 0.99))}, {law})", f"ptukey({rng.uniform(1, 6):.2f}, {law})"],
    ))  # fmt: skip
    steps = [_table(rng, lost)]
    for line in lines:
        adjustment, side = (
            rng.choice(("holm", "bonferroni", "BH", "none")),
            rng.choice(("two.sided", "less", "greater")),
        )
        made = step(line.replace("ADJUST", adjustment).replace("SIDE", side))
        if line == "SPLIT":
            made = Step("summary(fit, split=list(a=list(first=1)))", 'summary(fit, split={"a": {"first": 1}})')
        first = "b %in% c('F', 'e')"
        steps.append(Step(made.r.replace("FIRST", first), made.python.replace("FIRST", f'"{first}"')))
    return steps
