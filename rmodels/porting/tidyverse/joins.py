"""The verbs of two tables."""

import ast

from rmodels.language.nodes import Apply, Chain, Constant, Node
from rmodels.porting.python import call, literal
from rmodels.porting.rules import Unported
from rmodels.porting.tidyverse.pipeline import Arguments, Pipeline, helper, mapping, pipeline, texts, verb, word


def _keys(node: Node | None) -> dict[str, str]:
    """Each key's name on the left, with its name on the right."""
    match node:
        case None | Constant(None):
            return {}
        case Constant(str(name)):
            return {name: name}
        case Apply("c", parts) if all(isinstance(each, Constant) for _, each in parts):
            return {key or word(each): word(each) for key, each in parts}
        case Apply("join_by", parts):
            sides = [x.operands if isinstance(x, Chain) and x.operators == ("==",) else (x, x) for _, x in parts]
            return {word(left): word(right) for left, right in sides}
    raise Unported("a join ports only when the names in 'by' are written out")


def _other(chain: Pipeline, arguments: Arguments) -> tuple[Pipeline, dict[str, str]]:
    return pipeline(chain.context, arguments.need("y")), _keys(arguments.take("by", by_position=True))


@verb("left_join right_join inner_join full_join")
def _join(chain: Pipeline, arguments: Arguments) -> None:
    other, keys = _other(chain, arguments)
    options: dict[str, ast.expr] = {"how": literal(arguments.function.removesuffix("_join").replace("full", "outer"))}
    if list(keys) != list(keys.values()):
        options |= {"left_on": texts(list(keys)), "right_on": texts(list(keys.values()))}
    elif keys:
        options["on"] = texts(list(keys))
    if isinstance(suffix := arguments.take("suffix"), Apply):
        options["suffixes"] = texts([word(each) for _, each in suffix.arguments])
    elif suffix:
        raise Unported("a join ports only when its suffixes are written out")
    if arguments.take("relationship") not in (None, Constant("many-to-many")):
        raise Unported("a join has no port that checks its 'relationship'")
    chain.step("merge", other.value, **options)
    chain.made = set(keys)


@verb("semi_join anti_join")
def _filtering_join(chain: Pipeline, arguments: Arguments) -> None:
    other, keys = _other(chain, arguments)
    if list(keys) != list(keys.values()):
        other.index("loc", ast.Tuple([ast.Slice(), texts(list(keys.values()))]))
        other.step("rename", columns=mapping({right: literal(left) for left, right in keys.items()}))
    options = {"on": texts(list(keys))} if keys else {}
    options |= {"keep": literal(False)} if arguments.function == "anti_join" else {}
    chain.index("loc", call(helper(chain.context, "matching"), other.value, **options))
