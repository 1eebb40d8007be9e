"""Runs the engine on a thread of its own, so that the caller's thread can report and be interrupted.

One thread serves all calls in turn, because HDF5 and NetCDF are not safe in two at once.
"""

import functools
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

from brink import _core
from brink._errors import InputError, warn
from brink._progress import Progress

T = TypeVar("T")
FilePath: TypeAlias = str | os.PathLike[str]
Device: TypeAlias = Literal["auto", "cpu", "gpu", "both"]


class Options(TypedDict, total=False):
    """What every call takes. `brink.run` describes them."""

    device: Device
    threads: int | None
    progress: bool | Callable[[str, float], object]
    comm: Any
    output: FilePath | None


@functools.cache
def _engine_thread() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, "brink")


# A forked child lacks its parent's threads. A new one also gets OpenMP a new team, where the old would hang.
os.register_at_fork(after_in_child=_engine_thread.cache_clear)


def _start(work: Callable[[_core.Call], T], call: _core.Call, comm: Any) -> Future[T]:
    if comm is None:
        return _engine_thread().submit(work, call)
    _engine_thread().submit(lambda: None).result()
    done: Future[T] = Future()
    try:
        done.set_result(work(call))  # MPI may allow calls from this thread alone
    except Exception as error:
        done.set_exception(error)
    return done


def _follow(future: Future[T], call: _core.Call, progress: Progress) -> None:
    while True:
        is_done = bool(wait([future], timeout=0.05).done)
        for message in call.take_notes():
            progress.say(message)
        for message in call.take_warnings():
            progress.clear()
            warn(message)
        task, fraction = call.progress()
        if task:
            progress.show(task, fraction)
        if is_done:
            return


def require_known(options: Options) -> None:
    if unknown := set(options) - set(Options.__annotations__):
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")


def perform(work: Callable[[_core.Call], T], options: Options) -> T:
    require_known(options)
    comm = options.get("comm")
    output = options.get("output")
    try:
        call = _core.Call(
            options.get("device", "auto"),
            options.get("threads") or 0,
            None if comm is None else comm.py2f(),
            None if output is None else Path(output).absolute(),
        )
    except InputError as error:
        if comm is not None and "MPI" in str(error):
            error.add_note("mpi4py must use the MPI library that Brink was built with.")
        raise
    progress = Progress(options.get("progress", True))
    future = _start(work, call, comm)
    try:
        _follow(future, call, progress)
    except BaseException:
        # The engine ends at its next check. If that is late, the next call waits for it instead.
        call.stop()
        future.cancel()
        wait([future], timeout=0.5)
        raise
    finally:
        progress.clear()
    return future.result()
