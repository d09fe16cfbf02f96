"""The estimator against scikit-learn's own, and inside scikit-learn's tools."""

import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import Wave
from gpscope import GaussianProcessClassifier, GaussianProcessRegressor, InputError
from numpy.testing import assert_allclose
from numpy.typing import ArrayLike
from sklearn import gaussian_process
from sklearn.base import BaseEstimator
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

DEVICE = os.environ.get("GPSCOPE_TEST_DEVICE", "cpu")
POINTS = np.array([[0.2, 100], [0.25, 130], [0.9, 700], [1.5, -300]])


def ours(noise: float | str = 0.02, tiles: int | None = None) -> GaussianProcessRegressor:
    kernel = "matern52(variance=1.5, length=[0.3, 900])"
    return GaussianProcessRegressor(kernel, noise=noise, mean="zero", optimizer=None, device=DEVICE, tiles=tiles)


def theirs(alpha: ArrayLike = 0.02, white: float = 0) -> BaseEstimator:
    kernel = ConstantKernel(1.5) * Matern([0.3, 900], nu=2.5)
    kernel = kernel + WhiteKernel(white) if white else kernel
    return gaussian_process.GaussianProcessRegressor(kernel, alpha=alpha, optimizer=None)


@parametrize_with_checks([GaussianProcessRegressor(), GaussianProcessClassifier()])
def test_conventions(estimator: BaseEstimator, check: Callable[[BaseEstimator], None]) -> None:
    check(estimator)


@pytest.mark.parametrize("tiles", [None, 7])
@pytest.mark.parametrize("spread", ["return_std", "return_cov"])
def test_predictions_equal_scikit_learns(wave: Wave, spread: str, tiles: int | None) -> None:
    model: Any = ours(tiles=tiles).fit(*wave)
    for with_noise, reference in [(False, theirs()), (True, theirs(0, white=0.02))]:
        mean, uncertainty = reference.fit(*wave).predict(POINTS, **{spread: True})
        actual = model.predict(POINTS, with_noise=with_noise, **{spread: True})
        assert_allclose(actual[0], mean, atol=1e-10)
        assert_allclose(actual[1], uncertainty, atol=1e-10)
        assert_allclose(model.predict(POINTS), mean, atol=1e-10)
    assert model.device_.startswith(DEVICE)


def test_each_of_several_targets_is_scikit_learns_in_its_own_units(wave: Wave) -> None:
    x, first = wave
    second = 40 * np.cos(5 * x[:, 0])
    mean, sd = ours().fit(x, np.column_stack([first, second])).predict(POINTS, return_std=True)
    for place, target in enumerate([first, second]):
        unit = target.std() / first.std()
        expected = theirs().fit(x, target / unit).predict(POINTS, return_std=True)
        assert_allclose([mean[:, place], sd[:, place]], unit * np.array(expected), atol=1e-9)


def test_a_class_is_that_whose_indicator_scikit_learn_puts_highest(wave: Wave, tmp_path: Path) -> None:
    x, y = wave
    labels = np.array([30, 7, -1])[np.digitize(y, np.quantile(y, [0.3, 0.7]))]
    model = GaussianProcessClassifier(**ours().get_params()).fit(x[::2], labels[::2])
    indicators = theirs().fit(x[::2], 1.0 * (labels[::2, None] == [-1, 7, 30])).predict(x)
    assert list(model.predict(x)) == list(np.array([-1, 7, 30])[indicators.argmax(axis=1)])
    assert_allclose(model.predict_proba(x).sum(axis=1), 1)

    model.save(tmp_path / "m.gpscope")
    loaded = GaussianProcessClassifier.load(tmp_path / "m.gpscope")
    assert list(loaded.classes_) == [-1, 7, 30]
    assert_allclose(loaded.predict_proba(x), model.predict_proba(x), atol=1e-9)
    with pytest.raises(InputError, match="GaussianProcessClassifier"):
        GaussianProcessRegressor.load(tmp_path / "m.gpscope")


