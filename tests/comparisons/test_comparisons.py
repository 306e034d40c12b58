"""What mathematics says of marginal means and simultaneous tests, their plots, and bad input."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rmodels as r
from rmodels.comparisons.maximum import LargestStatistic

LOOMS = r.data("warpbreaks")
FIT = r.lm("breaks ~ wool * tension", data=LOOMS)
MEANS = r.emmeans(FIT, "~ tension | wool")


@pytest.mark.parametrize("count", [2, 3, 5, 10])
def test_the_largest_of_all_pairs_has_the_studentized_range(count):
    first, second = np.triu_indices(count, 1)
    q = np.array([0.5, 1.5, 2.5, 3.5, 4.5])
    found = LargestStatistic(np.eye(count)[first] - np.eye(count)[second], 20, 2).upper_tail(q)
    assert found == pytest.approx(stats.studentized_range.sf(q * 2**0.5, count, 20), abs=3e-4)


def test_the_largest_of_independent_normals_on_one_side():
    q = np.array([-1, 0, 1, 3.0])
    assert LargestStatistic(np.eye(4), np.inf, 1).upper_tail(q) == pytest.approx(1 - stats.norm.cdf(q) ** 4, abs=3e-4)


def test_glht_repeats_itself_and_draws_no_random_number():
    hypotheses = r.glht(r.lm("count ~ spray", data=r.data("InsectSprays")), r.mcp(spray="Tukey"))
    r.set_seed(1)
    assert repr(r.confint(hypotheses)) == repr(r.confint(hypotheses))
    assert np.asarray(r.runif(1)).item() == pytest.approx(0.2655087)


def test_means_of_a_saturated_model_are_those_of_the_cells():
    cells = LOOMS.groupby(["wool", "tension"], observed=True)["breaks"].mean().to_numpy()
    assert pickle.loads(pickle.dumps(MEANS)).summary()["emmean"].to_numpy() == pytest.approx(cells)


def test_a_covariate_is_averaged_over_the_fitted_rows_only():
    air = r.data("airquality")
    fit = r.lm("Ozone ~ log(Wind)", data=air, subset="Month > 6")
    assert r.ref_grid(fit).levels["Wind"].item() == pytest.approx(air.query("Month > 6 and Ozone > 0")["Wind"].mean())


def test_the_base_of_a_logarithm_cancels():
    fits = (r.lm(f"{response} ~ wool", data=LOOMS) for response in ("log(breaks)", "log(breaks, 3)"))
    natural, other = (r.emmeans(fit, "wool").predict("response").to_numpy() for fit in fits)
    assert other == pytest.approx(natural)


def test_pytest_does_not_collect_test():
    assert r.test.__test__ is False


def test_plots_show_the_estimates():
    panels = r.plot(MEANS)
    assert np.concatenate([ax.lines[0].get_xdata() for ax in panels]) == pytest.approx(MEANS.predict().to_numpy())
    lines = r.emmip(FIT, "wool ~ tension", CIs=True).lines
    assert np.concatenate([line.get_ydata() for line in lines]) == pytest.approx(MEANS.predict().to_numpy())
    ax = r.plot(r.glht(r.lm("breaks ~ tension", data=LOOMS), r.mcp(tension="Dunnett"), alternative="less"))
    assert [label.get_text() for label in ax.get_yticklabels()] == ["M - L", "H - L"]
    r.graphics_off()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.emmeans(FIT, "~ tensoin"), "did you mean"),
        (lambda: r.emmeans(FIT, "wool", at={"tension": "X"}), "no level X"),
        (lambda: r.emmeans(FIT, "wool", at={"x": 1}), "no predictor"),
        (lambda: r.emmeans(FIT, "wool", weights=[1, 2]), "needs 3 numbers"),
        (lambda: r.emmeans(FIT, "wool", tpye="response"), "unused argument"),
        (lambda: r.emmeans(FIT, "wool", level=95), "level"),
        (lambda: r.emmeans(MEANS, "wool", at={"tension": "L"}), "with the model"),
        (lambda: r.emmeans(r.lm("LOOMS$breaks ~ LOOMS$wool"), "wool"), "data=LOOMS"),
        (lambda: r.emmeans(LOOMS, "wool"), "no applicable method"),
        (lambda: r.emtrends(FIT, "wool", var="tension"), "numeric predictor"),
        (lambda: r.contrast(MEANS, {"a": [1, -1]}), "needs 3 numbers"),
        (lambda: r.contrast(FIT), "result of emmeans"),
        (lambda: r.pairs(r.emmeans(FIT, "~ 1")), "nothing to compare"),
        (lambda: r.pairs(MEANS, adjust="nope"), "adjust"),
        (lambda: r.glht(FIT, r.mcp(tensoin="Tukey")), "did you mean"),
        (lambda: r.glht(FIT, "woolB * tensionM = 0"), "not linear"),
        (lambda: r.glht(FIT, ["woolB = 0", "tensionM <= 0"]), "mix of alternatives"),
        (lambda: r.glht(FIT, [[1, 2]]), "needs 6 numbers"),
        (lambda: r.glht(FIT, [[0] * 6]), "all zeros"),
        (lambda: r.cld(r.glht(FIT)), "all pairs"),
        (lambda: r.p_adjust([0.1, 0.2], n=1), "'n'"),
    ],
)
def test_bad_input_names_its_cause(call, words):
    with pytest.raises(r.RModelsError, match=words):
        call()


def test_a_vast_grid_is_refused():
    table = pd.DataFrame(np.random.default_rng(1).integers(2, size=(60, 31)), columns=[f"x{at}" for at in range(31)])
    with pytest.raises(r.LimitError, match="reference grid"):
        r.ref_grid(r.lm("x0 ~ .", data=table))
