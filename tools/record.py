"""Record what R prints for the `R>` lines of tests/transcripts, in place.

usage: python -m tools.record [AREA ...]      needs Rscript on PATH, or named in $RSCRIPT
"""

import sys

from tools import transcripts

for path in sorted(transcripts.FOLDER.glob("*.txt")):
    if path.stem in sys.argv[1:] or len(sys.argv) == 1:
        cases = transcripts.read(path)
        version = transcripts.run_in_r(cases)
        transcripts.write(path, f"Recorded from {version} by tools/record.py", cases)
        print(f"{path.name}: {len(cases)} cases")
