"""Every recorded transcript replays as R printed it."""

import pytest

from tools import transcripts

CASES = [
    pytest.param(case, id=f"{path.stem}-{case.name.split()[0]}")
    for path in sorted(transcripts.FOLDER.glob("*.txt"))
    for case in transcripts.read(path)
]


@pytest.mark.parametrize("case", CASES)
def test_port_prints_what_r_printed(case):
    assert any(step.text or step.error or step.warnings for step in case.steps), "run tools/record.py"
    if miss := transcripts.replay(case):
        step, actual = miss
        pytest.fail(f">>> {step.python}\nR:\n{step.error or step.text}{step.warnings or ''}\nrmodels:\n{actual}")
