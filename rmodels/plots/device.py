"""Pages and panels. A page is a pyplot figure, and each new plot takes the next cell of `par(mfrow=)`."""

import math
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar, overload

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.boundary import has_effects, public
from rmodels.core.matching import passes_on
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import ArgumentError, suggestion
from rmodels.numerics import Floats
from rmodels.plots.style import PARAMETERS, Axes, Style, Supply
from rmodels.printing.containers import NamedList
from rmodels.printing.invisible import Invisible, display_if_named

_LAYOUT = {"mfrow": (1, 1), "mfcol": None, "mar": (5.1, 4.1, 4.1, 2.1), "oma": (0, 0, 0, 0), "pty": "m"}
_PER_CALL = ("type", "main", "sub", "xlab", "ylab", "xlim", "ylim", "log", "asp", "axes", "frame_plot", "ax")
_DEFAULTS: dict[str, Any] = (
    _LAYOUT
    | {name: getattr(Style, name, None) for name in PARAMETERS if name not in _PER_CALL}
    | {"ask": False, "new": False}
)
Setting: TypeAlias = str | float | tuple[float, ...] | None
Margins: TypeAlias = tuple[float, ...]
P = ParamSpec("P")
T = TypeVar("T")
_INCHES_PER_LINE = 0.2
_MOST_CELLS_ACROSS = 30


class Device:
    """Where plots go: the screen or a notebook, or a file until `dev_off`."""

    format = "png"

    def __init__(
        self, path: Path | None = None, inches: tuple[float, float] | None = None, dpi: float | None = None
    ) -> None:
        self.path, self.inches, self.dpi = path, inches, dpi
        self.parameters: dict[str, Any] = {}
        self.pages: list[Any] = []
        self.cells_used = 0
        """On the last page. Zero starts a new one."""
        self.regions: list[Floats] = []
        """Those of `layout`: the left, bottom, width and height of each, as shares of the page."""

    def __getitem__(self, name: str) -> Any:
        return self.parameters.get(name, _DEFAULTS[name])

    def new_page(self) -> Any:
        from matplotlib import pyplot

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "More than .* figures")
            figure = pyplot.figure(figsize=self.inches, dpi=self.dpi, layout="none")
        self.pages = [*self.pages, figure] if self.path else [figure]
        self.cells_used = 0
        if hasattr(sys, "ps1") and figure.canvas.required_interactive_framework and not self.path:
            figure.show()  # at a prompt, as R does; it does not block
        return figure

    def next_cell(self) -> Axes:
        from matplotlib import pyplot

        rows, columns = self["mfrow"]
        is_overlaid = self.parameters.pop("new", False) and self.cells_used > 0
        page = self.pages[-1] if is_overlaid or 0 < self.cells_used < (len(self.regions) or rows * columns) else None
        if not (page and pyplot.fignum_exists(page.number) and pyplot.figure(page.number) is page):  # full, or closed
            self.new_page()
        elif is_overlaid:
            self.cells_used -= 1
        region = self.regions[self.cells_used] if self.regions else None
        row, column = divmod(self.cells_used, rows)[::-1] if self["mfcol"] else divmod(self.cells_used, columns)
        self.cells_used += 1
        margins = self["mar"], self["oma"]
        ax = panel_in(self.pages[-1], (rows, columns), (row, column), *margins, self["pty"] == "s", region)
        ax.patch.set_visible(not is_overlaid)
        return ax


_devices = [Device()]


def device() -> Device:
    return _devices[-1]


@contextmanager
def own_grid(count: int) -> Iterator[None]:
    """Lay this many panels out on a page of their own, and then restore the layout."""
    columns = math.ceil(math.sqrt(count))
    old = par(mfrow=(math.ceil(count / columns), columns))
    try:
        yield
    finally:
        par(old)


