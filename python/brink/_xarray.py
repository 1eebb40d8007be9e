"""Hands an xarray object to the engine's NetCDF reader, which knows the CF conventions."""

from typing import Any

import numpy as np

from brink._arrays import Array, Numbers, is_a, numbers
from brink._errors import warn


def is_xarray(value: object) -> bool:
    return is_a(value, "xarray", "Dataset", "DataArray")


def _attributes(given: dict[Any, Any]) -> dict[str, Any]:
    kept: dict[str, Any] = {}
    for name, value in given.items():
        if isinstance(value, str):
            kept[str(name)] = str(value)
        elif (array := np.asarray(value)).dtype.kind in "iuf" and array.ndim <= 1:
            # A scale in single precision stands for its decimal, as it does in a file.
            is_scale = name in ("scale_factor", "add_offset")
            kept[str(name)] = (array.astype(str) if is_scale else array).astype(float).tolist()
    return kept


def is_a_table(data: Any) -> bool:
    """Whether it is better read as columns than as a field on its coordinates."""
    if is_a(data, "xarray", "DataArray"):
        return False
    return len(data.dims) == 1 and len(data.data_vars) > 1


def _packing_of(variable: Any) -> tuple[float, float]:
    """The scale and the offset by which xarray has unpacked it."""
    given = _attributes(variable.encoding)
    return given.get("scale_factor", 1), given.get("add_offset", 0)


def _valid_range_of(variable: Any, name: str) -> tuple[float, float]:
    """xarray unpacks the values, and leaves their valid range in the packed units."""
    scale, offset = _packing_of(variable)
    lower, upper = variable.attrs.get("valid_range", (-np.inf, np.inf))
    ends = []
    for given, outwards in (
        (variable.attrs.get("valid_min", lower), -0.5),
        (variable.attrs.get("valid_max", upper), 0.5),
    ):
        bound = np.ravel(given)[0]
        if bound.dtype.kind == "i" and variable.encoding.get("_Unsigned") == "true":
            bound = bound.view(f"u{bound.itemsize}")
        is_packed = bound.dtype.kind in "iu" and (scale, offset) != (1, 0)
        if (
            bound.dtype.kind in "iu"
            and bound.itemsize <= 2
            and variable.dtype.kind == "f"
            and not variable.encoding
        ):
            warn(
                f"the valid range of {name} may be in packed units that xarray has lost; check for bad values"
            )
        # Half a step keeps clear of any rounding.
        ends.append((float(bound) + outwards) * scale + offset if is_packed else float(bound))
    return min(ends), max(ends)


def _as_stored(variable: Any, name: str, attributes: dict[str, Any]) -> Numbers:
    """The values as the engine would find them in the file, so that one that equals a limit still does."""
    values = numbers(variable.values, name)
    if "scale_factor" in attributes or "add_offset" in attributes:
        return values  # it was opened without decoding
    lower, upper = np.array(_valid_range_of(variable, name), "f4" if variable.dtype == np.float32 else "f8")
    for key in ("valid_range", "valid_min", "valid_max"):
        attributes.pop(key, None)
    if (invalid := (values < lower) | (values > upper)).any():
        warn(
            f"{invalid.sum()} values of {name} lie outside the valid range in its attributes, and count as "
            "missing. If it is out of date, as after a change of units, call drop_attrs(deep=False)"
        )
        values = np.where(invalid, np.nan, values)
    scale, offset = _packing_of(variable)
    if (scale, offset) == (1, 0) or np.dtype(variable.encoding.get("dtype", float)).kind not in "iu":
        return values
    steps = (values - offset) / scale
    if (np.abs(steps - steps.round()) > 0.02).any():
        return values  # they have been changed since
    attributes.update(scale_factor=scale, add_offset=offset)
    return np.asarray(steps.round())


def _array(variable: Any, name: str) -> Array:
    import xarray

    variable = variable.to_base_variable()
    if variable.dtype.kind in "mM" or (
        variable.dtype == object and hasattr(variable.values.flat[0], "calendar")
    ):
        encoding = {key: variable.encoding[key] for key in ("units", "calendar") if key in variable.encoding}
        dates = xarray.Variable(
            variable.dims, variable.values, variable.attrs, {**encoding, "dtype": "float64"}
        )
        variable = xarray.conventions.encode_cf_variable(dates)
    attributes = _attributes(variable.attrs)
    values = variable.values
    is_text = values.dtype.kind in "OSUT"
    return Array(
        [str(dimension) for dimension in variable.dims],
        variable.shape,
        [str(label) for label in values.flat] if is_text else _as_stored(variable, name, attributes),
        values.dtype == np.float32,
        attributes,
    )


def arrays_of(data: Any, wanted: list[str]) -> dict[str, Array]:
    """The coordinates and fields. Of those that a dataset has, only the wanted fields are loaded."""
    if is_a(data, "xarray", "DataArray"):
        fields = {wanted[0] if data.name is None and len(wanted) == 1 else str(data.name or "value"): data}
    elif not data.data_vars:
        import xarray

        fields = {
            "cells": xarray.DataArray(0.0, data.coords, list(data.sizes))
        }  # coordinates alone are sites
    else:
        fields = {str(name): data[name] for name in data.data_vars}
        if wanted and set(wanted) <= set(fields):
            # A small variable may be a projection or an axis's bounds, and any may be named under `axes`.
            fields = {
                name: field for name, field in fields.items() if name in wanted or field.size <= 1_000_000
            }
    arrays = {str(name): _array(coordinate.variable, str(name)) for name, coordinate in data.coords.items()}
    for name, field in fields.items():
        arrays[name] = array = _array(field.variable, name)
        if auxiliary := [str(other) for other in field.coords if other not in field.dims]:
            array.attributes["coordinates"] = " ".join(auxiliary)
        if "grid_mapping" in field.encoding:
            array.attributes["grid_mapping"] = field.encoding["grid_mapping"]
    return arrays


def parameters_of(data: Any) -> dict[str, float]:
    """The single numbers among the attributes and the coordinates."""
    scalars = {name: coordinate.values for name, coordinate in data.coords.items() if coordinate.ndim == 0}
    given = _attributes({**data.attrs, **scalars})
    return {name: value for name, value in given.items() if isinstance(value, float)}
