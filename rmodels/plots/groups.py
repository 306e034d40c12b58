"""Samples side by side: `boxplot` and `stripchart`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.types import Data, MatrixLike, VectorLike
from rmodels.describing.spread import five_numbers
from rmodels.distributions import runif
from rmodels.language.formula import Formula
from rmodels.numerics import Floats
from rmodels.plots.coordinates import Variable, columns_in, formula_variables, is_formula
from rmodels.plots.device import current_panel, drawing, style_of
from rmodels.plots.panel import draw, draw_areas, draw_segments, name_axis, open_panel, turned
from rmodels.plots.style import Axes, Labels, Style, recycled
from rmodels.printing.containers import Array, NamedList
from rmodels.values.inputs import to_value
from rmodels.values.kinds import to_factor


def _samples(
    x: Any, others: Sequence[Any], data: Any, subset: Any, names: object, style: Style, level: bool
) -> tuple[list[Floats], list[Any], Style]:
    """The samples, their names, and the style with a formula's labels. `level` says that the values run across."""
    if is_formula(x):
        (response, *factors), _, style = formula_variables(x, others[0] if others else data, subset, style)
        groups, labels = [np.ones(len(values := response.positions), dtype=bool)], [""]
        for factor in (to_factor(each.value) for each in factors):
            groups = [rows & (factor.codes == code) for code in range(len(factor.levels)) for rows in groups]
            labels = [f"{label}.{level}" if label else level for level in factor.levels for label in labels]
        columns = [Variable(label, values[rows]) for label, rows in zip(labels, groups)]
        titles = (" : ".join(each.label for each in factors), response.label)
        style = style.over(**dict(zip(("ylab", "xlab") if level else ("xlab", "ylab"), titles)))
    elif isinstance(x, Mapping):  # its samples may differ in length
        columns = [Variable(str(name), to_value(sample, "x")) for name, sample in x.items()]
    else:
        given = x if isinstance(x, list) and x and np.ndim(x[0]) else (x, *others)
        loose = (Variable(str(at) * (len(given) > 1), to_value(each, "x")) for at, each in enumerate(given, 1))
        columns = columns_in(x) or list(loose)
    shown = recycled([each.label for each in columns] if names is None else names, len(columns))
    return [each.positions for each in columns], shown, style


def _open(samples: Sequence[Floats], names: Sequence[object], places: Floats, style: Style, level: bool) -> Axes:
    extents = turned(np.array([places.min() - 0.5, places.max() + 0.5]), np.concatenate(samples), level)
    name_axis(ax := open_panel(*extents, style=style), level, places, names, style)
    return ax


def _five_numbers(sample: Floats, reach: float) -> tuple[Floats, Floats]:
    """Tukey's hinges and median between the last values within `reach` times their distance, and the values beyond."""
    values = sample[np.isfinite(sample)]
    if not len(values):
        return np.full(5, np.nan), values
    low, middle, high = five_numbers(values)[1:4]
    room = reach * (high - low) if reach else np.inf
    inside = (values >= low - room) & (values <= high + room)
    return np.array([values[inside].min(), low, middle, high, values[inside].max()]), values[~inside]


