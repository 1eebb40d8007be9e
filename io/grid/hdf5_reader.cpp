#include <fmt/core.h>

#include <algorithm>

#include "io/grid/hdf5.hpp"
#include "io/grid/hdf5_handle.hpp"
#include "io/spelling.hpp"
#include "platform/contains.hpp"
#include "platform/device/devices.hpp"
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

}  // namespace

template <class Work>
auto Hdf5File::guarded(const Work& work) const {
  try {
    return work();
  } catch (const hdf5::Failure&) {
    throw InputError(origin_ + " is damaged, or is not an HDF5 file");
  }
}

Hdf5File::Hdf5File(const Path& path) : origin_(path.string()) {
  require_readable(path);
  hdf5::start_library();
  guarded([&] { file_ = std::make_unique<Handle>(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)); });
  require(has_number("format_version"), "{} is an HDF5 file that Brink did not write", origin_);
  const double version = number("format_version");
  require(version <= format_version, "{} has format version {}, and this Brink reads up to {}; upgrade Brink",
          origin_, version, format_version);
  fields_ = guarded([&] { return field_names(*file_); });
}

Hdf5File::~Hdf5File() = default;

bool Hdf5File::has_field(const std::string& variable) const {
  return contains(fields_, variable);
}

Grid Hdf5File::grid_of(const std::string& variable) const {
  if (!has_field(variable)) {
    throw InputError(
        fmt::format("{} has no variable '{}'; {}", origin_, variable, suggest(variable, fields_)));
  }
  return guarded([&] {
    const Handle space(H5Dget_space(Handle(H5Dopen2(*file_, variable.c_str(), H5P_DEFAULT))));
    Grid grid{.dimensions = checked(H5Sget_simple_extent_ndims(space))};
    require(grid.dimensions >= 1 && grid.dimensions <= 3 &&
                H5Aexists_by_name(*file_, "x", "lower", H5P_DEFAULT) > 0,
            "{} does not hold fields on a grid", origin_);
    std::array<hsize_t, 3> shape{};
    checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      grid.cells[axis] = static_cast<Index>(shape[grid.dimensions - 1 - axis]);
      grid.lower[axis] = read_number(*file_, axis_names[axis], "lower");
      grid.upper[axis] = read_number(*file_, axis_names[axis], "upper");
    }
    return grid;
  });
}

void Hdf5File::read(const std::string& variable, Field& field) const {
  require(grid_of(variable).cells == field.grid.cells, "'{}' in {} has another shape", variable, origin_);
  guarded([&] {
    const Handle dataset(H5Dopen2(*file_, variable.c_str(), H5P_DEFAULT));
    const auto block = hdf5::Selection::of(dataset, field.block, field.grid.dimensions);
    checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, block.in_memory, block.in_file, H5P_DEFAULT,
                    field.values.data()));
  });
}

bool Hdf5File::has_number(const char* name) const {
  return H5Aexists(*file_, name) > 0;
}

double Hdf5File::number(const char* name) const {
  return guarded([&] { return read_number(*file_, ".", name); });
}

double Hdf5File::parameter(const std::string& name) const {
  Words names;
  const auto collect = [](hid_t, const char* attribute, const H5A_info_t*, void* found) -> herr_t {
    static_cast<Words*>(found)->emplace_back(attribute);
    return 0;
  };
  H5Aiterate_by_name(*file_, "parameters", H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names, H5P_DEFAULT);
  require(!names.empty(), "{} has no parameters", origin_);
  if (!contains(names, name)) {
    throw InputError(fmt::format("{} has no parameter '{}'; {}", origin_, name, suggest(name, names)));
  }
  return guarded([&] { return read_number(*file_, "parameters", name.c_str()); });
}

Field read_hdf5_field(const Path& path, const std::string& variable) {
  const Hdf5File file(path);
  const Grid grid = file.grid_of(variable);
  double bytes = sizeof(double);
  for (const Index cells : grid.cells) bytes *= static_cast<double>(cells);
  require_memory(Device::cpu, bytes, "reading " + path.string(), "use a coarser field");
  Field field = Field::zeros(grid, grid.whole());
  file.read(variable, field);
  return field;
}

}  // namespace brink::io
