"""The comparison of an additive model with others."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rmodels.core.arguments import choose
from rmodels.errors import warn
from rmodels.inference.comparison import changes, comparison_tests, models_heading
from rmodels.models.gam.summary import scale_of
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.printing.containers import AnovaTable

if TYPE_CHECKING:
    from rmodels.models.gam.fit import AdditiveModel


def compare(
    fits: Sequence["AdditiveModel | GeneralizedModel"], dispersion: float | None, test: str | None
) -> AnovaTable:
    family = fits[0].family
    df = np.array([each.df_residual if isinstance(each, GeneralizedModel) else each.comparison_df for each in fits])
    # Deviances under different thetas cannot be compared.
    deviances = np.array([-2 * float(each.log_likelihood) if family.is_extended else each.deviance for each in fits])
    columns = changes(("Resid. Df", "Resid. Dev", "Deviance"), df, deviances)
    if test is not None or not family.is_extended:
        default = "F" if dispersion is None and family.estimates_dispersion else "Chisq"
        test = choose(test or default, ("Chisq", "LRT", "F"), "test")
        largest = fits[int(df.argmin())]
        scale = scale_of(largest, dispersion)
        if test == "F" and scale == 1:
            warn(f"using F test with a '{largest.family.family}' family is inappropriate")
        columns |= comparison_tests(test, columns["Df"], columns["Deviance"], scale, np.inf if scale == 1 else df.min())
    return AnovaTable.of(columns, None, models_heading("Analysis of Deviance Table", fits))
