"""Write docs/reference.md from the public functions' signatures and docstrings.

usage: python -m tools.reference
"""

import inspect
import re
from pathlib import Path

import rmodels

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"
# The first prefix that fits a function's module gives its heading.
AREAS = {
    "models.glm.famil": "Families", "models.smoothers": "Smoothers", "models.kernel": "Smoothers",
    "models.components": "Principal components", "models": "Models", "verbs": "Verbs", "tidying": "Verbs",
    "inference": "Inference and influence", "comparisons": "Comparisons", "resampling": "Resampling",
    "selection": "Selection", "diagnostics": "Diagnostics", "plots": "Plots",
    "hypothesis": "Tests", "distributions": "Probability", "printing": "Printing", "": "Data",
}  # fmt: skip
HEADING = """# Reference

Each R function and ours. `help(lm)` has the arguments' meanings and an example, and the pages in [models](models)
have the methods. The verbs take each model's own arguments, under R's names.
"""


def signature(name, function):
    def shown(parameter):
        default = parameter.default
        text = str(parameter.replace(annotation=parameter.empty, default=parameter.empty))
        return text if default is parameter.empty else f"{text}={getattr(default, '__name__', None) or repr(default)}"

    return f"{name}({', '.join(map(shown, inspect.signature(function).parameters.values()))})".replace("'", '"')


def counterpart(text):
    """The words of a docstring that name the R function, and that name with its package."""
    found = re.search(r" \((?P<owner>\w+)'s? `(?P<name>[^`]+)`[^)]*\)", text)
    found = found or re.search(r" \(`(?P<name>[^`]+)` in R's package (?P<owner>\w+)\)", text)
    found = found or re.search(r"(: (?=R))?(?P<owner>R)'s `(?P<name>[^`]+)`", text)
    if found is None:
        return None
    aside = "" if found[0].startswith("R") else found[0]  # within a sentence, the words have to stay
    return aside, f"`{found['name']}`" + f" ({found['owner']})" * (found["owner"] != "R")


def page():
    rows = {heading: [] for heading in AREAS.values()}
    for name in sorted(rmodels.__all__, key=str.casefold):
        function = getattr(rmodels, name)
        if callable(function) and not isinstance(function, type):
            summary = " ".join(inspect.getdoc(function).partition("\n\n")[0].split())
            written, in_r = counterpart(summary)
            area = next(AREAS[start] for start in AREAS if function.__module__.startswith(f"rmodels.{start}"))
            what = summary.replace(written, "").replace("|", r"\|")
            rows[area].append(f"| {in_r} | `{signature(name, function)}` | {what} |\n")
    table = "\n## {}\n\n| R | rmodels | What it does |\n|---|---|---|\n{}"
    return HEADING + "".join(table.format(heading, "".join(lines)) for heading, lines in rows.items())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
