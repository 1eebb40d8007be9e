"""The package among other libraries, threads, signals and ranks."""

import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import python, wave

import brink

ENDLESS = wave(time={"end": 1e9, "dt": 0.005}, probes={})
RAMP_STUDY = {
    "study": {"uncertain": {"a": {"uniform": {"lower": 0, "upper": 1}}}, "runs": 12, "regions": {"above": 0}}
}


def test_importing_starts_neither_mpi_nor_cuda():
    loaded = python("import brink; print(open('/proc/self/maps').read())")
    assert "libbrink" in loaded
    for library in ("libcuda.so", "libcublas", "/mca_", "/pandas/", "/scipy/"):
        assert library not in loaded


@pytest.mark.parametrize("first", [True, False])
def test_it_lives_beside_other_libraries(first):
    has_torch = importlib.util.find_spec("torch") is not None
    others = "h5py, netCDF4" + (", torch" if has_torch else "")
    python(f"""
import {f"brink, {others}" if first else f"{others}, brink"}
import numpy as np
with netCDF4.Dataset("field.nc", "w") as file:
    file.createDimension("x", 40)
    file.createVariable("f", "f8", "x", zlib=True)[:] = np.sin(np.arange(40) / 9)
found = brink.regions({{"observations": {{"file": "field.nc", "sample": 20}}, "regions": {{"above": 0.5}}}})
found.save("out")
assert np.array_equal(h5py.File("out/regions.h5")["mean"], found.mean)
assert np.array_equal(netCDF4.Dataset("out/regions.nc")["mean"][:], found.mean)
assert not {has_torch} or (torch.ones(300, 300) @ torch.ones(300, 300)).mean() == 300
""")


def test_ctrl_c_stops_a_call_while_other_threads_run():
    is_running = threading.Event()

    def interrupt():
        is_running.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        brink.run(ENDLESS, progress=lambda *_: is_running.set())
    assert brink.run(wave()).summary["steps"] == 20  # which would wait for the other for ever


def test_a_long_call_shows_its_progress():
    script = f"import brink; brink.run({ENDLESS})"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True) as child:
        line = child.stderr.readline()
        child.send_signal(signal.SIGINT)
        assert line == "solving: 0%\n"
        assert child.stderr.read().endswith("KeyboardInterrupt\n")


def test_threads_take_turns():
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda n: brink.run(wave(), output=str(n)), range(6)))
    for result in results:
        np.testing.assert_array_equal(result.fields["rho"], results[0].fields["rho"])


def test_a_forked_child_can_call():
    python("""
import brink, multiprocessing, numpy as np
X = np.random.default_rng(1).uniform(size=(200, 2))
def predict(_):
    return brink.Emulator(size=10, threads=2, device="cpu").fit(X, X.sum(axis=1)).predict(X[:1])[0]
expected = predict(0)
assert multiprocessing.get_context("fork").Pool(1).map(predict, [0]) == [expected]
""")


def test_ranks_share_a_job_through_mpi4py():
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "2"]
    python(
        f"""
import brink, numpy as np
from mpi4py import MPI
world = MPI.COMM_WORLD
alone, shared = brink.run({wave()}), brink.run({wave()}, comm=world)
assert (alone.summary["ranks"], shared.summary["ranks"], shared.fields["rho"].size) == (1, 2, 96)
assert shared.to_xarray().rho.equals(alone.to_xarray().rho.sel(shared.coordinates))
shared.save("out")

job = {RAMP_STUDY}
ramp = lambda a: a - np.linspace(0, 1, 30)
alone, shared = brink.study(job, simulator=ramp), brink.study(job, simulator=ramp, comm=world)
assert np.array_equal(shared.inner, alone.inner)
try:
    brink.study(job, simulator=lambda a: ramp(a) * (1 / world.rank), comm=world)
    world.Abort(1)
except ZeroDivisionError:
    pass
""",
        launcher,
    )
    assert Path("out/final.h5").exists()


def test_a_missing_library_names_the_command_that_installs_it():
    package = Path(brink.__file__).parent
    shutil.copytree(package, "brink")
    library = next(Path("brink").glob("libbrink.so*"))
    library.write_bytes(library.read_bytes().replace(b"libnlopt.so", b"libgone_.so"))
    with pytest.raises(AssertionError, match=r"(?s)libgone_.*sudo apt-get install .*libnlopt-dev"):
        python("import brink")
