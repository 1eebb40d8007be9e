"""Runs a Python function as a study's simulator."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from brink import _arrays, _xarray
from brink._calling import Options
from brink._errors import InputError
from brink._job import JobBuilder
from brink._progress import Progress

TABLE = "<simulator>"


def _describe(inputs: Mapping[str, float]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in inputs.items())


def _call(simulator: Callable[..., Any], inputs: Mapping[str, float]) -> Any:
    try:
        return simulator(**inputs)
    except Exception as error:
        error.add_note(f"The simulator was called with {_describe(inputs)}.")
        raise


def _shared_outputs(simulator: Callable[..., Any], design: list[dict[str, float]], comm: Any) -> list[Any]:
    """The ranks take the runs in turn. If one fails, all raise its error, so that none is left waiting."""
    own: list[Any] | Exception
    try:
        own = [copy.deepcopy(_call(simulator, inputs)) for inputs in design[comm.rank :: comm.size]]
    except Exception as error:
        own = error
    shares = comm.allgather(own)
    for share in (own, *shares):
        if isinstance(share, Exception):
            raise share
    return [shares[row % comm.size][row // comm.size] for row in range(len(design))]


def _split(output: Any, wanted: list[str]) -> tuple[Any, dict[str, Any]]:
    """The fields, and the single numbers beside them."""
    if _arrays.is_a(output, "xarray", "DataArray") and len(wanted) == 1:
        return output.rename(wanted[0]), {}
    if not isinstance(output, Mapping):
        return output, {}
    singles = {str(name): np.asarray(value) for name, value in output.items() if np.ndim(value) == 0}
    return output, {name: value for name, value in singles.items() if value.dtype.kind in "biuf"}


def _has_failed(output: Any) -> bool:
    return isinstance(output, np.ndarray | np.floating | float) and bool(
        np.isnan(_arrays.numbers(output, "a result")).all()
    )


class _Runs:
    """A study's table of members, which is filled in as the results come."""

    def __init__(self, job: JobBuilder) -> None:
        job.native.set("study.members.table", TABLE)
        planned = job.design()
        columns = planned.tables["design"]
        self.design = [
            dict(zip(columns, map(float, row), strict=True)) for row in zip(*columns.values(), strict=True)
        ]
        self._job = job
        self._wanted: list[str] = planned.summary["fields"]
        self.table: dict[str, Any] = {
            **columns,
            "file" if self._wanted else "failure": [""] * len(self.design),
        }
        scalars = planned.summary["settings"]["study"].get("scalars", {}).values()
        self._scalars = [one["quantity"] if isinstance(one, dict) else one for one in scalars]
        self._shape: object = None

    def add(self, row: int, output: Any) -> None:
        origin = f"the simulator's result for {_describe(self.design[row])}"
        if _has_failed(output):
            if not self._wanted:
                self.table["failure"][row] = "the simulator gave NaN"
            return
        fields, scalars = _split(output, self._wanted)
        if self._wanted:
            self._add_fields(row, fields, origin)
        elif not isinstance(output, Mapping):
            scalars = self._only_scalar(output, origin)
        for title in filter(scalars.__contains__, self._scalars):
            if title in self.design[row]:
                raise InputError(f"{origin} has a number '{title}', which is an input's name too; rename it")
            self.table.setdefault(title, np.full(len(self.design), np.nan))[row] = scalars[title]

    def _only_scalar(self, output: Any, origin: str) -> dict[str, Any]:
        titles = set(self._scalars) - self.design[0].keys()
        number = _arrays.numbers(output, origin)
        if len(titles) != 1 or number.size != 1:
            raise InputError(f"{origin} must be a dict of the numbers {', '.join(sorted(titles))}")
        return {titles.pop(): number.item()}

    def _add_fields(self, row: int, fields: Any, origin: str) -> None:
        name = f"<run {row + 1}>"
        has_names = isinstance(fields, Mapping) or _arrays.is_a(fields, "pandas", "DataFrame")
        if isinstance(fields, Mapping) and (missing := [one for one in self._wanted if one not in fields]):
            raise InputError(f"{origin} has no field '{missing[0]}', which the study's quantity needs")
        try:
            self._job.attach_fields(name, fields, self._wanted)
        except InputError as error:
            raise InputError(str(error).replace(name, origin)) from None
        self._require_same_shape(
            fields[self._wanted[0]] if has_names and self._wanted[0] in fields else fields, origin
        )
        self.table["file"][row] = name

    def _require_same_shape(self, field: Any, origin: str) -> None:
        """The engine would find this too, but only after every run."""
        shape = dict(field.sizes) if _xarray.is_xarray(field) else np.shape(field)
        self._shape = self._shape or shape
        if shape != self._shape:
            raise InputError(f"{origin} has the shape {shape}, and {self._shape} was expected")


def attach_runs(job: JobBuilder, simulator: Callable[..., Any], options: Options) -> None:
    """Calls the simulator at the study's design, and gives the job the results as its table of members."""
    runs = _Runs(job)
    comm = options.get("comm")
    shared = None if comm is None else _shared_outputs(simulator, runs.design, comm)
    progress = Progress(options.get("progress", True))
    try:
        for row, inputs in enumerate(runs.design):
            progress.show("running the simulator", row / len(runs.design))
            runs.add(row, _call(simulator, inputs) if shared is None else shared[row])
    finally:
        progress.clear()
    job.native.attach_columns(TABLE, _arrays.columns(runs.table, TABLE))
