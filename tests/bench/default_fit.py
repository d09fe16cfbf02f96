#!/usr/bin/env python3
"""Time a whole default fit beside one start of scikit-learn's optimiser on the same model and data."""

import argparse
import json
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from compare import find_gpscope
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel


def fit_gpscope(program: str, path: Path) -> tuple[float, float]:
    """Seconds for the whole command, and the log marginal likelihood."""
    start = time.perf_counter()
    output = subprocess.run([program, "fit", path, "--device", "cpu", "--json"], check=True, stdout=subprocess.PIPE)
    return time.perf_counter() - start, json.loads(output.stdout)["log_marginal_likelihood"]


def fit_sklearn(path: Path) -> tuple[float, float]:
    """Seconds for `fit` alone, and the log marginal likelihood in the target's units."""
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    x, y = table[:, :-1], table[:, -1]
    kernel = ConstantKernel() * Matern(np.ones(x.shape[1]), nu=2.5) + WhiteKernel()
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        model = GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y)
    return time.perf_counter() - start, model.log_marginal_likelihood_value_ - len(y) * np.log(y.std())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", default="1000")
    parser.add_argument("--gpscope", default=find_gpscope())
    options = parser.parse_args()
    print("| Data | GPScope | scikit-learn | Ratio | Likelihoods |\n|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data.csv"
        for kind in (["friedman"], ["ridge", "--dims", "5"]):
            subprocess.run([options.gpscope, "generate", *kind, "--n", options.n, "--out", path], check=True)
            (ours, our_fit), (theirs, their_fit) = fit_gpscope(options.gpscope, path), fit_sklearn(path)
            print(
                f"| {kind[0]} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f} | {our_fit:.4f}, {their_fit:.4f} |"
            )


if __name__ == "__main__":
    main()
