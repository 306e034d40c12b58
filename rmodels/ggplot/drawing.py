"""plotnine's figures on the pages of the current device."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rmodels.errors import DataError, warn
from rmodels.ggplot.arguments import plotnine
from rmodels.plots.device import device


@contextmanager
def reporting() -> Iterator[None]:
    """plotnine's errors and warnings as ours, less its notes on unused scales and on the libraries beneath it."""
    exceptions = plotnine().exceptions
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            yield
    except exceptions.PlotnineError as error:
        raise DataError(f"plotnine cannot draw this: {error.message}") from error
    kept = (each for each in caught if each.category.__module__.startswith(("plotnine", "rmodels")))
    for message in dict.fromkeys(str(each.message) for each in kept):
        if not message.startswith("Cannot generate legend"):
            warn(message)


def show(drawing: Any) -> None:
    """plotnine draws on a figure of its own, which then takes the place of the device's new page."""
    library, current = plotnine(), device()
    page = current.new_page()
    size = library.theme(figure_size=tuple(page.get_size_inches()), dpi=page.dpi)
    try:
        figure = (drawing + size if isinstance(drawing, library.ggplot) else drawing & size).draw()
    except (library.exceptions.PlotnineError, TypeError, ValueError, LookupError) as error:
        # R may well have drawn it, and the script's numbers do not depend on it.
        warn(f"plotnine cannot draw this plot, so its page is blank: {getattr(error, 'message', error)}")
        return
    figure.number, page.canvas.figure = page.number, figure
    figure.set_canvas(page.canvas)
    current.pages[-1] = figure
