#include <fmt/core.h>

#include <algorithm>

#include "io/hdf5.hpp"
#include "io/hdf5_handle.hpp"
#include "io/spelling.hpp"
#include "platform/queue.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

using hdf5::checked;
using hdf5::Handle;

double read_number(hid_t file, const char* owner, const char* name) {
  const Handle attribute(H5Aopen_by_name(file, owner, name, H5P_DEFAULT, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) throw hdf5::Failure();
  double value = 0;
  checked(H5Aread(attribute, H5T_NATIVE_DOUBLE, &value));
  return value;
}

Words field_names(hid_t file) {
  Words names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* found) -> herr_t {
    static_cast<Words*>(found)->emplace_back(name);
    return 0;
  };
  checked(H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
  std::erase(names, "parameters");
  for (const char* axis : axis_names) std::erase(names, axis);
  return names;
}

Grid grid_of(hid_t file, hid_t dataset, const std::string& origin) {
  const Handle space(H5Dget_space(dataset));
  Grid grid{.dimensions = checked(H5Sget_simple_extent_ndims(space))};
  require(
      grid.dimensions >= 1 && grid.dimensions <= 3 && H5Aexists_by_name(file, "x", "lower", H5P_DEFAULT) > 0,
      "{} does not hold fields on a grid", origin);
  std::array<hsize_t, 3> shape{};
  checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  double bytes = sizeof(double);
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    grid.cells[axis] = static_cast<Index>(shape[grid.dimensions - 1 - axis]);
    grid.lower[axis] = read_number(file, axis_names[axis], "lower");
    grid.upper[axis] = read_number(file, axis_names[axis], "upper");
    bytes *= static_cast<double>(grid.cells[axis]);
  }
  require_memory(Device::cpu, bytes, "reading " + origin, "use a coarser field");
  return grid;
}

}  // namespace

Field read_hdf5_field(const Path& path, const std::string& variable) {
  require_readable(path);
  hdf5::start_library();
  const std::string origin = path.string();
  try {
    const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    require(H5Aexists(file, "format_version") > 0, "{} is an HDF5 file that Brink did not write", origin);
    const double version = read_number(file, ".", "format_version");
    require(version <= format_version,
            "{} has format version {}, and this Brink reads up to {}; upgrade Brink", origin, version,
            format_version);
    if (const Words names = field_names(file); std::ranges::find(names, variable) == names.end()) {
      throw InputError(
          fmt::format("{} has no variable '{}'; {}", origin, variable, suggest(variable, names)));
    }

    const Handle dataset(H5Dopen2(file, variable.c_str(), H5P_DEFAULT));
    const Grid grid = grid_of(file, dataset, origin);
    Field field = Field::zeros(grid, grid.whole());
    checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, field.values.data()));
    return field;
  } catch (const hdf5::Failure&) {
    throw InputError(origin + " is damaged, or is not an HDF5 file");
  }
}

}  // namespace brink::io
