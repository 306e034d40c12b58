"""Expressions among a table's columns, which become functions of the table: `x / 2` is `lambda d: d["x"] / 2`."""

import ast
from collections.abc import Callable, Sequence

from rmodels.language.deparser import deparse
from rmodels.language.nodes import (
    DOT,
    EMPTY,
    Apply,
    Block,
    Chain,
    Constant,
    Name,
    Node,
    Unary,
    call_node,
    functions_in,
    names_in,
    rewritten,
    walk,
)
from rmodels.porting import calls, functions
from rmodels.porting.context import Context
from rmodels.porting.python import call, literal, words
from rmodels.porting.rules import Rule, Unported, add_rule
from rmodels.porting.simplify import is_formula, unwrapped
from rmodels.porting.tidyverse.pipeline import Arguments, Pipeline, helper, is_verb, mapping, texts, word

_TAKE_OBJECTS = words("$ predict fitted resid residuals rstandard rstudent hatvalues cooks.distance coef rownames nrow")
_BY_ELEMENT = words("log log2 log10 exp sqrt abs round is.na if_else case_when between")
_SELECTORS = words("c vars everything last_col where any_of all_of one_of starts_with ends_with contains matches")


def _refuse_injection(node: Node) -> None:
    for each in walk(node):
        match each:
            case Unary("!", Unary("!")) | Block(arguments=((_, Block()),)) | Apply(":=") | Name("..."):
                raise Unported("columns passed with {{ }}, !!, := or ... have no port: write their names out")


def masked(chain: Pipeline, node: Node, in_pandas: bool) -> Apply:
    """The expression as an R function of the table. Its columns are Series `in_pandas`, and else R's vectors."""
    _refuse_injection(node)
    context, used = chain.context, set(names_in(node))
    table = Name(next(name for name in ("d", "df", "rows", "table_") if name not in used))
    columns = set(functions.possible_columns(context, _with_cases_open(node))) | (used & chain.made)
    rows = call_node("<size>", table)

    def change(part: Node) -> Node | None:
        match part:
            case Name(name) if name in columns and name not in hidden and part != DOT:
                may_be_variable = _may_hold_values(context, name) and name not in chain.made
                if may_be_variable or (context.attached and name not in chain.made):
                    return call_node("<method>", table, Constant("get"), Constant(name), part)
                return call_node("$", table, part)
            case Apply("$" | "[[" as operator, ((_, Name(".data")), (_, key))):
                return call_node("<column>", table, Constant(word(key)) if operator == "$" else key)
            case Apply("$", ((_, Name(".env")), (_, key))):
                return key
            case Apply("$", ((_, whole), (_, key))):
                return part if isinstance(whole, Name) else call_node("$", rewritten(whole, change), key)
            case Apply(function, ((None, Name(name)), *others)) if function in _TAKE_OBJECTS and name not in chain.made:
                if context.owner(name) or context.data_set(name):
                    rest = ((key, each if is_variable(each) else rewritten(each, change)) for key, each in others)
                    return Apply(function, (part.arguments[0], *rest))
            case Apply("n" | "dplyr::n", ()):
                return rows
            case Apply("row_number" | "dplyr::row_number", ()):
                return call_node("base::seq_len", rows)
            case Apply("case_when" | "dplyr::case_when" as function, cases):
                return Apply(function, tuple((key, sides(each)) for key, each in cases))
            case Apply("data.frame" | "tibble" | "cbind" as function, parts):  # a bare column keeps its name
                if function == "tibble" and any(
                    key in set(names_in(x)) and x != Name(key) for key, _ in parts for _, x in parts
                ):
                    raise Unported("a tibble() whose columns use each other has no port inside a pipeline")
                named = ((key or getattr(each, "name", None), rewritten(each, change)) for key, each in parts)
                return Apply(function, tuple(named))
            case Apply("with" | "subset" | "within" | "transform" as function):
                raise Unported(f"{function}() has no port among the columns of a pipeline")
            case Apply("function", parts):
                own = {key for key, _ in parts if key} - hidden
                hidden.update(own)
                inner = Apply("function", tuple((key, rewritten(each, change)) for key, each in parts))
                hidden.difference_update(own)
                return inner
            case Apply() if is_verb(context, part):
                return part
            case Apply("lm" | "glm" | "aov", ((None, first), (None | "data", Name()))) if is_formula(first):
                return part  # a model of another table, or of the dot
            case _ if is_formula(part):
                raise Unported("a formula has no port among the columns of a pipeline")
        return _as_method(part, change) if in_pandas else None

    def sides(case: Node) -> Node:
        if isinstance(case, Chain) and is_formula(case):
            return Chain(tuple(rewritten(each, change) for each in case.operands), case.operators)
        return rewritten(case, change)

    def is_variable(each: Node) -> bool:
        return isinstance(each, Name) and context.owner(each.name) is not None

    hidden: set[str] = set()
    return Apply("function", ((table.name, EMPTY), (None, rewritten(node, change))))


