// Results in the coordinates of the NetCDF field that they are about.
#pragma once

#include <span>

#include "brink/dataset.hpp"
#include "brink/field.hpp"
#include "io/geo/projection.hpp"
#include "io/netcdf/coordinates.hpp"
#include "io/warn.hpp"

namespace brink::io {

/// Where a raster's cells lie in the part of its file that was read.
struct Frame {
  struct Axis {
    std::string name;
    std::string units;  ///< in which the raster has it
  };

  Dataset coordinates;
  Dataset::Array blank;  ///< of the field's shape, without values, and with the attributes that place it
  std::vector<Index> positions;  ///< of each of the raster's cells, in such an array
  std::vector<Axis> axes;        ///< the raster's x, y and z
  std::string units;             ///< of the field
  ProjectedPlaces map;           ///< if the axes are those of its grid mapping

  /// The raster has these cells of the slab, or else all.
  static Frame of(const netcdf::File& file, const netcdf::Coordinates& all,
                  std::span<const netcdf::Coordinate> axes, const netcdf::Slab& slab,
                  std::span<const Index> cells, const Warn& warn);
  /// For another grid along the same axes.
  [[nodiscard]] Frame on(const Grid& grid) const;

  /// From the values at some of the raster's cells, or at all if none are listed.
  [[nodiscard]] Dataset::Array array_of(std::span<const double> values, std::span<const Index> cells,
                                        double elsewhere) const;
};

}  // namespace brink::io
