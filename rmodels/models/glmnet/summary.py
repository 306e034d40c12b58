"""`summary` of a path: the path itself, and the order in which predictors enter. R has no such method."""

from typing import TYPE_CHECKING

import numpy as np

from rmodels.errors import some_of
from rmodels.numerics import Integers
from rmodels.printing.containers import Frame
from rmodels.printing.render import frame_text
from rmodels.printing.result import Result
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells

if TYPE_CHECKING:
    from rmodels.models.glmnet.fit import ElasticNet


class PathSummary(Result):
    """The summary of a `glmnet` or `cv_glmnet` result."""

    fit: Result
    net: "ElasticNet"

    def _entries(self) -> tuple[Integers, Integers]:
        """The columns that enter, in order, and the step at which each does."""
        sizes = np.abs(self.net.path.values[:, :, 1:]).sum(axis=1)
        used = sizes > 0
        places = np.flatnonzero(used.any(axis=0))
        steps = used[:, places].argmax(axis=0)
        # Of those that enter at one step, the first is likely the one that has least still to grow by the next.
        order = np.lexsort((sizes[np.minimum(steps + 1, len(sizes) - 1), places] / sizes[steps, places], steps))
        return self.net.path.active[places[order]], steps[order]

    @property
    def path(self) -> Frame:
        net = self.net
        return Frame({"Df": net.df, "%Dev": 100 * net.path.explained, "Lambda": net.lambda_})

    @property
    def entry(self) -> Frame:
        """For each predictor that enters: the step, counted from 1, with its lambda and deviance explained."""
        (columns, steps), path = self._entries(), self.net.path
        table = {"Step": steps + 1, "Lambda": path.lambdas[steps], "%Dev": np.round(100 * path.explained[steps], 2)}
        return Frame(table, index=[self.net.names[column] for column in columns])

    def cells(self, digits: int | None = None) -> Cells:
        return self.fit.cells(digits)

    def r_text(self, digits: int | None = None) -> str:
        entry, text = self.entry, self.fit.r_text(digits)
        if len(entry):
            text += "\nOrder of entry:\n" + frame_text(entry, digits or fewer_digits())
        if absent := [self.net.names[at] for at in np.setdiff1d(np.arange(len(self.net.names)), self._entries()[0])]:
            text += f"\nNever entered: {some_of(absent)}\n"
        return text
