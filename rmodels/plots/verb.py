"""`plot`, which draws each kind of result in its own way."""

from typing import overload

from rmodels.core.boundary import has_effects
from rmodels.core.dispatch import Implementations
from rmodels.core.verbs import verb
from rmodels.inference.regression import HasWorkingRegression
from rmodels.models.aov.tukey import TukeyIntervals
from rmodels.models.gam.checking import AdditiveCheck
from rmodels.models.gam.fit import AdditiveModel
from rmodels.plots.device import unechoed
from rmodels.plots.style import Axes
from rmodels.resampling.result import Bootstrap
from rmodels.selection.olsrr.subsets import Subsets

plots = Implementations("plot")
_WithPanels = HasWorkingRegression | AdditiveModel | AdditiveCheck | TukeyIntervals | Bootstrap | Subsets


@overload
def plot(x: HasWorkingRegression, which: int, *args: object, **options: object) -> Axes: ...  # type: ignore[overload-overlap]
@overload
def plot(x: AdditiveModel, *args: object, select: int, **options: object) -> Axes: ...  # type: ignore[overload-overlap]
@overload
def plot(x: _WithPanels, *args: object, **options: object) -> list[Axes]: ...  # type: ignore[overload-overlap]
@overload
def plot(x: object, *args: object, **options: object) -> Axes: ...
@has_effects
@verb
def plot(x: object, *args: object, **options: object) -> object:
    """Draw a result, a formula or points (R's `plot`).

    It returns the matplotlib `Axes`, or several for a plot with several panels.

    Args:
        x: This is what to draw. Each kind has its own further arguments, which are listed below.
        *args: The first of those may go by position, as in R.
        **options: All but olsrr's searches also take graphical parameters, which `help(par)` explains.

    Vectors, a table, a formula, or anything with `x` and `y`:
        y: These are the heights. Without them, a vector is drawn against its index.
        type: It draws points ("p"), lines ("l") or both ("b").
        data: This table holds the variables of a formula.
        subset: It chooses a formula's rows: give a condition as R text, or a vector.

    A table of counts, with spikes for one factor and as with `mosaicplot` for more.

    A function, as with `curve`:
        from_, to: The curve runs between these limits.
        n: It is drawn through this many points.
        add: True adds it to the current plot.

    An `lm`, `aov` or `glm`:
        which: It chooses from residuals against fitted values (1), Q-Q (2), scale-location (3), Cook's distance (4),
            residuals against leverage (5) and Cook's distance against leverage (6). The default is 1, 2, 3 and 5.
        caption: These head the six panels.
        sub_caption: This line goes below a panel that has a page to itself.
        id_n: This many extreme points are labelled, 3 by default.
        labels_id: These label the rows in place of their names.
        cex_id: It scales those labels.
        qqline: False leaves out the line of the Q-Q plot.
        cook_levels: Panel 5 has contours at these Cook's distances.
        add_smooth: False leaves out the lowess curves.
        iter_smooth: Those curves make this many passes to play down outliers.
        ask: It is accepted as in R, but nothing ever waits.

    A `gam`, with a panel for each smooth:
        residuals: True adds the partial residuals.
        rug: It says whether to mark the data along the axis. By default it is done for up to 10,000 rows.
        se: False leaves out the limits, and a number below 1 is their confidence level.
        pages: The panels are spread over this many pages.
        select: Only the terms with these numbers, from 1, are drawn.
        scale: 0 gives each curve its own vertical scale.
        n, n2: A curve has `n` points, and a surface has `n2` along each side.
        scheme: 1 shades a curve's limits. A surface has contours (0), perspective (1), colours (2) or grays (3).
        theta, phi: A perspective view is turned and raised by these angles.
        too_far: A surface is blank this far from the data, as a share of its sides.
        all_terms: True also draws the parametric terms.
        shade, shade_col: True shades between the limits, in this colour.
        shift, trans: The number `shift` is added to each smooth, and then the function `trans` is applied.
        seWithMean: True adds the uncertainty of the overall mean to the limits.
        unconditional: True adds that of the smoothing parameters.

    An `npreg` or `npregbw`, with each predictor's effect while the others are at typical values:
        gradients: True draws the slopes in place of the means.
        neval: A curve has this many points.
        xtrim: This share of the data is left out at each end of a predictor.
        common_scale: False gives each panel its own vertical scale.
        perspective: False draws two continuous predictors as two panels, and not as a surface.
        theta, phi: The surface is turned and raised by these angles.
        plot_errors_method: "asymptotic" or "bootstrap" adds limits at two standard errors.
        plot_errors_boot_num, random_seed: The bootstrap draws this many resamples, from this seed.
        plot_par_mfrow: False keeps the current layout, in place of one page for all panels.
        view, plot_errors_style: They are accepted as in R, and change nothing.

    A `glmnet` or `cv_glmnet`:
        xvar: The paths of a `glmnet` run against "lambda", the L1 "norm" or the explained "dev".
        label: True numbers each path by its variable.
        sign_lambda: The axis shows -log(lambda) for -1, which is the default, and log(lambda) for 1.

    A `boot` or `Boot`, with a histogram and a normal Q-Q plot of the replicates:
        index: This is the statistic's number, from 1.
        nclass: The histogram has about this many bars.

    The result of `emmeans`:
        horizontal: False puts the means on the vertical axis.
        CIs: False leaves out their intervals.

    The result of `RMSEP`, `MSEP` or `R2`:
        legendpos: A legend goes here, such as "topright".

    A `regsubsets`:
        labels: These name the variables.
        main: This is the title.
        scale: The subsets are ranked by "bic", "Cp", "adjr2" or "r2".
        col: These colours run from the best subset to the worst.

    A search of olsrr:
        print_plot: False returns the panels without showing them.
        details: For a stepwise search, False labels each step with its variable alone.
        digits: Its measures have this many decimals.
        ax: A stepwise search by AIC or adjusted R-squared can go on this matplotlib `Axes`.

    A `density`, an `ecdf` or an `acf`:
        zero_line: False leaves out the gray line under a density.
        verticals, do_points: They say whether an `ecdf` has upright lines, and points, at its steps.
        add: True adds an `ecdf` to the current plot.
        ci, ci_col: The dashed lines of an `acf` have this level and colour.

    A `prcomp` or `princomp`, as with `screeplot`:
        npcs: This many components are shown.
        type: It is "barplot" or "lines".

    The results of `TukeyHSD`, `boxcox`, `gam_check`, `lm_ridge`, `lmer`, `glmer` and `ranef` take only graphical
    parameters.

    >>> plot("dist ~ speed", data=data("cars")).get_xlabel()
    'speed'
    """
    return unechoed(plots.call)(x, args, options)
