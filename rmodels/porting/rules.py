"""What is particular to each R function. One that is not here ports by its name and its signature."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rmodels.errors import RModelsError
from rmodels.language.nodes import Apply
from rmodels.porting.python import words

if TYPE_CHECKING:
    from rmodels.porting.context import Context

DOTS = "..."


class Unported(RModelsError):
    """Some R that has no port. The statement around it becomes a comment with this reason."""


@dataclass(frozen=True)
class Rule:
    """Arguments are named as in Python, and `DOTS` stands for those that no parameter takes."""

    name: str = ""
    """The function's name in Python, if it is not R's."""
    module: str = "rmodels.base"
    text: tuple[str, ...] = ()
    """Arguments that stay R text."""
    in_data: tuple[str, ...] = ()
    """Arguments that are evaluated among a table's columns: R text where that can serve, or else a function."""
    delayed: tuple[str, ...] = ()
    """Arguments that become a function of nothing, because they are evaluated late or many times."""
    words: tuple[str, ...] = ()
    """Arguments in which a bare name is a word, as in `binomial(logit)`."""
    ignored: tuple[str, ...] = ()
    """Arguments that scripts give, and that R takes into `...` and does nothing with."""
    gives_names: bool = False
    """Whether its keywords become names in the result, and so must keep R's spelling."""
    visible: bool | None = True
    """Whether R prints its value at the top level. None means that only a run can tell."""
    translate: Callable[["Context", Apply], ast.expr] | None = None
    """Writes the whole call, where the fields above cannot say how."""
    unported: str = ""
    """Why it has no port, with a pointer to what serves instead."""


RULES: dict[str, Rule] = {}
"""By R's name. `package::name` holds once that package is attached, and comes before `name`."""


def add_rule(names: str | Iterable[str], rule: Rule) -> None:
    RULES.update(dict.fromkeys(names.split() if isinstance(names, str) else names, rule))


add_rule("c list cbind rbind data.frame table expand.grid structure mcp array", Rule(gives_names=True))
add_rule("subset", Rule(in_data=("subset",), text=("select",)))
add_rule("transform within", Rule(in_data=(DOTS,), gives_names=True))
add_rule("with", Rule(in_data=("expr",)))
add_rule("replicate", Rule(delayed=("expr",)))
add_rule("try", Rule(delayed=("expr",), visible=None))
add_rule("tryCatch", Rule(delayed=("expr", "finally_"), visible=None))
add_rule("suppressWarnings suppressMessages system.time", Rule(delayed=("expr",)))
add_rule("curve", Rule(in_data=("expr",), visible=False))
add_rule("expression bquote", Rule(text=("expr", DOTS)))
add_rule("binomial quasibinomial poisson quasipoisson gaussian Gamma inverse.gaussian", Rule(words=("link",)))
add_rule("quasi", Rule(words=("link", "variance")))
add_rule("glm.nb negative.binomial nb", Rule(words=("link",)))
add_rule("detach", Rule(words=("name",), visible=False))
add_rule("lmerTest::lmer lmerTest::ranova", Rule(module="rmodels.base.lmerTest"))
add_rule("x11 X11 windows quartz", Rule(name="dev_new"))
add_rule("UseMethod boxcox do.call qqPlot influencePlot residualPlots scatterplot", Rule(visible=None))
for _generic in ("predict", "anova", "residuals", "plot", "print", "confint"):
    add_rule([f"{_generic}.{kind}" for kind in ("glm", "gam", "nls", "loess")], Rule(name=_generic))
