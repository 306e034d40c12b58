"""Random calls of the distribution functions, and random draws after a seed."""

from tools.generators.glmnet import call
from tools.transcripts import Step


def size(rng):
    return float(f"{10 ** rng.uniform(-1, 3):.3g}")


def parameters(rng, name):
    chance = rng.choice([round(rng.random(), 3)] * 8 + [0, 1])
    return {
        "norm": [round(rng.gauss(0, 3), 2), size(rng)],
        "logis": [round(rng.gauss(0, 3), 2), size(rng)],
        "unif": [-size(rng), size(rng)],
        "binom": [int(size(rng) * 3), chance],
        **{each: [size(rng)] for each in ("t", "chisq", "pois", "exp")},
        **{each: [size(rng), size(rng)] for each in ("f", "gamma", "beta")},
    }[name]


def draw_sample(rng):
    count, replace = rng.choice([1, 5, 40, 250, 3000]), rng.random() < 0.5
    options = {"replace": replace}
    if rng.random() < 0.5:
        options["prob"] = (f"1:{count} %% 7", f"np.arange(1, {count + 1}) % 7")
    return call("sample", count, rng.randint(1, max(1, count * 3 // 4)), to="x", **options)


def draw(rng):
    name = rng.choice(["norm", "logis", "unif", "binom", "t", "chisq", "pois", "exp", "f", "gamma", "beta"])
    kind, values = rng.choice("dpqr"), parameters(rng, name)
    if rng.random() < 0.3:
        values = [list(pair) for pair in zip(values, parameters(rng, name))]
    options = {"ncp": round(rng.uniform(0, 5), 1)} if name in ("t", "chisq", "f", "beta") and kind == "r" else {}
    options = options if rng.random() < 0.2 else {}
    if kind == "r":
        draws = draw_sample(rng) if rng.random() < 0.15 else call(f"r{name}", 50_000, *values, to="x", **options)
        return [call("set_seed", rng.randint(-999, 999)), draws, Step("head(x)", "x[:6]"), call("runif", 1)]
    if kind == "d":
        options["log"] = rng.random() < 0.3
    else:
        options |= {"lower_tail": rng.random() < 0.5, "log_p": rng.random() < 0.3}
    if kind == "q":
        points = [0, -size(rng), -1e-9, -0.7] if options["log_p"] else [0, 1, 1e-9, round(rng.random(), 3)]
    elif name in ("binom", "pois"):
        points = [0, -1, int(size(rng)), int(size(rng))]
    else:
        points = [0, -size(rng), size(rng), round(rng.random(), 3)]
    return [call(kind + name, points, *values, to="x", **options), Step("x", "x")]
