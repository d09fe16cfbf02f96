"""Exact Gaussian processes on the CPU or a GPU, as scikit-learn estimators."""

from ._classifier import GaussianProcessClassifier
from ._engine import ComputeError, InputError
from ._engine import version as __version__
from ._regressor import GaussianProcessRegressor

__all__ = ["ComputeError", "GaussianProcessClassifier", "GaussianProcessRegressor", "InputError", "__version__"]