def panel_in(
    figure: Any,
    grid: tuple[int, int],
    cell: tuple[int, int],
    mar: Margins,
    oma: Margins,
    square: bool = False,
    region: Floats | None = None,
) -> Axes:
    """The axes of one cell, or of a `region` of the page. Margins are in lines: below, left, above and right."""
    scale = 0.66 if max(grid) > 2 else 0.83 if grid == (2, 2) else 1.0
    line = _INCHES_PER_LINE * scale / figure.get_size_inches()
    corner = line * (oma[1], oma[0])
    if region is None:
        region = np.array([cell[1], grid[0] - 1 - cell[0], 1, 1]) / np.tile(grid[::-1], 2)
    offset, size = region.reshape(2, 2) * (1 - corner - line * (oma[3], oma[2]))
    margins = line * (mar[1] + mar[3], mar[0] + mar[2])
    squeeze = np.minimum(1, 0.7 * size / np.maximum(margins, 1e-9))  # where R would say "figure margins too large"
    start = corner + offset + squeeze * line * (mar[1], mar[0])
    ax = figure.add_axes((*start, *(size - squeeze * margins)), box_aspect=1 if square else None)
    ax.rmodels_text_scale = scale
    return ax


def text_scale(ax: Axes) -> float:
    """R shrinks text and symbols when a page has many panels."""
    return getattr(ax, "rmodels_text_scale", 1.0)


def new_panel(ax: Axes | Supply | None = None) -> Axes:
    """The given axes, or those of the next cell. Later additions go there."""
    return make_current(device().next_cell() if ax is None else ax.take() if isinstance(ax, Supply) else ax)


def make_current(ax: Axes) -> Axes:
    from matplotlib import axes, pyplot

    if not isinstance(ax, axes.Axes):
        raise ArgumentError(f"'ax' must be one matplotlib Axes, not {type(ax).__name__}")
    canvas = ax.figure.canvas
    if canvas.manager is not None and pyplot.fignum_exists(canvas.manager.num):
        pyplot.figure(canvas.manager.num)
        canvas.figure.sca(ax)
    if canvas.required_interactive_framework:
        canvas.draw_idle()
    return ax


def current_panel(ax: Axes | Supply | None = None) -> Axes:
    from matplotlib import pyplot

    if ax is None and not (pyplot.get_fignums() and pyplot.gcf().axes):
        raise ArgumentError("plot.new has not been called yet: draw a plot first, in the same cell of a notebook")
    return make_current(pyplot.gca() if ax is None else ax.given[ax.used - 1] if isinstance(ax, Supply) else ax)


def style_of(options: Mapping[str, object], function: str) -> Style:
    """A call's graphical parameters, over those set by `par`."""
    for name in options:
        if name not in PARAMETERS:
            raise ArgumentError(f"unused argument '{name}' in {function}(){suggestion(name, PARAMETERS)}")
    standing = {name: value for name, value in device().parameters.items() if name in PARAMETERS and name != "bg"}
    style = Style(**standing | {name: value for name, value in options.items() if value is not None})
    return style.replace(ax=Supply(style.ax)) if isinstance(style.ax, list | tuple | np.ndarray) else style


class InvisibleList(Invisible, NamedList):
    """A list that R returns without printing."""


class _Panels(Invisible, list[Axes]):
    pass


class _PanelGrid(Invisible, np.ndarray):
    pass


def unechoed(draw: Callable[P, T]) -> Callable[P, T]:
    """Keep a notebook from echoing the axes that a plot returns."""

    @wraps(draw)
    def drawn(*args: P.args, **options: P.kwargs) -> T:
        result: Any = draw(*args, **options)
        if type(result) in (list, np.ndarray):
            result = _Panels(result) if isinstance(result, list) else result.view(_PanelGrid)
        elif hasattr(result, "figure"):
            result._ipython_display_ = partial(display_if_named, result)
        return result

    return drawn


def drawing(draw: Callable[P, T]) -> Callable[P, T]:
    """Mark a public function that draws, and takes R's graphical parameters as keywords."""
    return has_effects(public(unechoed(passes_on(PARAMETERS)(draw))))


