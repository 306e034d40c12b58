"""The reference as Markdown: a page for each area, and an index from R's names to ours."""

import inspect
import re

import rmodels

# The first prefix that fits a name's module gives its page.
AREAS = {
    "models.glm.famil": "Families", "models.smoothers": "Smoothers", "models.kernel": "Smoothers",
    "models": "Models", "verbs": "Verbs", "tidying": "Verbs", "inference": "Inference", "comparisons": "Comparisons",
    "resampling": "Resampling", "selection": "Selection", "diagnostics": "Diagnostics", "plots": "Plots",
    "hypothesis": "Tests", "distributions": "Probability", "printing": "Printing", "errors": "Errors", "": "Data",
}  # fmt: skip
PUBLIC = {name: getattr(rmodels, name) for name in sorted(rmodels.__all__, key=str.casefold)}


def area(value):
    if isinstance(value, type) and not issubclass(value, Exception):
        return "Results"
    return next(AREAS[start] for start in AREAS if value.__module__.startswith(f"rmodels.{start}"))


def pages():
    """The text of each area's page, by its path in the site."""
    texts = {}
    for name, value in PUBLIC.items():
        path = f"reference/{area(value).lower()}.md"
        texts[path] = texts.get(path, f"# {area(value)}\n") + f"\n::: rmodels.{name}\n"
    return texts


def counterpart(text):
    """The words of a docstring that name the R function, and that name with its package."""
    found = re.search(r" \((?P<owner>\w+)'s? `(?P<name>[^`]+)`[^)]*\)", text)
    found = found or re.search(r" \(`(?P<name>[^`]+)` in R's package (?P<owner>\w+)\)", text)
    found = found or re.search(r"(: (?=R))?(?P<owner>R)'s `(?P<name>[^`]+)`", text)
    if found is None:
        return None
    aside = "" if found[0].startswith("R") else found[0]  # within a sentence, the words have to stay
    return aside, f"`{found['name']}`" + f" ({found['owner']})" * (found["owner"] != "R")


def index():
    """Tables of R's names beside ours, one for each initial letter."""
    rows = []
    for name, function in PUBLIC.items():
        if not isinstance(function, type):
            summary = " ".join(inspect.getdoc(function).partition("\n\n")[0].split())
            aside, in_r = counterpart(summary)
            what = summary.replace(aside, "").replace("|", r"\|")
            rows.append(f"| {in_r} | [`{name}`][rmodels.{name}] | {what} |\n")
    tables = {}
    for row in sorted(rows, key=str.casefold):
        letter = re.search(r"\w", row)[0].upper()
        tables[letter] = tables.get(letter, f"\n## {letter}\n\n| R | rmodels | What it does |\n|---|---|---|\n") + row
    return "".join(tables.values())