def _with_cases_open(node: Node) -> Node:
    """The sides of `case_when`'s formulas are ordinary expressions."""
    return rewritten(node, lambda x: call_node("c", *map(_with_cases_open, x.operands)) if _is_case(x) else None)  # type: ignore[union-attr]


def _is_case(node: Node) -> bool:
    return isinstance(node, Chain) and is_formula(node)


def _as_method(node: Node, change: Callable[[Node], Node | None]) -> Node | None:
    """pandas' own spelling of `is.na` and `%in%`, on a column."""
    match node:
        case Apply("is.na", ((None, Name() as name),)) if _is_column(column := change(name)):
            return call_node("<method>", column or name, Constant("isna"))
        case Chain((Name() as name, values), ("%in%",)) if _is_column(column := change(name)):
            return call_node("<method>", column or name, Constant("isin"), rewritten(values, change))
        case Unary("!", operand) if method := _as_method(unwrapped(operand), change):
            return call_node("<not>", method)
    return None


def _is_column(node: Node | None) -> bool:
    return isinstance(node, Apply) and node.function == "$"


def _method(context: Context, node: Apply) -> ast.expr:
    target, name, *others = (each for _, each in node.arguments)
    return call(ast.Attribute(context.expression(target), word(name)), *map(context.expression, others))


def _first(context: Context, node: Apply, place: int = 0) -> ast.expr:
    return context.expression(node.arguments[place][1])


add_rule("<method>", Rule(translate=_method))
add_rule("<size>", Rule(translate=lambda context, node: call(helper(context, "n"), _first(context, node))))
add_rule("<not>", Rule(translate=lambda context, node: ast.UnaryOp(ast.Invert(), _first(context, node))))
add_rule(
    "<column>",
    Rule(
        translate=lambda c, node: ast.Subscript(
            _first(c, node), call(ast.Attribute(c.call("c", _first(c, node, 1)), "item"))
        )
    ),
)


def of_group(chain: Pipeline, node: Node) -> ast.expr:
    if node == call_node("n"):
        return helper(chain.context, "n")
    return functions.literal_function(chain.context, masked(chain, node, in_pandas=False))


def _needs_groups(node: Node, groups: Sequence[str]) -> bool:
    has_sets = any(isinstance(each, Chain) and not {":", "%*%"}.isdisjoint(each.operators) for each in walk(node))
    in_columns = any(
        isinstance(each, Chain) and "%in%" in each.operators and any(names_in(each.operands[-1])) for each in walk(node)
    )
    return bool(groups) and (has_sets or in_columns or not functions_in(node) <= _BY_ELEMENT)


def column(chain: Pipeline, node: Node, groups: Sequence[str]) -> ast.expr:
    """A value for `.assign`."""
    if _needs_groups(node, groups):
        return call(helper(chain.context, "by_group"), texts(groups), of_group(chain, node))
    function = masked(chain, node, in_pandas=True)
    body = function.arguments[1][1]
    if function.arguments[0][0] not in set(names_in(body)) and not functions.needs_statements(body) and _is_pure(node):
        return chain.context.expression(body)
    return functions.literal_function(chain.context, function)


def _is_pure(node: Node) -> bool:
    """Whether it draws no random numbers, so that it may be evaluated before the columns ahead of it."""
    return functions_in(node) <= _TAKE_OBJECTS | {"c", "rep", "seq", "factor"}


def _is_series(value: ast.expr, table: str) -> bool:
    match value:
        case ast.Subscript(ast.Name(name)):
            return name == table
        case ast.UnaryOp(_, inner) | ast.Call(ast.Attribute(inner, "isin" | "isna")):
            return _is_series(inner, table)
        case ast.BinOp(left, _, right) | ast.Compare(left, _, [right]):
            return _is_series(right if isinstance(left, ast.Constant) else left, table)
    return False


def _is_test(value: ast.expr) -> bool:
    """Whether it gives truth values. `.loc` would take numbers for labels."""
    operator = getattr(value, "op", None)
    return isinstance(value, ast.Compare | ast.Call) or isinstance(operator, ast.BitAnd | ast.BitOr | ast.Invert)


