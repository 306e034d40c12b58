"""The tidyverse's functions that are not steps of a chain."""

import ast

from rmodels.language.deparser import deparse
from rmodels.language.nodes import EMPTY, Apply, Chain, Constant, Name, Node, Unary, call_node, names_in
from rmodels.porting import functions
from rmodels.porting.calls import library_call
from rmodels.porting.context import Context
from rmodels.porting.python import call, literal
from rmodels.porting.rules import Rule, Unported, add_rule
from rmodels.porting.simplify import is_formula
from rmodels.porting.tidyverse.pipeline import helper, is_verb, keywords, mapping, pipeline, split, word

_COLUMN_TYPES = {f"col_{name}": name[0] for name in ("character", "double", "integer", "logical", "factor")}


def _pull(context: Context, node: Apply) -> ast.expr:
    table, arguments = split(node)
    chosen = arguments.take("var", by_position=True) or Unary("-", Constant(1.0))
    if arguments.pairs:
        raise Unported("pull() has no port with 'name'")
    match chosen:
        case Unary("-", Constant(float(place) | int(place))):
            key = literal(-int(place))
        case Constant(float(place) | int(place)):
            key = literal(int(place) - 1)
        case _:
            key = literal(word(chosen))
    if is_verb(context, table):
        return pipeline(context, table).pipe("pull", key)
    return call(helper(context, "pull"), context.expression(table), key)


def _case_when(context: Context, node: Apply) -> ast.expr:
    cases: list[ast.expr] = []
    options: dict[str, ast.expr] = {}
    for key, case in node.arguments:
        match key, case:
            case (".default", value) | (None, Chain((Constant(True) | Name("T"), value), ("~",))) if not options:
                options["default"] = context.expression(value)
            case None, Chain(sides, ("~",)) if not options:
                cases.append(ast.Tuple([context.expression(side) for side in sides]))
            case _ if case != EMPTY:
                raise Unported("case_when() ports only as condition ~ value, with any default last")
    return call(helper(context, "case_when"), *cases, **options)


def _tibble(context: Context, node: Apply) -> ast.expr:
    """A column that uses those before it becomes a function of them."""
    result = call(context.imported("tibble"))
    columns: dict[str, ast.expr] = {}
    given = [(key, each) for key, each in node.arguments if each != EMPTY]
    for key, each in given:
        name = key or (each.name if isinstance(each, Name) else deparse(each))
        if name in columns or name in ("...", ".rows", ".name_repair"):
            raise Unported(f"tibble() has no port with this '{name}'")
        earlier = [(used, EMPTY) for used in dict.fromkeys(names_in(each, fields=False)) if used in columns]
        function = Apply("function", (*earlier, (None, each)))
        # Once one column waits for others, those after it wait too, so that random draws keep their order.
        waits = earlier or (isinstance(each, Apply) and any(isinstance(x, ast.Lambda) for x in columns.values()))
        columns[name] = functions.literal_function(context, function) if waits else context.expression(each)
    result.keywords = keywords(columns)
    return result


def _tribble(context: Context, node: Apply) -> ast.expr:
    given = [each for _, each in node.arguments if each != EMPTY]
    names = [word(each.operand) for each in given if isinstance(each, Unary) and is_formula(each)]
    cells: list[Node] = given[len(names) :]
    if not names or len(cells) % len(names):
        raise Unported("tribble() needs its ~names, and then a whole number of rows")
    if any(
        getattr(cell, "function", "") in ("c", "list") or (isinstance(cell, Chain) and ":" in cell.operators)
        for cell in cells
    ):
        raise Unported("tribble() has no port with a column of lists")
    columns = {
        name: context.expression(call_node("base::c", *cells[at :: len(names)])) for at, name in enumerate(names)
    }
    return ast.Call(context.imported("tibble"), [], keywords(columns))


def _as_data_frame(context: Context, node: Apply) -> ast.expr:
    """At the end of a pipeline it needs no call of its own."""
    if len(node.arguments) == 1 and is_verb(context, table := node.arguments[0][1]):
        chain = pipeline(context, table)
        chain.groups, chain.is_tibble = [], False
        return chain.ended()
    return _as_usual(context, node)


def _kable(context: Context, node: Apply) -> ast.expr:
    formats = [each for at, (key, each) in enumerate(node.arguments) if key == "format" or (at == 1 and not key)]
    if any(each not in (Constant("pipe"), Constant("markdown")) for each in formats):
        raise Unported("kable() ports only in its pipe format")
    return _as_usual(context, node)


def _as_usual(context: Context, node: Apply) -> ast.expr:
    found = context.known(node.function)
    assert found is not None
    return library_call(context, context.callee(node.function), found, node)


def _cols(context: Context, node: Apply) -> ast.expr:
    """readr's `cols(a = col_factor())` is `{"a": "f"}`."""
    letters = {}
    for key, each in node.arguments:
        match each:
            case Apply(function, ()) if key and function in _COLUMN_TYPES:
                letters[key] = literal(_COLUMN_TYPES[function])
            case Constant(str(letter)) if key:
                letters[key] = literal(letter)
            case _:
                raise Unported("cols() ports only with plain types, as in x = col_double()")
    return mapping(letters)


def _piped(context: Context, node: Apply) -> ast.expr:
    """A model's `Call:` line shows what came down `%>%` as a dot."""
    value = call(helper(context, "piped"), context.expression(node.arguments[0][1]))
    context.r_spelling[ast.unparse(ast.parse(ast.unparse(value)))] = "."
    return value


add_rule("<piped>", Rule(translate=_piped))
add_rule("as.data.frame", Rule(translate=_as_data_frame))
add_rule("kable", Rule(translate=_kable))
add_rule("pull", Rule(translate=_pull))
add_rule("case_when", Rule(translate=_case_when))
add_rule("tibble data_frame", Rule(translate=_tibble))
add_rule("tribble", Rule(translate=_tribble))
add_rule("as.tibble as_data_frame", Rule(name="as_tibble"))
add_rule(
    """plyr::summarise plyr::summarize plyr::mutate plyr::count plyr::rename plyr::arrange mosaic::tally car::recode
    Hmisc::summarize""",
    Rule(unported="is not dplyr's here, and has no port"),
)
add_rule("glimpse", Rule(visible=False))
add_rule("dplyr::lag", Rule(name="lag_by"))
add_rule("dplyr::recode", Rule(name="recode_values", gives_names=True))
add_rule("as_factor", Rule(name="factor_in_order"))
add_rule("fct_recode fct_collapse", Rule(name="fct_recode", gives_names=True))
add_rule("expand_grid", Rule(name="all_combinations", gives_names=True))
add_rule("bind_rows bind_cols add_row", Rule(gives_names=True))
add_rule("tidy glance augment", Rule(module="rmodels.base.broom"))
add_rule("read_csv read_tsv read_delim", Rule(module="rmodels.base.readr"))
add_rule("read_excel read_xlsx read_xls", Rule(name="read_excel", module="rmodels.base.readr"))
add_rule("cols", Rule(translate=_cols))
add_rule("read_csv2 read_table write_csv", Rule(unported="is readr's, which has no port: use R's own, with a dot"))
