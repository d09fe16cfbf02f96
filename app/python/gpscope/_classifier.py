"""Classification, by regression on the indicators of the classes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from . import _engine
from ._columns import with_dates_as_days
from ._estimator import Array, Estimator


class GaussianProcessClassifier(ClassifierMixin, Estimator):
    """Exact regression on the indicators of 2 to 200 classes, with probabilities calibrated by leave-one-out.

    It has the parameters and the attributes of GaussianProcessRegressor, and `classes_` in place of `n_targets_`.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._forget()
        points, labels = validate_data(self, with_dates_as_days(X), y, dtype=np.float64, ensure_min_samples=2)
        check_classification_targets(labels)
        self.classes_: NDArray[Any] = np.unique(labels)
        settings = self._fit_settings([getattr(y, "name", None)])
        settings.class_names = [str(label) for label in self.classes_]
        places = np.searchsorted(self.classes_, labels).astype(np.float64)
        return self._train(X, points, places, np.empty(0), settings)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The likeliest class. It takes none of the calibration's time or memory."""
        means = self._fitted().mean(self._points(X)).reshape(-1, len(self.classes_))
        if np.isnan(means).any():
            raise _engine.InputError("A point without a full history has no class. predict_proba gives it NaN.")
        return self.classes_[means.argmax(axis=1)]

    def predict_proba(self, X: ArrayLike) -> Array:
        """A column for each of `classes_`. The first call calibrates them."""
        return self._fitted().probabilities(self._points(X)).reshape(-1, len(self.classes_))

    def _take_targets(self, settings: _engine.FitSettings) -> None:
        names = settings.class_names
        if not names:
            raise _engine.InputError("The project has no classes. Load it with GaussianProcessRegressor.")
        are_whole = all(name.removeprefix("-").isdecimal() and str(int(name)) == name for name in names)
        self.classes_ = np.array(names).astype(int if are_whole else str)
