"""Draw each picture of the README and the manual by running the code that its page shows above it.

usage: python -m tools.draw_figures [PAGE ...]
"""

import doctest
import re
import sys
from pathlib import Path

import matplotlib.pyplot as plt

import rmodels

ROOT = Path(__file__).resolve().parent.parent
CODE_OR_PICTURE = re.compile(r"^```(?:python|pycon)\n(?P<code>.*?)^```|^!\[[^\]]*\]\((?P<picture>[^)]+)\)", re.M | re.S)
PAGES = [page for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")] if "\n![" in page.read_text("utf-8")]


def figures(page):
    """Run a page's code from the top, and give each picture's path with the figure that was drawn last before it."""
    names = {name: getattr(rmodels, name) for name in rmodels.__all__}
    for found in CODE_OR_PICTURE.finditer(page.read_text(encoding="utf-8")):
        if code := found["code"]:
            exec(doctest.script_from_examples(code) if code.startswith(">>>") else code, names)
        elif found["picture"]:
            if not plt.get_fignums():
                raise ValueError(f"no code in {page.name} draws {found['picture']}")
            yield page.parent / found["picture"], plt.gcf()
            rmodels.graphics_off()


if __name__ == "__main__":
    plt.switch_backend("agg")
    for page in map(Path, sys.argv[1:] or PAGES):
        plt.rcParams["figure.figsize"] = (10, 4) if page.name == "README.md" else (7.5, 6.5)
        for path, figure in figures(page):
            figure.savefig(path, dpi=90)
