#include "io/netcdf/file.hpp"

#include <netcdf.h>
#include <netcdf_filter.h>

#include <algorithm>
#include <array>

#include "io/netcdf/classic_size.hpp"
#include "io/netcdf/held.hpp"
#include "platform/device/devices.hpp"
#include "platform/require.hpp"

namespace brink::io::netcdf {
namespace {

using Name = std::array<char, NC_MAX_NAME + 1>;

/// By the number that it is registered under with the HDF Group.
std::string filter_name(unsigned id) {
  constexpr auto names = std::to_array<Named<unsigned>>({{"szip", 4},
                                                         {"bzip2", 307},
                                                         {"LZF", 32000},
                                                         {"Blosc", 32001},
                                                         {"LZ4", 32004},
                                                         {"bitshuffle", 32008},
                                                         {"ZFP", 32013},
                                                         {"zstd (Zstandard)", 32015}});
  const std::string name = name_of(names, id);
  return name.empty() ? fmt::format("HDF5's filter {}", id) : name;
}

void require_filters(const Variable& variable) {
  std::size_t count = 0;
  if (nc_inq_var_filter_ids(variable.group, variable.id, &count, nullptr) != NC_NOERR) return;
  std::vector<unsigned> ids(count);
  nc_inq_var_filter_ids(variable.group, variable.id, &count, ids.data());
  for (const unsigned id : ids) {
    require(nc_inq_filter_avail(variable.group, id) == NC_NOERR,
            "{}: {} is compressed with {}, which this machine's NetCDF library lacks; point HDF5_PLUGIN_PATH "
            "at that plugin, or save the file with zlib",
            variable.origin, variable.path(), filter_name(id));
  }
}

void require_room_for(double values, const std::string& origin) {
  require_memory(Device::cpu, 2 * values * sizeof(double), "reading " + origin,
                 "cut the variable with window, index or select");
}

}  // namespace

void check(int status, const std::string& origin) {
  if (status == NC_NOERR) return;
  require(status != NC_ENOTNC, "{} is not a NetCDF file", origin);
  const bool is_damaged = status == NC_EHDFERR || status == NC_ETRUNC;
  throw InputError(
      fmt::format("{} {} ({})", origin, is_damaged ? "is damaged" : "cannot be read", nc_strerror(status)));
}

bool Variable::is_numeric() const {
  return type != NC_CHAR && type < NC_STRING;
}

int Variable::type_of(const char* attribute) const {
  if (held != nullptr) return attribute_type(*held, attribute);
  nc_type stored = NC_NAT;
  return nc_inq_atttype(group, id, attribute, &stored) == NC_NOERR ? stored : NC_NAT;
}

Words Variable::attribute_names() const {
  if (held != nullptr) return held->attributes.keys();
  int count = 0;
  check(nc_inq_varnatts(group, id, &count), origin);
  Words names;
  for (int n = 0; n < count; ++n) {
    Name attribute{};
    check(nc_inq_attname(group, id, n, attribute.data()), origin);
    names.emplace_back(attribute.data());
  }
  return names;
}

std::string Variable::text(const char* attribute) const {
  if (held != nullptr) return type_of(attribute) == NC_STRING ? held->attributes[attribute].text() : "";
  nc_type stored = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(group, id, attribute, &stored, &length) != NC_NOERR) return {};
  std::string value;
  if (stored == NC_STRING) {
    std::vector<char*> parts(length);
    check(nc_get_att_string(group, id, attribute, parts.data()), origin);
    for (const char* part : parts) value.append(part == nullptr ? "" : part).append(" ");
    nc_free_string(length, parts.data());
  } else if (stored == NC_CHAR) {
    value.resize(length);
    check(nc_get_att_text(group, id, attribute, value.data()), origin);
  }
  value = value.substr(0, value.find('\0'));
  return value.substr(0, value.find_last_not_of(' ') + 1);  // Fortran pads with blanks
}

std::vector<double> Variable::numbers(const char* attribute) const {
  if (held != nullptr && type_of(attribute) != NC_STRING) return attribute_numbers(*held, attribute);
  require(held == nullptr, "{}: the attribute {} of {} is not a number", origin, attribute, path());
  std::size_t length = 0;
  if (nc_inq_attlen(group, id, attribute, &length) != NC_NOERR) return {};
  std::vector<double> values(length);
  require(nc_get_att_double(group, id, attribute, values.data()) == NC_NOERR,
          "{}: the attribute {} of {} is not a number", origin, attribute, path());
  return values;
}

