"""What every kind of fit promises, awkward ones too."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import rmodels as rm

pytestmark = pytest.mark.filterwarnings("ignore::rmodels.RModelsWarning")


def table():
    """Simulated, with a missing response and a missing predictor."""
    rng = np.random.default_rng(3)
    d = pd.DataFrame({"x": rng.uniform(1, 5, 60), "z": rng.normal(size=60), "g": np.resize(["a", "b", "c"], 60)})
    d["y"] = 3 + np.sin(d["x"]) + d["z"] / 3 + rng.normal(0, 0.3, 60)
    d["count"], d["w"] = rng.poisson(d["y"]), np.resize([0.0, 1, 2, 1], 60)
    d.loc[11, "x"] = d.loc[40, ["y", "count"]] = np.nan
    return d


AWKWARD = {
    "": {},
    "aliased": {"formula": "{} ~ x + I(2 * x) + g"},
    "zero-weight": {"weights": "w"},
    "no-intercept": {"formula": "{} ~ 0 + g + x"},
    "intercept-only": {"formula": "{} ~ 1 + offset(x / 9)"},
    "saturated": {"formula": "{} ~ x + z", "subset": "rank(z) %in% c(20, 25, 30)"},
    "one-row": {"formula": "{} ~ x", "subset": "rank(z) == 20"},
}


def variant(fitter, response, changes, **fixed):
    arguments = {"formula": "{} ~ x * g + z"} | changes | fixed
    return lambda d: fitter(**arguments | {"formula": arguments["formula"].format(response)}, data=d)


BY_ROW = {
    **{f"lm {name}": variant(rm.lm, "y", changes) for name, changes in AWKWARD.items()},
    **{f"glm {name}": variant(rm.glm, "count", changes, family="poisson") for name, changes in AWKWARD.items()},
    "lm excluding": variant(rm.lm, "y", {"na_action": "na.exclude"}),
    "lm bases": variant(rm.lm, "y", {"formula": "y ~ ns(x, 3) + poly(z, 2) + scale(w)"}),
    "lm matrix": variant(rm.lm, "cbind(y, count)", {}),
    "aov": variant(rm.aov, "y", {}),
    "rlm": variant(rm.rlm, "y", {}),
    "lmer": variant(rm.lmer, "y", {"formula": "y ~ x + z + (1 | g)"}),
    "glmer": variant(rm.glmer, "count", {"formula": "count ~ x + (1 | g)"}, family="poisson"),
    "glm_nb": variant(rm.glm_nb, "I(count^2)", {}),
    "step": lambda d: rm.step(rm.lm("y ~ x + z + w", data=d, subset="!is.na(x)"), trace=0),
    "gam": variant(rm.gam, "y", {"formula": "y ~ s(x) + g"}),
    "gam zero-weight": variant(rm.gam, "y", {"formula": "y ~ s(x) + g", "weights": "w"}),
    "gam aliased": variant(rm.gam, "y", {"formula": "y ~ s(x) + z + I(2 * z)"}),
    "gam no-intercept": variant(rm.gam, "count", {"formula": "count ~ 0 + g + s(x)"}, family="poisson", method="REML"),
    "loess": variant(rm.loess, "y", {"formula": "y ~ x"}),
    "nls": lambda d: rm.nls("y ~ a + b * sin(k * x)", data=d, start={"a": 3, "b": 1, "k": 1}),
    "npreg": variant(rm.npreg, "y", {"formula": "y ~ x"}, regtype="ll"),
}
BY_CLASS = {
    f"{fitter.__name__} {name}": variant(fitter, "cut(y, c(0, 2.5, 3.5, 9))", AWKWARD[name], **fixed)
    for fitter, fixed in ((rm.polr, {"Hess": True}), (rm.multinom, {"trace": False}))
    for name in ("", "aliased", "zero-weight")
}
FITS = (
    BY_ROW
    | BY_CLASS
    | {
        "glmnet": lambda d: rm.glmnet("y ~ x + z + g", data=d.dropna()),
        "cv_glmnet": lambda d: rm.cv_glmnet("y ~ x + z + g", data=d.dropna(), foldid=np.resize([1, 2, 3], 58)),
        "regsubsets": lambda d: rm.regsubsets("y ~ x + z + g", data=d),
        "prcomp": lambda d: rm.prcomp("~ x + z + y", data=d),
        "princomp": lambda d: rm.princomp(d[["z", "w"]]),
    }
)
PRINTED_ONLY = {
    "aov strata": lambda d: rm.aov("y ~ x + z + Error(g)", data=d),
    "manova": lambda d: rm.manova("cbind(y, count) ~ x + g", data=d),
    "smooth_spline": lambda d: rm.smooth_spline(d["z"], d["w"], df=4),
    "lm_ridge": lambda d: rm.lm_ridge("y ~ x + z", data=d, lambda_=[0, 1]),
    "fitlm": lambda d: rm.fitlm(d[["x", "z"]], d["y"]),
    "t_test": lambda d: rm.t_test(d["x"], d["y"]),
    "TukeyHSD": lambda d: rm.TukeyHSD(rm.aov("y ~ g", data=d)),
    "anova": lambda d: rm.anova(rm.lm("y ~ g", data=d)),
    "predict": lambda d: rm.predict(rm.lm("y ~ g", data=d), se_fit=True),
    "model_matrix": lambda d: rm.model_matrix("~ z + g", data=d),
    "logLik": lambda d: rm.logLik(rm.lm("y ~ g", data=d)),
    "table": lambda d: rm.table(d["g"], d["w"]),
    "summary": lambda d: rm.summary(d),
    "influence_measures": lambda d: rm.influence_measures(rm.lm("y ~ x", data=d)),
    "ols_step_both_p": lambda d: rm.ols_step_both_p(rm.lm("y ~ x + z + w", data=d)),
    "ols_step_best_subset": lambda d: rm.ols_step_best_subset(rm.lm("y ~ x + z + w", data=d)),
}
RESULTS = FITS | PRINTED_ONLY
INDEXES = {
    "shuffled": lambda d: d.sample(frac=1, random_state=1),
    "filtered": lambda d: d.set_axis(d.index * 3 + 5),
    "duplicated": lambda d: d.set_axis(d.index // 2),
    "text": lambda d: d.set_axis([f"row {number}" for number in d.index]),
    "dates": lambda d: d.set_axis(pd.date_range("2020-01-01", periods=len(d))),
}


def text_of(name, result):
    """All that a result prints, but for np's timings."""
    text = repr(result) + (repr(rm.summary(result)) if name in FITS else "")
    return "\n".join(line for line in text.splitlines() if "Time" not in line)


