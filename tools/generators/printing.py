"""Random vectors, named vectors, factors, matrices and data frames, at random digits and widths."""

from tools.transcripts import Step

_WORDS = ["a", "bb", "low", "Medium", "very high", "é", "東京", "x_1", "a rather long label"]


def numbers(rng, count):
    """R's and Python's text for the same doubles."""
    centre, spread, digits = rng.randint(-9, 11), rng.choice((0, 1, 1, 2, 5, 60)), rng.randint(0, 12)
    texts = [f"{rng.gauss(0.5, 1) * 10 ** (centre + rng.uniform(-spread, spread)):.{digits}e}" for _ in range(count)]
    pairs = [(text, text) for text in texts]
    for special in (("NA", "np.nan"), ("0", "0.0"), ("-Inf", "-np.inf"), ("99999.7", "99999.7")):
        if count > 1 and rng.random() < 0.1:
            pairs[rng.randrange(1, count)] = special
    return _vector(pairs)


def _vector(pairs):
    r, python = (", ".join(side) for side in zip(*pairs))
    return f"c({r})", f"[{python}]"


def column(rng, count):
    kind = rng.choice(("number",) * 6 + ("text", "factor", "logical"))
    if kind == "number":
        return numbers(rng, count)
    words = _WORDS + [f"level{at}" for at in range(9)]
    choices = [("TRUE", "True"), ("FALSE", "False")] if kind == "logical" else [(f'"{w}"',) * 2 for w in words]
    r, python = _vector([rng.choice(choices + [("NA", "None")] * bool(at)) for at in range(count)])
    return (f"factor({r})", f"factor({python})") if kind == "factor" else (r, python)


def value(rng):
    kind, count = rng.choice(("vector", "vector", "named", "matrix", "frame")), rng.randint(1, 14)
    if kind == "vector":
        return column(rng, count)
    if kind == "named":
        r, python = numbers(rng, count)
        r_names, names = _vector([(f'"{rng.choice(_WORDS)}"',) * 2 for _ in range(count)])
        return f"setNames({r}, {r_names})", f"pd.Series({python}, index={names})"
    rows, columns = rng.choice((1, 2, 3, 11)), rng.randint(1, 8)
    if kind == "matrix":
        r, python = numbers(rng, rows * columns)
        return f"matrix({r}, {rows}, byrow=TRUE)", f"np.array({python}).reshape({rows}, -1)"
    cells = [(f"{rng.choice(('v', 'longer_name'))}{at}", *column(rng, rows)) for at in range(columns)]
    r = ", ".join(f"{name} = {text}" for name, text, _ in cells)
    python = ", ".join(f'"{name}": {text}' for name, _, text in cells)
    return f"data.frame({r})", f"pd.DataFrame({{{python}}})"


def draw(rng):
    setting = f"options(digits={rng.choice((7, 7, rng.randint(1, 14)))}, width={rng.choice((80, rng.randint(20, 130)))}"
    setting += f", scipen={rng.choice((0, 0, 0, 3, -2, 100))})"
    return [Step(setting, setting), Step(*value(rng))]