@overload
def par(name: str, /) -> Setting: ...  # type: ignore[overload-overlap]
@overload
def par(*given: str | Mapping[str, object], no_readonly: bool = False, **changes: object) -> NamedList: ...
@has_effects
@public
def par(*given: str | Mapping[str, object], no_readonly: bool = False, **changes: object) -> Setting | NamedList:
    """Set the layout (`mfrow`, `mfcol`, `mar`, `oma`, `pty`) or defaults such as `pch` for later plots (R's `par`).

    It returns the old values, which `par(old)` puts back. `par("mfrow")` reads one.

    Args:
        *given: These are names to read, or what an earlier `par` returned.
        no_readonly: It is accepted as in R, and changes nothing.
        **changes: These are the parameters to set, from the first two lists below.

    The layout, which only `par` sets:
        mfrow, mfcol: A page has this many rows and columns of panels, filled by rows or by columns.
        mar, oma: The margins of a panel and of the page are in lines of text: below, left, above and right.
        pty: "s" makes the panels square.
        mai, omi: These are the same margins in inches.
        new: True draws the next plot over the current one.
        usr: These are the ends of the current plot's axes: left, right, bottom and top.
        ask: It is accepted as in R, but nothing ever waits.

    Graphical parameters, for `par` or for any function that draws:
        col: A colour is a name, "#RRGGBB" or a number in R's palette. Points may each have their own.
        bg: This colour fills the symbols 21 to 25. Give it to the function that draws them.
        pch: A symbol is a number from 0 to 25, or a character.
        cex: It scales symbols and added text.
        lty: A line type is a number from 0 to 6, or a name such as "dashed".
        lwd: It scales the width of lines.
        bty: The frame is a box ("o"), two sides ("l") or absent ("n").
        xaxt, yaxt: "n" leaves out the ticks of that axis.
        xaxs, yaxs: "i" leaves out the 4% of room at each end of that axis.
        las: Tick labels run along the axis (0), level (1), across the axis (2) or upright (3).
        cex_axis, cex_lab, cex_main: They scale the tick labels, the axis labels and the title.
        col_lab, col_main: They colour the axis labels and the title.
        cex_sub, col_sub, col_axis: They scale and colour the line below the plot, and colour the tick labels.
        font, font_main, font_lab: Added text, the title and the axis labels are plain (1), bold, italic or both (4).
        adj, srt: Added text starts (0), is centred (0.5) or ends (1) at its point, and is turned by `srt` degrees.
        ann: False leaves out the titles and the axis labels.
        xpd: True lets polygons and rectangles pass the frame.
        family, fg, font_axis, font_sub, lab, lend, lheight, ljoin, mex, mgp, ps, tck, tcl, xaxp, yaxp: They are
            accepted as in R, and change nothing.

    Graphical parameters for one call only:
        type: It draws points ("p"), lines ("l"), both ("b", "o"), spikes ("h"), steps ("s", "S") or nothing ("n").
        main, sub: These are the title and the line below the plot.
        xlab, ylab: These label the axes.
        xlim, ylim: Each holds the two ends of an axis, as numbers or dates.
        log: "x", "y" or "xy" makes those axes logarithmic.
        asp: It fixes the length of a unit of y, relative to one of x.
        axes, frame_plot: False leaves out the axes, or the box around them.
        ax: This is the matplotlib `Axes` to draw on, or an array of them for several panels.

    >>> old = par(mfrow=(2, 2))
    >>> par("mfrow")
    (2, 2)
    >>> _ = par(old)
    """
    current, asked = device(), [name for name in given if isinstance(name, str)]
    for values in given:
        if not isinstance(values, str | Mapping):
            raise ArgumentError("par() takes keywords, the names of parameters, or what an earlier par() returned")
        changes = ({} if isinstance(values, str) else dict(values)) | changes
    if asked == ["usr"] or "usr" in changes:
        ax = current_panel()
        ends = (*map(float, ax.get_xlim()), *map(float, ax.get_ylim()))
        if asked:
            logs = np.repeat([ax.get_xscale() == "log", ax.get_yscale() == "log"], 2)
            return tuple(np.where(logs, np.log10(ends), ends).tolist())
        ax.axis(tuple(np.asarray(changes.pop("usr"), dtype=float)))
        return InvisibleList(par(changes) if changes else {}, usr=ends)
    changes = {name.replace(".", "_"): value for name, value in changes.items()}
    for inches, lines in (("mai", "mar"), ("omi", "oma")):
        if inches in changes:
            changes[lines] = np.asarray(changes.pop(inches)) / _INCHES_PER_LINE
    for name in (*asked, *changes):
        if name not in _DEFAULTS:
            raise ArgumentError(f'"{name}" is not a graphical parameter{suggestion(name, _DEFAULTS)}')
    if asked:
        return current[asked[0]] if len(asked) == 1 else NamedList({name: current[name] for name in asked})
    if "mfrow" in changes or "mfcol" in changes:
        name = "mfcol" if changes.get("mfcol") is not None else "mfrow"
        grid = tuple(int(count) for count in _measures(changes.get(name), name, 2, 1))
        changes |= {"mfrow": grid, "mfcol": grid if name == "mfcol" else None}
        current.cells_used, current.regions = 0, []
    changes |= {name: _measures(changes[name], name, 4, 0) for name in ("mar", "oma") if name in changes}
    old = InvisibleList({name: current[name] for name in changes or _DEFAULTS})
    current.parameters |= changes
    for name, value in changes.items():
        if np.array_equal(np.asarray(value), _DEFAULTS[name]):  # so that each plot's own default applies again
            del current.parameters[name]
    return old


