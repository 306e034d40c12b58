"""The statistics that plotnine computes otherwise than ggplot2. Importing this loads plotnine."""

from typing import Any

import numpy as np
import pandas as pd
from plotnine import stat_bin, stat_qq, stat_qq_line, stat_smooth

import rmodels


class Bins(stat_bin):
    """The first and last bins are centred on the ends of the axis."""

    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        if any(self.params[name] is not None for name in ("binwidth", "breaks", "center", "boundary")):
            return super().compute_group(data, scales)
        low, high = scales.x.dimension()
        given, count = self.params, self.params["bins"]
        if count < 2 or low == high:
            return super().compute_group(data, scales)
        # The allowance keeps a value on an edge in its bin, whatever rounding has done to the edge.
        edges = np.arange(count + 1) - 0.5 + (1e-8 if given["closed"] == "right" else -1e-8)
        self.params = given | {"breaks": low + edges * (high - low) / (count - 1)}
        try:
            return super().compute_group(data, scales)
        finally:
            self.params = given


class Smooth(stat_smooth):
    """The largest group chooses the default method for all."""

    def setup_params(self, data: pd.DataFrame) -> None:
        super().setup_params(data)
        self.params["largest_group"] = data.groupby(["PANEL", "group"], observed=True).size().max()


def _theoretical(probabilities: object) -> np.ndarray:
    return np.asarray(rmodels.qnorm(np.asarray(probabilities)))


class Quantiles(stat_qq):
    """R's plotting positions."""

    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        return pd.DataFrame(
            {"sample": np.sort(data["sample"]), "theoretical": _theoretical(rmodels.ppoints(len(data)))}
        )


class QuartileLine(stat_qq_line):
    """R's quartiles."""

    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        shares = self.params["line_p"]
        slope, intercept = np.polyfit(_theoretical(shares), np.quantile(data["sample"], shares), 1)
        ends = _theoretical(rmodels.ppoints(len(data)))[[0, -1]]
        return pd.DataFrame({"x": ends, "y": intercept + slope * ends})


CORRECTED = {stat_bin: Bins, stat_smooth: Smooth, stat_qq: Quantiles, stat_qq_line: QuartileLine}
