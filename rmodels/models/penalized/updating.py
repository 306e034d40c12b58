"""`update` on a penalized fit."""

import inspect
from typing import Any

from rmodels import generics
from rmodels.design.terms import update_formula
from rmodels.errors import ArgumentError
from rmodels.models.base import matched_changes, updated_data
from rmodels.models.penalized.cross_validation import CrossValidatedNet, cv_glmnet
from rmodels.models.penalized.fit import ElasticNet, glmnet
from rmodels.syntax.call import Call
from rmodels.syntax.formula import to_formula


@generics.update.register(ElasticNet, CrossValidatedNet)
def update(call: Call, /, fit: ElasticNet | CrossValidatedNet, formula: Any = None, **changes: Any) -> Any:
    """Fit again on the data that this fit saw. An argument that is None goes back to its default."""
    fitter: Any = glmnet if isinstance(fit, ElasticNet) else cv_glmnet
    whole = fit if isinstance(fit, ElasticNet) else fit.whole
    changes, shown = matched_changes(fitter, call, changes)
    if formula is not None:
        if whole.source is None:
            raise ArgumentError("this fit came from a matrix, and has no formula to update")
        changes["x"] = update_formula(whole.settings["x"], to_formula(formula))
        shown["x"] = changes["x"].node
    if whole.source is not None and whole.source.frame is not None:
        changes["data"] = updated_data(whole.source.frame, formula, changes.get("x", whole.settings["x"]), changes)
    arguments = {name: value for name, value in (whole.settings | fit.settings | changes).items() if value is not None}
    if "x" not in arguments:
        raise ArgumentError("a fit keeps no copy of so large a matrix: give update() x= and y= again")
    return fitter.__wrapped__(
        fit.call.updated(**shown).ordered(list(inspect.signature(fitter).parameters)), **arguments
    )
