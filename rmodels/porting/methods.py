"""A script's own methods, such as `predict.regsubsets`, which R finds by their names."""

from rmodels.language.nodes import Apply, Block, Constant, Name, Statement, call_node, functions_in, walk
from rmodels.porting import library
from rmodels.porting.python import words

_CLASSES = words("default lm glm regsubsets data.frame matrix numeric character factor list")


def with_methods(script: Block) -> Block:
    """The script, with a statement after each method's definition that adds it to its generic function."""
    classes = _CLASSES | {each.value for each in walk(script) if isinstance(each, Constant)}
    generics: set[str] = set()
    statements = []
    for statement in script.statements:
        statements.append(statement)
        match statement.node:
            case Apply("<-", ((_, Name(name)), (_, Apply("function") as function))):
                if "UseMethod" in functions_in(function):
                    generics.add(name)
                for place in (place for place, letter in enumerate(name) if letter == "."):
                    generic, kind = name[:place], name[place + 1 :]
                    if kind in classes and (generic in generics or (kind != "default" and library.known(generic))):
                        old = Name(generic if generic in generics else f"base::{generic}")
                        added = call_node("add.method", old, Constant(kind), Name(name))
                        statements.append(Statement(call_node("<-", Name(generic), added), statement.line))
                        generics.add(generic)
    return Block.of(statements)
