"""Accuracy on NIST's certified regressions, where a copy of them lies beside the checkout."""

import re
from pathlib import Path

import numpy as np
import pytest

from rmodels import coef, lm

FOLDER = Path(__file__).parents[4] / "shared" / "data" / "nist"
# The correct digits of R 4.5's worst coefficient.
DIGITS_IN_R = {
    "Filip": 8.4, "Longley": 12.9, "NoInt1": 14.7, "NoInt2": 15.0, "Norris": 12.3, "Pontius": 12.0,
    "Wampler1": 9.3, "Wampler2": 13.8, "Wampler3": 9.5, "Wampler4": 8.1, "Wampler5": 6.1,
}  # fmt: skip


@pytest.mark.skipif(not FOLDER.exists(), reason="NIST's files are not part of the project")
@pytest.mark.parametrize("name", DIGITS_IN_R)
def test_at_most_one_digit_fewer_than_r(name):
    text = (FOLDER / f"{name}.dat").read_text()
    certified = np.array(re.findall(r"^\s*B\d+\s+(\S+)", text, re.MULTILINE), dtype=float)
    rows = np.loadtxt(text.splitlines()[60:])
    terms = "x" if name == "Longley" else "x - 1" if "NoInt" in name else f"poly(x, {len(certified) - 1}, raw=TRUE)"
    fit = lm(f"y ~ {terms}", data={"y": rows[:, 0], "x": rows[:, 1:]}, tol=1e-10)
    np.testing.assert_allclose(coef(fit), certified, rtol=10 ** (1 - DIGITS_IN_R[name]))
