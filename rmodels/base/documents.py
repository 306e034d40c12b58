"""What a ported R Markdown document needs as it runs: knitr's figures, and its way with inline values."""

import math
import re

from rmodels.core.boundary import has_effects
from rmodels.plots.device import device
from rmodels.printing.numbers import format_number
from rmodels.printing.settings import settings
from rmodels.values.conversion import as_vector
from rmodels.values.text import spelt

__all__ = ["inline", "new_figures", "prose"]
_SCIENTIFIC_FROM = 4


class Markdown(str):
    """Text that a notebook and Quarto typeset."""

    def _repr_markdown_(self) -> str:
        return str(self)


@has_effects
def new_figures(width: float = 7, height: float = 5) -> None:
    """Give the next figures this size in inches, and forget `par`, as knitr does at each chunk."""
    current = device()
    current.inches, current.parameters, current.regions, current.cells_used = (width, height), {}, [], 0


def _number(x: float, in_mathematics: bool) -> str:
    power = math.floor(math.log10(abs(x))) if x and math.isfinite(x) else 0
    if abs(power) < _SCIENTIFIC_FROM + settings["scipen"]:
        return format_number(round(x, settings["digits"]), 15)
    factor = format_number(round(x / 10.0**power, settings["digits"]), 15)
    text = {"1": "", "-1": "-"}.get(factor, rf"{factor} \times ") + f"10^{{{power}}}"
    return text if in_mathematics else f"${text}$"


def _worded(x: object, in_mathematics: bool = False) -> str:
    value = as_vector(x)
    if value.is_list:
        return ", ".join(_worded(each, in_mathematics) for each in value.array)
    if value.kind == "double" and not value.classes:
        return ", ".join(_number(each, in_mathematics) for each in value.array.tolist())
    return ", ".join(spelt(value))


def inline(x: object) -> Markdown:
    """A value as knitr writes it into a sentence: rounded to `digits` decimals, with commas between elements."""
    return Markdown(_worded(x))


@has_effects
def prose(*parts: object) -> None:
    """Show a paragraph of Markdown in a notebook. Its parts are texts and the values between them."""
    from IPython.display import display

    text = ""
    for part in parts:
        text += _worded(part, in_mathematics=len(re.findall(r"(?<!\\)\$\$?", text)) % 2 == 1)
    display(Markdown(text))
