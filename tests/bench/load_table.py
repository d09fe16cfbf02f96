#!/usr/bin/env python3
"""Time `gpscope inspect` beside `pandas.read_csv`, on rows of 10 numbers. Neither time has the program's start."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from compare import find_gpscope

COLUMNS = 10
DISTINCT_ROWS = 50_000


def fastest(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def write_table(path: Path, rows: int, digits: int) -> None:
    values = np.random.default_rng(1).standard_normal((DISTINCT_ROWS, COLUMNS))
    text = "".join(",".join(f"{value:.{digits}g}" for value in row) + "\n" for row in values)
    with path.open("w") as file:
        file.write(",".join(f"x{i}" for i in range(COLUMNS)) + "\n")
        for _ in range(rows // DISTINCT_ROWS):
            file.write(text)


def inspect(program: str, path: Path) -> float:
    """Returns the peak memory in bytes, which GNU time measures."""
    done = subprocess.run(["time", "-f", "%M", program, "inspect", path], check=True, capture_output=True)
    return 1024 * float(done.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])
    parser.add_argument("--digits", type=int, nargs="+", default=[6, 17])
    parser.add_argument("--gpscope", default=find_gpscope())
    options = parser.parse_args()
    print(f"| Rows | Digits | GPScope | pandas {pd.__version__} | Ratio | Peak memory / numbers |")
    print("|--:" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        path.write_text("x,y\n1,2\n")
        start_up = fastest(partial(inspect, options.gpscope, path))
        for rows, digits in ((rows, digits) for digits in options.digits for rows in options.rows):
            write_table(path, rows, digits)
            ours = fastest(partial(inspect, options.gpscope, path)) - start_up
            theirs = fastest(partial(pd.read_csv, path))
            memory = inspect(options.gpscope, path) / (rows * COLUMNS * 8)
            print(f"| {rows:,} | {digits} | {ours:.3f} s | {theirs:.3f} s | {theirs / ours:.1f} | {memory:.2f} |")


if __name__ == "__main__":
    main()
