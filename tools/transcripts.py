"""Transcripts: lines of R, their Python ports, and what R printed.

### name           a case. With ` ~` after the name, numbers may differ by 0.1% or a unit of the last place,
                   because an optimiser's stopping point decides them. With ` ±`, signs may differ.
                   With ` ≈`, R integrates at random, and numbers may differ by 0.5% or 0.002.
R>  line           what R runs
>>> line           its port, run after `from rmodels import *` with `np`, `pd` and the shipped tables defined.
                   A case that starts with `from rmodels.base import *` works on R's values.
  | text           a line that R printed
  W words          words of a warning
  E words          words of an error
"""

import ast
import contextlib
import io
import json
import os
import re
import subprocess
import tempfile
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

import rmodels

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "tests" / "transcripts"
TABLES = {path.stem for path in (ROOT / "rmodels" / "datasets").glob("*.csv")}
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]\d+)?)")


@dataclass
class Step:
    r: str
    python: str = ""
    text: str = ""
    warnings: list[str] = field(default_factory=list)
    error: str = ""


@dataclass
class Case:
    name: str
    steps: list[Step] = field(default_factory=list)


def read(path):
    cases = []
    for line in path.read_text(encoding="utf-8").split("\n"):
        mark, text = line[:4].strip(), line[4:]
        if mark == "###":
            cases.append(Case(text))
        elif mark == "R>":
            cases[-1].steps.append(step := Step(text))
        elif mark == ">>>":
            step.python = text
        elif mark == "|":
            step.text += text + "\n"
        elif mark == "W":
            step.warnings.append(text)
        elif mark == "E":
            step.error = text
    return cases


def write(path, heading, cases):
    lines = [f"# {heading}"]
    for case in cases:
        lines += ["", f"### {case.name}"]
        for step in case.steps:
            lines += [f"R>  {step.r}", f">>> {step.python}", *(f"  | {line}" for line in step.text.splitlines())]
            lines += [f"  W {words}" for words in step.warnings] + [f"  E {step.error}"] * bool(step.error)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def run_in_r(cases, **variables):
    """Fill in what R prints for each step, and return R's version. `variables` go into R's environment."""
    with tempfile.TemporaryDirectory() as folder:
        lines, results = Path(folder, "lines.json"), Path(folder, "results.json")
        lines.write_text(json.dumps([[step.r for step in case.steps] for case in cases]))
        command = [os.environ.get("RSCRIPT", "Rscript"), ROOT / "tools" / "run_cases.R", lines, results]
        subprocess.run(command, check=True, cwd=ROOT, stdout=subprocess.DEVNULL, env=os.environ | variables)
        found = json.loads(results.read_text(encoding="utf-8"))
    for case, outcomes in zip(cases, found["cases"]):
        for step, outcome in zip(case.steps, outcomes):
            step.text = "".join(line + "\n" for line in outcome["lines"])
            step.warnings = list(dict.fromkeys(_first_line(each) for each in outcome["warnings"]))
            step.error = _first_line(outcome["error"])
    return found["version"]


def _first_line(message):
    return message.strip().partition("\n")[0].strip()


def replay(case):
    """The first step whose port disagrees with R, and what it gave instead; or None."""
    scope = {name: getattr(rmodels, name) for name in rmodels.__all__} | {"np": np, "pd": pd}
    words = {word for step in case.steps for word in re.findall(r"\w+", step.python)}
    scope |= {name: rmodels.data(name) for name in TABLES & words}
    saved = rmodels.options()
    try:
        with tempfile.TemporaryDirectory() as folder:
            for number, step in enumerate(case.steps):
                text, warned, error = _run(step, scope, Path(folder, f"line{number}.py"))
                if step.error or error:
                    if not (step.error and isinstance(error, rmodels.RModelsError) and step.error in str(error)):
                        return step, f"{error!r}\n" if error else text
                elif not all(words in warned for words in step.warnings):
                    return step, f"{text}warnings: {warned}\n"
                elif not _agrees(step.text, text, case.name[-1]):
                    return step, text
    finally:
        rmodels.options(saved)
    return None


def _run(step, scope, path):
    """Run a line from a real file, so that `Call:` lines can find its source."""
    is_statement = isinstance(ast.parse(step.python).body[0], ast.Assign | ast.ImportFrom)
    path.write_text(step.python if is_statement else f"_value = {step.python}", encoding="utf-8")
    printed, error = io.StringIO(), None
    with contextlib.redirect_stdout(printed), warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", rmodels.RModelsWarning)
        warnings.simplefilter("error", RuntimeWarning)
        try:
            exec(compile(path.read_text(encoding="utf-8"), str(path), "exec"), scope)
            if not is_statement and step.text and scope["_value"] is not None:
                rmodels.rprint(scope["_value"])
        except Exception as failure:
            error = failure
    return printed.getvalue(), "\n".join(str(each.message) for each in raised), error


def _agrees(expected, actual, leniency):
    if leniency == "±":
        return re.sub(r"(?<!e)-", " ", expected).split() == re.sub(r"(?<!e)-", " ", actual).split()
    if leniency == "≈":
        return numbers_close(expected.replace("<", ""), actual.replace("<", ""), 5e-3, 2e-3)
    return numbers_close(expected, actual) if leniency == "~" else expected == actual


def numbers_close(expected, actual, relative=1e-3, absolute=0.0):
    wanted, got = _NUMBER.split(expected), _NUMBER.split(actual)
    if [words.split() for words in wanted[::2]] != [words.split() for words in got[::2]]:
        return False
    return all(
        abs(float(a) - float(b)) <= max(relative * abs(float(a)), absolute, 1.01 * _last_place(a))
        for a, b in zip(wanted[1::2], got[1::2])
    )


def _last_place(number):
    digits, _, exponent = number.partition("e")
    return 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2])) if exponent or "." in digits else 0.0
