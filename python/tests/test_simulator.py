import pickle
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from conftest import run_program

import brink

X = np.linspace(0, 2, 201)


def job(**changes):
    uncertain = {"level": {"normal": {"mean": 1, "sd": 0.2}}}
    return {
        "study": {
            "uncertain": uncertain,
            "runs": 20,
            "validation_runs": 5,
            "regions": {"above": 0},
            **changes,
        }
    }


def test_the_regions_end_at_the_inputs_quantiles():
    reused = np.empty_like(X)
    result = brink.study(job(), simulator=lambda level: np.subtract(level, X, out=reused))
    assert X[result.inner].max() == pytest.approx(NormalDist(1, 0.2).inv_cdf(0.1), abs=0.02)
    assert X[result.outer].max() == pytest.approx(NormalDist(1, 0.2).inv_cdf(0.9), abs=0.02)


def test_it_equals_the_program_on_the_same_runs(device):
    def simulator(level):
        return xr.Dataset({"c": ("x", level - X**2), "total": 3 * level}, {"x": X})

    study = job(quantity="c", scalars={"total": {"quantity": "total", "above": 3.6}})
    runs = pd.DataFrame(brink.design(study).tables["design"])
    runs["total"] = 3 * runs.level
    runs["file"] = [f"{row}.nc" for row in runs.index]
    for run in runs.itertuples():
        simulator(run.level).to_netcdf(run.file)
    runs.to_csv("runs.csv", index=False)
    folder = run_program("study", study, "--set", "study.members.table=runs.csv", "--device", device)

    in_memory = dict(runs.items()) | {"file": [simulator(level) for level in runs.level]}
    for result in (
        brink.study(study, simulator=simulator, device=device),
        brink.study(study, set={"study.members.table": in_memory}, device=device),
    ):
        assert result.summary["scalars"]["total"]["mean"] == pytest.approx(3, abs=0.05)
        chance = result.summary["scalars"]["total"]["limit"]["chance"]
        assert chance == pytest.approx(NormalDist().cdf(-1), abs=0.01)
        for name in ("mean", "sd", "inner", "outer"):
            np.testing.assert_array_equal(
                result.to_xarray()[name], xr.open_dataset(folder / "regions.nc")[name]
            )


def test_several_fields_and_limits():
    limits = {"near": {"quantity": "a", "above": 0}, "far": {"quantity": "a + b", "above": 0}}
    study = job(limits=limits, regions={})
    found = brink.study(study, simulator=lambda level: {"a": level - X, "b": np.full(201, 0.5)}).to_xarray()
    assert found.far_inner.sum() - found.near_inner.sum() == pytest.approx(50, abs=1)
    with pytest.raises(brink.InputError, match="one array, and the job uses a, b"):
        brink.study(study, simulator=lambda level: level - X)


def test_its_exception_reaches_the_caller_with_the_inputs():
    tried = []

    def simulator(level):
        tried.append(level)
        return X + 1 / (3 - len(tried))

    with pytest.raises(ZeroDivisionError) as raised:
        brink.study(job(), simulator=simulator)
    assert f"level={tried[2]!r}" in raised.value.__notes__[0]


def test_a_fault_in_the_job_is_found_before_any_run():
    with pytest.raises(brink.InputError, match="did you mean 'above'"):
        brink.study(job(regions={"abvoe": 0}), simulator=pytest.fail)


@pytest.mark.parametrize(
    ("simulator", "message"),
    [
        (lambda level: X[: int(100 * level)], r"has the shape \(\d+,\), and \(\d+,\)"),
        (lambda level: None, "level="),
    ],
)
def test_a_bad_result_is_named_by_its_inputs(simulator, message):
    with pytest.raises(brink.InputError, match=message):
        brink.study(job(), simulator=simulator)


PLACED = xr.DataArray(X, {"x": X})


