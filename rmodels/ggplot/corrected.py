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
        half = (high - low) / (self.params["bins"] - 1) / 2 if self.params["bins"] > 1 else 0
        given = self.params
        self.params = given | ({"breaks": np.linspace(low - half, high + half, given["bins"] + 1)} if half else {})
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
        return pd.DataFrame({"sample": np.sort(data["sample"]), "theoretical": _theoretical(rmodels.ppoints(len(data)))})


class QuartileLine(stat_qq_line):
    """R's quartiles."""

    def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
        shares = self.params["line_p"]
        slope, intercept = np.polyfit(_theoretical(shares), np.quantile(data["sample"], shares), 1)
        ends = _theoretical(rmodels.ppoints(len(data)))[[0, -1]]
        return pd.DataFrame({"x": ends, "y": intercept + slope * ends})


CORRECTED = {stat_bin: Bins, stat_smooth: Smooth, stat_qq: Quantiles, stat_qq_line: QuartileLine}
