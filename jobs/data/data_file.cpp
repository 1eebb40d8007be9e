#include "jobs/data/data_file.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "io/geo/geo.hpp"
#include "io/grid/hdf5.hpp"
#include "io/grid/vtk.hpp"
#include "io/netcdf/held.hpp"
#include "platform/contains.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

using io::Words;

std::string extension_of(const io::Path& path) {
  return io::lowercase(path.extension().string());
}

void require_distinct(Words names, const std::string& origin) {
  std::ranges::sort(names);
  const auto repeated = std::ranges::adjacent_find(names);
  if (repeated != names.end())
    throw InputError(fmt::format("{}: the name '{}' is repeated", origin, *repeated));
}

void require_whole(const Field& field, const std::string& variable, const std::string& origin) {
  const Grid& grid = field.grid;
  require(grid.dimensions >= 1 && grid.dimensions <= 3, "{}: the grid of '{}' must have 1 to 3 dimensions",
          origin, variable);
  double cells = 1;
  for (int axis = 0; axis < 3; ++axis) {
    require(axis < grid.dimensions ? grid.cells[axis] >= 1 && is_positive(grid.spacing(axis))
                                   : grid.cells[axis] == 1,
            "{}: the {}D grid of '{}' cannot have {} cells from {} to {} along {}", origin, grid.dimensions,
            variable, grid.cells[axis], grid.lower[axis], grid.upper[axis], axis_names[axis]);
    cells *= static_cast<double>(grid.cells[axis]);
  }
  require(static_cast<double>(field.values.size()) == cells, "{}: '{}' has {} values, and its grid {} cells",
          origin, variable, field.values.size(), cells);
}

/// What to say of a format that Brink knows by its extension, and cannot read. Empty for any other.
std::string refusal_for(const std::string& extension) {
  if (contains(Words{".xlsx", ".xls", ".ods"}, extension)) return "save the sheet as a CSV file first";
  if (contains(Words{".gz", ".zip", ".bz2", ".xz", ".zst", ".7z", ".tar", ".tgz"}, extension))
    return "this file is compressed or archived; unpack it first";
  const std::vector<std::pair<const char*, Words>> formats{
      {"NumPy", {".npy", ".npz"}},
      {"VTK's other",
       {".vtk", ".vtp", ".vtu", ".vtr", ".vts", ".vtm", ".pvd", ".pvtu", ".pvtp", ".pvtr", ".pvts"}},
      {"ESRI shape", {".shp"}},
      {"GRIB", {".grib", ".grib2", ".grb", ".grb2"}},
      {"GeoPackage and GeoJSON", {".gpkg", ".geojson"}},
      {"Parquet and Arrow", {".parquet", ".feather", ".arrow"}},
      {"MATLAB", {".mat"}},
      {"Zarr", {".zarr"}}};
  for (const auto& [format, extensions] : formats) {
    if (contains(extensions, extension)) return fmt::format("{} files cannot be read", format);
  }
  return {};
}

}  // namespace

void Attachment::validate(const std::string& name) const {
  const Index rows = table.empty() ? 0 : table.begin()->second.size();
  require(!fields.empty() || !dataset.arrays.empty() || rows > 0, "{}: there are no data to attach", name);
  for (const auto& [title, column] : table) {
    require(column.size() == rows && (column.text.empty() || column.numbers.empty()),
            "{}: the column '{}' has {} values, and each needs {} of one kind", name, title, column.size(),
            rows);
  }
  Words titles = table.names();
  std::erase(titles, "");
  for (const Words& names : {titles, fields.names(), dataset.arrays.names(), parameters.names()})
    require_distinct(names, name);
  io::netcdf::variables_of(dataset, name);
  for (const auto& [variable, field] : fields) require_whole(field, variable, name);
}

DataFile DataFile::named_by(const io::Entry& file, const Attachments& attachments) {
  const auto attached = attachments.find(file.text());
  return attached != attachments.end() ? DataFile(attached->first, attached->second.get())
                                       : DataFile(file.file());
}

DataFile DataFile::listed(const std::string& name, const Attachments& attachments) const {
  if (const auto attached = attachments.find(name); attached != attachments.end())
    return DataFile(name, attached->second.get());
  io::require_readable(path_.parent_path() / name);
  return DataFile(path_.parent_path() / name);
}

std::vector<DataFile> DataFile::matching(const io::Entry& pattern, const Attachments& attachments) {
  std::vector<DataFile> found;
  const std::string text = pattern.text();
  for (const auto& [name, attachment] : attachments) {
    if (fnmatch(text.c_str(), name.c_str(), FNM_PATHNAME) == 0)
      found.push_back(DataFile(name, attachment.get()));
  }
  if (!found.empty()) return found;
  for (const io::Path& path : pattern.files()) found.push_back(DataFile(path));
  return found;
}

bool DataFile::holds_fields(const io::Entry& file) const {
  if (attachment_ != nullptr) return attachment_->table.empty();
  const std::string extension = extension_of(path_);
  if (const std::string refusal = refusal_for(extension); !refusal.empty()) {
    file.fail(refusal +
              ". Brink reads text tables such as CSV, NetCDF, GeoTIFF, ESRI grids, its own HDF5, and VTK "
              "images (.vti and .pvti)");
  }
  return io::is_netcdf(path_) || io::is_gis_raster(path_) ||
         contains(Words{".h5", ".hdf5", ".vti", ".pvti"}, extension);
}

io::InputTable DataFile::table(const io::TableFormat& format) const {
  if (attachment_ == nullptr) return io::InputTable(path_, format);
  return {attachment_->table, name(), format};
}

io::Raster DataFile::field(const std::string& variable, const io::Slice& slice, const io::Window& window,
                           const Warn& warn) const {
  if (attachment_ == nullptr && io::is_netcdf(path_))
    return io::read_netcdf(path_, variable, slice, window, warn);
  if (attachment_ != nullptr && !attachment_->dataset.arrays.empty())
    return io::read_netcdf(attachment_->dataset, name(), variable, slice, window, warn);
  require(slice.is_empty(), "index, select and axes are for NetCDF files; use window");
  if (attachment_ != nullptr) {
    const io::Words names = attachment_->fields.names();
    require(!variable.empty() || names.size() < 2, "{} holds several fields, so 'variable' must name one: {}",
            name(), io::abridge(names, 12));
    const std::string& chosen = variable.empty() ? names.front() : variable;
    io::Raster raster = io::Raster::of(choose(attachment_->fields, chosen, "variable", name()), window);
    raster.name = chosen;
    return raster;
  }
  if (io::is_gis_raster(path_)) return io::read_gis_raster(path_, variable, window);
  return extension_of(path_).ends_with("vti") ? io::read_vtk_image(path_, variable, window)
                                              : io::read_hdf5_raster(path_, variable, window);
}

RunRecord DataFile::run_record() const {
  if (attachment_ != nullptr) return {.parameters = attachment_->parameters};
  const io::Hdf5File file(path_);
  RunRecord record{.parameters = file.parameters()};
  if (file.has_attribute("case")) record.settings = flow_settings(file.text("case"), name());
  if (file.has_attribute("members_share")) {
    record.members_share = file.text("members_share");
    record.time = "the case's end";
  }
  for (const char* const attribute : {"time", "stopped_at"}) {
    if (file.has_attribute(attribute)) record.time = fmt::format("{:.12g}", file.number(attribute));
  }
  return record;
}

}  // namespace brink::jobs
