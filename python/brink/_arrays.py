"""Turns whatever holds numbers into the columns and arrays that the engine takes."""

import sys
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from brink._errors import InputError

Numbers: TypeAlias = NDArray[np.float64]
Column: TypeAlias = Numbers | list[str]


class Array(NamedTuple):
    """A variable of a dataset, as in NetCDF."""

    dimensions: list[str]
    shape: tuple[int, ...]
    values: Column
    is_single: bool
    attributes: dict[str, Any]


def is_a(value: object, module: str, *names: str) -> bool:
    """Like isinstance, for a library that is not worth importing unless the caller has."""
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, tuple(getattr(loaded, name) for name in names))


def numbers(values: Any, name: str) -> Numbers:
    """Contiguous doubles, with NaN for a masked or missing value."""
    if (sparse := sys.modules.get("scipy.sparse")) is not None and sparse.issparse(values):
        raise InputError(f"{name} is a sparse matrix, and a dense array is needed")
    if is_a(values, "pandas", "DataFrame", "Series"):
        values = values.to_numpy(na_value=np.nan) if values.isna().any(axis=None) else values.to_numpy()
    try:
        array = _as_array(values)
        if array.dtype.kind == "c":
            raise ValueError("Complex data not supported")
        if array.dtype.kind in "mM":
            raise ValueError("dates and durations have no unit here; convert them to numbers")
        return np.asarray(np.ma.filled(array.astype(np.float64, copy=False), np.nan), order="C")
    except ValueError as error:
        raise InputError(f"{name} must be a rectangular array of real numbers: {error}") from None


def _as_array(values: Any) -> Any:
    """np.asarray, but with the masks of any arrays within lists."""
    if isinstance(values, list | tuple) and _has_masks(values):
        return np.ma.stack([_as_array(item) for item in values])
    return values if np.ma.isMaskedArray(values) else np.asarray(values)


def _has_masks(values: Any) -> bool:
    if not isinstance(values, list | tuple):
        return isinstance(values, np.ma.MaskedArray)
    return any(_has_masks(item) for item in values if not isinstance(item, float | int))


def _column(values: Any, name: str) -> Column:
    is_series = is_a(values, "pandas", "Series")
    array: Any = values if is_series else np.ma.asarray(values)
    if array.ndim != 1:
        raise InputError(f"{name} has the shape {array.shape}, and a column of shape (rows,) was expected")
    if array.dtype.kind in "biufc":
        return numbers(array, name)
    missing = array.isna() if is_series else np.ma.getmaskarray(array)
    return ["" if gap or item is None else _text(item) for item, gap in zip(array, missing, strict=True)]


def _text(item: object) -> str:
    return item.decode(errors="replace") if isinstance(item, bytes) else str(item)


def named_columns(table: Any) -> list[tuple[str, Any]] | None:
    """None for a table whose columns have no names."""
    if is_a(table, "xarray", "Dataset", "DataArray") and (is_a(table, "xarray", "Dataset") or table.name):
        uncounted = [dimension for dimension in table.dims if dimension not in table.coords]
        table = table.to_dataframe().reset_index(uncounted, drop=True)
    if is_a(table, "pandas", "Series") and table.name is not None:
        table = table.to_frame()
    if is_a(table, "pandas", "DataFrame"):
        if list(table.columns) == list(range(table.shape[1])):
            return None
        if levels := [name for name in table.index.names if name is not None and name not in table.columns]:
            table = table.reset_index(levels)
    if isinstance(table, Mapping) or is_a(table, "pandas", "DataFrame"):
        return [(str(name), column) for name, column in table.items()]
    names = table.dtype.names if isinstance(table, np.ndarray) else None
    return [(name, table[name]) for name in names] if names else None


def columns(table: Any, name: str) -> list[tuple[str, Column]]:
    if (named := named_columns(table)) is not None:
        return [(title, _column(values, f"the column '{title}' of {name}")) for title, values in named]
    rows = numbers(table, name)
    if rows.ndim not in (1, 2):
        raise InputError(
            f"{name} has the shape {rows.shape}, and a table of shape (rows, columns) was expected"
        )
    return [("", np.ascontiguousarray(column)) for column in np.atleast_2d(rows.T)]


def plain_field(values: Any, name: str) -> Array:
    """An array whose cells are placed by their indices, with x varying fastest."""
    field = numbers(values, name)
    if not 1 <= field.ndim <= 3 or field.size == 0:
        raise InputError(
            f"{name} has the shape {field.shape}, and a field of shape (x,), (y, x) or (z, y, x) was expected"
        )
    is_single = _as_array(values).dtype == np.float32
    return Array(["z", "y", "x"][-field.ndim :], field.shape, field, is_single, {})
