"""Special terms, such as `s(x)`, `(x | g)` and `Error(a/b)`, which a model reads for itself."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from rmodels.errors import FormulaError
from rmodels.formulas.terms import Terms, expand_terms
from rmodels.language.deparser import deparse
from rmodels.language.nodes import Node

Special = TypeVar("Special")


def split_specials(
    terms: Terms, read: Callable[[Node], tuple[Special, Iterable[Node]] | None], kind: str, advice: str
) -> tuple[Terms, tuple[Special, ...]]:
    """Split a formula into its ordinary terms and its special ones.

    The ordinary terms keep the whole formula, and count the special terms' variables among their own. So
    `build_frame` evaluates those too and drops incomplete rows jointly, while `build_design` leaves them out.

    Args:
        terms: These come from `expand_terms`, with `bars=True` for a model that takes `(x | g)`.
        read: This gives None for an ordinary variable. For a special one, it gives whatever the model makes of it,
            and the expressions that the frame must hold, which will be there under their deparsed text.
        kind: This names a special term, as "a smooth" does, in the error for one inside an interaction.
        advice: This ends that error with what to write instead.
    """
    ordinary, specials, variables = [], [], dict[str, Node]()
    for term in terms.terms:
        found = [each for label in term if (each := read(terms.variables[label]))]
        if not found:
            ordinary.append(term)
        elif len(term) > 1:
            raise FormulaError(f"{kind} cannot be part of the interaction {':'.join(term)}: {advice}")
        else:
            special, needed = found[0]
            specials.append(special)
            variables |= {deparse(node): node for node in needed}
    plain = expand_terms(terms.formula_of(ordinary))
    return plain.replace(formula=terms.formula, variables=plain.variables | variables), tuple(specials)
