#include "io/netcdf/reader.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/netcdf/classic_size.hpp"
#include "io/netcdf/cuts.hpp"
#include "io/netcdf/packing.hpp"
#include "io/netcdf/spatial_axes.hpp"
#include "platform/contains.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace netcdf {
namespace {

/// Takes out the jump of a whole turn where an axis crosses the date line or the prime meridian.
void unwrap(std::vector<double>& longitudes) {
  for (std::size_t i = 1; i < longitudes.size(); ++i) {
    longitudes[i] -= 360 * std::nearbyint((longitudes[i] - longitudes[i - 1]) / 360);
  }
}

StoredAxis stored_axis(const Coordinate& axis, const Slab& slab) {
  return {.coordinates = axis.at(slab),
          .is_single = axis.variable != nullptr && Packing(*axis.variable).is_single()};
}

std::vector<double> values_of(const Variable& field, const Slab& slab) {
  std::vector<int> along(field.dimensions.size());
  std::iota(along.begin(), along.end(), 0);
  return slab.read(field, along);
}

bool are_degrees(const std::vector<Coordinate>& axes) {
  return axes.size() == 2 && axes[0].direction == Direction::longitude &&
         axes[1].direction == Direction::latitude;
}

/// Each axis has a dimension to itself.
Raster read_lattice(const Variable& field, const std::vector<Coordinate>& axes, const Slab& whole,
                    const Window& window, const Warn& warn) {
  Slab part{.positions = whole.positions};
  std::vector<StoredAxis> stored;
  for (const Coordinate& axis : axes) {
    part.order.push_back(varies_along(axis, whole).front());
    const std::vector<double>& entries =
        stored.emplace_back(stored_axis(axis, {.positions = whole.positions, .order = {part.order.back()}}))
            .coordinates;
    require(all_finite(entries), "{}: the axis {} has a missing coordinate", field.origin, axis.name);
    std::vector<double> sorted = entries;
    std::ranges::sort(sorted);
    const auto repeated = std::ranges::adjacent_find(sorted);
    if (repeated != sorted.end() && axis.direction != Direction::longitude) {
      warn(fmt::format("{}: the axis {} has the value {:g} more than once, and only the first is read",
                       field.origin, axis.name, *repeated));
    }
  }
  if (are_degrees(axes)) unwrap(stored[0].coordinates);
  Crop crop = window.crop(stored, are_degrees(axes));
  for (std::size_t k = 0; k < axes.size(); ++k) part.positions[part.order[k]] = crop.positions[k];
  return {.axes = std::move(crop.axes), .grid = crop.grid, .values = values_of(field, part)};
}

/// Cells without a place are left out.
Raster read_scattered(const Variable& field, const std::vector<Coordinate>& axes, const Slab& slab,
                      const Window& window) {
  std::vector<StoredAxis> stored;
  stored.reserve(axes.size());
  for (const Coordinate& axis : axes) stored.push_back(stored_axis(axis, slab));
  const std::vector<double> values = values_of(field, slab);
  Raster raster{.scattered = {.names = {axis_names.begin(), axis_names.begin() + std::ssize(axes)}}};
  for (const Index cell : window.filter(stored, are_degrees(axes))) {
    for (const StoredAxis& axis : stored) raster.scattered.values.push_back(axis.coordinates[cell]);
    raster.values.push_back(values[cell]);
  }
  return raster;
}

const Variable& variable_named(const File& file, const std::string& name, const Path& path) {
  require(!file.variables().empty(), "{} has no variables", path.string());
  if (const Variable* const found = file.find(name)) return *found;
  Words names;
  for (const Variable& variable : file.variables()) names.push_back(variable.path());
  throw InputError(fmt::format("{} has no variable '{}'; {}", path.string(), name, suggest(name, names)));
}

}  // namespace
}  // namespace netcdf

bool is_netcdf(const Path& path) {
  return contains(Words{".nc", ".nc3", ".nc4", ".cdf", ".netcdf"}, lowercase(path.extension().string())) ||
         netcdf::is_classic(path);
}

Raster read_netcdf(const Path& path, const std::string& variable, const Slice& slice, const Window& window,
                   const Warn& warn) {
  using namespace netcdf;
  const File file(path);
  const Variable& field = variable_named(file, variable, path);
  require(field.is_numeric(), "{} does not hold plain numbers", variable);
  require(!field.dimensions.empty(), "{} is a single number, not a field", variable);
  const netcdf::Coordinates coordinates(file, field);
  const Slab slab = cut(coordinates, slice, warn);
  const std::vector<Coordinate> axes = spatial_axes(file, coordinates, slab, slice.axes, warn);

  const bool is_lattice =
      axes.size() == slab.order.size() &&
      std::ranges::all_of(axes, [&](const Coordinate& axis) { return varies_along(axis, slab).size() == 1; });
  Raster raster =
      is_lattice ? read_lattice(field, axes, slab, window, warn) : read_scattered(field, axes, slab, window);
  raster.in_degrees = are_degrees(axes);
  raster.is_single = Packing(field).is_single();
  return raster;
}

}  // namespace brink::io
