"""The little that course scripts do with R's own code: the text and the variables of a formula or an argument."""

import inspect

from rmodels.core.boundary import has_effects
from rmodels.errors import ArgumentError
from rmodels.language import deparser
from rmodels.language.call import Call
from rmodels.language.caller import user_frame
from rmodels.language.formula import Formula
from rmodels.language.nodes import Node, names_in
from rmodels.language.site import written_call
from rmodels.values.calling import r_function
from rmodels.values.rvector import RVector, character


def _node_of(x: object, function: str) -> Node:
    if not isinstance(x, Formula | Call):
        raise ArgumentError(f"{function}() takes a formula or a fit's call here")
    return x.node


@r_function
def deparse(expr: object, width_cutoff: int = deparser.CUTOFF) -> RVector:
    """The lines of a formula or a call."""
    return character(deparser.deparse_lines(_node_of(expr, "deparse"), width_cutoff))


@r_function
def all_vars(expr: object) -> RVector:
    """The variables that a formula mentions, each once."""
    return character(list(dict.fromkeys(names_in(_node_of(expr, "all.vars")))))


@has_effects
@r_function
def argument_text(name: str) -> RVector:
    """What the caller wrote for this parameter of the running function (R's `deparse(substitute(x))`)."""
    frame = user_frame()
    if written := frame.f_back and written_call(frame.f_back, frame.f_code.co_name):
        nodes = dict(zip(inspect.getargs(frame.f_code).args, written.positional), **written.named)
        if name in nodes:
            return character(deparser.deparse_lines(nodes[name]))
    raise ArgumentError(f"the text of '{name}' is known only where {frame.f_code.co_name}() is called by name with it")
