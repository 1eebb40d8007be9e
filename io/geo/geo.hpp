// Rasters as GIS programs keep them. Only is_gis_raster works without GDAL.
#pragma once

#include <string>

#include "io/files.hpp"
#include "io/grid/raster.hpp"
#include "io/named_array.hpp"

namespace brink::io {

/// Whether it is a GeoTIFF or one of ESRI's grids.
bool is_gis_raster(const Path& path);

/// The band is named by its description or its number, and may be left empty if there is only one. Throws
/// InputError.
Raster read_gis_raster(const Path& path, const std::string& band, const Window& window = {});

/// A band for each array, with NaN for no data. The format cannot hold every projection, and it returns the
/// text of any side file, NAME.aux.xml, that must then hold it.
[[nodiscard]] std::string write_geotiff(const Path& path, const Grid& grid, const std::string& projection,
                                        const Arrays& arrays);

/// A feature for each mask of 0 and 1, which covers its cells. The property `label` holds the mask's name.
void write_geojson_outlines(const Path& path, const Grid& grid, const std::string& projection,
                            const Arrays& masks, const std::string& label);

/// A feature for each point, with the arrays as its properties. One that is not finite is null.
void write_geojson_points(const Path& path, const Table& points, const std::string& projection,
                          const Arrays& arrays);

}  // namespace brink::io
