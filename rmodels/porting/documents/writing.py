"""A ported document as a Jupyter notebook, as Quarto, or as a script."""

import ast
import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from rmodels.errors import ArgumentError
from rmodels.porting.documents.cells import Cell, Code, DocumentPorter, Inline, Listing, Text, commented
from rmodels.porting.documents.reading import Document, Prose, read_document, unquoted
from rmodels.porting.library import Known
from rmodels.porting.python import Line, call, literal
from rmodels.porting.rules import Rule
from rmodels.porting.script import Port, Porter

FORMATS = (".ipynb", ".qmd", ".py")
_FOR_R_ALONE = ("output", "knit", "knitr", "engine", "editor_options", "params", "runtime", "jupyter", "site")
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_TITLES = {"title": "# {}", "subtitle": "## {}", "author": "{}", "date": "{}"}


def is_document(path: Path) -> bool:
    return path.suffix.lower() in (".rmd", ".qmd")


def port_document(source: str, folder: Path | None = None, suffix: str = ".ipynb") -> Port:
    """Translate R Markdown or Quarto into the format that `suffix` names. Only a script has `source_lines`."""
    if suffix not in FORMATS:
        raise ArgumentError(f"a document ports to {', '.join(FORMATS)}, and not to '{suffix}'")
    document = read_document(source)
    ported = DocumentPorter(document if suffix == ".qmd" else _with_title(document), folder, suffix != ".py")
    cells, porter = list(ported.cells()), ported.porter
    porter.marks.sort()
    if suffix == ".py":
        lines = [line for cell in cells for line in (*_script_lines(porter, cell), Line())]
        return porter.written([*porter.heading(), *lines])
    return Port(_quarto(porter, cells, document) if suffix == ".qmd" else _notebook(porter, cells), [], porter.marks)


def _with_title(document: Document) -> Document:
    """The header's title, author and date as prose, where each is on one line and needs no R."""
    given = {key: unquoted(text) for key, text in document.header.items() if "\n" not in text and "`r " not in text}
    text = "\n\n".join(form.format(given[key]) for key, form in _TITLES.items() if given.get(key))
    return document._replace(pieces=[Prose(text, 1), *document.pieces]) if text else document


def _calling(porter: Porter, function: str, *arguments: ast.expr) -> ast.expr:
    made = call(porter.imported(Known(function, None, Rule(module="rmodels.base.documents"))), *arguments)
    porter.needed.update(node.id for node in ast.walk(made) if isinstance(node, ast.Name))
    return made


def _code_lines(porter: Porter, code: Code) -> list[Line]:

    return (
        [Line("", _calling(porter, "new_figures", *map(literal, code.figure_size))), *code.lines]
        if code.starts_figures
        else code.lines
    )


def _script_lines(porter: Porter, cell: Cell) -> list[Line]:
    return _code_lines(porter, cell) if isinstance(cell, Code) else commented(cell)


def _source(porter: Porter, lines: list[Line]) -> str:
    return porter.written(lines).text.rstrip()


def _opening(porter: Porter) -> str:
    """The imports, which can be written only once all else has been, and knitr's size of figure."""
    first = _code_lines(porter, Code([], {}, starts_figures=True))
    return _source(porter, [*porter.heading(), *first])


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def _hides_text(code: Code) -> bool:
    return code.options.get("results") in ("hide", False)


def _quarto(porter: Porter, cells: list[Cell], document: Document) -> str:
    blocks = [block for cell in cells for block in _quarto_blocks(porter, cell)]
    kept = [f"{key}:{text}" for key, text in document.header.items() if key not in _FOR_R_ALONE and "`r " not in text]
    header = "\n".join(["---", *kept, "jupyter: python3", "---"])
    return "\n\n".join([header, _quarto_chunk(_opening(porter), {"eval": True, "include": False}), *blocks]) + "\n"


