#include "io/netcdf/reader.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/netcdf/classic_size.hpp"
#include "io/netcdf/cuts.hpp"
#include "io/netcdf/frame.hpp"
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
Raster read_lattice(const File& file, const netcdf::Coordinates& all, const std::vector<Coordinate>& axes,
                    const Slab& whole, const Window& window, const Warn& warn) {
  const Variable& field = *all.field;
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
  return {.axes = std::move(crop.axes),
          .grid = crop.grid,
          .values = values_of(field, part),
          .frame = std::make_shared<const Frame>(Frame::of(file, all, axes, part, {}, warn))};
}

/// Cells without a place are left out.
Raster read_scattered(const File& file, const netcdf::Coordinates& all, const std::vector<Coordinate>& axes,
                      const Slab& slab, const Window& window, const Warn& warn) {
  std::vector<StoredAxis> stored;
  stored.reserve(axes.size());
  for (const Coordinate& axis : axes) stored.push_back(stored_axis(axis, slab));
  const std::vector<double> values = values_of(*all.field, slab);
  Raster raster{.scattered = {.names = {axis_names.begin(), axis_names.begin() + std::ssize(axes)}}};
  const std::vector<Index> cells = window.filter(stored, are_degrees(axes));
  raster.frame = std::make_shared<const Frame>(Frame::of(file, all, axes, slab, cells, warn));
  for (const Index cell : cells) {
    for (const StoredAxis& axis : stored) raster.scattered.values.push_back(axis.coordinates[cell]);
    raster.values.push_back(values[cell]);
  }
  return raster;
}

/// Those that no other variable uses as a coordinate.
Words data_variables(const File& file) {
  std::string used = " ";
  for (const Variable& variable : file.variables()) {
    for (const Dimension& dimension : variable.dimensions) used += dimension.name + ' ';
    for (const char* const attribute : {"coordinates", "bounds", "grid_mapping"})
      used += variable.text(attribute) + ' ';
  }
  std::ranges::replace(used, ':', ' ');  // as in "crs: x y"
  Words names;
  for (const Variable& variable : file.variables()) {
    if (used.find(' ' + variable.name + ' ') == std::string::npos) names.push_back(variable.path());
  }
  return names;
}

const Variable& variable_named(const File& file, std::string name) {
  require(!file.variables().empty(), "{} has no variables", file.origin());
  if (const Words fields = name.empty() ? data_variables(file) : Words{}; fields.size() == 1)
    name = fields[0];
  if (const Variable* const found = file.find(name)) return *found;
  Words names;
  for (const Variable& variable : file.variables()) names.push_back(variable.path());
  require(!name.empty(), "{} holds several variables, so 'variable' must name one: {}", file.origin(),
          abridge(names, 12));
  throw InputError(fmt::format("{} has no variable '{}'; {}", file.origin(), name, suggest(name, names)));
}

Raster read_variable(const File& file, const std::string& variable, const Slice& slice, const Window& window,
                     const Warn& warn) {
  const Variable& field = variable_named(file, variable);
  require(field.is_numeric(), "{} does not hold plain numbers", field.path());
  require(!field.dimensions.empty(), "{} is a single number, not a field", field.path());
  const netcdf::Coordinates coordinates(file, field);
  const Slab slab = cut(coordinates, slice, warn);
  const std::vector<Coordinate> axes = spatial_axes(file, coordinates, slab, slice.axes, warn);

  const bool is_lattice =
      axes.size() == slab.order.size() &&
      std::ranges::all_of(axes, [&](const Coordinate& axis) { return varies_along(axis, slab).size() == 1; });
  Raster raster = is_lattice ? read_lattice(file, coordinates, axes, slab, window, warn)
                             : read_scattered(file, coordinates, axes, slab, window, warn);
  raster.in_degrees = are_degrees(axes);
  raster.is_single = Packing(field).is_single();
  raster.name = variable.empty() ? field.name : variable;
  return raster;
}

}  // namespace
}  // namespace netcdf

bool is_netcdf(const Path& path) {
  return contains(Words{".nc", ".nc3", ".nc4", ".cdf", ".netcdf"}, lowercase(path.extension().string())) ||
         netcdf::is_classic(path);
}

Raster read_netcdf(const Path& path, const std::string& variable, const Slice& slice, const Window& window,
                   const Warn& warn) {
  return netcdf::read_variable(netcdf::File(path), variable, slice, window, warn);
}

Raster read_netcdf(const Dataset& dataset, const std::string& origin, const std::string& variable,
                   const Slice& slice, const Window& window, const Warn& warn) {
  return netcdf::read_variable(netcdf::File(dataset, origin), variable, slice, window, warn);
}

}  // namespace brink::io
