"""Builds the engine's job from a path or a dict, with data in memory wherever it names a file."""

import csv
import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from brink import _arrays, _core, _geopandas, _xarray
from brink._calling import FilePath, perform
from brink._errors import InputError
from brink._result import Result

Job: TypeAlias = FilePath | Mapping[str, Any]
Keys: TypeAlias = tuple[str, ...]

_DATA_BLOCKS = [("train",), ("observations",), ("sites",)]
_DEEPEST = 64


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _has_settings(block: Any) -> bool:
    """As against being the data themselves."""
    if not isinstance(block, Mapping) or _xarray.is_xarray(block):
        return False
    is_of_columns = bool(block) and all(hasattr(value, "dtype") for value in block.values())
    return not is_of_columns or any(key in block for key in ("file", "files", "cells"))


def _is_named_frame(data: Any) -> bool:
    return _arrays.is_a(data, "pandas", "DataFrame") and _arrays.named_columns(data) is not None


def _is_field(data: Any, block: str, beside: Mapping[str, Any]) -> bool:
    if "inputs" in beside or "outputs" in beside or _is_named_frame(data):
        return False
    if "variable" in beside or isinstance(data, Result):
        return True
    if not _xarray.is_xarray(data) or _xarray.is_a_table(data):
        return False
    return block != "sites" or bool(data.coords)  # without coordinates, its values are the places


def _arrays_in(fields: Mapping[Any, Any], name: str, wanted: list[str]) -> dict[str, _arrays.Array]:
    arrays: dict[str, _arrays.Array] = {}
    is_choosy = bool(wanted) and set(wanted) <= set(fields)
    for title, field in fields.items():
        if is_choosy and title not in wanted:
            continue
        if _arrays.is_a(field, "pandas", "Series"):
            field = field.to_xarray()
        if not _xarray.is_xarray(field):
            arrays[str(title)] = _arrays.plain_field(field, f"'{title}' of {name}")
            continue
        for part, array in _xarray.arrays_of(field.rename(str(title)), []).items():
            if not np.array_equal(arrays.setdefault(part, array).values, array.values) and part != title:
                raise InputError(
                    f"the fields of {name} differ in their coordinate '{part}'; align them first"
                )
    return arrays


