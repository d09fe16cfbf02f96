"""What the estimators share. All the mathematics is in the engine."""

import math
import os
import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Literal, Self, TypeGuard, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _engine
from ._columns import date_columns, select_inputs, with_dates_as_days

Array = NDArray[np.float64]
Seed = int | np.random.RandomState | None
FilePath = str | os.PathLike[str]
_TYPES: dict[str, type | tuple[type, ...]] = {
    "kernel": str,
    "mean": str,
    "optimizer": (str, type(None)),
    "steps": Integral,
    "rate": Real,
    "device": str,
    "solver": str,
}


def seed_of(random_state: Seed) -> int:
    if isinstance(random_state, int) and random_state >= 0:
        return random_state
    if isinstance(random_state, Integral):
        return int(check_scalar(random_state, "random_state", Integral, min_val=0))
    return int(check_random_state(random_state).randint(2**31))


def is_ready(array: object, dimensions: int) -> TypeGuard[Array]:
    """Whether scikit-learn's checks, which take as long as a small fit on a GPU, would pass it as it is."""
    if type(array) is not np.ndarray or array.dtype != np.float64:
        return False
    return array.ndim == dimensions and array.size > 0 and math.isfinite(np.add.reduce(array, None))


class Estimator(BaseEstimator):
    """The options, the fitted attributes and the files. GaussianProcessRegressor describes them."""

    _categories: dict[str, list[str]] | None  # of a loaded project's inputs

    def __init__(
        self,
        kernel: str = "matern52",
        *,
        noise: float | str | None = None,
        mean: Literal["average", "zero"] | str = "average",
        optimizer: Literal["lbfgs", "adam", "none"] | None = "lbfgs",
        steps: int = 100,
        rate: float = 0.1,
        random_state: Seed = 1,
        device: str = "auto",
        solver: str = "auto",
        tiles: int | None = None,
        threads: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.noise = noise
        self.mean = mean
        self.optimizer = optimizer
        self.steps = steps
        self.rate = rate
        self.random_state = random_state
        self.device = device
        self.solver = solver
        self.tiles = tiles
        self.threads = threads

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        device: str = "auto",
        solver: str = "auto",
        tiles: int | None = None,
        threads: int | None = None,
    ) -> Self:
        """The fitted model of a project that the window, `gpscope fit` or `save` wrote."""
        self = cls(device=device, solver=solver, tiles=tiles, threads=threads)
        model = _engine.load(os.fsencode(path), self._device_settings())
        settings = model.settings()
        self._take_targets(settings)
        self.set_params(kernel=settings.kernel, noise=settings.noise, mean=settings.mean)
        self._categories = {name: model.categories(place) for place, name in enumerate(settings.input_names)}
        self.feature_names_in_ = np.array(settings.input_names, dtype=object)
        self.n_features_in_ = len(settings.input_names)
        return self._adopt(model)

    def save(self, path: FilePath) -> None:
        """Writes the model with its data as a project, which the window opens."""
        self._fitted().save(os.fsencode(path))

    @overload
    def log_marginal_likelihood(self, theta: ArrayLike | None = ..., eval_gradient: Literal[False] = ...) -> float: ...
    @overload
    def log_marginal_likelihood(
        self, theta: ArrayLike | None = ..., *, eval_gradient: Literal[True]
    ) -> tuple[float, Array]: ...
    def log_marginal_likelihood(
        self, theta: ArrayLike | None = None, eval_gradient: bool = False
    ) -> float | tuple[float, Array]:
        """Of the fitted model, or of one with other values in place of `theta_`. The gradient is by those."""
        model = self._fitted()
        if theta is None and not eval_gradient:
            return model.log_likelihood()
        values = np.array(list(self.hyperparameters_.values()))
        is_free = np.array([not each.fixed for each in model.hyperparameters()])
        if theta is not None:
            if np.shape(theta) != self.theta_.shape:
                raise _engine.InputError(f"theta needs {len(self.theta_)} values, like theta_.")
            values[is_free] = np.exp(np.asarray(theta, dtype=np.float64))
        likelihood, gradient = model.likelihood_at(values, eval_gradient)
        return (likelihood, (gradient * values)[is_free]) if eval_gradient else likelihood

    @property
    def solver_(self) -> str:
        return self._fitted().solver()

    @property
    def device_(self) -> str:
        return self._fitted().device()

    @property
    def kernel_(self) -> str:
        return self._fitted().settings().kernel

    @property
    def hyperparameters_(self) -> dict[str, float]:
        return {each.name: each.value for each in self._fitted().hyperparameters()}

    @property
    def noise_(self) -> float:
        return self.hyperparameters_["noise"]

    @property
    def theta_(self) -> Array:
        with np.errstate(divide="ignore"):  # a noise of 0
            return np.log([each.value for each in self._fitted().hyperparameters() if not each.fixed])

    @property
    def log_marginal_likelihood_value_(self) -> float:
        return self.log_marginal_likelihood()

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_model" in state:
            state["_model"] = self._model.text()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_model" not in state:
            return
        try:
            self._model = _engine.parse(state["_model"], self._device_settings())
        except _engine.InputError as error:
            # A damaged project fails here again. An absent GPU does not.
            self._model = _engine.parse(state["_model"], self._device_settings("cpu"))
            message = f'The model was saved with device="{self.device}", and is loaded on the CPU. {error}'
            self.notes_: list[str] = [*self.notes_, message]
            warnings.warn(message, RuntimeWarning, stacklevel=2)

    def _fitted(self) -> _engine.Model:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)  # for its error
        return self._model

    def _take_targets(self, settings: _engine.FitSettings) -> None:
        """Those of a project that is being loaded. Raises InputError if they are of the other estimator's kind."""
        raise NotImplementedError

    def _train(
        self, X: ArrayLike, points: Array, targets: Array, noise_sd: Array, settings: _engine.FitSettings
    ) -> Self:
        settings.date_inputs = [] if points is X else date_columns(X)
        model = _engine.fit(points, targets, noise_sd, settings, self._device_settings())
        self._categories = None
        return self._adopt(model)

    def _forget(self) -> None:
        """So that a fit that fails leaves no earlier model behind."""
        self.__dict__.pop("_model", None)

    def _fewest_rows(self) -> int:
        return 1 if self.optimizer in (None, "none") else 2

    def _adopt(self, model: _engine.Model) -> Self:
        self._model = model
        self.notes_ = model.notes()
        return self

    def _points(self, X: ArrayLike) -> Array:
        if is_ready(X, 2) and X.shape[1] == self.n_features_in_ and not hasattr(self, "feature_names_in_"):
            return X
        if self._categories is None:
            return validate_data(self, with_dates_as_days(X), dtype=np.float64, reset=False)
        return check_array(select_inputs(X, self._categories), dtype=np.float64, input_name="X")

    def _fit_settings(self, target_names: Sequence[object]) -> _engine.FitSettings:
        settings = _engine.FitSettings()
        try:
            settings.kernel, settings.mean, settings.optimizer = self.kernel, self.mean, self.optimizer or "none"
            settings.steps, settings.rate = self.steps, self.rate
        except TypeError:
            self._check_types()
            raise
        if self.noise is not None:
            settings.noise = str(self.noise)
        settings.seed = seed_of(self.random_state)
        if any(target_names) or hasattr(self, "feature_names_in_"):
            self._name_columns(settings, [str(name or "y") for name in target_names])
        return settings

    def _name_columns(self, settings: _engine.FitSettings, target_names: list[str]) -> None:
        names = list(getattr(self, "feature_names_in_", [f"x{i + 1}" for i in range(self.n_features_in_)]))
        settings.input_names = names
        for name in target_names:
            while name in names:
                name += "_"
            names.append(name)
        settings.target_name, *settings.more_target_names = names[self.n_features_in_ :]

    def _device_settings(self, device: str | None = None) -> _engine.DeviceSettings:
        def count(name: str, value: int | None) -> int:
            return 0 if value is None else check_scalar(value, name, Integral, min_val=1, max_val=2**31 - 1)

        tiles, threads = count("tiles", self.tiles), count("threads", self.threads)
        try:
            return _engine.DeviceSettings(device or self.device, tiles, threads, self.solver)
        except TypeError:
            self._check_types()
            raise

    def _check_types(self) -> None:
        """For its messages. The engine refuses the same values, in a fraction of the time."""
        for name, types in _TYPES.items():
            check_scalar(getattr(self, name), name, types)
