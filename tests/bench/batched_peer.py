#!/usr/bin/env python3
"""Times 1,024 likelihoods, over 32 lengths and 32 noises, as one batch in PyTorch."""

import argparse
import math
import statistics
import time

import numpy as np
import torch

SIDE = 32


def likelihoods(table: np.ndarray, device: str) -> torch.Tensor:
    """The distances are computed once, and each length's kernel once."""
    data = torch.as_tensor(table, device=device)
    x, y = data[:, :-1], data[:, -1:]
    lengths = torch.logspace(math.log10(0.5), math.log10(8), SIDE, dtype=torch.float64, device=device)
    noises = torch.logspace(-3, 0, SIDE, dtype=torch.float64, device=device)
    kernels = (torch.cdist(x, x).square_() * (-0.5 / lengths**2)[:, None, None]).exp_().repeat(SIDE, 1, 1)
    kernels.diagonal(dim1=1, dim2=2).add_(noises.repeat_interleave(SIDE)[:, None])
    lower = torch.linalg.cholesky_ex(kernels.mT).L
    z = torch.linalg.solve_triangular(lower, y.expand(SIDE * SIDE, -1, -1), upper=False)
    logarithms = -z.square().sum((1, 2)) / 2 - lower.diagonal(dim1=1, dim2=2).log().sum(1)
    return logarithms.cpu() - len(y) / 2 * math.log(2 * math.pi)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("table", help="from peers.py --write-data")
    arguments = parser.parse_args()
    table = np.loadtxt(arguments.table, delimiter=",", skiprows=1)
    seconds = []
    for _ in range(8):
        start = time.perf_counter()
        values = likelihoods(table, "cuda" if arguments.device == "gpu" else "cpu")
        seconds.append(time.perf_counter() - start)
    print(f"PyTorch: {1e3 * statistics.median(seconds[1:]):.3f} ms, mean likelihood {values.mean():.12g}")


if __name__ == "__main__":
    main()
