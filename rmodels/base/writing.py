"""Tables written as text, and text read as a file."""

import io
from pathlib import Path

from rmodels.core.boundary import has_effects
from rmodels.errors import ArgumentError, DataError
from rmodels.values.calling import r_function
from rmodels.values.coercion import texts_of
from rmodels.values.conversion import flat_columns
from rmodels.values.frames import as_data_frame, data_frame
from rmodels.values.matrices import axis_names
from rmodels.values.rvector import RVector, logical


def _labels(given: RVector | None, own: list[str], argument: str) -> list[str] | None:
    if given is None or given.kind == "logical":
        return own if given is None or given.missing().all() or given.item() else None
    if len(given) != len(own):
        raise ArgumentError(f"invalid '{argument}' specification")
    return list(texts_of(given))


@has_effects
@r_function
def write_table(
    x: RVector,
    file: object = "",
    append: bool = False,
    quote: bool = True,
    sep: str = " ",
    eol: str = "\n",
    na: str = "NA",
    dec: str = ".",
    row_names: RVector | None = None,
    col_names: RVector | None = None,
    qmethod: str = "escape",
    fileEncoding: str = "utf-8",
) -> None:
    """Write a data frame or a matrix to a file, or without one to the screen. Numbers keep 15 digits."""
    if x.is_matrix:
        frame = as_data_frame(x.bare().replace(dim=x.dim, dimnames=(None, axis_names(x, 1))))
        own_rows = frame.row_labels() if (own := axis_names(x, 0)) is None else own
    else:
        frame = x if x.is_frame else data_frame(x) if x.is_list or "table" in x.classes else data_frame(x=x)
        own_rows = frame.row_labels()

    def quoted(text: str) -> str:
        return '"' + text.replace('"', '""' if "double".startswith(qmethod) else '\\"') + '"' if quote else text

    columns = flat_columns(frame)
    rows = _labels(row_names, list(own_rows), "row.names")
    header = _labels(col_names, [name for name, _ in columns], "col.names")
    if header is not None and col_names is not None and col_names.missing().all():
        if rows is None:
            raise ArgumentError("'col.names = NA' makes no sense when 'row.names = FALSE'")
        header = ["", *header]
    cells = [] if rows is None else [list(map(quoted, rows))]
    for _, column in columns:
        is_text = column.is_factor or column.kind == "character"
        texts = zip(texts_of(column), column.missing())
        cells.append([na if gap else quoted(text) if is_text else text.replace(".", dec) for text, gap in texts])
    lines = [*([map(quoted, header)] if header is not None else []), *zip(*cells)]
    _write("".join(sep.join(line) + eol for line in lines), file, append, fileEncoding or "utf-8")


def _write(text: str, file: object, append: bool, encoding: str) -> None:
    target = file.item() if isinstance(file, RVector) else file
    if target == "" or hasattr(target, "write"):
        print(text, end="", file=target or None)  # type: ignore[arg-type]
        return
    content = text.encode(encoding)  # before the file is opened, so that a failure leaves it as it was
    try:
        with Path(target).expanduser().open("ab" if append else "wb") as opened:  # type: ignore[arg-type]
            opened.write(content)
    except OSError as failure:
        raise DataError(f"cannot open the connection to file '{target}': {failure.strerror}") from None


@has_effects
@r_function
def write_csv(
    x: RVector,
    file: object = "",
    quote: bool = True,
    eol: str = "\n",
    na: str = "NA",
    row_names: RVector | None = None,
    fileEncoding: str = "utf-8",
) -> None:
    """Write a data frame or a matrix as CSV. The row names are the first column, unless `row_names` is false."""
    has_rows = row_names is None or row_names.kind != "logical" or row_names.item()
    write_table(x, file, False, quote, ",", eol, na, ".", row_names, logical(1, has_rows), "double", fileEncoding)


@r_function
def textConnection(object: RVector) -> io.StringIO:
    """Lines of text as an open file, for `read_table` and `read_csv`."""
    if object.kind != "character":
        raise ArgumentError("invalid 'text' argument")
    return io.StringIO("".join(f"{line}\n" for line in object.array))
