"""Plots of the errors of `pcr` and `plsr` against the number of components."""

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.types import Data, VectorLike
from rmodels.models.pls import ComponentRegression, ValidationMeasure
from rmodels.models.pls.measures import measure
from rmodels.plots.additions import legend
from rmodels.plots.device import drawing, style_of
from rmodels.plots.panel import open_panel
from rmodels.plots.scatters import draw_columns
from rmodels.plots.style import Axes
from rmodels.plots.verb import plots


@plots.register(ValidationMeasure)
def _plot(found: ValidationMeasure, legendpos: str | None = None, **options: object) -> Axes | list[Axes]:
    label = "R²" if found.type == "R2" else found.type
    style = style_of(options, "plot").over(type="l", xlab="number of components", ylab=label)
    counts, panels, turns = np.array(found.counts, float)[:, None], [], list(range(1, len(found.estimates) + 1))
    for at, response in enumerate(found.responses):
        own, values = style.over(main=response), found.values[:, at].T
        panels.append(draw_columns(open_panel(counts, values, own), counts, values, own))
        if legendpos:
            legend(legendpos, legend=found.estimates, lty=options.get("lty", turns), col=options.get("col", turns))
    return panels if len(panels) > 1 else panels[0]


@drawing
def validationplot(
    object: ComponentRegression,
    val_type: str = "RMSEP",
    estimate: str | list[str] | None = None,
    newdata: Data | None = None,
    ncomp: VectorLike | int | None = None,
    *,
    intercept: bool = True,
    legendpos: str | None = None,
    **options: object,
) -> Axes | list[Axes]:
    """Plot the error against the number of components, with a panel for each response (pls's `validationplot`).

    Args:
        object: The result of `pcr` or `plsr`.
        val_type: The measure is "RMSEP", "MSEP" or "R2".
        estimate: A curve is drawn for each of these estimates, as `RMSEP` names them.
        newdata: These are the rows of a test set, with their responses.
        ncomp: These numbers of components are shown. The default is all.
        intercept: False leaves out the model of no components.
        legendpos: A legend goes here, such as "topright".
        **options: These are graphical parameters, which `help(par)` explains.

    >>> validationplot(pcr("mpg ~ .", data=data("mtcars"), validation="LOO"), "MSEP").get_ylabel()
    'MSEP'
    """
    kind = choose(val_type, ("RMSEP", "MSEP", "R2"), "val_type")
    return _plot(measure(kind, object, estimate, newdata, ncomp, intercept), legendpos, **options)
