"""Regression, on one target or on several that share a kernel."""

from typing import Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import validate_data

from . import _engine
from ._columns import with_dates_as_days
from ._estimator import Array, Estimator, Seed, is_ready, seed_of


class GaussianProcessRegressor(MultiOutputMixin, RegressorMixin, Estimator):
    """Exact Gaussian-process regression. It needs no scaling of the data and no starting values.

    Parameters
    ----------
    kernel : str
        Such as "rbf(length=2) * periodic(period=fixed(1)) + linear". A value is the optimiser's start, and one
        that is left out is chosen from the data. `on=[...]` takes a frame's column names, or x1, x2, ...
    noise : float, str or None
        The noise variance to start from, or "fixed(0.01)" to keep it. None chooses a start from the data.
    mean : "average" or "zero"
        The prior mean.
    optimizer : "lbfgs", "adam" or None
        L-BFGS runs from several starts, and Adam for `steps` at `rate`. None keeps the starting values.
    random_state : int, RandomState or None
        For the optimiser's starts. With the default, a fit is that of the window and the commands.
    device : "auto", "cpu", "gpu" or "gpu:N"
    solver : "auto", "dense", "state-space", "low-rank" or "sparse-tiles"
        All are exact. One that does not suit the model hands over to the dense one, with a note.
    tiles, threads : int or None
        Tiles along a side of the covariance matrix, and CPU threads. None has them chosen.

    Attributes
    ----------
    kernel_ : str
        With every fitted value.
    noise_ : float
    hyperparameters_ : dict
        Every value by its name, such as "rbf.length[0]", with the noise last.
    theta_ : ndarray
        The logarithms of those that are not fixed.
    n_targets_ : int
    solver_, device_ : str
    notes_ : list of str
        What was left out or looks wrong.
    """

    def fit(self, X: ArrayLike, y: ArrayLike, noise_sd: ArrayLike | None = None) -> Self:
        """`y` may have a column for each of several targets. `noise_sd` is each row's known standard deviation, on
        top of which `noise` is added."""
        self._forget()
        points, targets = self._training_data(X, y)
        deviations = np.empty(0) if noise_sd is None else np.asarray_chkfinite(noise_sd, dtype=np.float64)
        if noise_sd is not None and deviations.shape != (len(targets),):
            raise _engine.InputError(f"noise_sd needs a value for each of the {len(targets)} rows.")
        self.n_targets_ = targets.size // len(targets)
        unnamed = [f"y{i + 1}" for i in range(self.n_targets_)] if self.n_targets_ > 1 else [getattr(y, "name", None)]
        return self._train(X, points, targets, deviations, self._fit_settings(list(getattr(y, "columns", unnamed))))

    @overload
    def predict(self, X: ArrayLike) -> Array: ...
    @overload
    def predict(self, X: ArrayLike, return_std: Literal[True], *, with_noise: bool = ...) -> tuple[Array, Array]: ...
    @overload
    def predict(self, X: ArrayLike, *, return_cov: Literal[True], with_noise: bool = ...) -> tuple[Array, Array]: ...
    @overload
    def predict(
        self, X: ArrayLike, return_std: bool = ..., return_cov: bool = ..., *, with_noise: bool = ...
    ) -> Array | tuple[Array, Array]: ...
    def predict(
        self, X: ArrayLike, return_std: bool = False, return_cov: bool = False, *, with_noise: bool = False
    ) -> Array | tuple[Array, Array]:
        """The mean, and on request the function's deviation or covariance; `with_noise`, a new observation's."""
        if return_std and return_cov:
            raise _engine.InputError("Ask for either return_std or return_cov.")
        model, points = self._fitted(), self._points(X)
        if return_std:
            mean, function_sd, observation_sd = model.predict(points)
            return self._by_target(mean), self._by_target(observation_sd if with_noise else function_sd)
        if not return_cov:
            return self._by_target(model.mean(points))
        covariance = model.covariance(points).reshape(len(points), len(points))
        if with_noise:
            np.fill_diagonal(covariance, model.predict(points)[2] ** 2)
        return model.mean(points), covariance

    def sample_y(self, X: ArrayLike, n_samples: int = 1, random_state: Seed = 0) -> Array:
        """Draws of the function from the posterior, one in each column."""
        return self._fitted().sample(self._points(X), n_samples, seed_of(random_state)).reshape(n_samples, -1).T

    def _by_target(self, values: Array) -> Array:
        return values if self.n_targets_ == 1 else values.reshape(-1, self.n_targets_)

    def _take_targets(self, settings: _engine.FitSettings) -> None:
        if settings.class_names:
            raise _engine.InputError("The project has classes. Load it with GaussianProcessClassifier.")
        self.n_targets_ = 1 + len(settings.more_target_names)

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        if is_ready(X, 2) and is_ready(y, 1) and len(X) == len(y) > 1:
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_ = X.shape[1]
            return X, y
        return validate_data(
            self,
            with_dates_as_days(X),
            y,
            dtype=np.float64,
            y_numeric=True,
            multi_output=True,
            ensure_min_samples=self._fewest_rows(),
        )
