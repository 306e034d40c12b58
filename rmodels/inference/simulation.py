"""New responses drawn from a fit. An array of them has a row for each simulation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, public
from rmodels.core.limits import MAX_CELLS, check_repeats, check_size
from rmodels.distributions.draws import rbinom, rpois
from rmodels.distributions.sampling import checked_seed
from rmodels.distributions.stream import SHARED
from rmodels.errors import DataError, warn
from rmodels.formulas.frame import ModelFrame
from rmodels.numerics import Floats
from rmodels.printing.containers import Frame
from rmodels.values.kinds import Columns, Factor


class HasSimulation:
    """A model that can draw new responses. It gets `simulate`."""

    def simulated(self, count: int) -> Frame:
        raise NotImplementedError

    @has_effects
    @public
    def simulate(self, nsim: int = 1, seed: int | None = None) -> Frame:
        """New responses for the fitted rows, a column for each simulation.

        Args:
            nsim: The number of simulations.
            seed: The draws start from this seed, and the stream then goes on from where it was before.
        """
        with SHARED.seeded(checked_seed(seed)):
            return self.simulated(check_repeats(nsim, "nsim"))


def repeated(means: Floats, count: int) -> Floats:
    check_size("the number of simulated values", count * len(means), MAX_CELLS // 10)
    return np.tile(means, (count, 1))


def simulation_table(frame: ModelFrame, rows: np.ndarray, suffixes: Sequence[str] = ("",)) -> Frame:
    names = [f"sim_{at + 1}{suffix}" for at in range(len(rows) // len(suffixes)) for suffix in suffixes]
    table, labels = Frame(rows.T, columns=names), frame.rows
    if _has_gaps(frame):
        table, labels = table.set_axis(frame.complete).reindex(range(len(frame.offered))), frame.offered
    return table.set_axis(labels.index).numbered_by(labels.numbered_by)


def _has_gaps(frame: ModelFrame) -> bool:
    return frame.deleted > 0 and frame.arguments["na_action"] == "na.exclude"


def normal_draws(frame: ModelFrame, means: Floats, variance: float) -> Frame:
    if frame.weights is not None and not frame.weights.all():
        warn("NAs produced: a row of weight zero has no finite variance")
    spread = np.sqrt(variance / (np.ones(len(frame)) if frame.weights is None else frame.weights))
    if _has_gaps(frame):  # in R, they use up draws too
        means, spread = np.asarray(frame.padded(means.T)).T, np.asarray(frame.padded(spread, fill=np.sqrt(variance)))
        frame = frame.replace(rows=frame.offered)
    noise, varies = np.where(spread == 0, 0.0, np.nan) + 0 * means, (spread > 0) & (spread < np.inf)
    noise[:, varies] = SHARED.normal(len(means) * int(varies.sum())).reshape(len(means), -1)
    return simulation_table(frame, means + spread * noise)


def poisson_draws(frame: ModelFrame, means: Floats) -> Frame:
    return simulation_table(frame, np.asarray(rpois(means.size, means.ravel())).reshape(means.shape))


def binomial_draws(frame: ModelFrame, chances: Floats, trials: Floats) -> Frame:
    """They take the form of the response: a factor, successes and failures, or proportions."""
    if (trials % 1).any():
        raise DataError("cannot simulate from non-integer prior.weights")
    hits, given = np.asarray(rbinom(chances.size, trials, chances.ravel())).reshape(chances.shape), frame.response
    if isinstance(given, Factor):
        table = simulation_table(frame, np.array(given.levels)[np.minimum(hits, 1)])
        return table.astype(pd.CategoricalDtype(given.levels))
    if isinstance(given, Columns) and given.values.shape[1] == 2:
        names = [name or f"V{at + 1}" for at, name in enumerate(given.names or ("", ""))]
        pairs = np.stack((hits, trials - hits), axis=1).reshape(-1, len(frame))
        return simulation_table(frame, pairs, [f".{name}" for name in names])
    return simulation_table(frame, hits / trials)
