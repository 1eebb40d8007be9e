#include <hdf5_hl.h>

#include <span>

#include "io/hdf5.hpp"
#include "io/hdf5_handle.hpp"

namespace brink::io {
namespace {

using hdf5::checked;
using hdf5::Handle;

void write_attribute(hid_t owner, const char* name, hid_t type, const void* value) {
  const Handle scalar(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate2(owner, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, value));
}

void write_attribute(hid_t owner, const Attribute& attribute) {
  const char* const name = attribute.name.c_str();
  if (const auto* count = std::get_if<Index>(&attribute.value)) {
    write_attribute(owner, name, H5T_NATIVE_INT64, count);
  } else if (const auto* number = std::get_if<double>(&attribute.value)) {
    write_attribute(owner, name, H5T_NATIVE_DOUBLE, number);
  } else {
    const Handle type(H5Tcopy(H5T_C_S1));
    checked(H5Tset_size(type, H5T_VARIABLE));
    checked(H5Tset_cset(type, H5T_CSET_UTF8));
    const char* const text = std::get<std::string>(attribute.value).c_str();
    write_attribute(owner, name, type, static_cast<const void*>(&text));
  }
}

Handle write_dataset(hid_t file, const char* name, const std::vector<hsize_t>& shape,
                     std::span<const double> values) {
  const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  Handle dataset(H5Dcreate2(file, name, H5T_IEEE_F64LE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return dataset;
}

Handle write_axis(hid_t file, const Grid& grid, int axis) {
  std::vector<double> centres(grid.cells[axis]);
  for (Index i = 0; i < grid.cells[axis]; ++i) centres[i] = grid.centre({i, i, i})[axis];
  Handle scale = write_dataset(file, axis_names[axis], {centres.size()}, centres);
  checked(H5DSset_scale(scale, axis_names[axis]));
  write_attribute(scale, {.name = "lower", .value = grid.lower[axis]});
  write_attribute(scale, {.name = "upper", .value = grid.upper[axis]});
  return scale;
}

template <class WriteDatasets>
void write_file(const Path& path, const Metadata& metadata, const WriteDatasets& write_datasets) {
  hdf5::start_library();
  const PendingFile pending(path);
  try {
    Handle file(H5Fcreate(pending.temporary().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    write_attribute(file, {.name = "format_version", .value = format_version});
    for (const Attribute& attribute : metadata.attributes) write_attribute(file, attribute);
    {
      const Handle group(H5Gcreate2(file, "parameters", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
      for (const Attribute& parameter : metadata.parameters) write_attribute(group, parameter);
    }
    write_datasets(file);
    file.close();
  } catch (const hdf5::Failure&) {
    pending.fail();
  }
  pending.commit();
}

}  // namespace

void write_hdf5(const Path& path, const Grid& grid, const Arrays& fields, const Metadata& metadata) {
  write_file(path, metadata, [&](hid_t file) {
    std::vector<Handle> scales;
    std::vector<hsize_t> shape;
    for (int axis = grid.dimensions - 1; axis >= 0; --axis) {
      scales.push_back(write_axis(file, grid, axis));
      shape.push_back(grid.cells[axis]);
    }
    for (const NamedArray& field : fields) {
      const Handle dataset = write_dataset(file, field.name.c_str(), shape, field.values);
      for (unsigned i = 0; i < scales.size(); ++i) checked(H5DSattach_scale(dataset, scales[i], i));
    }
  });
}

void write_hdf5(const Path& path, const Table& points, const Arrays& arrays, const Metadata& metadata) {
  write_file(path, metadata, [&](hid_t file) {
    const std::vector<hsize_t> shape{static_cast<hsize_t>(points.rows())};
    for (Index axis = 0; axis < points.columns(); ++axis)
      write_dataset(file, axis_names[axis], shape, points.column(axis));
    for (const NamedArray& array : arrays) write_dataset(file, array.name.c_str(), shape, array.values);
  });
}

}  // namespace brink::io
