"""Loads Brink's compiled library, and starts its program.

It stands outside the package so that the `brink` command does not wait for NumPy's import.
"""

import ctypes
import importlib.util
import os
import signal
import sys
from pathlib import Path


def _package_folder() -> Path:
    spec = importlib.util.find_spec("brink")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


def load(folder: Path) -> list[Path]:
    """Loads libbrink from the package's folder, and returns the spare libraries that it took."""
    spares = []
    # mpirun and mpi4py need the machine's own MPI, so a wheel's copy serves only where there is none.
    for spare in (folder / "spare").glob("*"):
        try:
            ctypes.CDLL(spare.name)
        except OSError:
            ctypes.CDLL(str(spare))
            spares.append(spare)
    if (units := folder / "units" / "udunits2.xml").exists():
        os.environ.setdefault("UDUNITS2_XML_PATH", str(units))
    library = next(folder.glob("libbrink.so*"), None)
    if library is None:
        raise ImportError(f"{folder} holds Brink's sources, not a built package; install it with pip")
    try:
        ctypes.CDLL(str(library))
    except OSError as error:
        packages = (folder / "system-packages.txt").read_text().strip()
        raise ImportError(
            f"{error}. On Debian or Ubuntu, this installs the libraries that Brink needs:\n"
            f"  sudo apt-get install {packages}"
        ) from None
    return spares


def main() -> None:
    """Becomes the program, so that signals and launchers reach it directly."""
    folder = _package_folder()
    try:
        spares = load(folder)
    except ImportError as error:
        sys.exit(f"brink: error: {error}")
    if spares:
        searched = [os.environ.get("LD_LIBRARY_PATH"), str(spares[0].parent)]
        os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, searched))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    os.execv(folder / "brink_thin", ["brink", *sys.argv[1:]])
