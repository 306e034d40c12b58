"""`coplot`: one scatter plot for each level or range of other variables."""

import math
from collections.abc import Callable

import numpy as np

from rmodels.core.limits import check_size
from rmodels.core.types import Data
from rmodels.errors import ArgumentError
from rmodels.language.formula import Formula, to_formula
from rmodels.language.nodes import Chain
from rmodels.numerics import Booleans
from rmodels.plots.coordinates import Variable, formula_variables
from rmodels.plots.device import device, drawing, panel_in, style_of
from rmodels.plots.panel import draw, font, open_panel
from rmodels.plots.style import recycled
from rmodels.values.kinds import Factor

MAX_PANELS = 400


def _slices(given: Variable, number: int, overlap: float) -> list[tuple[str, Booleans]]:
    """The rows of each level, or of ranges with equal counts that overlap (Cleveland, 1993, Visualizing Data)."""
    if isinstance(factor := given.value, Factor):
        return [(f"{given.label}: {level}", factor.codes == code) for code, level in enumerate(factor.levels)]
    values = given.positions
    ordered = np.sort(values[values == values])
    size = len(ordered) / (number * (1 - overlap) + overlap)
    starts = np.arange(number) * (1 - overlap) * size
    ranges = dict.fromkeys(zip(*(ordered[np.rint(starts + step).astype(int) - 1] for step in (1, size))))
    return [(f"{given.label}: {low:.4g} to {high:.4g}", (values >= low) & (values <= high)) for low, high in ranges]


@drawing
def coplot(
    formula: str | Formula,
    data: Data | None = None,
    *,
    panel: Callable[..., object] | None = None,
    rows: int | None = None,
    columns: int | None = None,
    show_given: bool = True,
    number: int = 6,
    overlap: float = 0.5,
    **options: object,
) -> np.ndarray:
    """A scatter plot for each level or range of one or two other variables, from the bottom left (R's `coplot`).

    Args:
        formula: Give "y ~ x | a", or "y ~ x | a * b".
        data: This table holds the variables.
        panel: This function of `x`, `y` and graphical parameters, such as `panel_smooth`, draws each panel.
        rows, columns: They lay out the panels for one given variable.
        show_given: False leaves out the headings that say which rows a panel holds.
        number: A numeric variable is cut into this many ranges.
        overlap: Neighbouring ranges share this part of their rows.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> [ax.get_title() for ax in coplot("len ~ dose | supp", data=data("ToothGrowth"))]
    ['supp: OJ', 'supp: VC']
    """
    response, right = (parsed := to_formula(formula)).response, parsed.predictors
    if response is None or not (isinstance(right, Chain) and right.operators == ("|",)):
        raise ArgumentError('invalid conditioning formula: give "y ~ x | a" or "y ~ x | a * b"')
    plain = Formula(response, Chain(right.operands, ("+",)))
    (y, x, *given), _, style = formula_variables(plain, data, None, style_of(options, "coplot"))
    if len(given) not in (1, 2) or not (number >= 1 and overlap < 1):
        raise ArgumentError("coplot() needs one or two given variables, 'number' from 1 and 'overlap' below 1")
    slices, *second = (_slices(each, int(number), overlap) for each in given)
    if second:
        columns = len(slices)
        slices = [(f"{name}, {other}", kept & also) for other, also in second[0] for name, kept in slices]
    check_size("the number of panels", len(slices), MAX_PANELS)
    columns = int(columns or math.ceil(len(slices) / rows if rows else math.sqrt(len(slices))))
    shape, page, panels = (math.ceil(len(slices) / columns), columns), device().new_page(), []
    across, up = x.positions, y.positions
    marks = {name: np.array(recycled(getattr(style, name), len(up)), dtype=object) for name in ("col", "pch")}
    for at, (heading, kept) in enumerate(slices):
        row, column = divmod(at, columns)
        ax = panel_in(page, shape, (shape[0] - 1 - row, column), (0.3, 0.3, 1.5, 0.3), (5, 5, 2, 2))
        ticks = {"xaxt": "n" if row else "s", "yaxt": "n" if column else "s"}
        panels.append(open_panel(across, up, style.replace(ax=ax, main=None, xlab=None, ylab=None, **ticks)))
        ax.set_title(heading if show_given else "", **font(ax, 0.9))
        own = {name: values[kept] for name, values in marks.items()}
        if panel is None:
            draw(ax, across[kept], up[kept], style.replace(**own))
        elif kept.any():
            panel(across[kept], up[kept], **own)
    page.supxlabel(style.xlab or x.label, parse_math=False)
    page.supylabel(style.ylab or y.label, parse_math=False)
    return np.array(panels, dtype=object)