def _measures(given: object, name: str, count: int, least: int) -> tuple[float, ...]:
    values = np.asarray(given)
    is_numbers = values.shape == (count,) and values.dtype.kind in "fiu"
    if not (is_numbers and least <= values.min() <= values.max() <= _MOST_CELLS_ACROSS):
        raise ArgumentError(f"'{name}' must be {count} numbers from {least} to {_MOST_CELLS_ACROSS}, not {given!r}")
    return tuple(values.tolist())


@has_effects
@public
def layout(mat: MatrixLike, widths: VectorLike = 1, heights: VectorLike = 1, respect: bool = False) -> None:
    """Divide the next pages into panels of different sizes (R's `layout`). `par(mfrow=)` ends that.

    Args:
        mat: Each cell of this matrix holds the number of the plot that covers it, or 0.
        widths, heights: These are the relative sizes of its columns and its rows.
        respect: It is accepted as in R, but the panels always fill the page.

    >>> layout(np.array([[1, 1], [2, 3]]), heights=[2, 1]); dev_off()
    """
    cells = np.asarray(mat, dtype=float)
    cells = cells.reshape(-1, 1) if cells.ndim < 2 else cells
    numbers = np.unique(cells[cells != 0])
    if not (len(numbers) and np.array_equal(numbers, np.arange(1, len(numbers) + 1))):
        raise ArgumentError("layout matrix must contain at least one reference to each of the values {1 ... n}")
    sizes = [
        np.append(np.asarray(given, dtype=float), np.ones(n))[:n] for given, n in zip((heights, widths), cells.shape)
    ]
    down, across = (np.append(0, np.cumsum(size)) / size.sum() for size in sizes)
    par(mfrow=cells.shape)
    for rows, columns in (np.nonzero(cells == number) for number in numbers):
        left, bottom = across[columns.min()], down[rows.max() + 1]
        device().regions.append(
            np.array([left, 1 - bottom, across[columns.max() + 1] - left, bottom - down[rows.min()]])
        )


def _open_file(file: str | Path, width: float, height: float, dpi: float) -> None:
    path = Path(file).expanduser().absolute()
    if not path.parent.is_dir():
        raise ArgumentError(f"cannot open file '{file}': there is no folder {path.parent}")
    if not (0.5 <= width <= 200 and 0.5 <= height <= 200 and 0 < width * height * dpi**2 <= 2e8):
        raise ArgumentError(f"a page of {width:g} by {height:g} inches at {dpi:g} dots an inch is too small or large")
    _devices.append(Device(path, (width, height), dpi))


