"""Properties of principal components, and what they refuse."""

import pickle

import numpy as np
import pytest

from rmodels import ArgumentError, DataError, data, eigen, loadings, prcomp, predict, princomp, summary, svd


def simulated(rows, columns):
    rng = np.random.default_rng(rows)
    return rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1)) + 100


@pytest.mark.parametrize("shape", [(5000, 8), (2000, 40), (20, 500), (30, 30)])
def test_shortcuts_keep_the_values_and_signs_of_the_whole_decomposition(shape):
    x = simulated(*shape)
    _, values, right = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    fit, kept = prcomp(x), min(shape) - 1
    assert np.allclose(fit.sdev, values / np.sqrt(shape[0] - 1))
    assert np.allclose(fit.rotation.iloc[:, :kept], right[:kept].T)


def test_a_tiny_component_of_a_tall_matrix_keeps_its_digits():
    x = simulated(20_000, 3)
    x[:, 2] = x[:, 0] + 1e-8 * x[:, 2]
    expected = np.linalg.svd(x - x.mean(axis=0), compute_uv=False)[-1] / np.sqrt(19_999)
    assert prcomp(x).sdev[-1] == pytest.approx(expected, rel=1e-5)


def test_scores_are_uncorrelated_with_the_stated_variances():
    fit = prcomp(data("swiss"), scale=True)
    assert np.allclose(np.cov(fit.x.T), np.diag(fit.sdev**2))
    assert np.allclose(princomp(data("swiss"), cor=True).sdev, fit.sdev)


@pytest.mark.parametrize("analysis", [prcomp, princomp])
def test_results_match_columns_by_name_follow_the_index_and_are_frozen(analysis):
    table = data("USArrests").sample(frac=1, random_state=1).astype(float)
    fit, original = analysis(table), table.copy()
    table.iloc[:] = 0
    for part in (fit.sdev, fit.center):
        part[:] = 0
    again = pickle.loads(pickle.dumps(fit))
    assert predict(again).index.equals(original.index)
    assert np.allclose(predict(again), predict(again, original.iloc[:, ::-1].assign(note="a")))
    assert repr(summary(again)) == repr(summary(analysis(original)))


def test_predictions_repeat_the_transformations_of_a_formula():
    cars = data("cars")
    fit = prcomp("~ log(speed) + dist", cars)
    assert np.allclose(predict(fit, cars.tail(3)), fit.x.tail(3))


def test_decompositions_rebuild_the_matrix():
    x = simulated(4, 4)
    parts, pairs = svd(x), eigen(x)
    assert np.allclose(parts.u * parts.d @ parts.v.T, x)
    assert np.allclose(x @ pairs.vectors, pairs.vectors * pairs.values)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: prcomp(data("iris")), DataError, "column 'Species'"),
        (lambda: prcomp(data("airquality")), DataError, "column 'Ozone', row 5"),
        (lambda: prcomp(data("cars").assign(flat=0.1), scale=True), DataError, "column 'flat'"),
        (lambda: princomp(data("cars").assign(flat=0.1), cor=True), DataError, "column 'flat'"),
        (lambda: prcomp(data("cars").head(0)), DataError, "0 rows"),
        (lambda: prcomp(data("cars"), rank=0), ArgumentError, "'rank'"),
        (lambda: prcomp(data("cars"), center=[1]), ArgumentError, "length of 'center'"),
        (lambda: predict(prcomp(data("cars")), np.ones((2, 3))), DataError, "3, not 2"),
        (lambda: princomp(covmat=[[1, 2], [2, 1]]), DataError, "not non-negative definite"),
        (lambda: loadings(prcomp(data("cars"))), ArgumentError, "rotation"),
    ],
)
def test_errors_name_the_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_cutoff_must_be_a_number():
    with pytest.raises(ArgumentError, match="'cutoff' must be a number"):
        repr(summary(princomp(data("USArrests")), loadings=True, cutoff="0.4"))
