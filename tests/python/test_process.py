"""The module as a guest in Python's process."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np
import pytest
from conftest import Wave
from gpscope import GaussianProcessRegressor
from numpy.testing import assert_allclose

BESIDE_ANOTHER_BLAS = """
import ctypes, os, {first}, {second}, numpy as np, {library} as library
X = np.random.default_rng(1).normal(size=(700, 3))
K = np.exp(-((X[:, None] - X) ** 2).sum(-1) / 2)
device = os.environ.get("GPSCOPE_TEST_DEVICE", "cpu")
kernel = "rbf(variance=1, length=1)"
model = gpscope.GaussianProcessRegressor(kernel, noise=0.1, mean="zero", optimizer=None, device=device)
for _ in range(2):
    weights = library.linalg.solve(library.asarray(K + 0.1 * np.eye(700)), library.asarray(X[:, 0]))
    np.testing.assert_allclose(model.fit(X, X[:, 0]).predict(X), K @ np.asarray(weights), atol=1e-10)
getenv = ctypes.CDLL(None).getenv
getenv.restype = ctypes.c_char_p
assert all(getenv(name) == os.environb.get(name) for name in [b"OPENBLAS_CORETYPE", b"OPENBLAS_NUM_THREADS"])
"""


@pytest.mark.parametrize("library", ["numpy", "torch"])
@pytest.mark.parametrize("comes_first", [True, False])
def test_another_blas_in_the_process(library: str, comes_first: bool) -> None:
    if find_spec(library) is None:
        pytest.skip(f"{library} is not installed.")
    first, second = (library, "gpscope") if comes_first else ("gpscope", library)
    script = BESIDE_ANOTHER_BLAS.format(first=first, second=second, library=library)
    subprocess.run([sys.executable, "-c", script], check=True)


def test_another_thread_runs_during_a_fit_and_ctrl_c_ends_it(wave: Wave) -> None:
    endless = GaussianProcessRegressor(optimizer="adam", steps=2_000_000_000)
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless.fit(*wave)
    assert endless.set_params(steps=30).fit(*wave).score(*wave) > 0.9


FIT_IN_DAEMON_THREADS = """
import threading, time, numpy as np
from gpscope import GaussianProcessRegressor
X = np.random.default_rng(1).normal(size=(200, 3))
def fit_forever(steps):
    while True:
        GaussianProcessRegressor(optimizer="adam", steps=steps).fit(X, X[:, 0])
for steps in (1, 2_000_000_000):
    threading.Thread(target=fit_forever, args=[steps], daemon=True).start()
time.sleep(0.5)
"""


def test_the_interpreter_exits_cleanly_while_daemon_threads_fit() -> None:
    result = subprocess.run([sys.executable, "-c", FIT_IN_DAEMON_THREADS], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_pickle_loads_on_the_cpu_where_its_gpu_is_absent(wave: Wave) -> None:
    model = GaussianProcessRegressor(device="cpu").fit(*wave).set_params(device="gpu:99")
    with pytest.warns(RuntimeWarning, match='device="gpu:99", and is loaded on the CPU'):
        loaded = pickle.loads(pickle.dumps(model))
    assert loaded.device_ == "cpu"
    assert_allclose(loaded.predict(wave[0]), model.predict(wave[0]), rtol=1e-9)


COUNT_ENGINE_THREADS = """
import os, numpy as np
from gpscope import GaussianProcessRegressor
X = np.random.default_rng(1).normal(size=(1000, 600))
before = set(os.listdir("/proc/self/task"))
model = GaussianProcessRegressor(optimizer=None, device="cpu").fit(X, X[:, 0])
model.predict(X, return_std=True)
print(len(set(os.listdir("/proc/self/task")) - before))
"""


def test_omp_num_threads_limits_the_worker_threads() -> None:
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    assert subprocess.check_output([sys.executable, "-c", COUNT_ENGINE_THREADS], env=environment) == b"0\n"


def test_threads_can_share_a_model(wave: Wave) -> None:
    model = GaussianProcessRegressor().fit(*wave)
    parts = np.array_split(wave[0], 17)
    with ThreadPoolExecutor(4) as pool:
        shared = [sd for _, sd in pool.map(lambda part: model.predict(part, return_std=True), parts)]
    assert_allclose(np.concatenate(shared), model.predict(wave[0], return_std=True)[1], rtol=1e-7)
