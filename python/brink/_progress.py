"""Shows how far a long call has come."""

import sys
import time
from collections.abc import Callable


class Progress:
    """A bar in a terminal or a notebook, and elsewhere a line now and then. Short calls show nothing."""

    def __init__(self, wanted: bool | Callable[[str, float], object]) -> None:
        self._wanted = wanted
        self._redraws = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._next_time = time.monotonic() + 1
        self._drawn = 0

    def show(self, task: str, fraction: float) -> None:
        if callable(self._wanted):
            self._wanted(task, fraction)
            return
        if not self._wanted or time.monotonic() < self._next_time:
            return
        self._next_time = time.monotonic() + (0.2 if self._redraws else 15)
        if self._redraws:
            line = f"{task} [{'#' * int(30 * fraction):.<30}] {fraction:.0%}".ljust(self._drawn)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            self._drawn = len(line)
        else:
            print(f"{task}: {fraction:.0%}", file=sys.stderr, flush=True)

    def say(self, message: str) -> None:
        if self._wanted is True:
            self.clear()
            print(message, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._drawn:
            print(f"\r{' ' * self._drawn}\r", end="", file=sys.stderr, flush=True)
        self._drawn = 0
