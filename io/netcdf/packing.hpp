#pragma once

#include <span>
#include <vector>

#include "io/netcdf/file.hpp"

namespace brink::io::netcdf {

/// What a variable's stored numbers mean, by the attributes of the CF conventions.
class Packing {
 public:
  explicit Packing(const Variable& variable);

  /// A missing value becomes NaN.
  void unpack(std::span<double> values) const;
  /// Whether the values are single-precision numbers, as they stand.
  [[nodiscard]] bool is_single() const;

 private:
  /// Valid values lie between them.
  struct Bounds {
    double lower;
    double upper;
  };

  void read_bound(const Variable& variable, const char* attribute, std::size_t position,
                  double Bounds::* side);
  [[nodiscard]] double with_its_sign(double stored) const;

  int type_;
  double scale_;
  double offset_;
  double wrap_ = 0;  ///< 2 to the number of bits, if _Unsigned says otherwise than the type
  bool is_unsigned_;
  std::vector<double> missing_;
  Bounds stored_bounds_;
  Bounds unpacked_bounds_;
};

}  // namespace brink::io::netcdf
