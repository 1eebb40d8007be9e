#include "io/grid/netcdf_file.hpp"

#include <netcdf.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "platform/contains.hpp"
#include "platform/device/devices.hpp"
#include "platform/device/portable.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

using Name = std::array<char, NC_MAX_NAME + 1>;

/// What stands where nothing was written. Bytes have none, because all their values are in use.
double default_fill(nc_type type) {
  switch (type) {
    case NC_SHORT: return NC_FILL_SHORT;
    case NC_USHORT: return NC_FILL_USHORT;
    case NC_INT: return NC_FILL_INT;
    case NC_UINT: return NC_FILL_UINT;
    case NC_FLOAT: return NC_FILL_FLOAT;
    case NC_DOUBLE: return NC_FILL_DOUBLE;
    default: return NAN;
  }
}

}  // namespace

NetcdfFile::NetcdfFile(const Path& path) : origin_(path.string()) {
  require_readable(path);
  check(nc_open(std::filesystem::canonical(path).c_str(), NC_NOWRITE, &id_));  // never taken for a URL
  try {
    require_whole(path);
  } catch (...) {
    nc_close(id_);
    throw;
  }
}

NetcdfFile::~NetcdfFile() {
  nc_close(id_);
}

void NetcdfFile::check(int status) const {
  require(status == NC_NOERR, "{} is damaged, or is not a NetCDF file ({})", origin_, nc_strerror(status));
}

/// The library would read zeros past the end of a classic file. This adds up the format's header and data.
void NetcdfFile::require_whole(const Path& path) const {
  int format = 0;
  int dimension_count = 0;
  check(nc_inq_format(id_, &format));
  if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return;
  const auto padded = [](std::size_t bytes) { return static_cast<double>(round_up<std::size_t>(bytes, 4)); };
  const auto size_of = [&](nc_type type) {
    std::size_t size = 0;
    check(nc_inq_type(id_, type, nullptr, &size));
    return size;
  };
  Name name{};
  double least = 32;
  check(nc_inq_ndims(id_, &dimension_count));
  for (int d = 0; d < dimension_count; ++d) {
    check(nc_inq_dimname(id_, d, name.data()));
    least += 8 + padded(std::string_view(name.data()).size());
  }
  const Words names = variables();
  for (int variable = NC_GLOBAL; variable < std::ssize(names); ++variable) {
    int attributes = 0;
    nc_type type = 0;
    check(nc_inq_varnatts(id_, variable, &attributes));
    for (int a = 0; a < attributes; ++a) {
      std::size_t length = 0;
      check(nc_inq_attname(id_, variable, a, name.data()));
      check(nc_inq_att(id_, variable, name.data(), &type, &length));
      least += 12 + padded(std::string_view(name.data()).size()) + padded(length * size_of(type));
    }
    if (variable == NC_GLOBAL) continue;
    check(nc_inq_vartype(id_, variable, &type));
    auto data = static_cast<double>(size_of(type));
    for (const Dimension& dimension : dimensions(variable)) {
      data *= static_cast<double>(dimension.length);
      least += 4;
    }
    least += (format == NC_FORMAT_CLASSIC ? 28 : 32) + padded(names[variable].size()) + data;
  }
  const auto size = static_cast<double>(std::filesystem::file_size(path));
  require(size >= least, "{} is damaged: it was cut off after {:.0f} of at least {:.0f} bytes", origin_, size,
          least);
}

Words NetcdfFile::variables() const {
  int count = 0;
  check(nc_inq_nvars(id_, &count));
  Words names;
  for (int variable = 0; variable < count; ++variable) {
    Name name{};
    check(nc_inq_varname(id_, variable, name.data()));
    names.emplace_back(name.data());
  }
  return names;
}

std::vector<NetcdfFile::Dimension> NetcdfFile::dimensions(int variable) const {
  int count = 0;
  check(nc_inq_varndims(id_, variable, &count));
  std::vector<int> ids(count);
  check(nc_inq_vardimid(id_, variable, ids.data()));
  std::vector<Dimension> result;
  for (const int id : ids) {
    Name name{};
    std::size_t length = 0;
    check(nc_inq_dim(id_, id, name.data(), &length));
    result.push_back({.name = name.data(), .length = length});
  }
  return result;
}

