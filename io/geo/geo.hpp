// Files as GIS programs keep them.
#pragma once

#include <string>

#include "brink/dataset.hpp"
#include "io/files.hpp"
#include "io/grid/raster.hpp"
#include "io/named_array.hpp"
#include "io/spelling.hpp"
#include "platform/polygon.hpp"

namespace brink::io {

// Only these four work without GDAL.

/// Whether it is a GeoTIFF or one of ESRI's grids.
bool is_gis_raster(const Path& path);
/// As one document, or with a feature on each line.
bool is_geojson(const Path& path);
/// GeoJSON, a Shapefile, which may be zipped, a GeoPackage or FlatGeobuf.
bool is_vector_map(const Path& path);
/// The files beside it that are read with it, such as a Shapefile's table.
std::vector<Path> side_files_of(const Path& path);

/// What a map says of itself.
struct MapSurvey {
  std::string system;               ///< as well-known text; empty if it names none
  bool has_unknown_system = false;  ///< whether it names one that GDAL does not know
  Extent extent;                    ///< of its polygons or its cells, in its own coordinates
  Words properties;                 ///< of its features, in small letters
  std::string key;                  ///< the name of the features' own numbers
  MapPoint spacing{};               ///< of a raster's cells
  std::string unit;                 ///< of a raster's values, if it gives one

  [[nodiscard]] bool may_be_degrees() const {
    return extent.lower[0] >= -181 && extent.upper[0] <= 361 && extent.lower[1] >= -91 &&
           extent.upper[1] <= 91;
  }
};

/// The band is named as below. Throws InputError.
MapSurvey survey_gis_raster(const Path& path, const std::string& band);

/// The band is named by its description or its number, and may be left empty if there is only one. Throws
/// InputError.
Raster read_gis_raster(const Path& path, const std::string& band, const Window& window = {});

/// Interpolates the NaN among the values on a plane grid from those around them.
void fill_holes(const Grid& grid, std::vector<double>& values);

/// A band for each array, with NaN for no data. The format cannot hold every projection, and it returns the
/// text of any side file, NAME.aux.xml, that must then hold it.
[[nodiscard]] std::string write_geotiff(const Path& path, const Grid& grid, const std::string& projection,
                                        const Arrays& arrays);

/// A feature for each mask of 0 and 1, which covers its cells. The property `label` holds the mask's name.
void write_geojson_outlines(const Path& path, const Grid& grid, const std::string& projection,
                            const Arrays& masks, const std::string& label);

/// A feature for each point, with the arrays as its properties. One that is not finite is null.
void write_geojson_points(const Path& path, const Table& points, const std::string& projection,
                          const Arrays& arrays, const Columns& labels = {});

}  // namespace brink::io
