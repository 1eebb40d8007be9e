"""GeoPandas frames of points, as the observations and the sites of a job."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from brink import _arrays
from brink._errors import InputError

_EASTWARD = re.compile(r"(?<![a-z])(x|lon|long|lng|longitude|east|easting)(?![a-z])", re.IGNORECASE)


def _as_block(block: Any) -> dict[str, Any] | None:
    """None unless its data are a frame with a geometry."""
    own = dict(block) if isinstance(block, Mapping) else {"file": block}
    return own if _arrays.is_a(own.get("file"), "geopandas", "GeoDataFrame") else None


def _place(block: dict[str, Any], name: str, crs: Any) -> bool:
    """Leaves the block with a plain table, and says whether its coordinates are the geometry's."""
    frame = block["file"]
    table = block["file"] = frame.drop(columns=frame.geometry.name)
    own = block.get("inputs") or [title for title in table.columns if _EASTWARD.search(str(title))]
    if not (frame.geometry.isna() | frame.geometry.is_empty | (frame.geom_type == "Point")).all():
        if own:
            return False
        raise InputError(f"the geometry of the {name} is not of points; take its centroid")
    if own:
        columns = [
            table[title] for title in np.ravel(own) if title in table and table[title].dtype.kind in "iuf"
        ]
        return any(np.allclose(column, frame.geometry.x, 1e-9, equal_nan=True) for column in columns)
    points = frame.geometry if crs is None or frame.crs is None else frame.geometry.to_crs(crs)
    if "y" in table:
        raise InputError(f"the {name} have a column 'y' that is not their geometry's; rename it")
    block["file"] = table.assign(x=points.x, y=points.y)[["x", "y", *table.columns]]
    if name == "observations":
        block["inputs"] = ["x", "y"]
    return True


def with_plain_tables(job: Mapping[str, Any]) -> Mapping[str, Any]:
    """The points become columns x and y, in the observations' system, which becomes the job's `crs`."""
    changed = dict(job)
    crs = changed["observations"].get("crs") if isinstance(changed.get("observations"), dict) else None
    if observations := _as_block(job.get("observations")):
        own = observations["file"].crs
        if _place(observations, "observations", crs) and crs is None and own is not None:
            if (code := own.to_epsg()) is None:
                raise InputError("the observations' crs has no EPSG code; convert them with to_crs")
            crs = observations["crs"] = f"EPSG:{code}"
        changed["observations"] = observations
    if "observations" in job and (sites := _as_block(job.get("sites"))):
        _place(sites, "sites", crs)
        changed["sites"] = sites
    return changed
