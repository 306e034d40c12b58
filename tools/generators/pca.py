"""Random uses of prcomp, princomp, eigen and svd, on the shipped tables."""

from tools.generators.smoothers import COLUMNS, both, some, spelled
from tools.transcripts import Step

LENIENCY = "±"


def draw(rng):
    table = rng.choice(sorted(COLUMNS.keys() - {"randu"}))  # in R, its row numbers are stored as names
    names = rng.sample(COLUMNS[table], rng.randint(2, len(COLUMNS[table])))
    steps = [Step(f"d <- {table}[c({', '.join(map(repr, names))})]", f"d = {table}[{names}]")]
    function = rng.choice(["prcomp", "prcomp", "prcomp", "princomp", "princomp", "eigen"])
    if function == "eigen":
        return [*steps, *map(both, ("eigen(cor(d))", "eigen(cov(d))$values", "svd(head(d, 8))"))]
    if function == "prcomp":
        options = some(rng, 0.5, scale=[True]) | some(rng, 0.2, center=[False], rank=[1, 2], tol=[0.3])
        shown = ["pc", "summary(pc)", "head(pc$x)", "pc$center", "pc$scale", "summary(pc)$importance"]
    else:
        options = some(rng, 0.5, cor=[True])
        shown = ["pc", "summary(pc, loadings=TRUE)", "loadings(pc)", "head(pc$scores)", "pc$scale", "pc$sdev"]
    r, python = spelled(options)
    formula = rng.choice(["", "~ .", "~ " + " + ".join(names[::-1])])
    given = (f"{formula}, data = d", f'"{formula}", data=d') if formula else ("d", "d")
    steps.append(Step(f"pc <- {function}({given[0]}{r})", f"pc = {function}({given[1]}{python})"))
    return [*steps, *map(both, shown), both(f"predict(pc, tail({table}, 3))")]
