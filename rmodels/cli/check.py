"""Compare a script's output with text saved from R or pasted from slides.

Every line of the expected text must appear in the output, in order. The output may have more, because slides
leave things out. Lines are compared as lists of words and numbers, so spacing and the style of quotes do not
matter, and every digit does.
"""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from rmodels.cli.script import PrintedLine, Script
from rmodels.errors import DataError

# Slides also turn R's hyphens into dashes and minus signs.
_PLAIN = str.maketrans(dict.fromkeys('‘’“”"`´', "'") | dict.fromkeys("−–‐‑", "-") | {"—": "---", "\u200b": ""})
_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?|\.[0-9]+|\S")
_PROMPT = re.compile(r"\s*(R?>|>>>)")
_CONTINUATION = re.compile(r"\s*\+(\s|$)")
_OMISSION = re.compile(r"\s*[\[(]?(\.\s*){3,}[\])]?\s*")
_KNITR = re.compile(r"^\s*(##|#>) ?")
_WARNING = re.compile(r"\s*Warning messages?:")

Key = tuple[str, ...]


def _key(line: str) -> Key:
    return tuple(_TOKEN.findall(unicodedata.normalize("NFKC", line.translate(_PLAIN))))


def _output_lines(expected: str) -> list[tuple[int, str]]:
    """The numbered lines that R printed: no commands, warnings, blank lines or marks of omission.

    `+` continues a command only straight after one. Elsewhere it starts a row of `step`'s table.
    """
    kept, in_command, in_warning = [], False, False
    for number, line in enumerate(expected.splitlines(), 1):
        line = _KNITR.sub("", line)
        in_command = bool(_PROMPT.match(line) or (in_command and _CONTINUATION.match(line) and not _is_row(line)))
        in_warning = bool(_WARNING.match(line)) or (in_warning and bool(re.match(r"\d+: |In |  [a-zA-Z]", line)))
        if not (in_command or in_warning or _OMISSION.fullmatch(unicodedata.normalize("NFKC", line))) and _key(line):
            kept.append((number, line))
    return kept


def _is_row(line: str) -> bool:
    """Whether the line ends in numbers with only spaces between them, which R code never does."""
    return bool(re.search(r"\s-?[0-9.]+\s+-?[0-9.]+\s+-?[0-9.]+", line))


def _unmatched(wanted: Sequence[Key], printed: Sequence[Key]) -> list[tuple[int, range]]:
    """Each wanted line outside a longest common subsequence, with the stretch of output where it should be."""
    places: dict[Key, int] = {}
    for position, key in enumerate(printed):
        places[key] = places.get(key, 0) | 1 << position
    # Bit-parallel lengths (Hyyrö 2004): a zero bit j in row i means that output line j adds a match.
    rows = [everything := (1 << len(printed)) - 1]
    for key in wanted:
        matches = rows[-1] & places.get(key, 0)
        rows.append(((rows[-1] + matches) | (rows[-1] - matches)) & everything)
    matched: dict[int, int] = {}
    line, position = len(wanted), len(printed)
    while line and position:
        if rows[line] >> (position - 1) & 1:
            position -= 1
        else:
            line -= 1
            if wanted[line] == printed[position - 1]:
                matched[line] = position = position - 1
    missing = []
    for line in sorted(set(range(len(wanted))) - matched.keys()):
        start = max((matched[other] + 1 for other in matched if other < line), default=0)
        stop = min((matched[other] for other in matched if other > line), default=len(printed))
        missing.append((line, range(start, stop)))
    return missing


def differences(expected: str, printed: list[PrintedLine], script: Script, source: Path, exact: bool) -> list[str]:
    """A paragraph for each difference."""

    def paragraph(number: int | None, wanted: str | None, got: PrintedLine | None, near: int) -> str:
        at = (got or printed[min(near, len(printed) - 1)]).script_line if printed else 1
        shown = [f"{script.path}:{at}: {script.shown[at - 1].strip()}"]
        shown.append("  not in " + str(source) if wanted is None else f"  expected: {wanted}    ({source}:{number})")
        shown.append("  but nothing like it was printed here" if got is None else f"  printed:  {got.text}")
        if got and wanted is not None:
            shown.append(" " * (12 + _first_difference(wanted, got.text, exact)) + "^")
        return "\n".join(shown) + "\n"

    if exact:
        lines, found = expected.splitlines(), []
        matcher = difflib.SequenceMatcher(None, lines, [line.text for line in printed], autojunk=False)
        for tag, start, stop, first, last in matcher.get_opcodes():
            for step in range(0 if tag == "equal" else max(stop - start, last - first)):
                wanted = lines[start + step] if start + step < stop else None
                got = printed[first + step] if first + step < last else None
                found.append(paragraph(start + step + 1, wanted, got, first))
        return found
    numbered, keys = _output_lines(expected), [_key(_KNITR.sub("", line.text)) for line in printed]
    if not numbered:
        raise DataError(f"{source} holds no output to compare with")
    found = []
    for line, stretch in _unmatched([_key(text) for _, text in numbered], keys):
        number, text = numbered[line]
        candidates = {"".join(keys[position]): position for position in reversed(stretch)}
        nearest = difflib.get_close_matches("".join(_key(text)), candidates, n=1, cutoff=0.5)
        found.append(paragraph(number, text, printed[candidates[nearest[0]]] if nearest else None, stretch.start))
    return found


def _first_difference(wanted: str, got: str, exact: bool) -> int:
    """The column of `got` where it first departs from `wanted`."""
    if not exact:
        wanted, got = "".join(wanted.translate(_PLAIN).split()), got.translate(_PLAIN)
    columns = [column for column, character in enumerate(got) if exact or not character.isspace()]
    return next((column for column, character in zip(columns, wanted) if got[column] != character), len(got))
