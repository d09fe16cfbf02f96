"""Prints what the estimator adds to the time that the same call spends inside the engine."""

import argparse
import statistics
import time
from collections.abc import Callable
from unittest import mock

import numpy as np
from gpscope import GaussianProcessRegressor, _engine


def seconds_inside_and_in_all(work: Callable[[], object], owner: object, name: str) -> tuple[float, float]:
    """`owner` has the engine's function of that name."""
    function = getattr(owner, name)
    inside = 0.0

    def timed(*arguments: object) -> object:
        nonlocal inside
        start = time.perf_counter()
        result = function(*arguments)
        inside += time.perf_counter() - start
        return result

    with mock.patch.object(owner, name, timed):
        start = time.perf_counter()
        kept = work()
        in_all = time.perf_counter() - start
    del kept  # only now, since freeing a model's matrices is the engine's work too
    return inside, in_all


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", type=int, default=2048)
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()
    X, points = np.random.default_rng(1).uniform(size=(2, arguments.n, 8))
    y = np.sin(3 * X).sum(axis=1)
    model = GaussianProcessRegressor("rbf(variance=1, length=1)", noise=0.01, optimizer=None, device=arguments.device)
    options = model.fit(X, y).get_params()
    calls: dict[str, tuple[Callable[[], object], object]] = {
        "fit": (lambda: GaussianProcessRegressor(**options).fit(X, y), _engine),
        "predict": (lambda: model.predict(points, return_std=True), _engine.Model),
    }
    for name, (call, owner) in calls.items():
        runs = [seconds_inside_and_in_all(call, owner, name) for _ in range(41)]
        inside = statistics.median(inner for inner, _ in runs)
        added = statistics.median(whole - inner for inner, whole in runs)
        print(f"{name}: {inside * 1e3:.2f} ms in the engine, and {added * 1e3:.2f} ms or {added / inside:.1%} outside")


if __name__ == "__main__":
    main()