@pytest.mark.filterwarnings("ignore::brink.BrinkWarning")
@pytest.mark.parametrize(
    "simulator",
    [
        lambda level: (level - PLACED[::-1]).rename("any name"),
        lambda level: {"value": level - PLACED, "unused": PLACED[::-2], "status": "ok"},
        lambda level: pd.Series(level - X, pd.Index(X, name="x")),
        lambda level: pd.DataFrame({"other": X, "value": level - X}, pd.Index(X, name="x")),
        lambda level: {"value": level - PLACED} if level < 1.35 else np.full(201, np.nan),
    ],
)
def test_labelled_results_keep_their_places(simulator):
    mean = brink.study(job(), simulator=simulator).to_xarray()["mean"]
    np.testing.assert_allclose(mean + mean.x, 1, atol=0.02)


def test_what_would_be_confused_is_refused():
    with pytest.raises(brink.InputError, match="differ in their coordinate 'x'"):
        brink.study(job(quantity="a + b"), simulator=lambda level: {"a": level - PLACED, "b": PLACED[::-1]})
    with pytest.raises(brink.InputError, match="an input's name too"):
        brink.study(job(scalars={"s": "level"}), simulator=lambda level: {"value": level - X, "level": 5})


UNIT = {"uniform": {"lower": 0, "upper": 1}}
NORMAL = {"normal": {"mean": 0, "sd": 1}}


def test_a_function_of_one_number_needs_no_field():
    uncertain = {"a": UNIT, "k": {"choice": {"values": [0, 1], "weights": [3, 1]}}}
    study = {"uncertain": uncertain, "scalars": {"s": {"quantity": "s", "above": 1.5}}}
    result = brink.study({"study": study}, simulator=lambda a, k: a + k)
    assert result.summary["scalars"]["s"]["limit"]["chance"] == pytest.approx(0.125, abs=1e-3)
    assert pickle.loads(pickle.dumps(result)).summary == result.summary
    assert "s lies between" in result.html

    with pytest.warns(brink.BrinkWarning, match="biased"):
        result = brink.study({"study": study}, simulator=lambda a, k: np.nan if a > 0.9 else a + k)
    assert result.summary["scalars"]["s"]["limit"]["high"] > 0.2


def test_samples_come_from_a_frame_row_by_row_or_from_an_array():
    speed = np.random.default_rng(0).weibull(2, 500)
    record = pd.DataFrame({"day": [f"#{n}" for n in range(500)], "speed": speed, "gust": 1.5 * speed})

    def difference_with(uncertain):
        job = {"study": {"uncertain": uncertain, "scalars": {"s": "s"}}}
        return brink.study(job, simulator=lambda speed, gust: gust - speed).summary["scalars"]["s"]

    together = difference_with({name: {"samples": {"file": record}} for name in ("speed", "gust")})
    assert together["sd"] == pytest.approx(0.5 * speed.std(), rel=0.01)
    assert list(together["sobol"]) == ["speed+gust"]
    apart = difference_with({name: {"samples": record[name]} for name in ("speed", "gust")})
    assert apart["sd"] == pytest.approx(np.hypot(1, 1.5) * speed.std(), rel=0.01)


def test_a_table_of_correlated_runs_needs_its_correlation():
    runs = pd.DataFrame(
        np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.9], [0.9, 1]], 120), columns=["a", "b"]
    )
    runs["s"] = 6 + runs.a + runs.b
    study = {
        "uncertain": {"a": NORMAL, "b": NORMAL},
        "members": {"table": runs},
        "scalars": {"s": {"quantity": "s", "above": 8.5}},
    }
    with pytest.raises(brink.InputError, match=r"study.correlations: \[\[a, b, 0.88"):
        brink.study({"study": study})
    of_ranks = 6 / np.pi * np.arcsin(0.9 / 2)
    result = brink.study({"study": study | {"correlations": [("a", "b", of_ranks)]}})
    assert result.summary["scalars"]["s"]["limit"]["chance"] == pytest.approx(
        1 - NormalDist(6, 3.8**0.5).cdf(8.5), abs=0.003
    )


def test_a_runs_nan_is_safe_only_as_a_solid():
    def with_a_hole(level):
        return np.where((X > 1.9) & (level > 1.1), np.nan, level - X)

    with pytest.warns(brink.BrinkWarning, match="nan_is_solid"):
        assert brink.study(job(), simulator=with_a_hole).outer[-1]
    assert not brink.study(job(members={"nan_is_solid": True}), simulator=with_a_hole).outer[-1]
