"""The comparison of several nonlinear models."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from rmodels.errors import DataError
from rmodels.inference.comparison import changes
from rmodels.language.deparser import deparse
from rmodels.printing.containers import AnovaTable

if TYPE_CHECKING:
    from rmodels.models.nls.fit import NonlinearModel


def variance_table(fits: Sequence["NonlinearModel"]) -> AnovaTable:
    """Unlike for `lm`, R tests each pair on the error variance of its larger fit, and shows a negative F."""
    if any(fit.formula.response != fits[0].formula.response or len(fit.frame) != len(fits[0].frame) for fit in fits):
        raise DataError("models were not all fitted to the same size of dataset, with the same response")
    df, rss = np.array([(fit.df_residual, fit.deviance) for fit in fits], dtype=float).T
    columns = changes(("Res.Df", "Res.Sum Sq", "Sum Sq"), df, rss)
    df_change = columns["Df"]
    larger = np.arange(len(fits)) - (df_change < 0)
    ratios = np.where(df_change == 0, np.nan, columns["Sum Sq"] / df_change / (rss / df)[larger])
    columns |= {"F value": ratios, "Pr(>F)": special.fdtrc(np.abs(df_change), df[larger], np.maximum(ratios, 0.0))}
    digits = len(str(len(fits)))  # `models_heading` would wrap a long formula, which R leaves whole here
    models = "".join(f"Model {at + 1:{digits}}: {deparse(fit.formula.node)}\n" for at, fit in enumerate(fits))
    return AnovaTable.of(columns, None, f"Analysis of Variance Table\n\n{models}")
