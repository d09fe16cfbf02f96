import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

Wave = tuple[NDArray[np.float64], NDArray[np.float64]]
Command = Callable[..., dict[str, Any]]


@pytest.fixture
def wave() -> Wave:
    """Two inputs on very different scales, and a smooth target with noise of deviation 0.1."""
    random = np.random.default_rng(1)
    X = random.uniform(size=(120, 2)) * [1, 1000]
    return X, np.sin(6 * X[:, 0]) + X[:, 1] / 500 + 0.1 * random.normal(size=120)


@pytest.fixture
def command(tmp_path: Path) -> Command:
    """Runs gpscope in the test's folder, and returns its JSON."""
    program = os.environ.get("GPSCOPE_TEST_PROGRAM") or pytest.skip("GPSCOPE_TEST_PROGRAM names no program.")

    def run(*arguments: str) -> dict[str, Any]:
        done = subprocess.run([program, *arguments, "--json"], cwd=tmp_path, check=True, capture_output=True)
        return json.loads(done.stdout)

    return run
