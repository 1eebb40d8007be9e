import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from conftest import python, read_csv, run_program
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import brink

SITES = np.random.default_rng(1).uniform(size=(300, 2))
MODELS = [
    {},
    {"size": 20},
    {"method": "nn", "preprocess": "none", "size": 12},
    {"method": "exact", "nugget": 0.01},
]


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks():
    check_estimator(brink.Emulator())


def test_in_a_pipeline_and_cross_validation(wells):
    scores = cross_val_score(make_pipeline(StandardScaler(), brink.Emulator()), *wells, cv=4)
    assert scores.min() > 0.98


def test_its_score_is_scikit_learns(wells):
    from sklearn.metrics import r2_score

    model = brink.Emulator().fit(*wells)
    truth, weights = SITES.sum(axis=1), SITES[:, 0]
    assert model.score(SITES, truth, weights) == pytest.approx(
        r2_score(truth, model.predict(SITES), sample_weight=weights)
    )


@pytest.mark.parametrize("settings", MODELS)
def test_it_predicts_as_the_program_does_also_after_pickling(settings, wells, device):
    pd.DataFrame(np.column_stack(wells), columns=["a", "b", "f"]).to_csv("train.csv", index=False)
    pd.DataFrame(SITES, columns=["a", "b"]).to_csv("sites.csv", index=False)
    job = {"train": {"file": "train.csv"}, "sites": {"file": "sites.csv"}, "emulator": settings}
    folder = run_program("emulate", job, "--device", device)
    written = read_csv(folder / "predictions.csv")
    model = brink.Emulator(**settings, device=device).fit(*wells)
    for one in (model, pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(
            one.predict(SITES, return_std=True), np.double([written["f_mean"], written["f_sd"]])
        )


def test_predict_does_not_fit_again(wells):
    tasks = set()
    model = brink.Emulator(method="exact", progress=lambda task, _: tasks.add(task)).fit(*wells)
    assert tasks == {"fitting"}
    tasks.clear()
    model.set_params(method="no such method").predict(SITES)
    assert tasks == {"emulating"}


def test_masked_rows_are_left_out(wells):
    points, values = wells
    with pytest.warns(brink.BrinkWarning, match="skipped 1 of 80"):
        model = brink.Emulator().fit(points, np.ma.masked_equal([1e9, *values[1:]], 1e9))
    predicted = model.predict(np.ma.masked_greater(SITES, 0.9))
    shown = (SITES <= 0.9).all(axis=1)
    np.testing.assert_array_equal(predicted.mask, ~shown)
    np.testing.assert_array_equal(
        predicted[shown], brink.Emulator().fit(points[1:], values[1:]).predict(SITES[shown])
    )


def test_columns_in_another_order_are_refused(wells):
    frame = pd.DataFrame(wells[0], columns=["a", "b"])
    with pytest.raises(brink.InputError, match=r"\['a', 'b'\] were expected"):
        brink.Emulator().fit(frame, wells[1]).predict(frame[["b", "a"]])


def test_it_needs_numpy_alone():
    python("""
import sys, pickle
sys.modules.update(sklearn=None, scipy=None, pandas=None, xarray=None)
import brink
model = brink.Emulator().fit([[0], [1], [2], [3]], [0, 1, 2, 3])
assert abs(pickle.loads(pickle.dumps(model)).predict([[1.5]])[0] - 1.5) < 0.1
""")


def test_it_works_beside_older_scipy_and_scikit_learn(monkeypatch, wells):
    monkeypatch.delattr(scipy.sparse, "sparray")  # SciPy 1.10 lacks it
    model = brink.Emulator().fit(*wells)
    with pytest.raises(brink.InputError, match="sparse"):
        model.predict(scipy.sparse.csr_matrix(SITES))
    assert model._estimator_type == "regressor"  # this is all that is_regressor asks before 1.6


def test_both_devices_share_the_sites(wells):
    if not brink.gpu_available():
        with pytest.raises(brink.InputError, match="GPU"):
            brink.Emulator(device="both").fit(*wells)
        return
    job = {"train": np.column_stack(wells), "sites": {"cells": [300, 300], "lower": [0, 0], "upper": [1, 1]}}
    alone, both = (brink.emulate(job, set={"emulator.size": 20}, device=device) for device in ("gpu", "both"))
    assert 0 < both.summary["cpu_share"] < 1
    np.testing.assert_allclose(both.fields["column3_mean"], alone.fields["column3_mean"], atol=1e-3)


def test_a_warning_names_the_column_and_several_outputs_survive_a_pickle(wells):
    places, values = wells
    model = brink.Emulator().fit(places, np.c_[values, np.cos(9 * places[:, 1])])
    with pytest.warns(brink.BrinkWarning, match=r"guesses: X\[1\] is 9"):
        model.predict([[0.5, 9]])
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(model)).predict(SITES, return_std=True),
        model.predict(SITES, return_std=True),
    )