@has_effects
@public
def pdf(file: str | Path = "Rplots.pdf", width: float = 7, height: float = 7) -> None:
    """Send the next plots to a PDF file, which `dev_off` writes (R's `pdf`). The size is in inches.

    Args:
        file: This is the file's name.
        width: This is the width of a page.
        height: This is its height.

    >>> pdf("cars.pdf"); plot(data("cars")); dev_off()  # doctest: +SKIP
    """
    _open_file(file, width, height, 200)
    device().format = "pdf"


@has_effects
@public
def png(
    filename: str | Path = "Rplot%03d.png", width: float = 480, height: float = 480, units: str = "px", res: float = 72
) -> None:
    """Send the next plots to PNG files, which `dev_off` writes (R's `png`). `%d` in the name numbers the pages.

    Args:
        filename: This is the file's name.
        width: This is the width of a page.
        height: This is its height.
        units: The size is in "px", "in", "cm" or "mm".
        res: This is the number of pixels in an inch.

    >>> png("cars.png", 800, 600); plot(data("cars")); dev_off()  # doctest: +SKIP
    """
    per_inch = {"px": res, "in": 1, "cm": 2.54, "mm": 25.4}[choose(units, ("px", "in", "cm", "mm"), "units")]
    _open_file(filename, width / per_inch, height / per_inch, res)


@has_effects
@public
def jpeg(
    filename: str | Path = "Rplot%03d.jpeg", width: float = 480, height: float = 480, units: str = "px", res: float = 72
) -> None:
    """Send the next plots to JPEG files, as `png` does (R's `jpeg`).

    Args:
        filename: This is the file's name.
        width, height: This is the size of a page.
        units: The size is in "px", "in", "cm" or "mm".
        res: This is the number of pixels in an inch.

    >>> jpeg("cars.jpeg"); plot(data("cars")); dev_off()  # doctest: +SKIP
    """
    png(filename, width, height, units, res)
    device().format = "jpeg"


@has_effects
@public
def dev_new(width: float = 7, height: float = 7) -> None:
    """Put the next plot on a new page, and reset `par` (R's `dev.new`, and its `x11`, `windows` and `quartz`).

    Args:
        width, height: They are accepted as in R, but the page keeps its size.

    >>> dev_new()
    """
    current = device()
    current.parameters, current.cells_used, current.regions = {}, 0, []


@has_effects
@public
def dev_off() -> None:
    """Write and close the file that `pdf` or `png` began, or else just reset `par` (R's `dev.off`).

    >>> _ = par(mfrow=(1, 2)); dev_off(); par("mfrow")
    (1, 1)
    """
    closing = _devices.pop()
    if not _devices:
        _devices.append(Device())
    if closing.path and closing.pages:
        _write(closing, closing.path)


def open_devices() -> list[str]:
    """The format of each device that Rscript would have open. It opens its own, a PDF, at the first plot."""
    in_use = (each for each in _devices if each.path or each.pages or each.parameters)
    return [each.path.suffix[1:] if each.path else "pdf" for each in in_use]


def _write(closing: Device, path: Path) -> None:
    from matplotlib import pyplot
    from matplotlib.backends.backend_pdf import PdfPages

    if closing.format == "pdf":
        with PdfPages(path) as file:
            for page in closing.pages:
                file.savefig(page, dpi=closing.dpi)
    else:
        for number, page in enumerate(closing.pages, 1):
            name = re.sub(r"%\d*d", lambda mark: mark[0] % number, path.name)  # noqa: B023 (it is used at once)
            page.savefig(path.with_name(name), dpi=closing.dpi, format=closing.format)
    for page in closing.pages:
        pyplot.close(page)


@has_effects
@public
def graphics_off() -> None:
    """Write any open files, close every figure and reset `par` (R's `graphics.off`).

    >>> graphics_off()
    """
    for _ in range(len(_devices)):
        dev_off()
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")
