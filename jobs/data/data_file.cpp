#include "jobs/data/data_file.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "io/grid/hdf5.hpp"
#include "io/grid/vtk.hpp"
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

template <class T>
const T& choose(const ByName<T>& among, const std::string& name, const char* what,
                const std::string& origin) {
  if (among.contains(name)) return among.at(name);
  throw InputError(fmt::format("{} has no {} '{}'{}", origin, what, name,
                               among.empty() ? "" : "; " + io::suggest(name, among.names())));
}

}  // namespace

void Attachment::validate(const std::string& name) const {
  require(!fields.empty() || !table.values.empty(), "{}: there are no data to attach", name);
  require(table.rows() * table.columns() == std::ssize(table.values),
          "{}: {} values do not fill rows of {} columns", name, table.values.size(), table.columns());
  for (const Words& names : {table.names, fields.names(), parameters.names()}) require_distinct(names, name);
  for (const auto& [variable, field] : fields) require_whole(field, variable, name);
}

DataFile DataFile::named_by(const io::Entry& file, const Attachments& attachments) {
  const auto attached = attachments.find(file.text());
  return attached != attachments.end() ? DataFile(attached->first, attached->second.get())
                                       : DataFile(file.file());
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
  if (attachment_ != nullptr) return !attachment_->fields.empty();
  const std::string extension = extension_of(path_);
  if (contains(Words{".xlsx", ".xls", ".ods"}, extension)) file.fail("save the sheet as a CSV file first");
  if (contains(Words{".vtk", ".vtp", ".vtu", ".vtr", ".vts", ".pvd"}, extension))
    file.fail("of VTK's files, only images (.vti and .pvti) can be read");
  return io::is_netcdf(path_) || contains(Words{".h5", ".hdf5", ".vti", ".pvti"}, extension);
}

io::InputTable DataFile::table() const {
  if (attachment_ == nullptr) return io::InputTable(path_);
  require(attachment_->fields.empty(), "{} holds fields, and a table is needed here", name());
  return {attachment_->table, name()};
}

io::Raster DataFile::field(const std::string& variable, const io::Slice& slice) const {
  if (attachment_ == nullptr && io::is_netcdf(path_)) return io::read_netcdf(path_, variable, slice);
  require(slice.index.empty() && slice.select.empty(), "index and select are for NetCDF files; use window");
  if (attachment_ != nullptr)
    return io::Raster::of(choose(attachment_->fields, variable, "variable", name()));
  return io::Raster::of(extension_of(path_).ends_with("vti") ? io::read_vtk_image(path_, variable)
                                                             : io::read_hdf5_field(path_, variable));
}

std::vector<double> DataFile::parameters(const Words& names) const {
  std::vector<double> values(names.size());
  if (attachment_ != nullptr) {
    std::ranges::transform(names, values.begin(), [&](const std::string& parameter) {
      return choose(attachment_->parameters, parameter, "parameter", name());
    });
  } else {
    const io::Hdf5File file(path_);
    std::ranges::transform(names, values.begin(),
                           [&](const std::string& parameter) { return file.parameter(parameter); });
  }
  return values;
}

}  // namespace brink::jobs
