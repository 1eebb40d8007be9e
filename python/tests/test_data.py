"""Data in memory give what the same data in a file give."""

import pickle
import time
from itertools import product
from pathlib import Path

import geopandas
import netCDF4
import numpy as np
import pandas as pd
import pytest
import shapely
import xarray as xr
from conftest import wave

import brink

MODEL = {"model": "exponential", "variance": 1, "range": 0.5, "noise_variance": 0.001}
PLACES = np.mgrid[0:1:5j, 0:1:9j].reshape(2, -1).T


def found_from(points, values, sites=PLACES, **more):
    return brink.find_regions(points, values, sites, above=1.2, covariance=MODEL, draws=400, **more)


LAYOUTS = {
    "list": lambda array: array.tolist(),
    "float32": lambda array: array.astype(np.float32),
    "big-endian": lambda array: array.astype(">f8"),
    "Fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array[::-1], 2, axis=0)[::-2],
    "masked": np.ma.masked_invalid,
    "pandas": lambda array: pd.DataFrame(array) if array.ndim == 2 else pd.Series(array),
    "nullable": lambda array: pd.DataFrame(array).astype("Float64"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same(layout, wells):
    convert = LAYOUTS[layout]
    points, values = map(convert, wells)
    np.testing.assert_array_equal(found_from(points, values, convert(PLACES)).mean, found_from(*wells).mean)
    np.testing.assert_array_equal(
        brink.Emulator(size=10).fit(points, values).predict(convert(PLACES)).ravel(),
        brink.Emulator(size=10).fit(*wells).predict(PLACES),
    )


def test_find_regions_is_kriging(wells):
    points, values = wells
    found = found_from(points, values, trend="constant")

    def covariance(a, b):
        return np.exp(-np.linalg.norm(a[:, None] - b, axis=2) / 0.5)

    inverse = np.linalg.inv(covariance(points, points) + 0.001 * np.eye(80))
    level = (inverse @ values).sum() / inverse.sum()
    np.testing.assert_allclose(
        found.mean, level + covariance(PLACES, points) @ inverse @ (values - level), 1e-9
    )
    truth = np.sin(3 * PLACES[:, 0]) + PLACES[:, 1] >= 1.2
    assert found.inner.any()
    assert truth[found.inner].all()
    assert not truth[~found.outer].any()


def test_what_lies_under_a_mask_is_not_used(wells):
    points, values = wells
    hidden = np.arange(80) % 7 == 0
    with pytest.warns(brink.BrinkWarning, match="skipped 12 of 80 rows"):
        found = found_from(points, np.ma.array(np.where(hidden, 1e20, values), mask=hidden))
    np.testing.assert_array_equal(found.mean, found_from(points[~hidden], values[~hidden]).mean)


def test_named_sites_are_matched_by_name(wells):
    points = pd.DataFrame(wells[0], columns=["east", "north"]).rename_axis("well")
    sites = pd.DataFrame(PLACES[:, ::-1], columns=["north", "east"])
    np.testing.assert_array_equal(found_from(points, wells[1], sites).mean, found_from(*wells).mean)


@pytest.mark.parametrize(
    ("points", "values", "sites", "expected"),
    [
        ((2, 80), (80,), (5, 2), r"points has the shape \(2, 80\), and \(points, 1\)"),
        ((80, 2), (79,), (5, 2), r"\(80,\) was expected"),
        ((80, 2), (80,), (5, 3), r"\(sites, 2\) was expected"),
    ],
)
def test_a_wrong_shape_says_which_was_expected(points, values, sites, expected):
    with pytest.raises(brink.InputError, match=expected):
        found_from(np.zeros(points), np.zeros(values), np.zeros(sites))


def test_a_frames_text_counts_as_a_files_does(wells):
    frame = pd.DataFrame(np.column_stack(wells), columns=["x", "y", "zinc"]).astype({"zinc": object})
    frame.insert(0, "well", [f"W{n}" for n in range(80)])
    job = {
        "observations": frame,
        "sites": PLACES,
        "covariance": MODEL,
        "regions": {"above": 1.2, "draws": 400},
    }
    with pytest.warns(brink.BrinkWarning, match="left out 'well'"):
        np.testing.assert_array_equal(brink.regions(job).mean, found_from(*wells).mean)
    frame.loc[2, "zinc"] = "0.1 mg"
    with pytest.raises(brink.InputError, match=r":3: '0\.1 mg' in column 'zinc'"):
        brink.regions(job)


def test_a_single_precision_field_meets_its_limit():
    field = np.ma.array([[0.1, 0.7, 0.9], [0.8, 0.2, 5]], dtype=np.float32, mask=[[0, 0, 0], [0, 0, 1]])
    found = brink.regions({"observations": {"file": field, "variable": "f"}, "regions": {"above": 0.7}})
    np.testing.assert_array_equal(found.inner, [[False, True, True], [True, False, False]])


def sea():
    """Its latitudes descend, its longitudes come first, and it has land."""
    lon, lat = np.arange(0, 360, 10, dtype=np.float32), np.arange(40.1, -41, -8, dtype=np.float32)
    days = pd.date_range("2020-01-01", periods=2)
    sst = 20 + np.arange(2)[:, None, None] + 5 * np.cos(np.radians(lon + 15))[:, None] + lat / 10
    sst[:, 1, 2:5] = np.nan
    return xr.Dataset(
        {"sst": (("time", "lon", "lat"), sst, {"units": "degC"})},
        {
            "time": days,
            "lon": ("lon", lon, {"units": "degrees_east"}),
            "lat": ("lat", lat, {"units": "degrees_north"}),
        },
    )


@pytest.mark.parametrize("window", [{}, {"window": {"lower": [-45, -30], "upper": [55, 30]}}])
def test_regions_of_netcdf_open_in_the_right_place(window):
    data = sea()
    data.to_netcdf("sea.nc")

    def regions(file):
        cut = {"file": file, "variable": "sst", "select": {"time": np.datetime64("2020-01-02")}, **window}
        return brink.regions({"observations": cut, "regions": {"above": 25}})

    regions("sea.nc").save("out")
    day = data.sst.sel(time="2020-01-02")
    if window:
        day = day.sel(lon=(day.lon > 315) | (day.lon < 55), lat=slice(30, -30))
    for found in (
        xr.open_dataset("out/regions.nc"),
        regions(data).to_xarray(),
        regions(data.sst).to_xarray(),
    ):
        xr.testing.assert_equal(found["mean"], day)
        xr.testing.assert_equal(found.inner.astype(bool), day >= 25)
        assert (found["mean"].units, found.lat.units) == ("degC", "degrees_north")
    np.testing.assert_array_equal(regions(data).inner, day >= 25)


def test_a_curvilinear_field_keeps_its_coordinates_and_projection():
    j, i = np.mgrid[0:4, 0:5]
    data = xr.Dataset(
        {
            "f": (("j", "i"), i * j + 0.5, {"grid_mapping": "crs"}),
            "crs": ((), 0, {"grid_mapping_name": "mercator"}),
        },
        {
            "lon": (("j", "i"), i + 0.3 * j, {"units": "degrees_east"}),
            "lat": (("j", "i"), j - 0.2 * i, {"units": "degrees_north"}),
        },
    )
    data.to_netcdf("bent.nc")
    brink.regions({"observations": {"file": "bent.nc"}, "regions": {"above": 3}}).save("out")
    found = xr.open_dataset("out/regions.nc")
    xr.testing.assert_equal(found["mean"], data.f)
    assert found[found.inner.grid_mapping].grid_mapping_name == "mercator"


@pytest.mark.filterwarnings("ignore:2 values of f lie outside")
def test_a_packed_valid_range_holds_after_xarray_has_unpacked():
    with netCDF4.Dataset("packed.nc", "w") as file:
        file.createDimension("x", 4)
        variable = file.createVariable("f", "i2", "x")
        variable[:] = [-11, -10, 100, 101]
        variable.setncatts({"scale_factor": 0.1, "add_offset": 273.0, "valid_range": np.int16([-10, 100])})
    for file in ("packed.nc", xr.open_dataset("packed.nc"), xr.open_dataset("packed.nc", decode_cf=False)):
        found = brink.regions({"observations": {"file": file}, "regions": {"above": 0}})
        np.testing.assert_allclose(found.mean, [np.nan, 272, 283, np.nan])


def test_results_feed_other_jobs():
    runs = [brink.run(wave(parameters={"amplitude": amplitude})) for amplitude in (0.1, 0.15, 0.2, 0.25, 0.3)]
    for files in (runs, [run.to_xarray() for run in runs]):
        train = {"files": files, "variable": "rho", "parameters": ["amplitude"]}
        between = brink.emulate({"train": train, "sites": {"at": [{"amplitude": 0.22}]}})
        solved = brink.run(wave(parameters={"amplitude": 0.22}))
        np.testing.assert_allclose(between.fields["rho_mean"], solved.fields["rho"], atol=1e-4)

    started = brink.run(wave(initial={"file": runs[0]}, exact={}, time={"end": 0}))
    np.testing.assert_allclose(started.fields["rho"], runs[0].fields["rho"], 1e-14)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("more", [{}, {"output": {"formats": []}}])
def test_a_pickled_run_starts_another_as_its_snapshot_does(more):
    grid = {"spacing": 0.05, "lower": [-1, 0], "upper": [1, 0.5], "geometry": "axisymmetric"}
    case = wave(grid=grid, boundaries="wall", exact={}, probes={}, gas={"gamma": 1.3})
    brink.run(case, output="first")
    copied = pickle.loads(pickle.dumps(brink.run(case | more)))
    saved, given = (
        brink.run(case | {"initial": {"file": start, "clock": "stored"}, "time": {"end": 0.15}})
        for start in ("first/final.h5", copied)
    )
    assert given.summary["start_time"] == saved.summary["start_time"] > 0
    xr.testing.assert_equal(given.to_xarray(), saved.to_xarray())


def square(east):
    return {"type": "Polygon", "coordinates": [[[0.25, 0.25], [east, 0.25], [east, 0.5], [0.25, 0.5]]]}


@pytest.mark.filterwarnings("ignore::brink.BrinkWarning")
def test_a_study_reuses_its_members_for_the_same_data_in_memory():
    uncertain = {"amplitude": {"uniform": {"lower": 0.1, "upper": 0.2}}}
    study = {"uncertain": uncertain, "runs": 6, "validation_runs": 0, "regions": {"above": 1, "draws": 100}}

    def reused(quantity="rho", **changes):
        case = wave(exact={}, sources={"rho": "amplitude"}, study=study | {"quantity": quantity}, **changes)
        return brink.study(case, output="kept").summary["members"]["reused"]

    solids = [{"a": {"file": square(east), "coordinates": "cartesian"}} for east in (0.45, 0.45, 0.35)]
    assert [reused(solids=one) for one in solids] == [0, 6, 0]
    start = brink.run(wave())
    assert reused(initial={"file": start}) == 0
    time.sleep(1)  # a file that held the time of its writing would differ
    assert reused(initial={"file": start}) == 6
    # The units change the temperature alone.
    assert [reused(), reused(units="si")] == [0, 6]
    assert [reused("temperature"), reused("temperature", units="si")] == [0, 0]


def test_a_stored_flow_tells_one_solid_in_memory_from_another():
    def with_solid(east, **changes):
        solids = {"a": {"file": square(east), "coordinates": "cartesian"}}
        return brink.run(wave(solids=solids, ambient={"rho": 1, "p": 1}, exact={}, probes={}, **changes))

    start = {"file": with_solid(0.5)}
    with_solid(0.5, initial=start)
    with pytest.raises(brink.InputError, match="which it never met"):
        with_solid(0.9, initial=start)


def test_solids_in_memory():
    corners = np.array(list(product([0.25, 0.75], [0.25, 0.5], [-1, 1])))
    sides = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    triangles = corners[[corner for a, b, c, d in sides for corner in ([a, b, c], [a, c, d])]]
    footprint = {"type": "Polygon", "coordinates": [corners[[0, 4, 6, 2, 0], :2].tolist()]}
    still = {"exact": {}, "probes": {}, "time": {"end": 0}, "output": {"fields": ["solid"]}}
    for solid in ({"file": triangles}, {"file": footprint, "coordinates": "cartesian"}):
        result = brink.run(wave(solids={"block": solid}, **still)).to_xarray()
        y, x = result.y, result.x
        np.testing.assert_array_equal(result.solid, (abs(y - 0.375) < 0.125) & (abs(x - 0.5) < 0.25))


def test_a_frame_of_footprints_keeps_its_crs():
    frame = geopandas.GeoDataFrame(geometry=[shapely.box(987000, 210000, 987001, 210001)], crs="EPSG:2263")
    still = {"exact": {}, "probes": {}, "time": {"end": 0}, "output": {"fields": ["solid"]}}
    solid = {"file": frame, "offset": [-987000, -210000]}
    result = brink.run(wave(solids={"block": solid}, **still)).to_xarray()
    assert not result.solid.where(result.x > 0.4, 0).any()
    assert result.solid.any()


@pytest.mark.filterwarnings("ignore::brink.BrinkWarning")
def test_frames_of_points_are_placed_by_their_geometry_and_crs(wells, tmp_path):
    places, values = wells
    x, y = (1000 * places + [500_000, 5_700_000]).T
    points = geopandas.points_from_xy(x, y, crs="EPSG:32631")
    observations = geopandas.GeoDataFrame({"depth": x % 7, "zinc": values}, geometry=points)
    sites = geopandas.GeoDataFrame(geometry=points[:9].translate(30, 20)).to_crs("EPSG:4326")
    regions = {"above": float(np.median(values)), "draws": 200}
    placed = brink.regions(
        {"observations": {"file": observations, "outputs": ["zinc"]}, "sites": sites, "regions": regions}
    )
    plain = brink.regions(
        {
            "observations": {"x": x, "y": y, "zinc": values},
            "sites": {"x": x[:9] + 30, "y": y[:9] + 20},
            "regions": regions,
        }
    )
    np.testing.assert_allclose(placed.mean, plain.mean, atol=1e-6)
    placed.save(tmp_path / "out")
    written = geopandas.read_file(tmp_path / "out/regions.geojson").to_crs("EPSG:4326")
    np.testing.assert_allclose(written.get_coordinates(), sites.get_coordinates(), atol=1e-8)


def test_a_frame_of_polygons_bounds_the_sites_as_geopandas_does(wells):
    places, values = wells
    x, y = (1000 * places + [500_000, 5_700_000]).T
    discs = geopandas.points_from_xy(x[:12], y[:12], crs="EPSG:32631")
    rings = geopandas.GeoDataFrame(geometry=discs.buffer(150).difference(discs.buffer(60)))
    grid = {"cells": [30, 30], "lower": [500_000, 5_700_000], "upper": [501_000, 5_701_000]}
    job = {
        "observations": {"file": {"x": x, "y": y, "zinc": values}, "crs": "EPSG:32631"},
        "regions": {"above": float(np.median(values)), "draws": 200},
    }
    bounded = brink.regions({**job, "sites": {**grid, "inside": rings.to_crs("EPSG:4326")}})
    centres = (np.arange(30) + 0.5) * 1000 / 30
    east, north = np.meshgrid(500_000 + centres, 5_700_000 + centres)
    points = geopandas.GeoSeries(geopandas.points_from_xy(east.ravel(), north.ravel()))
    expected = np.any([points.within(ring) for ring in rings.geometry], axis=0)
    assert 100 < expected.sum() < 800
    np.testing.assert_array_equal(np.isfinite(bounded.mean).ravel(), expected)


SLOPED = np.array([[0.9, 0.1], [0.1, 0.9], [0.5, 0.2]])


@pytest.mark.filterwarnings("ignore::brink.BrinkWarning")
def test_the_order_of_coordinates_never_misplaces_a_site(wells):
    x, y = wells[0].T
    backwards = pd.DataFrame({"y": y, "x": x})

    def found(points, sites):
        return found_from(points, 10 * x, sites)

    for points, sites in [
        (backwards, SLOPED[:, ::-1]),
        (backwards, pd.DataFrame(SLOPED, columns=["X", "Y"])),
        (wells[0], {"Y": SLOPED[:, 1], "X": SLOPED[:, 0]}),
        (wells[0], xr.DataArray(SLOPED, dims=("site", "axis"))),
        (
            xr.Dataset({"x": ("n", x), "y": ("n", y)}),
            xr.Dataset({"y": ("s", SLOPED[:, 1]), "x": ("s", SLOPED[:, 0])}),
        ),
    ]:
        np.testing.assert_allclose(found(points, sites).mean, [9, 1, 5])
    for grid in (
        {"cells": [4, 3], "lower": [0, 0], "upper": [1, 1]},
        xr.Dataset(coords={"x": [0.8, 0.2], "y": [0, 1]}),
    ):
        mean = found(backwards, grid).to_xarray()["mean"]
        np.testing.assert_allclose(mean - 10 * mean.x, 0, atol=1e-9)
    with pytest.raises(brink.InputError, match="has no column 'x'"):
        found(backwards, pd.DataFrame(SLOPED, columns=["b", "a"]))
    with pytest.raises(brink.InputError, match="may be in either order"):
        brink.emulate({"train": backwards.assign(v=x), "sites": SLOPED})


def exactly(field, limit, **more):
    return brink.regions({"observations": {"file": field, **more}, "regions": {"above": limit}})


def test_lists_keep_their_arrays_masks_and_precision():
    row = np.ma.array([0.7, 2, 0.1], dtype=np.float32, mask=[0, 1, 0])
    np.testing.assert_array_equal(
        exactly([[row] * 2] * 2, 0.7, variable="f").inner, [[[True, False, False]] * 2] * 2
    )


def test_a_frame_is_not_taken_for_an_image(wells):
    with pytest.raises(brink.InputError, match="for a field, not a table"):
        exactly(pd.DataFrame(wells[0], columns=["x", "v"]), 0.5, variable="v")


def test_a_stale_valid_range_is_warned_of():
    celsius = xr.DataArray([5.0, 20.0], dims="x", attrs={"valid_range": [-5.0, 45.0]})
    with pytest.warns(brink.BrinkWarning, match="1 values of value lie outside"):
        exactly(celsius.copy(data=1.8 * celsius + 32), 50)


def test_packed_values_meet_a_limit_as_in_their_file():
    with netCDF4.Dataset("packed.nc", "w") as file:
        file.createDimension("x", 40)
        variable = file.createVariable("f", "i2", "x")
        variable[:] = np.arange(-20, 20)
        variable.scale_factor = np.float32(0.001)
    for steps in range(-19, 20, 2):
        assert exactly(xr.open_dataset("packed.nc"), steps / 1000).inner.sum() == 20 - steps


def test_several_predicted_fields_reach_xarray_and_survive_a_pickle():
    ramp = np.arange(6.0).reshape(2, 3)
    train = {"files": [(a * ramp, {"a": a}) for a in range(1, 7)], "variable": "f", "parameters": ["a"]}
    result = brink.emulate({"train": train, "sites": {"at": [{"a": 2.5}, {"a": 3.5}]}})
    copied = pickle.loads(pickle.dumps(result))
    predicted = copied.to_xarray().f_mean
    np.testing.assert_allclose(predicted, [2.5 * ramp, 3.5 * ramp], atol=1e-2)
    assert (list(predicted.a), copied.html) == ([2.5, 3.5], result.html)
