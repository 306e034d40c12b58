"""What is timed. Each job makes its text or its figure, as a user's line would.

`d` has the response `y`, its binary form `b`, predictors `x1` ... `x10`, and the factors `g` (5 levels) and `many`
(up to 1,000). `x` is the predictors as a matrix, `wide` has 2,000 columns, and `path` names `d` saved as CSV.
"""

from typing import NamedTuple

SMALL, LARGE = 100, 100_000
TERMS = "x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9 + x10"


class Job(NamedTuple):
    name: str
    r: str
    python: str
    """Where it is empty, `r` is a script in braces, and its port is timed."""
    large: int = LARGE
    statsmodels: str = ""


# Made before the clock starts, for the jobs that mention them.
GIVEN = {
    "fit": (f"lm(y ~ {TERMS} + g, d)", f'lm("y ~ {TERMS} + g", d)'),
    "logit": (f"glm(b ~ {TERMS}, binomial, d)", f'glm("b ~ {TERMS}", binomial, d)'),
    "smooth": ("gam(y ~ s(x1) + s(x2), data = d)", 'gam("y ~ s(x1) + s(x2)", data=d)'),
    "lasso": ("glmnet(x, d$y)", 'glmnet(x, d["y"])'),
    "kernel": ('npreg(y ~ x1, data = d, regtype = "ll")', 'npreg("y ~ x1", data=d, regtype="ll")'),
    "local": ("loess(y ~ x1, d)", 'loess("y ~ x1", d)'),
}


def same(name, line, large=LARGE):
    """A job whose R and Python differ only in dots."""
    return Job(name, line, line.replace(".", "_"), large)


def modelled(name, line, formula, large=LARGE, statsmodels=""):
    return Job(name, line.format(formula), line.format(f'"{formula}"'), large, statsmodels.format(f'"{formula}"'))


JOBS = [
    modelled("lm", "summary(lm({}, data=d))", f"y ~ {TERMS} + g", 1_000_000, "smf.ols({}, d).fit().summary()"),
    modelled("lm, 1,000 levels", "summary(lm({}, data=d))", "y ~ x1 + many", 10_000, "smf.ols({}, d).fit().summary()"),
    modelled("lm, splines", "summary(lm({}, data=d))", "y ~ ns(x1, 5) + bs(x2, 6) + poly(x3, 3)"),
    modelled("glm", 'summary(glm({}, "binomial", d))', f"b ~ {TERMS} + g", 500_000,
             "smf.glm({}, d, family=sm.families.Binomial()).fit().summary()"),
    modelled("model_matrix", "head(model_matrix({}, d))", "~ x1 * g + x2"),
    same("print lm", "fit"),
    Job("predict", 'head(predict(fit, d, interval="prediction"))', 'head(fit.predict(d, interval="prediction"))'),
    same("anova", "anova(fit)"),
    same("confint", "confint(fit)"),
    same("vcov", "vcov(fit)"),
    same("drop1", 'drop1(fit, test="F")'),
    same("step", "step(fit, trace=0)"),
    same("Anova", "Anova(fit)"),
    same("vif", "vif(fit)"),
    same("rstudent", "head(rstudent(fit))"),
    same("dfbetas", "head(dfbetas(fit))"),
    same("coeftest", "coeftest(fit, vcovHC(fit))"),
    same("bptest", "bptest(fit)"),
    same("ncvTest", "ncvTest(fit)"),
    same("dwtest", "dwtest(fit)"),
    same("outlierTest", "outlierTest(fit)"),
    same("linearHypothesis", 'linearHypothesis(fit, "x1 = x2")'),
    same("ols_step_forward_p", "ols_step_forward_p(fit)", 5_000),
    same("glm confint", "confint(logit)", 10_000),
    same("glm anova", "anova(logit)"),
    same("glm step", "step(logit, trace=0)", 10_000),
    same("glm predict", 'head(predict(logit, d, type="response"))'),
    Job("cv_glm", "cv.glm(d, logit, K=10)$delta", "cv_glm(d, logit, K=10).delta", 10_000),
    Job("cv_glmnet", 'cv.glmnet(x, d$b, family="binomial")', 'cv_glmnet(x, d["b"], family="binomial")', 20_000),
    same("glmnet predict", "head(predict(lasso, x, s=1/100))"),
    modelled("gam", 'summary(gam({}, data=d, method="REML"))', "y ~ s(x1) + s(x2) + g"),
    modelled("gam, tensor", "summary(gam({}, data=d))", "y ~ te(x1, x2)"),
    modelled("gam, surface", "summary(gam({}, data=d))", "y ~ s(x1, x2)", 10_000),
    same("gam predict", "head(predict(smooth, d))"),
    same("npsigtest", "npsigtest(kernel)", 300),
    same("loess predict", "head(predict(local, d))", 10_000),
    Job("lowess", "head(lowess(d$x1, d$y)$y)", 'head(lowess(d["x1"], d["y"]).y)'),
    Job("smooth_spline", "smooth.spline(d$x1, d$y)", 'smooth_spline(d["x1"], d["y"])'),
    modelled("rlm", "summary(rlm({}, data=d))", "y ~ x1 + x2 + g"),
    Job("nls", "summary(nls(y ~ a * exp(k * x1), d, list(a=1, k=0.2)))",
        'summary(nls("y ~ a * exp(k * x1)", d, {"a": 1, "k": 0.2}))'),
    modelled("TukeyHSD", "TukeyHSD(aov({}, data=d))", "y ~ g"),
    same("prcomp", "summary(prcomp(x))"),
    same("prcomp, wide", "summary(prcomp(wide))", 200),
    same("cor", "cor(x)"),
    same("summary of a table", "summary(d)"),
    same("summary, wide", "summary(wide)", 200),
    Job("table", "table(d$g, d$b)", 'table(d["g"], d["b"])'),
    modelled("t_test", "t_test({}, data=d)", "y ~ b"),
    modelled("wilcox_test", "wilcox_test({}, data=d)", "y ~ b"),
    modelled("kruskal_test", "kruskal_test({}, data=d)", "y ~ g"),
    Job("cor_test", "cor.test(d$x1, d$y)", 'cor_test(d["x1"], d["y"])'),
    same("print a table", "head(d, 5000)", 5_000),
    Job("print a vector", "d$y", 'd["y"]', 50_000),
    same("read_csv", "head(read.csv(path))"),
    same("rnorm", "head(rnorm(n))", 1_000_000),
    same("rgamma", "head(rgamma(n, 2))", 1_000_000),
    same("rpois", "head(rpois(n, 20))", 1_000_000),
    same("sample", "head(sample(n))", 1_000_000),
    Job("pt", "head(pt(d$y, 5))", 'head(pt(d["y"], 5))'),
    same("tidy", "tidy(fit)"),
    same("plot lm", "plot(fit)"),
    Job("plot points", "plot(d$x1, d$y)", 'plot(d["x1"], d["y"])'),
]  # fmt: skip
