"""A gam's predictions over two of its variables (Wood 2017, chapter 7)."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from rmodels.core.arguments import check_count, choose
from rmodels.core.limits import check_size
from rmodels.errors import ArgumentError, suggestion
from rmodels.language.nodes import names_in
from rmodels.models.gam.fit import AdditiveModel
from rmodels.numerics import Floats
from rmodels.plots.colours import gray_colors, heat_colors, terrain_colors, topo_colors
from rmodels.plots.device import drawing, style_of
from rmodels.plots.grids import contour, image
from rmodels.plots.panel import surface
from rmodels.plots.style import Axes
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Factor, Value, numbers

_SCHEMES: dict[str, Callable[[int], object]] = {
    "heat": heat_colors,
    "topo": topo_colors,
    "terrain": terrain_colors,
    "gray": gray_colors,
    "bw": gray_colors,
}
_MOST_GRID_LINES = 500


def _predictors(fit: AdditiveModel) -> dict[str, Value]:
    """The variables behind the terms, on the fitted rows where the frame has them."""
    frame, found = fit.frame, {}
    nodes = (node for label, node in frame.terms.variables.items() if label != frame.terms.response)
    for name in dict.fromkeys(name for node in nodes for name in names_in(node)):
        found[name] = frame.values[name] if name in frame.values else to_value(frame.environment.variable(name), name)
    return found


def _typical(value: Value) -> object:
    """The commonest level, or the observed value that is nearest the median."""
    if isinstance(value, Factor):
        return value.levels[np.bincount(value.codes[value.codes >= 0]).argmax()]
    return np.nanquantile(numbers(value), 0.5, method="lower")


def _axis(value: Value, count: int) -> tuple[Floats, np.ndarray]:
    """The places along one side of the grid, and the variable's values there."""
    if isinstance(value, Factor):
        places = np.linspace(0.5, len(value.levels) + 0.5, count + 2)[1:-1]
        return places, np.array(value.levels, dtype=object)[np.round(places).astype(int) - 1]
    places = np.linspace(np.nanmin(numbers(value)), np.nanmax(numbers(value)), count)
    return places, places


def _is_far(fit: AdditiveModel, view: Sequence[str], places: Sequence[Floats], reach: float) -> np.ndarray:
    """Which nodes are farther than `reach` from all the data, when the grid is the unit square."""
    from scipy.spatial import KDTree

    seen = np.column_stack([numbers(_predictors(fit)[name], "'too_far'") for name in view])
    nodes = np.stack(np.meshgrid(*places, indexing="ij"), axis=-1)
    widths = np.array([np.ptp(side) for side in places])
    return KDTree(seen[np.isfinite(seen).all(axis=1)] / widths).query(nodes / widths)[0] > reach


@drawing
def vis_gam(
    x: AdditiveModel,
    view: Sequence[str] | None = None,
    cond: Mapping[str, object] | None = None,
    n_grid: int = 30,
    too_far: float = 0,
    *,
    color: str = "heat",
    type: str = "link",
    plot_type: str = "persp",
    theta: float = 0,
    phi: float = 15,
    zlab: str | None = None,
    ticktype: str = "detailed",
    **options: object,
) -> Axes:
    """Draw a gam's predictions over two variables, as a surface or a map (mgcv's `vis.gam`).

    Args:
        x: The fit.
        view: The two variables. The default is the first two.
        cond: Values for the others, which are otherwise at their medians or their commonest levels.
        n_grid: The number of points along each side.
        too_far: Points farther than this from the data, as a share of the sides, are left out.
        color: "heat", "topo", "terrain", "gray" or "bw".
        type: "link" or "response".
        plot_type: "persp" or "contour".
        theta, phi: The direction of view, in degrees around and above.
        zlab: The label of the heights.
        ticktype: Accepted, as in R. The axes always have ticks.
        **options: Graphical parameters, which `help(par)` explains.

    >>> vis_gam(gam("mpg ~ s(wt) + s(hp)", data=data("mtcars")), plot_type="contour").get_ylabel()
    'hp'
    """
    if not isinstance(x, AdditiveModel):
        raise ArgumentError("vis_gam() needs a gam")
    check_size("'n_grid'", count := check_count(n_grid, "n_grid", 2), _MOST_GRID_LINES)
    variables, kind = _predictors(x), choose(type, ("link", "response"), "type")
    view = list(variables)[:2] if view is None else np.ravel(np.asarray(view)).tolist()
    for name in (*view, *(cond or {})):
        if name not in variables:
            raise ArgumentError(f"the model has no variable {name}{suggestion(name, variables)}")
    if len(set(view)) != 2:
        raise ArgumentError("'view' must name two of the model's variables")
    places, (across, up) = zip(*(_axis(variables[name], count) for name in view))
    held = {name: _typical(value) for name, value in variables.items()} | dict(cond or {})
    grid = {name: np.resize(np.asarray(value), count**2) for name, value in held.items()}
    grid |= {view[0]: np.repeat(across, count), view[1]: np.tile(up, count)}
    heights = np.array(x.predict(grid, kind), dtype=float).reshape(count, count)
    if too_far > 0:
        heights[_is_far(x, view, places, too_far)] = np.nan
    title = "linear predictor" if kind == "link" else "response"
    colours = np.asarray(_SCHEMES[choose(color, tuple(_SCHEMES), "color")](50)).tolist()
    if choose(plot_type, ("persp", "contour"), "plot_type") == "contour":
        look = {"xlab": view[0], "ylab": view[1], "main": title, "col": colours} | options
        ax = image(places[0], places[1], heights, **look)  # type: ignore[arg-type]
        return contour(places[0], places[1], heights, add=True, col="blue" if color == "heat" else 1, ax=ax)
    style = style_of(options, "vis_gam").over(xlab=view[0], ylab=view[1])
    scale = None if color == "bw" or "col" in options else colours
    return surface(places[0], places[1], heights, zlab or title, theta, phi, style, scale=scale)
