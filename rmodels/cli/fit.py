"""`rmodels fit`: the summary of one model, fitted to a file."""

import argparse
import inspect
import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from rmodels.formulas.terms import expand_terms, is_bar
from rmodels.language.call import Call
from rmodels.language.formula import Formula, to_formula
from rmodels.language.nodes import Apply, Constant, Name, Node, call_node, functions_in, names_in
from rmodels.language.spelling import r_name, spell_value
from rmodels.models.gam import gam
from rmodels.models.glm import glm
from rmodels.models.lm import lm
from rmodels.models.mixed import glmer, lmer
from rmodels.printing.render import rprint
from rmodels.reading import read_csv, read_table
from rmodels.reading.source import read_text
from rmodels.reading.tables import read_any
from rmodels.verbs import summary

_READERS = {".rds": "readRDS", ".rdata": "load", ".rda": "load", ".xlsx": "read_excel", ".xls": "read_excel"}
_READERS |= {".dta": "read_dta", ".sav": "read_sav"}


def fit_file(arguments: argparse.Namespace) -> int:
    formula = to_formula(arguments.formula)
    if reader := _READERS.get(Path(arguments.file).suffix.lower()):
        table, source = read_any(arguments.file), call_node(reader, Constant(arguments.file))
    else:
        table, source = _text_table(arguments, formula)
    family = {"family": arguments.family} if arguments.family else {}
    fitter = _fitter(formula, list(table.columns), bool(family))
    shown: dict[str, Node] = {"formula": formula.node, **{name: Name(value) for name, value in family.items()}}
    call = Call(fitter.__name__, shown | {"data": source})
    rprint(summary(inspect.unwrap(fitter)(call, formula, data=table, **family)))
    return 0


def _fitter(formula: Formula, columns: list[str], has_family: bool) -> Callable[..., object]:
    if not {"s", "te", "ti"}.isdisjoint(functions_in(formula.node)):
        return gam
    if any(map(is_bar, expand_terms(formula, columns, bars=True).variables.values())):
        return glmer if has_family else lmer
    return glm if has_family else lm


def _text_table(arguments: argparse.Namespace, formula: Formula) -> tuple[pd.DataFrame, Apply]:
    """The table in a text file, and the call by which R would read it."""
    reading = {name: getattr(arguments, name) for name in ("sep", "dec", "skip", "fileEncoding")}
    reading = {name: value for name, value in reading.items() if value is not None}
    text = read_text(arguments.file, None, arguments.fileEncoding)
    # Columns with no header go by R's names for them.
    names = set(names_in(formula.node)) - {"."}
    is_numbered = all(re.fullmatch(r"V\d+", name) for name in names)
    header = not (is_numbered and names.isdisjoint(re.findall(r"\w+", text[:100_000])))
    is_spaced = arguments.sep is None and not re.search(r"(?m)^[^#\n]*[,;|]|\A[^#]*\t", text[:100_000])
    read = read_table if is_spaced else read_csv
    table = read(text=text, header=header, **reading)
    reading = ({"header": header} if header == is_spaced else {}) | reading
    spelt = {name: spell_value(value) for name, value in reading.items()}
    return table, call_node(r_name(read.__name__), Constant(arguments.file), **spelt)