@pytest.mark.parametrize("name", RESULTS)
def test_it_prints_pickles_and_copies(name):
    result = RESULTS[name](table())
    text = text_of(name, result)
    assert text.strip() and " object at " not in text and "nan" not in text.split()
    assert text_of(name, pickle.loads(pickle.dumps(result))) == text == text_of(name, copy.deepcopy(result))


@pytest.mark.parametrize("name", RESULTS)
def test_later_edits_to_the_data_change_nothing(name):
    d = table()
    untouched, result = RESULTS[name](table()), RESULTS[name](d)
    d.loc[:, ["x", "z", "y", "count", "w"]] = 1.0
    d.loc[:, "g"] = "a"
    assert text_of(name, result) == text_of(name, untouched)


@pytest.mark.parametrize("name", BY_ROW)
def test_edits_to_what_it_returns_change_nothing(name):
    fit = BY_ROW[name](table())
    before = np.array(rm.fitted(fit)), np.array(rm.resid(fit))
    for returned in (rm.fitted(fit), rm.resid(fit)):
        returned.iloc[:] = 0.0
    np.testing.assert_array_equal((rm.fitted(fit), rm.resid(fit)), before)


@pytest.mark.parametrize("name", BY_ROW)
def test_it_predicts_its_own_fitted_values(name):
    d = table()
    fit = BY_ROW[name](d)
    fitted = rm.fitted(fit).dropna()
    scale = {"type": "response"} if name.startswith(("glm", "gam")) else {}
    predicted = rm.predict(fit, newdata=d.loc[fitted.index], **scale)
    assert predicted.index.equals(fitted.index)
    np.testing.assert_allclose(predicted, fitted, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("name", BY_ROW)
def test_its_rows_line_up_with_any_index(name, index):
    plain, d = rm.resid(BY_ROW[name](table())), INDEXES[index](table().assign(row=range(60)))
    kept = d[d["row"].isin(plain.index)]
    residuals = rm.resid(BY_ROW[name](d))
    assert residuals.index.equals(kept.index)
    np.testing.assert_allclose(residuals, plain.loc[kept["row"]], atol=1e-4)


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("name", BY_CLASS)
def test_its_probabilities_line_up_with_any_index_and_are_predicted(name, index):
    plain, d = rm.fitted(BY_CLASS[name](table())), INDEXES[index](table().assign(row=range(60)))
    kept, fit = d[d["row"].isin(plain.index)], BY_CLASS[name](d)
    rm.fitted(fit).iloc[:] = 0.0
    for found in (rm.fitted(fit), rm.predict(fit, newdata=kept, type="probs")):
        assert found.index.equals(kept.index)
        np.testing.assert_allclose(found, plain.loc[kept["row"]], atol=1e-3)


def test_threads_give_the_same_answers():
    def text(name):
        return text_of(name, RESULTS[name](table()))

    names = list(RESULTS) * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(text, names)) == [text(name) for name in names]