def condition(chain: Pipeline, node: Node, groups: Sequence[str]) -> ast.expr:
    """A mask for `.loc`."""
    if _needs_groups(node, groups):
        return call(helper(chain.context, "where"), column(chain, node, groups))
    value = functions.literal_function(chain.context, masked(chain, node, in_pandas=True))
    is_mask = isinstance(value, ast.Lambda) and _is_test(value.body) and _is_series(value.body, value.args.args[0].arg)
    return value if is_mask else call(helper(chain.context, "where"), value)


def plain_names(chain: Pipeline, nodes: Sequence[Node]) -> list[str] | None:
    """The names that a selection lists, if that is all it does."""
    names: list[str] = []
    for node in nodes:
        match node:
            case Apply("c" | "vars", parts) if not any(key for key, _ in parts):
                if (inner := plain_names(chain, [each for _, each in parts])) is None:
                    return None
                names += inner
            case Name(name) if name in chain.made or not _may_hold_values(chain.context, name):
                _refuse_injection(node)
                names.append(name)
            case Constant(str(name)):
                names.append(name)
            case _:
                return None
    return list(dict.fromkeys(names))


def _may_hold_values(context: Context, name: str) -> bool:
    """Whether the name is also one of the script's variables by now."""
    owner = context.owner(name)
    is_ahead = owner is context.scope and name not in owner.bound and name not in owner.defaults
    return owner is not None and not is_ahead and not context.is_function(name)


def selection(chain: Pipeline, nodes: Sequence[Node]) -> ast.expr:
    """A list of names, or else R text."""
    if (names := plain_names(chain, nodes)) is not None:
        return texts(names)
    whole = call_node("c", *nodes)
    _refuse_injection(whole)
    if others := functions_in(whole) - _SELECTORS - {"names", "colnames", "paste", "paste0", "[", "$", "ncol"}:
        raise Unported(f"{min(others)}() has no port in a selection of columns")
    for each in walk(whole):
        if each == DOT or is_formula(each) or (isinstance(each, Apply) and any(key for key, _ in each.arguments)):
            raise Unported("this selection of columns has no port: list their names")
    calls.r_text(chain.context, whole, is_checked=False)
    return literal(", ".join(map(deparse, nodes)))


def groups_for(chain: Pipeline, arguments: Arguments, option: str = ".by") -> list[str]:
    """The groups of one verb, which `.by` may give."""
    if (given := arguments.take(option)) is None:
        return chain.groups
    return [word(each) for _, each in given.arguments] if isinstance(given, Apply) else [word(given)]


def _function(context: Context, node: Node) -> ast.expr:
    if isinstance(node, Unary) and is_formula(node):
        body = rewritten(node.operand, lambda each: Name("x") if each in (DOT, Name(".x")) else None)
        if "x" in names_in(node.operand):
            raise Unported("a function in across() that uses a column or variable x has no port")
        node = Apply("function", (("x", EMPTY), (None, body)))
    if isinstance(node, Name):
        return context.variable(node.name, wants_function=True)
    if others := [name for name in functions.possible_columns(context, node) if not context.is_function(name)]:
        raise Unported(f"a function in across() has no port when it uses '{others[0]}', which may be a column")
    return context.expression(node)


def across(chain: Pipeline, node: Node) -> ast.expr | None:
    """The port of a call of `across`, or None for anything else."""
    if not (isinstance(node, Apply) and node.function in ("across", "dplyr::across")):
        return None
    context, arguments = chain.context, Arguments("across", node.arguments)
    names, chosen = arguments.take(".names"), arguments.take(".cols", True) or call_node("everything")
    given = arguments.need(".fns")

    def ported(function: Node) -> ast.expr:
        if arguments.pairs:  # as in across(a:c, mean, na.rm = TRUE)
            function = Unary("~", Apply(word(function), ((None, DOT), *arguments.pairs)))
        return _function(context, function)

    if isinstance(given, Apply) and given.function in ("list", "c"):
        value = mapping({key or str(at): ported(each) for at, (key, each) in enumerate(given.arguments, 1)})
    else:
        value = ported(given)
    options = {} if names is None else {"names": literal(word(names))}
    return call(helper(context, "across"), selection(chain, [chosen]), value, **options)


def scoped(arguments: Arguments) -> None:
    """Rewrite `mutate_if`, `summarise_at` and their kin with `across`."""
    match arguments.function.rpartition("_")[2]:
        case "if":
            chosen: Node = call_node("where", arguments.need(".predicate"))
        case "at":
            chosen = arguments.need(".vars")
        case "all":
            chosen = call_node("everything")
        case _:
            return
    function = arguments.need(".funs")
    if isinstance(function, Apply) and function.function != "function":
        raise Unported(f"{arguments.function}() with several functions has no port: use across()")
    arguments.pairs = [(None, Apply("across", ((None, chosen), (None, function), *arguments.pairs)))]