add_rule("acf pacf qqplot", Rule(visible=None))
add_rule("print", Rule(name="printed", visible=False))
add_rule("optimise", Rule(name="optimize"))
add_rule("car::logit", Rule(module="rmodels.base.car"))
add_rule("faraway::vif", Rule(module="rmodels.base.faraway"))
add_rule("faraway::logit boot::logit car::vif usdm::vif", Rule())
add_rule("inv.logit", Rule(name="ilogit"))
add_rule("as.matrix", Rule(ignored=("nrow", "ncol", "byrow")))
add_rule("cooks.distance dfbetas dfbeta hatvalues rstandard rstudent", Rule(ignored=("weights", "data")))
add_rule("interaction.plot", Rule(ignored=("data",)))
add_rule("rug", Rule(ignored=("quiet",)))
add_rule("avPlot", Rule(name="avPlots"))
add_rule("crPlot", Rule(name="crPlots"))
add_rule("dwt", Rule(name="durbinWatsonTest"))
add_rule("infIndexPlot", Rule(name="influenceIndexPlot"))
add_rule("predict.lm", Rule(name="predict"))
add_rule("summary.glm summary.gam", Rule(name="summary"))
add_rule("as.data.frame.table", Rule(name="as_data_frame"))
add_rule(
    """invisible cat message warning stop stopifnot set.seed str options attach writeLines write write.csv
    write.table saveRDS save printCoefmat sumary gam.check Sys.sleep setwd npseed flush.console""",
    Rule(visible=False),
)

_INSTEAD = {
    "scikit-learn has it": """randomForest tree rpart gbm svm tune knn lda qda naiveBayes kmeans nnet train
        trainControl xgboost prune.tree cv.tree""",
    "scipy.cluster.hierarchy has it": "hclust cutree",
    "statsmodels has it": "arima ar gls rq lme geeglm gee zeroinfl hurdle stl",
    "lifelines has it": "Surv survfit coxph survreg clogit",
}
POINTERS = {name: pointer for pointer, names in _INSTEAD.items() for name in names.split()}
"""Where to turn for a function that rmodels does not have."""

add_rule(
    [f"dplyr::{name}" for name in ("select", "filter", "lag")], Rule(unported="is dplyr's here, which rmodels lacks")
)
add_rule("DAAG::vif rms::vif caret::R2 psych::logit", Rule(unported="is not the one that rmodels has"))
add_rule("sessionInfo session_info", Rule(unported="describes R itself, which a port does not use"))
add_rule("gam::gam", Rule(unported="is the gam package's, and rmodels has mgcv's, which fits otherwise"))
add_rule("system system2 shell pipe Sys.setenv unlink file.remove .C .Call", Rule(unported="acts outside the script"))
add_rule(
    "eval evalq parse substitute quote exists environment parent.frame sys.call match.call",
    Rule(unported="works on R's own code or variables, so write this by hand"),
)

HOUSEKEEPING = words(
    """? help help.search example demo vignette install.packages update.packages View fix edit rm remove dev.flush
    opts_chunk library require p_load"""
)
"""Statements that become comments."""
ONLY_SHOWS = words(
    """ggplot qplot aes theme labs xlab ylab xlim ylim ggtitle grid.arrange xyplot bwplot dotplot densityplot
    histogram qqmath splom levelplot wireframe kable pander stargazer xtable corrplot ggpairs mosaic sessionInfo
    ls gc"""
)
"""Functions known to draw no random numbers and change nothing, with those whose names begin as below."""
ONLY_SHOWS_PREFIXES = ("geom_", "stat_", "scale_", "facet_", "theme_", "coord_", "element_", "position_", "plot")
CHANGES_STATE = words(
    """set.seed options attach detach load source data assign eval evalq sink setwd system system2 RNGkind return
    stop break next on.exit write.csv write.table save saveRDS download.file"""
)
DRAWS_AT_RANDOM = words("sample sample_int jitter simulate boot Boot cv_glm cv_glmnet mvrnorm pcr plsr")
"""Besides `rnorm` and its kin."""
TAKES_FUNCTION = words(
    """FUN f fun func what family statistic center cost panel lower_panel upper_panel na_action vcov psi
    distribution error warning"""
)
"""Parameters for which a name means a function, even if a table has such a column."""
GIVES_FUNCTION = words("ecdf approxfun splinefun Vectorize Negate match.fun colorRampPalette add.method")
IDLE_OPTIONS = words("warn repos stringsAsFactors prompt continue error timeout mc.cores knitr tinytex htmltools repr")
"""Options that change no result and no printed text, or the first words of such."""
IN_MODEL_FRAME = ("subset", "weights", "offset", "etastart", "mustart")
"""Arguments that are evaluated in the data, by any function that takes a formula."""
SPECIAL_TERMS = words("s te ti t2 Error I C Q offset cbind list .")