def test_likelihood_and_gradient_equal_scikit_learns(wave: Wave) -> None:
    model, reference = ours().fit(*wave), theirs(0, white=0.02).fit(*wave)
    assert_allclose(model.theta_, reference.kernel_.theta)
    theta = model.theta_ + [0.3, -0.2, 0.1, 0.5]
    likelihood, gradient = model.log_marginal_likelihood(theta, eval_gradient=True)
    expected = reference.log_marginal_likelihood(theta, eval_gradient=True)
    assert_allclose([likelihood, *gradient], [expected[0], *expected[1]], rtol=1e-9)
    assert_allclose(model.log_marginal_likelihood(), reference.log_marginal_likelihood_value_, rtol=1e-11)


def test_known_deviations_are_scikit_learns_alpha(wave: Wave) -> None:
    sd = np.linspace(0.05, 0.5, 120)
    model = ours("fixed(0)").fit(*wave, sd)
    assert_allclose(model.predict(POINTS), theirs(sd**2).fit(*wave).predict(POINTS), atol=1e-10)
    assert len(model.theta_) == 3


def test_samples_follow_the_posterior_and_their_seed(wave: Wave) -> None:
    model = ours().fit(*wave)
    mean, covariance = theirs().fit(*wave).predict(POINTS, return_cov=True)
    samples = model.sample_y(POINTS, 20_000)
    whitened = np.linalg.solve(np.linalg.cholesky(covariance), samples - mean[:, None])
    assert_allclose(whitened @ whitened.T / 20_000, np.eye(4), atol=0.05)
    assert_allclose(model.sample_y(POINTS, 2, random_state=5), model.sample_y(POINTS, 2, random_state=5))
    assert not np.allclose(model.sample_y(POINTS, 2, random_state=5), model.sample_y(POINTS, 2, random_state=6))


def test_a_default_fit_finds_the_noise(wave: Wave) -> None:
    assert np.sqrt(GaussianProcessRegressor(device=DEVICE).fit(*wave).noise_) == pytest.approx(0.1, rel=0.2)


def test_pipelines_and_searches(wave: Wave) -> None:
    pipeline = make_pipeline(StandardScaler(), GaussianProcessRegressor(device=DEVICE))
    assert cross_val_score(pipeline, *wave, cv=4, n_jobs=2).min() > 0.95
    assert pipeline.fit(*wave).predict(POINTS, return_std=True)[1].shape == (4,)
    search = GridSearchCV(GaussianProcessRegressor(), {"kernel": ["linear", "rbf"]}, cv=3).fit(*wave)
    assert search.best_params_ == {"kernel": "rbf"}


def test_a_pickle_keeps_the_model(wave: Wave) -> None:
    copy = pickle.loads(pickle.dumps(ours().fit(*wave)))
    assert_allclose(copy.predict(POINTS), theirs().fit(*wave).predict(POINTS), atol=1e-10)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"kernel": "rbf(length=0)"}, InputError, "position 12"),
        ({"kernel": Matern()}, TypeError, "kernel must be an instance of str"),
        ({"noise": -1}, InputError, "zero or positive"),
        ({"device": "gpu:99"}, InputError, "GPU"),
        ({"tiles": 0}, ValueError, "tiles == 0"),
        ({"optimizer": "sgd"}, InputError, "not an optimiser"),
    ],
)
def test_bad_options_name_their_cause(wave: Wave, options: dict[str, Any], error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        GaussianProcessRegressor(**options).fit(*wave)


def test_a_column_name_may_have_outer_spaces(wave: Wave) -> None:
    frame = pd.DataFrame(wave[0], columns=[" depth", "depth "])
    expected = GaussianProcessRegressor().fit(*wave).predict(wave[0])
    assert_allclose(GaussianProcessRegressor().fit(frame, wave[1]).predict(frame), expected)
