#include "io/grid/netcdf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>

#include "io/grid/netcdf_file.hpp"
#include "platform/contains.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

bool is_one_of(const std::string& word, const Words& words) {
  return contains(words, lowercase(word));
}

struct Axis {
  /// In the order of a raster's axes.
  enum class Role { longitude, latitude, x, y, unknown, z, time };

  std::string name;
  std::vector<double> coordinates;
  Role role = Role::unknown;
  std::optional<std::size_t> cut;

  [[nodiscard]] std::string describe() const {
    return fmt::format("{} ({} entries, {:g} to {:g})", name, coordinates.size(), coordinates.front(),
                       coordinates.back());
  }
};

Axis::Role role_of(const std::string& name, const std::string& units, const std::string& letter) {
  using enum Axis::Role;
  if (names_longitude(name) ||
      is_one_of(units, {"degrees_east", "degree_east", "degrees_e", "degree_e", "degreese", "degreee"}))
    return longitude;
  if (names_latitude(name) ||
      is_one_of(units, {"degrees_north", "degree_north", "degrees_n", "degree_n", "degreesn", "degreen"}))
    return latitude;
  const std::string& hint = letter.empty() ? name : letter;
  if (is_one_of(hint, {"t", "time"}) || units.find(" since ") != std::string::npos) return time;
  if (is_one_of(hint, {"x"})) return x;
  if (is_one_of(hint, {"y"})) return y;
  return is_one_of(hint, {"z", "depth", "height", "level", "lev"}) ? z : unknown;
}

/// An axis without a coordinate variable counts from 0.
Axis read_axis(const NetcdfFile& file, const NetcdfFile::Dimension& dimension) {
  require(dimension.length > 0, "{}: the axis {} is empty", file.origin(), dimension.name);
  const Words names = file.variables();
  const auto variable = static_cast<int>(std::ranges::find(names, dimension.name) - names.begin());
  Axis axis{.name = dimension.name};
  if (variable == std::ssize(names) || file.dimensions(variable).size() != 1) {
    require(dimension.length <= 100'000'000, "{}: the axis {} is too long", file.origin(), axis.name);
    axis.coordinates.resize(dimension.length);
    std::iota(axis.coordinates.begin(), axis.coordinates.end(), 0);
    const Axis::Role role = role_of(axis.name, "", "");
    if (role == Axis::Role::longitude) axis.role = Axis::Role::x;  // but not in degrees
    if (role == Axis::Role::latitude) axis.role = Axis::Role::y;
    if (role > Axis::Role::latitude) axis.role = role;
    return axis;
  }
  axis.coordinates = file.read(variable, std::array<std::size_t, 1>{}, std::array{dimension.length});
  axis.role = role_of(axis.name, file.text(variable, "units"), file.text(variable, "axis"));
  return axis;
}

std::size_t position_of(double wanted, const Axis& axis) {
  const auto nearest =
      std::ranges::min_element(axis.coordinates, {}, [&](double value) { return std::abs(value - wanted); });
  require(std::abs(*nearest - wanted) <= 1e-7 * std::abs(wanted),
          "{} is not a value of {}; the nearest is {}", wanted, axis.describe(), *nearest);
  return nearest - axis.coordinates.begin();
}

void apply(const Slice& slice, const std::string& variable, std::vector<Axis>& axes) {
  const auto named = [&](const std::string& name) -> Axis& {
    Words names;
    for (const Axis& axis : axes) names.push_back(axis.name);
    const auto axis = std::ranges::find(axes, name, &Axis::name);
    if (axis == axes.end())
      throw InputError(fmt::format("{} has no axis '{}'; {}", variable, name, suggest(name, names)));
    require(!axis->cut, "{} is under both index and select", name);
    return *axis;
  };
  for (const auto& [name, position] : slice.index) {
    Axis& axis = named(name);
    require(position < std::ssize(axis.coordinates), "index {} is past the end of {}", position,
            axis.describe());
    axis.cut = position;
  }
  for (const auto& [name, value] : slice.select) {
    Axis& axis = named(name);
    axis.cut = position_of(value, axis);
  }
  for (Axis& axis : axes) {
    if (axis.coordinates.size() == 1) axis.cut = 0;
  }
}