std::vector<double> Variable::read(std::span<const std::size_t> start,
                                   std::span<const std::size_t> count) const {
  require(is_numeric(), "{}: {} does not hold plain numbers", origin, path());
  double size = 1;
  for (const std::size_t length : count) size *= static_cast<double>(length);
  require_room_for(size, origin);
  if (held != nullptr) return box_of(*held, start, count);
  std::vector<double> values(static_cast<std::size_t>(size));
  const int status = nc_get_vara_double(group, id, start.data(), count.data(), values.data());
  if (status != NC_NOERR) require_filters(*this);
  check(status, origin);
  return values;
}

Words Variable::labels() const {
  if (held != nullptr) return held->values.text;
  double size = 1;
  for (const Dimension& dimension : dimensions) size *= static_cast<double>(dimension.length);
  require_room_for(4 * size, origin);
  Words all;
  if (type == NC_STRING) {
    std::vector<char*> strings(static_cast<std::size_t>(size));
    check(nc_get_var_string(group, id, strings.data()), origin);
    for (const char* string : strings) all.emplace_back(string == nullptr ? "" : string);
    nc_free_string(strings.size(), strings.data());
  } else if (type == NC_CHAR && size > 0) {
    std::string letters(static_cast<std::size_t>(size), '\0');
    check(nc_get_var_text(group, id, letters.data()), origin);
    const std::size_t width = dimensions.empty() ? 1 : dimensions.back().length;
    for (std::size_t first = 0; first < letters.size(); first += width) {
      const std::string row = letters.substr(first, width);
      all.push_back(row.substr(0, row.find_last_not_of(std::string_view(" \0", 2)) + 1));
    }
  }
  return all;
}

File::File(const Path& path) : origin_(path.string()) {
  require_readable(path);
  const int status = nc_open(std::filesystem::canonical(path).c_str(), NC_NOWRITE, &id_);  // never a URL
  if (status != NC_NOERR) {
    require_unlocked(path);
    require(!is_classic(path) || status == NC_ENOMEM, "{} is damaged: its header cannot be read ({})",
            origin_, nc_strerror(status));
  }
  check(status, origin_);
  try {
    list(id_, "");
    if (is_classic(path)) require_whole_classic(path, id_, variables_);
  } catch (...) {
    nc_close(id_);
    throw;
  }
}

File::File(const Dataset& dataset, std::string origin)
    : origin_(std::move(origin)), variables_(variables_of(dataset, origin_)) {}

File::~File() {
  if (id_ >= 0) nc_close(id_);
}

void File::list(int group, const std::string& folder) {
  Name name{};
  int count = 0;
  check(nc_inq_nvars(group, &count), origin_);
  for (int id = 0; id < count; ++id) {
    Variable variable{.origin = origin_, .group = group, .id = id, .folder = folder};
    int rank = 0;
    check(nc_inq_var(group, id, name.data(), &variable.type, &rank, nullptr, nullptr), origin_);
    variable.name = name.data();
    std::vector<int> ids(rank);
    check(nc_inq_vardimid(group, id, ids.data()), origin_);
    for (const int dimension : ids) {
      std::size_t length = 0;
      check(nc_inq_dim(group, dimension, name.data(), &length), origin_);
      variable.dimensions.push_back({.id = dimension, .name = name.data(), .length = length});
    }
    variables_.push_back(std::move(variable));
  }
  check(nc_inq_grps(group, &count, nullptr), origin_);
  std::vector<int> children(count);
  check(nc_inq_grps(group, nullptr, children.data()), origin_);
  for (const int child : children) {
    check(nc_inq_grpname(child, name.data()), origin_);
    list(child, folder + name.data() + '/');
  }
}

const Variable* File::find(const std::string& name, std::string folder) const {
  for (;;) {
    const std::string path = ("/" / Path(folder) / name).lexically_normal().relative_path().string();
    if (const auto found = std::ranges::find(variables_, path, &Variable::path); found != variables_.end())
      return &*found;
    if (folder.empty()) break;
    folder.pop_back();
    folder.erase(folder.rfind('/') + 1);
  }
  const bool is_unique = std::ranges::count(variables_, name, &Variable::name) == 1;
  return is_unique ? &*std::ranges::find(variables_, name, &Variable::name) : nullptr;
}

}  // namespace brink::io::netcdf