class JobBuilder:
    """`native` is ready within a `with` block, which also ends the life of any temporary files."""

    def __init__(self, job: Job, overrides: Mapping[str, Any] | None = None) -> None:
        self._job = job
        self._overrides = overrides or {}
        self._attachments: list[Callable[[], None]] = []
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def __enter__(self) -> Self:
        if isinstance(self._job, Mapping):
            self.native = _core.Job.from_tree(self._plain(_geopandas.with_plain_tables(self._job), (), {}))
        elif _is_path(self._job):
            self.native = _core.Job.from_file(self._job)
        else:
            raise TypeError(f"a job is a path or a dict, not {type(self._job).__name__}")
        for dotted, value in self._overrides.items():
            self.native.set(dotted, self._plain(value, tuple(dotted.split(".")), {}))
        for attach in self._attachments:
            attach()
        return self

    def __exit__(self, *_: object) -> None:
        if self._scratch is not None:
            self._scratch.cleanup()

    def _plain(self, value: Any, keys: Keys, beside: Mapping[str, Any]) -> Any:
        """The value as YAML would give it, with a name in place of any data."""
        if len(keys) > _DEEPEST:
            raise InputError("job: the values are nested too deeply")
        if value is None or _is_path(value):
            return value if value is None else str(os.fspath(value))
        if keys in _DATA_BLOCKS and not _has_settings(value):
            return self._plain({"file": value}, keys, {})
        if (name := self._stand_in(value, keys, beside)) is not None:
            return name
        if isinstance(value, Mapping):
            return {str(key): self._plain(item, (*keys, str(key)), value) for key, item in value.items()}
        if isinstance(value, np.datetime64) or hasattr(value, "isoformat"):
            return str(value)
        if isinstance(value, bool | int | float) and not isinstance(value, np.generic):
            return value
        if hasattr(value, "tolist"):
            return self._plain(value.tolist(), keys, beside)
        if isinstance(value, Sequence):
            return [self._plain(item, (*keys, str(n)), {}) for n, item in enumerate(value)]
        raise InputError(f"job: {'.'.join(keys)}: a {type(value).__name__} cannot be a value here")

    def _stand_in(self, data: Any, keys: Keys, beside: Mapping[str, Any]) -> str | None:
        """What the job calls these data, if the keys are those of a file."""
        name = f"<{'.'.join(keys[:-1])}>"
        variable = beside.get("variable")
        wanted = [str(one) for one in [variable, *np.ravel(beside.get("axes", []))]] if variable else []
        match keys:
            case ("train" | "observations" | "sites" as block, "file") if not _is_field(data, block, beside):
                self._attachments.append(
                    lambda: self.native.attach_columns(name, _arrays.columns(data, name))
                )
            case ("train" | "observations" | "sites", "file") | ("covariates", _, "file"):
                self._attachments.append(lambda: self.attach_fields(name, data, wanted))
            case ("train", "files"):
                self._attachments.append(lambda: self._attach_runs(data, wanted))
                return "<run *>"
            case ("study", "members", "table"):
                self._attachments.append(lambda: self._attach_members(name, data))
            case ("study", "uncertain", _, "samples", "file"):
                return self._temporary(".csv", lambda path: _write_numbers(path, data, name))
            case ("initial", "file"):
                return self._write_snapshot(data)
            case ("solids", _, "file" | "terrain") | ("sites", "inside", "file"):
                return self._write_solid(data, name)
            case ("sites", "inside") if not (isinstance(data, Mapping) and "file" in data):
                return self._write_solid(data, "<sites.inside>")
            case _:
                return None
        return name

    def attach_fields(self, name: str, data: Any, wanted: list[str], parameters: Any = None) -> None:
        """A plain array becomes the one wanted field."""
        given = {str(key): float(value) for key, value in dict(parameters or {}).items()}
        if _is_named_frame(data):
            data = data.to_xarray()  # its columns are the fields, and its index their coordinates
        if isinstance(data, Result) and not isinstance(data._native, _core.Result):
            data = data.to_xarray()
        if isinstance(data, Result) and isinstance(data._native, _core.Result):
            own = data.summary["settings"].get("parameters", {})
            self.native.attach_fields(name, data._native, {**own, **given})
        elif _xarray.is_xarray(data):
            arrays = _xarray.arrays_of(data, wanted)
            self.native.attach_dataset(name, arrays, {**_xarray.parameters_of(data), **given})
        elif isinstance(data, Mapping):
            self.native.attach_dataset(name, _arrays_in(data, name, wanted), given)
        elif len(wanted) > 1:
            raise InputError(
                f"{name} is one array, and the job uses {', '.join(wanted)}; give a dict of them"
            )
        else:
            self.attach_fields(name, {wanted[0] if wanted else "value": data}, wanted, given)

    def _attach_runs(self, runs: Any, wanted: list[str]) -> None:
        for number, run in enumerate(runs):
            data, parameters = run if isinstance(run, tuple) else (run, None)
            self.attach_fields(f"<run {number:06}>", data, wanted, parameters)

    def _attach_members(self, name: str, table: Any) -> None:
        columns = dict(_arrays.named_columns(table) or [])
        runs = list(columns.get("file", []))
        in_memory = [row for row, run in enumerate(runs) if not _is_path(run) and not _is_blank(run)]
        wanted = self.design().summary["fields"] if in_memory else []
        for row in in_memory:
            self.attach_fields(f"<run {row + 1}>", runs[row], wanted)
            runs[row] = f"<run {row + 1}>"
        if runs:
            columns["file"] = ["" if _is_blank(run) else os.fspath(run) for run in runs]
        self.native.attach_columns(name, _arrays.columns(columns or table, name))

    def design(self) -> Result:
        return Result(perform(self.native.design, {"device": "cpu"}))

    def _temporary(self, suffix: str, write: Callable[[Path], object]) -> str:
        """It is named after its contents, because a stored flow knows its solids by their files' names."""
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="brink-")
        path = Path(self._scratch.name) / "new"
        write(path)
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return str(path.rename(path.with_name(digest[:16] + suffix)))

    def _write_snapshot(self, state: Any) -> str:
        if not isinstance(state, Result) or state.summary["command"] != "run":
            raise InputError("job: initial.file: give the path of a snapshot, or the result of a run")
        summary, fields = state.summary, state.fields
        return self._temporary(
            ".h5", lambda path: perform(lambda _: _core.save_state(summary, fields, path), {})
        )

    def _write_solid(self, shape: Any, name: str) -> str:
        footprints = getattr(shape, "__geo_interface__", shape)
        if isinstance(footprints, Mapping):
            if (crs := getattr(shape, "crs", None)) is not None:  # GeoPandas leaves it out of the interface
                name = crs.to_wkt() if hasattr(crs, "to_wkt") else str(crs)
                footprints = {"crs": {"type": "name", "properties": {"name": name}}, **footprints}
            return self._temporary(
                ".geojson", lambda path: path.write_text(json.dumps(footprints, default=str))
            )
        corners = _arrays.numbers(shape, name)
        if corners.shape[1:] != (3, 3):
            raise InputError(f"{name} has the shape {corners.shape}, and (triangles, 3, 3) was expected")
        return self._temporary(".obj", lambda path: _write_obj(path, corners))


def _write_obj(path: Path, corners: _arrays.Numbers) -> None:
    with path.open("w") as file:
        np.savetxt(file, corners.reshape(-1, 3), "v %.17g %.17g %.17g")
        np.savetxt(file, np.arange(1, corners.size // 3 + 1).reshape(-1, 3), "f %d %d %d")


def _write_numbers(path: Path, table: Any, name: str) -> None:
    """The table's columns of numbers, as CSV."""
    columns = {title: np.ma.asarray(column) for title, column in _arrays.named_columns(table) or []}
    if not columns:
        raise InputError(f"{name} needs a table with named columns; write plain numbers as `samples` itself")
    numbers = {
        title: _arrays.numbers(own, name) for title, own in columns.items() if own.dtype.kind in "biuf"
    }
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([numbers, *zip(*(own.tolist() for own in numbers.values()), strict=True)])


def _is_blank(cell: object) -> bool:
    no_value = getattr(sys.modules.get("pandas"), "NA", None)
    return cell is None or cell is no_value or (isinstance(cell, float) and bool(np.isnan(cell)))
