#!/usr/bin/env python3
"""Trains the three models on Fashion-MNIST with GPScope and with PyTorch, and prints accuracies and times."""

import argparse
import gzip
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

FILES = ("train-images-idx3", "train-labels-idx1", "t10k-images-idx3", "t10k-labels-idx1")
BATCH, RATE, LENGTH, NOISE = 100, 0.1, 7.0, 0.01
Data = list[torch.Tensor]


def read(path: Path) -> torch.Tensor:
    content = path.read_bytes()
    content = gzip.decompress(content) if path.suffix == ".gz" else content
    values = np.frombuffer(content, np.uint8, offset=4 + 4 * content[3])
    return torch.tensor(values.reshape(-1, 784) / 255 if content[3] == 3 else values.astype(np.int64))


def timed(work: Callable[[], float]) -> tuple[float, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def torch_network(data: Data, hidden: int, epochs: int, device: str) -> tuple[float, float]:
    x, y, test_x, test_y = (each.to(device, torch.float32 if each.ndim == 2 else None) for each in data)
    layers = [torch.nn.Linear(784, hidden), torch.nn.ReLU()] if hidden else []
    model = torch.nn.Sequential(*layers, torch.nn.Linear(hidden or 784, 10)).to(device)
    optimizer = torch.optim.SGD(model.parameters(), lr=RATE)

    def epoch() -> float:
        for batch in torch.randperm(len(x), device=device).split(BATCH):
            optimizer.zero_grad()
            loss = torch.nn.functional.cross_entropy(model(x[batch]), y[batch])
            loss.backward()
            optimizer.step()
        return loss.item()

    seconds = statistics.median(timed(epoch)[1] for _ in range(epochs))
    return (model(test_x).argmax(1) == test_y).double().mean().item(), seconds


def torch_process(data: Data) -> float:
    x, y, test_x, test_y = (each.cuda() for each in data)

    def kernel(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
        a, b = a / LENGTH, b / LENGTH
        return torch.addmm((b * b).sum(1) / -2, a, b.T).sub_((a * a).sum(1, keepdim=True) / 2).exp_()

    covariance = kernel(x, x)
    covariance.diagonal().add_(NOISE)
    lower = torch.linalg.cholesky_ex(covariance.T).L
    del covariance
    z = torch.linalg.solve_triangular(lower, torch.nn.functional.one_hot(y).double(), upper=False)
    weights = torch.linalg.solve_triangular(lower.T, z, upper=True)
    del lower
    return ((kernel(test_x, x) @ weights).argmax(1) == test_y).double().mean().item()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default="/usr/share/datasets/fashion-mnist")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--gpscope", default="build/bin/gpscope")
    parser.add_argument("--peer-epochs", type=int, default=20)
    arguments = parser.parse_args()
    paths = [next(arguments.folder.glob(name + "*")) for name in FILES]
    common = [str(paths[0]), "--targets", paths[1], "--test", paths[2], "--test-targets", paths[3]]

    def ours(command: str, *options: object) -> dict:
        words = [arguments.gpscope, command, *common, "--classify", "--json", "--device", arguments.device, *options]
        return json.loads(subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE).stdout)

    def report(name: str, own: tuple[float, float], peer: tuple[float, float]) -> None:
        print(
            f"{name}: {own[0]:.2%} in {own[1]:.4f} s; PyTorch {peer[0]:.2%} in {peer[1]:.4f} s; {peer[1] / own[1]:.2f}x"
        )

    data = [read(path) for path in paths]
    options = ("--models", "linear,mlp", "--hidden", 400, "--batch", BATCH, "--rate", RATE, "--epochs", 20)
    for model, hidden in zip(ours("compare", *options)["models"], (0, 400), strict=True):
        peer = torch_network(data, hidden, arguments.peer_epochs, "cuda" if arguments.device == "gpu" else "cpu")
        report(model["name"] + ", an epoch", (model["test"]["accuracy"], model["epoch_seconds"]), peer)
    if arguments.device == "gpu":
        kernel = f"rbf(variance=1, length={LENGTH})"
        fit = ours("fit", "--kernel", kernel, "--noise", NOISE, "--mean", "zero", "--optimizer", "none", "--mean-only")
        for name in ("gp, both cold", "gp, PyTorch warm"):
            report(name, (fit["test"]["accuracy"], fit["seconds"]), timed(lambda: torch_process(data)))


if __name__ == "__main__":
    main()
