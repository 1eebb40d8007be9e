import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import brink

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-c", "import _brink_native; _brink_native.main()"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["cpu", "gpu"])
def device(request):
    if request.param == "gpu" and not brink.gpu_available():
        pytest.skip("there is no GPU")
    return request.param


@pytest.fixture
def wells():
    """Places, and a smooth field there with a little noise. Single precision holds them exactly."""
    random = np.random.default_rng(4)
    points = random.uniform(size=(80, 2)).astype(np.float32).astype(float)
    values = np.sin(3 * points[:, 0]) + points[:, 1] + 0.02 * random.normal(size=80)
    return points, values.astype(np.float32).astype(float)


def program(*arguments):
    return subprocess.run([*PROGRAM, *map(str, arguments)], capture_output=True, text=True)


def run_program(command, job, *arguments):
    """Returns the folder of its results."""
    Path("job.yaml").write_text(json.dumps(job))
    done = program(command, "job.yaml", "-o", "by_program", *arguments)
    assert done.returncode == 0, done.stderr
    return Path("by_program")


def read_csv(path):
    with path.open() as file:
        return {title: cells for title, *cells in zip(*csv.reader(file), strict=True)}


def python(script, launcher=()):
    done = subprocess.run(
        [*launcher, sys.executable, "-c", script], capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def wave(**changes):
    return {
        "parameters": {"amplitude": 0.2},
        "grid": {"cells": [24, 8], "lower": [0, 0], "upper": [1, 1]},
        "boundaries": "periodic",
        "initial": {"rho": "1 + amplitude*sin(2*pi*(x - t))", "u": 1, "p": 1},
        "exact": "initial",
        "time": {"end": 0.1, "dt": 0.005},
        "probes": {"table": [0.5, 0.5]},
        **changes,
    }
