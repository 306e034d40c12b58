"""ggplot2's calls become those of `rmodels.ggplot`, which has plotnine draw them. Mappings stay R text."""

import ast

from rmodels import ggplot
from rmodels.ggplot.plot import QPLOT_SETTINGS
from rmodels.language.nodes import EMPTY, Apply, Constant, Name, Node, call_node, joined, rewritten
from rmodels.porting.calls import r_text
from rmodels.porting.context import Context
from rmodels.porting.python import Line, keyword_name, literal, words
from rmodels.porting.rules import DOTS, Rule, Unported, add_rule
from rmodels.porting.script import Mark, Porter
from rmodels.porting.simplify import is_formula, unwrapped

_MODULE = "rmodels.ggplot"
_COMMON_WORDS = words("alpha margin rel unit")
"""These mean ggplot2's functions only once it is attached."""
_NOT_MAPPED = words("data geom main xlab ylab xlim ylim facets").union(QPLOT_SETTINGS)
_BY_NAME = words("label_both label_value mean_se mean_sdl mean_cl_normal mean_cl_boot median_hilow")
_NUMBER_FORMATS = ("percent", "comma", "dollar")
_TAKES_FUNCTION = words("method fun fun.y fun.min fun.max fun.ymin fun.ymax fun.data")
_LACKING = """geom_contour geom_contour_filled geom_curve geom_hex geom_quantile geom_sf geom_text_repel
    geom_label_repel geom_mosaic stat_contour stat_cor stat_regline_equation stat_poly_eq coord_polar sec_axis
    dup_axis plot_layout plot_annotation arrow theme_update theme_economist theme_few theme_tufte theme_cowplot
    theme_pubr theme_ipsum theme_fivethirtyeight scale_color_colorblind scale_colour_colorblind scale_fill_colorblind
    scale_color_viridis scale_fill_viridis"""


def _call(context: Context, node: Apply) -> ast.expr:
    found = context.known(node.function)
    assert found is not None
    result = ast.Call(context.imported(found), [], [])
    function, given = node.function.rpartition("::")[2], [pair for pair in node.arguments if pair[1] != EMPTY]
    # In R, `ggplot(aes(x), data = d)` fills the first parameter that has not been named.
    free = [each for each in found.signature.leading if each not in dict(given)]
    for name, value in given:
        if value == Name(DOTS):
            raise Unported(f"{node.function}() cannot be handed `...`")
        parameter = name or (free.pop(0) if free else None)
        try:
            ported = _argument(context, function, parameter, value)
        except Unported as error:
            if not (name and function.startswith(("scale_", "theme", "guide", "element_"))):
                raise
            _mark(context, f"{error}, so {function}() goes without `{name}`")
            continue
        is_next = found.signature.leading[len(result.args) :][:1] == (parameter,)
        if parameter is None or (is_next and not name and not result.keywords):
            result.args.append(ported)
        else:
            result.keywords.append(ast.keyword(keyword_name(parameter), ported))
    if len(result.args) > len(found.signature.leading) and not found.signature.is_open:
        raise Unported(f"{node.function}() ports only when its later arguments are named")
    return result


def _argument(context: Context, function: str, parameter: str | None, node: Node) -> ast.expr:
    if function == "aes" or (function == "qplot" and parameter not in _NOT_MAPPED):
        return _mapped(context, node)
    match node := unwrapped(node):
        case _ if is_formula(node):
            return r_text(context, node)
        case Apply("vars", variables) if variables:
            return r_text(context, joined("+", (each for _, each in variables)))
        case Name(name) if name in _BY_NAME and not context.owner(name):
            return literal(name)
        case Name(name) if parameter == "labels" and not context.owner(name):
            if (bare := name.removeprefix("scales::")) in _NUMBER_FORMATS:
                return context.expression(call_node(f"label_{bare}"))
            return context.callee(name) if "::" in name else context.expression(node)
        case Name(name) if parameter in _TAKES_FUNCTION:
            return context.variable(name, wants_function=True)
        case Name(name) if parameter == "data":
            context.load(name)
    return context.expression(node)


def _mapped(context: Context, node: Node) -> ast.expr:
    if node == Constant(None):
        return literal(None)
    r_text(context, rewritten(node, _unstaged))  # which makes ready all that it calls
    return r_text(context, node, is_checked=False)


def _unstaged(node: Node) -> Node | None:
    return Constant(0.0) if isinstance(node, Apply) and node.function in ("after_stat", "stat") else None


def _left_out(context: Context, node: Apply) -> ast.expr:
    """The plot is drawn without this part, so that a script does not stop for a plot's looks."""
    return _mark(context, f"{node.function}() has no port, so the plot goes without it")


def _mark(context: Context, reason: str) -> ast.expr:
    """Say above the statement what it lacks. None stands for that, and adds nothing to a plot."""
    assert isinstance(context, Porter)
    context.marks.append(Mark(context.line, reason, stops=False))
    context.before.append(Line("", context.call("skipped", literal(reason))))
    return literal(None)


for _name in ggplot.__all__:
    add_rule([f"ggplot2::{_name}" if _name in _COMMON_WORDS else _name], Rule(module=_MODULE, translate=_call))
for _name in _NUMBER_FORMATS:
    add_rule(f"{_name}_format", Rule(f"label_{_name}", _MODULE, translate=_call))
add_rule("aes_string", Rule("aes", _MODULE, translate=_call))
add_rule("grid.arrange", Rule("grid_arrange", _MODULE, translate=_call))
add_rule("theme_set", Rule(module=_MODULE, translate=_call, visible=False))
add_rule([f"ggplot2::{name}" for name in _LACKING.split()], Rule(translate=_left_out))
