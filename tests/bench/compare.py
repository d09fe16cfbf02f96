#!/usr/bin/env python3
"""Time GPScope beside its peers on the same data, check that the values agree, and print the ratios.

    compare.py --device cpu --n 512 2048 8192
    compare.py --device gpu --n 512 2048 8192 32768 -- --arithmetic fp64

What follows `--` goes to `gpscope bench`. The workloads are those of peers.py.
"""

import argparse
import csv
import math
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKLOADS = ["fit", "predict", "cov", "gradient"]
AGREEMENT = 1e-8


@dataclass(frozen=True)
class Measurement:
    peer: str
    workload: str
    n: int
    seconds: float
    value: float


def find_gpscope() -> str:
    built = HERE.parent.parent / "build/bin/gpscope"
    return str(built) if built.exists() else "gpscope"


def run(*command: object) -> list[Measurement]:
    output = subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True).stdout
    print(output, end="", file=sys.stderr)  # a large grid takes minutes
    return [
        Measurement(row["peer"], row["workload"], int(row["n"]), float(row["seconds"]), float(row["value"]))
        for row in csv.DictReader(output.splitlines())
    ]


def measure(options: argparse.Namespace) -> list[Measurement]:
    """Each peer has a process of its own, so that none holds memory or spinning threads while another runs."""
    peers = [sys.executable, HERE / "peers.py", "--dims", options.dims, "--n", *options.n]
    common = ["--device", options.device, "--budget", options.budget, "--workloads", *options.workloads]
    results = []
    with tempfile.TemporaryDirectory() as folder:
        run(*peers, "--write-data", folder)
        for n in options.n:
            files = ["--data", f"{folder}/train_{n}.csv", "--test", f"{folder}/test_{n}.csv"]
            results += run(options.gpscope, "bench", *files, *common, *options.bench_options)
    for peer in options.peers:
        results += run(*peers, *common, "--peers", peer)
    return results


def report(results: list[Measurement], peers: list[str]) -> bool:
    """Prints a Markdown table in milliseconds. Returns whether every peer found GPScope's values."""
    print(f"| n | Workload | GPScope | {' | '.join(peers)} | Fastest peer / GPScope |")
    print("|--:|---|" + "--:|" * (len(peers) + 2))
    ratios, agreed = [], True
    for ours in (result for result in results if result.peer == "gpscope"):
        theirs = {r.peer: r for r in results if r is not ours and (r.n, r.workload) == (ours.n, ours.workload)}
        cells = [f"{theirs[peer].seconds * 1e3:,.2f}" if peer in theirs else "failed" for peer in peers]
        if theirs:
            ratios.append(min(other.seconds for other in theirs.values()) / ours.seconds)
        ratio = f"{ratios[-1]:.2f}" if theirs else ""
        print(f"| {ours.n:,} | {ours.workload} | {ours.seconds * 1e3:,.2f} | {' | '.join(cells)} | {ratio} |")
        for other in theirs.values():
            if not math.isclose(ours.value, other.value, rel_tol=AGREEMENT):
                print(f"The values differ: {ours} and {other}", file=sys.stderr)
                agreed = False
    if ratios:
        print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}, lowest {min(ratios):.2f}.")
    return agreed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", choices=("cpu", "gpu"), default="cpu")
    parser.add_argument("--n", type=int, nargs="+", default=[512, 2048])
    parser.add_argument("--dims", type=int, default=8)
    parser.add_argument("--peers", nargs="+", default=["torch", "jax", "gpytorch"])
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--budget", type=float, default=0.5, help="seconds of timed runs for each cell")
    parser.add_argument("--gpscope", default=find_gpscope())
    parser.add_argument("bench_options", nargs="*")
    options = parser.parse_args()
    return 0 if report(measure(options), options.peers) else 1


if __name__ == "__main__":
    sys.exit(main())