def _quarto_blocks(porter: Porter, cell: Cell) -> Iterator[str]:
    if isinstance(cell, Listing):
        yield _fenced(*cell)
    elif isinstance(cell, Code):
        names = ("label", "echo", "include", "warning", "fig.cap")
        options = {name.replace(".", "-"): cell.options[name] for name in names if name in cell.options}
        if _hides_text(cell) or cell.options.get("results") == "asis":
            options["output"] = not _hides_text(cell) and "asis"
        yield _quarto_chunk(_source(porter, _code_lines(porter, cell)), options)
    else:
        if before := [line for each in cell.parts if isinstance(each, Inline) for line in each.before]:
            yield _quarto_chunk(_source(porter, before), {"include": False})
        yield "".join(
            each if isinstance(each, str) else f"`{{python}} {ast.unparse(_calling(porter, 'inline', each.value))}`"
            for each in cell.parts
        )


def _quarto_chunk(code: str, options: dict[str, object]) -> str:
    written = [f"#| {name}: {json.dumps(value, ensure_ascii=False)}" for name, value in options.items()]
    return _fenced("\n".join([*written, code]), "{python}")


def _notebook(porter: Porter, cells: list[Cell]) -> str:
    import nbformat
    from nbformat import v4

    made = [each for cell in cells for each in _notebook_cells(porter, cell)]
    made.insert(int(bool(made) and made[0][0] == "markdown"), ("code", _opening(porter), []))
    notebook = v4.new_notebook(metadata={"kernelspec": _KERNEL, "language_info": {"name": "python"}})
    for number, (kind, source, tags) in enumerate(made, 1):
        metadata = {"tags": tags, "jupyter": {"source_hidden": True}} if tags else {}
        new = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
        notebook.cells.append(new(source, id=f"cell-{number}", metadata=metadata))
    return nbformat.writes(notebook) + "\n"


def _notebook_cells(porter: Porter, cell: Cell) -> Iterator[tuple[str, str, list[str]]]:
    """Each cell's kind, its source, and the tags that hide it."""
    if isinstance(cell, Listing):
        yield "markdown", _fenced(*cell), []
    elif isinstance(cell, Code):
        is_left_out = cell.options.get("include") is False
        magic = "%%capture\n" if is_left_out else "%%capture --no-display\n" if _hides_text(cell) else ""
        tags = ["remove-cell"] if is_left_out else ["remove-input"] if cell.options.get("echo") is False else []
        if source := _source(porter, _code_lines(porter, cell)):
            yield "code", magic * any(line.is_code for line in cell.lines) + source, tags
    else:
        for is_plain, paragraphs in groupby(_paragraphs(cell), lambda parts: len(parts) == 1):
            if is_plain:
                yield "markdown", "\n\n".join(str(parts[0]) for parts in paragraphs).strip("\n"), []
            else:
                yield from (("code", _source(porter, _told(porter, each)), ["remove-input"]) for each in paragraphs)


def _paragraphs(text: Text) -> list[list[str | Inline]]:
    """A blank line within displayed mathematics or a code block ends no paragraph."""
    paragraphs: list[list[str | Inline]] = [[""]]
    is_open = False
    for part in text.parts:
        for piece in re.split(r"(\n[ \t]*\n|\$\$|```+)", part) if isinstance(part, str) else [part]:
            last = paragraphs[-1]
            if isinstance(piece, Inline):
                last += [piece, ""]
            elif re.fullmatch(r"\n[ \t]*\n", piece) and not is_open:
                paragraphs.append([""])
            else:
                is_open ^= bool(re.fullmatch(r"\$\$|```+", piece))
                last[-1] = f"{last[-1]}{piece}"
    return paragraphs


def _told(porter: Porter, parts: list[str | Inline]) -> list[Line]:
    """Markdown cells cannot compute, so a paragraph with inline R is a call that shows it."""
    before = [line for each in parts if isinstance(each, Inline) for line in each.before]
    values = [literal(each) if isinstance(each, str) else each.value for each in parts if each]
    return [*before, Line("", _calling(porter, "prose", *values))]
