#include "io/netcdf/frame.hpp"

#include <fmt/ranges.h>
#include <netcdf.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/netcdf/grid_mapping.hpp"
#include "io/netcdf/packing.hpp"
#include "platform/contains.hpp"

namespace brink::io {
namespace netcdf {
namespace {

/// Without those that tell how the values were stored, or that name other variables.
Tree lasting_attributes(const Variable& variable) {
  const Words left_out{"scale_factor", "add_offset",  "missing_value", "valid_range",
                       "valid_min",    "valid_max",   "actual_range",  "bounds",
                       "climatology",  "coordinates", "formula_terms"};
  Tree attributes = Tree::map();
  for (const std::string& name : variable.attribute_names()) {
    const int type = variable.type_of(name.c_str());
    if (name.starts_with('_') || contains(left_out, name) || type > NC_STRING) continue;
    if (type == NC_CHAR || type == NC_STRING) {
      attributes[name] = variable.text(name.c_str());
    } else if (const std::vector<double> numbers = variable.numbers(name.c_str()); !numbers.empty()) {
      attributes[name] = numbers.size() == 1 ? Tree(numbers[0]) : Tree(numbers);
    }
  }
  return attributes;
}

/// GDAL's GeoTransform would misplace any but the file's own cells.
Dataset::Array for_other_cells(const Dataset::Array& mapping) {
  Dataset::Array other{.dimensions = mapping.dimensions, .shape = mapping.shape, .values = mapping.values};
  for (const std::string& key : mapping.attributes.keys()) {
    if (key != "GeoTransform") other.attributes[key] = mapping.attributes[key];
  }
  return other;
}

/// An empty array along those of the dimensions that the slab has not cut.
Dataset::Array array_along(const std::vector<int>& dimensions, const Variable& field, const Slab& slab) {
  Dataset::Array array;
  for (const int d : dimensions) {
    if (!contains(slab.order, d)) continue;
    array.dimensions.push_back(field.dimensions[d].name);
    array.shape.push_back(std::ssize(slab.positions[d]));
  }
  return array;
}

Dataset::Array stored_coordinate(const Coordinate& coordinate, const Variable& field, const Slab& slab) {
  Dataset::Array array = array_along(coordinate.along, field, slab);
  Slab own{.positions = slab.positions};
  for (const int d : coordinate.along) {
    if (contains(slab.order, d)) own.order.insert(own.order.begin(), d);
  }
  array.values.numbers = own.read(*coordinate.variable, coordinate.along);
  array.is_single = Packing(*coordinate.variable).is_single();
  array.attributes = lasting_attributes(*coordinate.variable);
  return array;
}

/// Of each of the slab's cells, in an array that holds the same cells in the file's order.
std::vector<Index> positions_in(const Slab& in_files_order, const Slab& slab) {
  std::vector<Index> positions{0};
  for (const int d : slab.order) {
    Index stride = 1;
    for (const int later : slab.order) stride *= later > d ? std::ssize(slab.positions[later]) : 1;
    const std::vector<Index>& sorted = in_files_order.positions[d];
    std::vector<Index> longer;
    for (const Index position : slab.positions[d]) {
      const Index offset = stride * (std::ranges::lower_bound(sorted, position) - sorted.begin());
      for (const Index earlier : positions) longer.push_back(earlier + offset);
    }
    positions = std::move(longer);
  }
  return positions;
}

std::string units_as_read(const Coordinate& axis) {
  if (axis.direction == Direction::longitude) return "degrees_east";
  return axis.direction == Direction::latitude ? "degrees_north" : axis.units;
}

ProjectedPlaces places_in(std::string projection, const Frame& frame) {
  if (projection.empty()) return {};
  Extent extent;
  for (int axis = 0; axis < 2; ++axis) {
    for (const double coordinate : frame.coordinates.arrays.at(frame.axes[axis].name).values.numbers) {
      extent.lower[axis] = std::fmin(extent.lower[axis], coordinate);
      extent.upper[axis] = std::fmax(extent.upper[axis], coordinate);
    }
  }
  return {.wkt = std::move(projection),
          .extent = extent,
          .spacing = extent.longest_side() / static_cast<double>(std::ranges::max(frame.blank.shape))};
}

}  // namespace
}  // namespace netcdf

Frame Frame::of(const netcdf::File& file, const netcdf::Coordinates& all,
                std::span<const netcdf::Coordinate> axes, const netcdf::Slab& slab,
                std::span<const Index> cells, const Warn& warn) {
  using namespace netcdf;
  const Variable& field = *all.field;
  Slab sorted = slab;
  for (std::vector<Index>& positions : sorted.positions) std::ranges::sort(positions);
  std::ranges::sort(sorted.order);
  Frame frame{.blank = array_along(sorted.order, field, sorted),
              .positions = positions_in(sorted, slab),
              .units = field.text("units")};
  if (!cells.empty()) {
    std::vector<Index> kept(cells.size());
    std::ranges::transform(cells, kept.begin(), [&](Index cell) { return frame.positions[cell]; });
    frame.positions = std::move(kept);
  }
  for (const Coordinate& axis : axes) frame.axes.push_back({axis.name, units_as_read(axis)});

  const Variable* const mapping = grid_mapping_of(file, field);
  Words auxiliary;
  for (const auto& list :
       {std::span<const Coordinate>(all.own), std::span<const Coordinate>(all.auxiliary), axes}) {
    for (const Coordinate& one : list) {
      if (one.variable == nullptr || one.variable == mapping || one.has_labels() ||
          frame.coordinates.arrays.contains(one.name))
        continue;
      frame.coordinates.arrays.add(one.name, stored_coordinate(one, field, sorted));
      if (!contains(frame.blank.dimensions, one.name)) auxiliary.push_back(one.name);
    }
  }
  if (mapping != nullptr && !frame.coordinates.arrays.contains(mapping->name)) {
    const auto is_cropped = [&](int d) { return slab.positions[d].size() < field.dimensions[d].length; };
    const Dataset::Array stored{.values = {.numbers = {0}}, .attributes = lasting_attributes(*mapping)};
    frame.coordinates.arrays.add(
        mapping->name, std::ranges::any_of(slab.order, is_cropped) ? for_other_cells(stored) : stored);
    frame.blank.attributes["grid_mapping"] = mapping->name;
    frame.map = places_in(projection_of(*mapping, axes, warn), frame);
  }
  if (!auxiliary.empty())
    frame.blank.attributes["coordinates"] = fmt::format("{}", fmt::join(auxiliary, " "));
  return frame;
}

Frame Frame::on(const Grid& grid) const {
  Frame other{.positions = netcdf::all_positions(grid.size()), .axes = axes, .units = units, .map = map};
  for (int a = grid.dimensions; a-- > 0;) {
    Dataset::Array centres{.dimensions = {axes[a].name}, .shape = {grid.cells[a]}};
    for (Index n = 0; n < grid.cells[a]; ++n) centres.values.numbers.push_back(grid.centre({n, n, n})[a]);
    // Readers know the axes of a map by these.
    if (coordinates.arrays.contains(axes[a].name))
      centres.attributes = coordinates.arrays.at(axes[a].name).attributes;
    if (!axes[a].units.empty()) centres.attributes["units"] = axes[a].units;
    other.coordinates.arrays.add(axes[a].name, std::move(centres));
    other.blank.dimensions.push_back(axes[a].name);
    other.blank.shape.push_back(grid.cells[a]);
  }
  if (!blank.attributes.contains("grid_mapping")) return other;
  const std::string& name = blank.attributes["grid_mapping"].text();
  const Dataset::Array& mapping = coordinates.arrays.at(name);
  const bool maps_degrees = mapping.attributes.contains("grid_mapping_name") &&
                            mapping.attributes["grid_mapping_name"] == "latitude_longitude";
  // Longitudes and latitudes that a projected grid was placed by are not in its mapping.
  if (axes[0].units != "degrees_east" || maps_degrees) {
    other.coordinates.arrays.add(name, netcdf::for_other_cells(mapping));
    other.blank.attributes["grid_mapping"] = name;
  }
  return other;
}

Dataset::Array Frame::array_of(std::span<const double> values, std::span<const Index> cells,
                               double elsewhere) const {
  Dataset::Array array = blank;
  std::vector<double>& spread = array.values.numbers;
  spread.assign(std::reduce(blank.shape.begin(), blank.shape.end(), Index{1}, std::multiplies()), elsewhere);
  for (Index n = 0; n < std::ssize(values); ++n) spread[positions[cells.empty() ? n : cells[n]]] = values[n];
  return array;
}

}  // namespace brink::io
