"""What Brink raises and warns of, with the text that the program would show."""

import sys
import warnings
from types import FrameType


class BrinkError(Exception):
    """The base of Brink's own errors."""


class InputError(BrinkError, ValueError):
    """The settings or the data cannot be used. The message names the cause."""


class CapacityError(InputError):
    """A grid is too large for the memory, or too small for the ranks."""


class NumericalError(BrinkError, ArithmeticError):
    """The computation broke down on valid input, as when a flow blows up."""


class BrinkWarning(UserWarning):
    """The result may not mean what it seems to."""


def warn(message: str) -> None:
    """Warns at the line that called into the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == "brink":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, BrinkWarning, stacklevel=level)
