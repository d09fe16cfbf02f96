"""Models that pass between a script and the program."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import Command
from gpscope import GaussianProcessRegressor, InputError
from numpy.testing import assert_allclose


@pytest.fixture
def harvest(tmp_path: Path) -> pd.DataFrame:
    random = np.random.default_rng(2)
    frame = pd.DataFrame({"day": pd.date_range("2020-03-01", periods=60), "soil": random.choice(["clay", "sand"], 60)})
    frame["yield"] = np.exp(np.sin(np.arange(60) / 9) + (frame["soil"] == "sand") + 0.05 * random.normal(size=60))
    frame.to_csv(tmp_path / "harvest.csv", index=False)
    return frame


def test_a_scripts_fit_is_the_commands(harvest: pd.DataFrame, command: Command, tmp_path: Path) -> None:
    model = GaussianProcessRegressor().fit(harvest[["day"]], harvest["yield"])
    fit = command("fit", "harvest.csv", "--x", "day")
    assert model.log_marginal_likelihood() == pytest.approx(fit["log_marginal_likelihood"], rel=1e-9)
    model.save(tmp_path / "script.gpscope")
    again = command("fit", "script.gpscope", "--optimizer", "none")
    assert (again["inputs"], again["target"], again["kernel"]) == (["day"], "yield", model.kernel_)
    predicted = command("predict", "script.gpscope", "harvest.csv")["columns"]["mean"]
    assert_allclose(predicted, model.predict(harvest[["day"]]), rtol=1e-9)


def test_dates_and_durations_count_days_in_any_form(harvest: pd.DataFrame) -> None:
    days = harvest[["day"]].to_numpy()
    model = GaussianProcessRegressor().fit(days, harvest["yield"])
    expected = model.predict([[18_327]])  # 2020-03-06
    for point in [days[5, 0], harvest["day"][5], harvest["day"][5].date(), np.timedelta64(18_327 * 24, "h")]:
        assert_allclose(model.predict([[point]]), expected)


def test_a_project_predicts_as_the_command_does(harvest: pd.DataFrame, command: Command, tmp_path: Path) -> None:
    command("fit", "harvest.csv", "--x", "day,soil", "--log-target", "--save", "harvest.gpscope")
    command("predict", "harvest.gpscope", "harvest.csv", "--out", "predicted.csv")
    expected = pd.read_csv(tmp_path / "predicted.csv")
    model = GaussianProcessRegressor.load(tmp_path / "harvest.gpscope")
    mean, sd = model.predict(harvest[["yield", "soil", "day"]], return_std=True)
    assert_allclose([mean, sd], [expected["mean"], expected["sd_function"]], rtol=1e-9)
    with pytest.raises(InputError, match="'loam' is not a category of 'soil'"):
        model.predict(harvest.assign(soil="loam"))
    with pytest.raises(InputError, match="lacks .'day'"):
        model.predict(harvest[["soil"]])
    model.save(tmp_path / "back.gpscope")
    assert (tmp_path / "back.gpscope").read_bytes() == (tmp_path / "harvest.gpscope").read_bytes()


def test_a_file_that_is_no_project_is_named(harvest: pd.DataFrame, tmp_path: Path) -> None:
    with pytest.raises(InputError, match="harvest.csv is not a GPScope project"):
        GaussianProcessRegressor.load(tmp_path / "harvest.csv")
