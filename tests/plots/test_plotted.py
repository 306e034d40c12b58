"""Each panel has R's limits and labels, and every series that R draws. tools/record_plots.R records them."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot

import rmodels
from tools.transcripts import TABLES

CASES = json.loads(Path(__file__).with_name("plotted.json").read_text(encoding="utf-8"))["cases"]


def has_series(ax, series):
    expected = np.array([series["x"], series["y"]], dtype=float).T
    margin = 2e-3 * np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1)  # an optimiser decides the last digits of some
    lines = (line.get_xydata() for line in ax.lines if len(line.get_xydata()) == series["size"])
    return any(np.allclose(points[series["at"]], expected, 0, margin, equal_nan=True) for points in lines)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["python"][:60])
def test_panels_are_r_s(case, tmp_path):
    script = tmp_path / "plot.py"  # labels come from the source
    script.write_text(case["python"], encoding="utf-8")
    tables = {name: rmodels.data(name) for name in TABLES & set(re.findall(r"\w+", case["python"]))}
    exec(compile(case["python"], str(script), "exec"), vars(rmodels) | tables | {"np": np, "__name__": "script"})
    drawn = [ax for number in pyplot.get_fignums() for ax in pyplot.figure(number).axes]
    assert len(drawn) == len(case["panels"])
    for ax, panel in zip(drawn, case["panels"]):
        for shown, wanted in zip((ax.get_xlim(), ax.get_ylim()), np.reshape(panel["limits"], (2, 2))):
            extended = wanted + 0.04 * np.ptp(wanted) * np.array([-1, 1])
            assert shown == pytest.approx(extended, abs=2e-3 * np.ptp(wanted))
        for axis, label in dict(panel["labels"]).items():
            assert {"x": ax.get_xlabel(), "y": ax.get_ylabel()}[axis] == label.strip()
        assert [series for series in panel["series"] if not has_series(ax, series)] == []
