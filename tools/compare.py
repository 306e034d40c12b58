"""Draw fresh random cases, run them in real R and in rmodels, and show where they differ.

usage: python -m tools.compare AREA [--count N] [--seed N] [--show N]
AREA is a module in tools/generators. Needs Rscript on PATH, or named in $RSCRIPT.
"""

import argparse
import copy
import difflib
import importlib
import random
import sys
from collections import Counter

from tools import transcripts


def verdict(case):
    """Identical, close (by the generator's LENIENCY, which ends the case's name) or different."""
    miss = transcripts.replay(transcripts.Case("exact", case.steps))
    if miss is None:
        return "identical", None
    miss = transcripts.replay(case) if case.name[-1] in "~±≈" else miss
    return "close" if miss is None else "different", miss


def decided_by_noise(misses):
    """The names of the cases where R disagrees with itself on the missed line, under other BLAS kernels or
    when the last bits of the data change.
    """
    noisy = set()
    for change in ({"OPENBLAS_CORETYPE": "Nehalem"}, {"NUDGE": "4.5e-16"}, {"NUDGE": "-2.3e-16"}) if misses else ():
        again = copy.deepcopy([case for case, _ in misses])
        transcripts.run_in_r(again, **change)
        noisy |= {case.name for (case, step), rerun in zip(misses, again) if step not in rerun.steps}
    return noisy


def show(case, step, actual):
    print(f"### {case.name}")
    for each in case.steps[: case.steps.index(step) + 1]:
        if each is step or " = " in each.python[:20] or each.python.startswith(("options", "set_seed")):
            print(f">>> {each.python[:400]}")
    expected = f"error: {step.error}\n" if step.error else step.text
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), n=0, lineterm="")
    print(*(line + "$" for line in list(lines)[2:16]), *(f"R warns: {each}" for each in step.warnings), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("area")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=10, help="how many differences to print")
    arguments = parser.parse_args()
    generator = importlib.import_module(f"tools.generators.{arguments.area}")
    rng = random.Random(arguments.seed)
    leniency = getattr(generator, "LENIENCY", "")
    cases = [transcripts.Case(f"{at} {leniency}".strip(), generator.draw(rng)) for at in range(arguments.count)]
    transcripts.run_in_r(cases)
    for case in cases:  # what follows a failed assignment would only say that its name is unknown
        failed = [at for at, step in enumerate(case.steps) if step.error and "<-" in step.r]
        del case.steps[min(failed, default=len(case.steps)) + 1 :]
    verdicts = [(case, *verdict(case)) for case in cases]
    noisy = decided_by_noise([(case, miss[0]) for case, _, miss in verdicts if miss])
    counts = Counter()
    for case, name, miss in verdicts:
        name = "rounding noise" if case.name in noisy else name
        counts[name] += 1
        if name == "different" and counts[name] <= arguments.show:
            show(case, *miss)
    print(", ".join(f"{counts[name]} {name}" for name in ("identical", "close", "rounding noise", "different")))
    return bool(counts["different"])


if __name__ == "__main__":
    sys.exit(main())
