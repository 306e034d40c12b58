"""The `rmodels` command: port an R script, run a script as Rscript does, check it against slides, or fit one model."""

import argparse
import gc
import sys
import traceback
import warnings
from collections.abc import Sequence
from pathlib import Path

from rmodels.base.control import NotPorted
from rmodels.cli.check import differences
from rmodels.cli.fit import fit_file
from rmodels.cli.script import Script, printed_lines, run_statements, saving_figures
from rmodels.errors import RModelsError
from rmodels.reading.source import read_text
from rmodels.version import __version__

_DIFFERENT, _FAILED = 1, 2


def _port(arguments: argparse.Namespace) -> int:
    from rmodels.cli.port import port_files

    return port_files(arguments.scripts, arguments.output, arguments.force)


def _run(arguments: argparse.Namespace) -> int:
    arguments.running = Script.read(arguments.script)
    with saving_figures(Path("Rplots.pdf").absolute()):
        list(run_statements(arguments.running, arguments.arguments, arguments.echo))  # each runs as it is reached
    return 0


def _check(arguments: argparse.Namespace) -> int:
    expected = read_text(arguments.expected, None, arguments.encoding)
    arguments.running = Script.read(arguments.script)
    with saving_figures(None):
        printed = printed_lines(arguments.running, arguments.arguments)
    found = differences(expected, printed, arguments.running, arguments.expected, arguments.exact)
    for paragraph in found:
        print(paragraph)
    print(f"{len(found)} difference{'s' * (len(found) > 1)}" if found else "The output matches.")
    return _DIFFERENT if found else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="rmodels", description="Regression with R's formulas and R's output.")
    parser.add_argument("--version", action="version", version=f"rmodels {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    port = commands.add_parser(
        "port", help="turn R or R Markdown into Python; exits 0, 1 if lines are left, 2 on error"
    )
    port.add_argument("scripts", type=Path, nargs="+", metavar="script")
    port.add_argument("-o", "--output", type=Path, help="the file to write; the default ends in .py, or .ipynb")
    port.add_argument("--force", action="store_true", help="overwrite a file that is there")
    port.set_defaults(action=_port)

    run = commands.add_parser("run", help="run a script in Python or R as Rscript does; figures go to Rplots.pdf")
    run.add_argument("script", type=Path)
    run.add_argument("arguments", nargs="*", help="passed to the script; put -- before any that start with -")
    run.add_argument("--echo", action="store_true", help="also print each line behind '> '")
    run.set_defaults(action=_run)

    check = commands.add_parser(
        "check", help="compare a script's output with R's; exits 0, 1 if it differs, 2 on error"
    )
    check.add_argument("script", type=Path)
    check.add_argument("expected", type=Path, help="text saved from R or pasted from slides")
    check.add_argument("arguments", nargs="*", help="passed to the script")
    check.add_argument("--exact", action="store_true", help="overlook nothing, not even spacing")
    check.add_argument("--encoding", help="of the expected text, where it cannot be told")
    check.set_defaults(action=_check)

    fit = commands.add_parser("fit", help="print the summary of a model fitted to a file")
    fit.add_argument("formula", help='such as "headcirc ~ gestage"; a smooth goes to gam, and a bar to lmer')
    fit.add_argument("file")
    fit.add_argument("--family", help="such as binomial, for a glm, gam or glmer")
    fit.add_argument("--sep", help="the separator, where the file is ambiguous")
    fit.add_argument("--dec", help="the decimal mark")
    fit.add_argument("--skip", type=int, help="lines above the header")
    fit.add_argument("--fileEncoding", "--encoding", help="such as cp1252 or gbk")
    fit.set_defaults(action=fit_file)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if argv is None:  # the process is ours, and the collector need never look through the libraries again
        gc.freeze()
    parser = _parser()
    # Unknown words, as after an option, belong to the script.
    arguments, rest = parser.parse_known_args(argv)
    if rest and (not hasattr(arguments, "arguments") or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    arguments.arguments = [*getattr(arguments, "arguments", ()), *rest]
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", dict)(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print(f"Warning message:\n{message}", file=sys.stderr)
            return arguments.action(arguments)
    except (Exception, NotPorted) as error:
        _report(error, getattr(arguments, "running", None))
        return _FAILED


def _report(error: BaseException, script: Script | None) -> None:
    """Say what went wrong, and at which lines of the script."""
    sys.stdout.flush()
    for frame in traceback.extract_tb(error.__traceback__):
        if script and frame.filename == script.filename and (number := script.numbers[(frame.lineno or 1) - 1]):
            print(f"{script.path}:{number}: {script.shown[number - 1].strip()}", file=sys.stderr)
    is_worded = isinstance(error, RModelsError | OSError | NotPorted)
    message = f"Error: {error}\n" if is_worded else "".join(traceback.format_exception_only(error))
    print(message, end="", file=sys.stderr)
