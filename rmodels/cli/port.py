"""`rmodels port`: write each R script's port to a file, and list the lines that are left."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rmodels.errors import ArgumentError, RModelsError
from rmodels.porting import documents, port
from rmodels.porting.session import read_script


def port_files(scripts: Sequence[Path], output: Path | None, force: bool) -> int:
    """The exit status is the worst of them all: 0, 1 if a line is unported, or 2 if a script has no port at all."""
    if output and len(scripts) > 1:
        raise ArgumentError("-o names one file, so it takes one script")
    return max(_port_file(script, output or _beside(script), force) for script in scripts)


def _beside(script: Path) -> Path:
    return script.with_suffix(".ipynb" if documents.is_document(script) else ".py")


def _port_file(script: Path, output: Path, force: bool) -> int:
    try:
        if documents.is_document(script):
            ported = documents.port_document(read_script(script), script.parent, output.suffix.lower())
        else:
            ported = port(read_script(script), script.parent)
        if output.exists() and output.samefile(script):
            raise ArgumentError("the port would overwrite the script itself")
        if output.exists() and not force:
            raise ArgumentError(f"{output} is there already: give --force to overwrite it")
        output.write_text(ported.text, encoding="utf-8", errors="backslashreplace")
    except (RModelsError, OSError) as error:
        print(f"Error: {script}: {error}", file=sys.stderr)
        return 2
    for mark in ported.marks:
        print(f"{script}:{mark.line}: {mark.reason} (the port {'stops here' if mark.stops else 'skips this'})")
    count = len(ported.marks)
    print(f"Wrote {output}" + (f", with {count} line{'s' * (count > 1)} left to port by hand." if count else "."))
    return int(count > 0)