@drawing
def boxplot(
    x: MatrixLike | Formula,
    *others: MatrixLike,
    data: Data | None = None,
    subset: VectorLike | None = None,
    names: Labels | None = None,
    range: float = 1.5,
    varwidth: bool = False,
    notch: bool = False,
    outline: bool = True,
    border: VectorLike = 1,
    boxwex: float = 0.8,
    horizontal: bool = False,
    add: bool = False,
    at: VectorLike | None = None,
    plot: bool = True,
    **options: object,
) -> Axes | NamedList:
    """Boxes for a formula's groups, a table's columns, or several samples (R's `boxplot`).

    R's list of `stats`, `n`, `conf`, `out`, `group` and `names` is the `statistics` of the axes that it returns.

    Args:
        x: Give a formula such as "y ~ group", a table, a list of samples or one sample.
        *others: These are further samples.
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        names: These go under the boxes.
        range: A whisker reaches up to this many boxes' lengths, and with 0 to the last value.
        varwidth: True makes a box's width follow the root of its sample's size.
        notch: True cuts a notch as long as a rough 95% interval for comparing medians.
        outline: False leaves out the points beyond the whiskers.
        border: These colour the lines of the boxes.
        boxwex: This is the width of a box.
        horizontal: True lays the boxes on their sides.
        add: True adds to the current plot.
        at: These are the places of the boxes.
        plot: False draws nothing, and gives R's list.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> [label.get_text() for label in boxplot("len ~ supp", data=data("ToothGrowth")).get_xticklabels()]
    ['OJ', 'VC']
    """
    samples, labels, style = _samples(x, others, data, subset, names, style_of(options, "boxplot"), horizontal)
    fives, beyond = zip(*(_five_numbers(sample, range) for sample in samples))
    stats, sizes = np.array(fives).T, np.array([float(np.isfinite(sample).sum()) for sample in samples])
    notches = stats[2] + np.outer([-1.58, 1.58], (stats[3] - stats[1]) / np.sqrt(sizes))  # McGill et al. (1978)
    numbers = np.arange(1.0, len(samples) + 1)
    found = {"stats": stats, "n": sizes, "conf": notches, "out": np.concatenate(beyond)}
    found |= {"group": np.repeat(numbers, [len(each) for each in beyond]), "names": np.array(labels, dtype=object)}
    statistics = NamedList({name: values.view(Array) for name, values in found.items()})
    if not plot:
        return statistics
    places = numbers if at is None else np.resize(np.asarray(at, dtype=float), len(samples))
    ax = current_panel(style.ax) if add else _open(samples if outline else fives, labels, places, style, horizontal)
    halves = boxwex / 2 * (np.sqrt(sizes / sizes.max()) if varwidth else np.ones(len(sizes)))
    fills, inks = (recycled(given, len(samples)) for given in (style.over(col="lightgray").col, border))
    for each in np.flatnonzero(sizes):
        place, half, ink, (first, low, middle, high, last) = places[each], halves[each], inks[each], fives[each]
        waist = half / 2 if notch else half
        heights = [low, notches[0, each], middle, notches[1, each], high] if notch else [low, high]
        side = np.array([half, half, waist, half, half] if notch else [half, half])
        corners = turned(np.append(place - side, place + side), np.append(heights, heights[::-1]), horizontal)
        draw_areas(ax, [np.column_stack(corners)], Style(col=fills[each]), ink)
        for (x0, y0), (x1, y1), look in (
            ((place - waist, middle), (place + waist, middle), Style(col=ink, lwd=3)),
            ((place, [first, last]), (place, [low, high]), Style(col=ink, lty=2)),
            ((place - half / 2, [first, last]), (place + half / 2, [first, last]), Style(col=ink)),
        ):
            draw_segments(ax, *turned(x0, y0, horizontal), *turned(x1, y1, horizontal), look)
        if outline:
            spots = turned(np.full(len(beyond[each]), place), beyond[each], horizontal)
            draw(ax, *spots, style=Style(pch=style.pch, cex=style.cex, col=ink))
    vars(ax)["statistics"] = statistics
    return ax


@drawing
def stripchart(
    x: MatrixLike | Formula,
    data: Data | None = None,
    *,
    method: str = "overplot",
    jitter: float = 0.1,
    offset: float = 1 / 3,
    vertical: bool = False,
    group_names: Labels | None = None,
    add: bool = False,
    at: VectorLike | None = None,
    subset: VectorLike | None = None,
    **options: object,
) -> Axes:
    """A row of points for each sample (R's `stripchart`).

    Args:
        x: Give a formula such as "y ~ group", a table, a list of samples or one sample.
        data: This table holds the variables of a formula.
        method: Equal values "overplot", "stack", or "jitter" by R's random numbers.
        jitter: A point is moved by up to this much.
        offset: Stacked points are this many lines of text apart.
        vertical: True makes the rows upright.
        group_names: These name the samples.
        add: True adds to the current plot.
        at: These are the places of the rows.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> len(stripchart("weight ~ group", data=data("PlantGrowth"), vertical=True).lines)
    3
    """
    method = choose(method, ("overplot", "jitter", "stack"), "method")
    samples, labels, style = _samples(x, (), data, subset, group_names, style_of(options, "stripchart"), not vertical)
    places = np.arange(1.0, len(samples) + 1) if at is None else np.resize(np.asarray(at, dtype=float), len(samples))
    ax = current_panel(style.ax) if add else _open(samples, labels, places, style, not vertical)
    line = 0.2 * ax.figure.dpi * np.divide(ax.viewLim.size, ax.bbox.size)[int(not vertical)]
    looks = (recycled(given, len(samples)) for given in (style.over(pch=0).pch, style.col))
    for values, place, pch, col in zip(samples, places, *looks):
        shifts = np.zeros(len(values))
        if method == "jitter":
            shifts = np.asarray(runif(len(values), -jitter, jitter))
        elif method == "stack":
            values = np.sort(values)
            shifts = offset * line * (np.arange(len(values)) - np.searchsorted(values, values))
        draw(ax, *turned(place + shifts, values, not vertical), style.replace(pch=pch, col=col))
    return ax
