"""Times a fit and 2,000 predictions with variance on many rows, through the Python package, and celerite2 beside it.

Each case has a process to itself, so that its peak memory is its own. The rows are in random order.
"""

import argparse
import resource
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from gpscope import GaussianProcessRegressor
from numpy.typing import NDArray

Array = NDArray[np.float64]
Work = Callable[[Array, Array, Array], object]
NOISE = 0.01


def ours(kernel: str, X: Array, y: Array, points: Array) -> str:
    model = GaussianProcessRegressor(kernel, noise=NOISE, mean="zero", optimizer=None, device="cpu").fit(X, y)
    if len(points) > 0:
        model.predict(points, return_std=True)
    return f"{model.solver_}, {model.log_marginal_likelihood():.4f}"


def celerite(X: Array, y: Array, points: Array) -> str:
    """Its nearest kernel approximates Matérn 3/2. A variance costs it a column of n values, so they go in batches."""
    import celerite2

    order = np.argsort(X[:, 0])
    process = celerite2.GaussianProcess(celerite2.terms.Matern32Term(sigma=1, rho=0.1, eps=1e-4))
    process.compute(X[order, 0], diag=NOISE)
    likelihood = process.log_likelihood(y[order])
    for start in range(0, len(points), 50):
        process.predict(y[order], np.sort(points[start : start + 50, 0]), return_var=True)
    return f"{likelihood:.4f}"


def measure(name: str, work: Work, rows: int, inputs: int, points: int) -> str:
    random = np.random.default_rng(1)
    X, new = random.uniform(size=(rows, inputs)), random.uniform(size=(points, inputs))
    y = np.sin(9 * X).sum(axis=1) + np.sqrt(NOISE) * random.normal(size=rows)
    seconds: list[float] = []
    while len(seconds) < 5 and sum(seconds) < 10:
        start = time.perf_counter()
        result = work(X, y, new)
        seconds.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return f"| {name} | {rows:,} | {inputs} | {points:,} | {statistics.median(seconds):.3f} | {peak:.2f} | {result} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without-peer", action="store_true")
    kernels = [
        ("matern52(variance=1, length=0.1)", 1_000_000, 1, 2000),
        ("rbf(variance=1, length=0.1)", 1_000_000, 1, 2000),
        ("rbf(variance=1, length=0.2)", 100_000, 2, 2000),
        ("rbf(variance=1, length=0.0001)", 100_000, 1, 2000),
        ("matern32(variance=1, length=0.1)", 1_000_000, 1, 0),
        ("matern32(variance=1, length=0.1)", 1_000_000, 1, 2000),
    ]
    cases: list[tuple[str, Work, int, int, int]] = [(f"`{k}`", partial(ours, k), n, d, m) for k, n, d, m in kernels]
    if not parser.parse_args().without_peer:
        cases += [("celerite2", celerite, 1_000_000, 1, points) for points in (0, 2000)]
    print("| Model | Rows | Inputs | Points | Seconds | Peak GB | Solver, log likelihood |")
    for case in cases:
        with ProcessPoolExecutor(1) as process:
            print(process.submit(measure, *case).result(), flush=True)


if __name__ == "__main__":
    main()