/// The axes that are not cut, as x, y and z. Those of no known role run fastest first.
std::vector<const Axis*> spatial_axes(const std::vector<Axis>& axes, const std::string& variable) {
  std::vector<const Axis*> kept;
  for (const Axis& axis : axes) {
    if (!axis.cut) kept.push_back(&axis);
  }
  require(!kept.empty(), "only one value of {} is left; a field needs 1 to 3 axes", variable);
  std::ranges::sort(kept, {}, [&](const Axis* axis) { return std::pair(axis->role, axes.data() - axis); });
  const bool on_globe =
      kept.size() > 1 && kept[0]->role == Axis::Role::longitude && kept[1]->role == Axis::Role::latitude;
  Words loose;
  std::string example;
  for (std::size_t d = 1; d < kept.size(); ++d) {
    if (kept[d]->role != Axis::Role::time && d < (on_globe ? 2U : 3U)) continue;
    loose.push_back(kept[d]->describe());
    example += fmt::format("{}{}: 0", example.empty() ? "" : ", ", kept[d]->name);
  }
  require(loose.empty(),
          "{} also varies along {}; choose an entry with index or select, such as index: {{{}}}", variable,
          fmt::join(loose, " and "), example);
  return kept;
}

/// Takes out the jump of a whole turn where an axis crosses the date line or the prime meridian.
void unwrap(std::vector<double>& longitudes) {
  for (std::size_t i = 1; i < longitudes.size(); ++i) {
    longitudes[i] -= 360 * std::nearbyint((longitudes[i] - longitudes[i - 1]) / 360);
  }
}

}  // namespace

bool is_netcdf(const Path& path) {
  std::string magic(4, '\0');
  std::ifstream(path, std::ios::binary).read(magic.data(), std::ssize(magic));
  return is_one_of(path.extension().string(), {".nc", ".nc4", ".cdf", ".netcdf"}) ||
         (magic.starts_with("CDF") && magic[3] >= 1 && magic[3] <= 5);
}

Raster read_netcdf(const Path& path, const std::string& variable, const Slice& slice) {
  const NetcdfFile file(path);
  const Words names = file.variables();
  const auto id = static_cast<int>(std::ranges::find(names, variable) - names.begin());
  require(!names.empty(), "{} has no variables", file.origin());
  if (id == std::ssize(names)) {
    throw InputError(
        fmt::format("{} has no variable '{}'; {}", file.origin(), variable, suggest(variable, names)));
  }
  std::vector<Axis> axes;
  for (const NetcdfFile::Dimension& dimension : file.dimensions(id))
    axes.push_back(read_axis(file, dimension));
  require(!axes.empty(), "{} is a single number, not a field", variable);
  apply(slice, variable, axes);
  const std::vector<const Axis*> kept = spatial_axes(axes, variable);

  std::vector<std::size_t> start;
  std::vector<std::size_t> count;
  for (const Axis& axis : axes) {
    start.push_back(axis.cut.value_or(0));
    count.push_back(axis.cut ? 1 : axis.coordinates.size());
  }
  const std::vector<double> stored = file.read(id, start, count);

  Raster raster{.in_degrees = kept.size() == 2 && kept[0]->role == Axis::Role::longitude &&
                              kept[1]->role == Axis::Role::latitude};
  Index3 strides{};
  for (const Axis* axis : kept) {
    require(all_finite(axis->coordinates), "{}: the axis {} has a missing coordinate", file.origin(),
            axis->name);
    strides[raster.axes.size()] = static_cast<Index>(std::reduce(
        count.begin() + (axis - axes.data()) + 1, count.end(), std::size_t{1}, std::multiplies()));
    raster.axes.push_back(axis->coordinates);
  }
  if (raster.in_degrees) unwrap(raster.axes[0]);
  const Block shape = raster.shape();
  for (Index n = 0; n < shape.size(); ++n) {
    const Index3 cell = shape.cell(n);
    raster.values.push_back(stored[std::inner_product(cell.begin(), cell.end(), strides.begin(), Index{0})]);
  }
  // A window over everything puts the axes in ascending order.
  return raster.window(Point{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, Point{HUGE_VAL, HUGE_VAL, HUGE_VAL});
}

}  // namespace brink::io
