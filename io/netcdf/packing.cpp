#include "io/netcdf/packing.hpp"

#include <fmt/format.h>
#include <netcdf.h>

#include <algorithm>
#include <cmath>

#include "platform/contains.hpp"

namespace brink::io::netcdf {
namespace {

/// What stands where nothing was written. Bytes have none, because all their values are in use.
double default_fill(nc_type type) {
  switch (type) {
    case NC_SHORT: return NC_FILL_SHORT;
    case NC_USHORT: return NC_FILL_USHORT;
    case NC_INT: return NC_FILL_INT;
    case NC_UINT: return NC_FILL_UINT;
    case NC_INT64: return static_cast<double>(NC_FILL_INT64);
    case NC_UINT64: return static_cast<double>(NC_FILL_UINT64);
    case NC_FLOAT: return NC_FILL_FLOAT;
    case NC_DOUBLE: return NC_FILL_DOUBLE;
    default: return NAN;
  }
}

/// 0 unless it is an integer type.
int bits_of(nc_type type) {
  switch (type) {
    case NC_BYTE:
    case NC_UBYTE: return 8;
    case NC_SHORT:
    case NC_USHORT: return 16;
    case NC_INT:
    case NC_UINT: return 32;
    case NC_INT64:
    case NC_UINT64: return 64;
    default: return 0;
  }
}

/// It orders the types, with floating ones above all integers.
int width_of(nc_type type) {
  if (type == NC_DOUBLE) return 200;
  return type == NC_FLOAT ? 100 : bits_of(type);
}

/// The decimal that a single-precision attribute stands for: 0.001 rather than 0.00100000004749745.
double as_decimal(double value, nc_type type) {
  return type == NC_FLOAT ? parse_plain<double>(fmt::format("{}", static_cast<float>(value))).value_or(value)
                          : value;
}

double decimal_attribute(const Variable& variable, const char* attribute, double fallback) {
  const std::vector<double> values = variable.numbers(attribute);
  return values.empty() ? fallback : as_decimal(values[0], variable.type_of(attribute));
}

}  // namespace

Packing::Packing(const Variable& variable)
    : type_(variable.type),
      scale_(decimal_attribute(variable, "scale_factor", 1)),
      offset_(decimal_attribute(variable, "add_offset", 0)),
      is_unsigned_(lowercase(variable.text("_Unsigned")) == "true"),
      missing_(variable.numbers("_FillValue")),
      stored_bounds_{.lower = -HUGE_VAL, .upper = HUGE_VAL},
      unpacked_bounds_(stored_bounds_) {
  if (bits_of(type_) > 0 && (is_unsigned_ || lowercase(variable.text("_Unsigned")) == "false"))
    wrap_ = std::ldexp(1, bits_of(type_));
  if (missing_.empty()) missing_.push_back(default_fill(type_));
  std::ranges::copy(variable.numbers("missing_value"), std::back_inserter(missing_));
  for (double& code : missing_) code = type_ == NC_FLOAT ? static_cast<float>(code) : with_its_sign(code);

  if (variable.numbers("valid_range").size() == 2) {
    read_bound(variable, "valid_range", 0, &Bounds::lower);
    read_bound(variable, "valid_range", 1, &Bounds::upper);
  }
  read_bound(variable, "valid_min", 0, &Bounds::lower);
  read_bound(variable, "valid_max", 0, &Bounds::upper);
}

/// By netCDF-Java's rule, a bound of the packing's own type, if that is wider than the data's, is unpacked.
void Packing::read_bound(const Variable& variable, const char* attribute, std::size_t position,
                         double Bounds::* side) {
  const std::vector<double> values = variable.numbers(attribute);
  if (values.empty()) return;
  const double bound = values[position];
  const int type = variable.type_of(attribute);
  const int packing =
      std::max(width_of(variable.type_of("scale_factor")), width_of(variable.type_of("add_offset")));
  if (width_of(type) == packing && packing > width_of(type_)) {
    const double rounding = 1e-3 * std::abs(scale_) * (bits_of(type_) > 0 ? 1 : 1e-4 * std::abs(bound));
    unpacked_bounds_.*side = as_decimal(bound, type) + (side == &Bounds::lower ? -rounding : rounding);
  } else {
    stored_bounds_.*side = type_ == NC_FLOAT ? static_cast<float>(bound) : with_its_sign(bound);
  }
}

double Packing::with_its_sign(double stored) const {
  if (is_unsigned_) return stored < 0 ? stored + wrap_ : stored;
  return stored >= wrap_ / 2 ? stored - wrap_ : stored;
}

bool Packing::is_single() const {
  return type_ == NC_FLOAT && scale_ == 1 && offset_ == 0;
}

void Packing::unpack(std::span<double> values) const {
  // Dividing by 1000 gives a value such as 35.0 exactly, which matters at a threshold; multiplying by 0.001
  // may not.
  const double steps = std::round(1 / scale_);
  const bool divides = std::abs(steps * scale_ - 1) < 1e-15;
  const auto is_outside = [](double value, Bounds bounds) {
    return value < bounds.lower || value > bounds.upper;
  };
  for (double& value : values) {
    const double stored = with_its_sign(value);
    value = divides ? (stored + offset_ * steps) / steps : stored * scale_ + offset_;
    if (contains(missing_, stored) || is_outside(stored, stored_bounds_) ||
        is_outside(value, unpacked_bounds_))
      value = NAN;
  }
}

}  // namespace brink::io::netcdf