std::string NetcdfFile::text(int variable, const char* attribute) const {
  nc_type type = 0;
  std::size_t length = 0;
  if (nc_inq_att(id_, variable, attribute, &type, &length) != NC_NOERR) return {};
  if (type == NC_STRING && length == 1) {
    char* stored = nullptr;
    check(nc_get_att_string(id_, variable, attribute, &stored));
    const std::string value = stored == nullptr ? "" : stored;
    nc_free_string(1, &stored);
    return value;
  }
  if (type != NC_CHAR) return {};
  std::string value(length, '\0');
  check(nc_get_att_text(id_, variable, attribute, value.data()));
  return value.substr(0, value.find('\0'));
}

std::vector<double> NetcdfFile::numbers(int variable, const char* attribute) const {
  std::size_t length = 0;
  if (nc_inq_attlen(id_, variable, attribute, &length) != NC_NOERR) return {};
  std::vector<double> values(length);
  require(nc_get_att_double(id_, variable, attribute, values.data()) == NC_NOERR,
          "{}: the attribute {} is not a number", origin_, attribute);
  return values;
}

/// The decimal that a single-precision attribute stands for: 0.001 rather than 0.00100000004749745.
double NetcdfFile::decimal(int variable, const char* attribute, double fallback) const {
  const std::vector<double> values = numbers(variable, attribute);
  if (values.empty()) return fallback;
  nc_type type = 0;
  check(nc_inq_atttype(id_, variable, attribute, &type));
  return type == NC_FLOAT ? std::strtod(fmt::format("{}", static_cast<float>(values[0])).c_str(), nullptr)
                          : values[0];
}

void NetcdfFile::mask(int variable, std::vector<double>& values) const {
  nc_type type = 0;
  check(nc_inq_vartype(id_, variable, &type));
  std::vector<double> missing = numbers(variable, "_FillValue");
  if (missing.empty()) missing.push_back(default_fill(type));
  std::ranges::copy(numbers(variable, "missing_value"), std::back_inserter(missing));
  for (double& value : missing) value = type == NC_FLOAT ? static_cast<float>(value) : value;

  std::vector<double> valid = numbers(variable, "valid_range");
  if (valid.size() != 2) valid = {-HUGE_VAL, HUGE_VAL};
  for (const double least : numbers(variable, "valid_min")) valid[0] = least;
  for (const double most : numbers(variable, "valid_max")) valid[1] = most;

  const bool is_unsigned =
      lowercase(text(variable, "_Unsigned")) == "true" && (type == NC_BYTE || type == NC_SHORT);
  const double wrap = type == NC_BYTE ? 256 : 65536;
  const auto as_meant = [&](double value) { return is_unsigned && value < 0 ? value + wrap : value; };
  for (double& value : values) {
    const bool is_missing = contains(missing, value);
    value = as_meant(value);
    if (is_missing || value < as_meant(valid[0]) || value > as_meant(valid[1])) value = NAN;
  }
}

std::vector<double> NetcdfFile::read(int variable, std::span<const std::size_t> start,
                                     std::span<const std::size_t> count) const {
  double size = 1;
  for (const std::size_t length : count) size *= static_cast<double>(length);
  require_memory(Device::cpu, 2 * size * sizeof(double), "reading " + origin_,
                 "cut the variable with index or select");
  std::vector<double> values(static_cast<std::size_t>(size));
  check(nc_get_vara_double(id_, variable, start.data(), count.data(), values.data()));
  mask(variable, values);

  // Dividing by 1000 gives a value such as 35.0 exactly, which matters at a threshold; multiplying by 0.001
  // may not.
  const double scale = decimal(variable, "scale_factor", 1);
  const double offset = decimal(variable, "add_offset", 0);
  const double steps = std::round(1 / scale);
  const bool divides = std::abs(steps * scale - 1) < 1e-15;
  for (double& value : values) value = divides ? (value + offset * steps) / steps : value * scale + offset;
  return values;
}

}  // namespace brink::io
