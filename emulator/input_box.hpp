#pragma once

#include <string>
#include <vector>

#include "brink/table.hpp"

namespace brink::emulator {

/// Throws InputError unless squared distances among such points are sure to be finite.
void require_measurable(const Table& points, const char* name);

/// The smallest box around some rows.
struct InputBox {
  std::vector<std::string> names;
  std::vector<double> lower;
  std::vector<double> upper;

  explicit InputBox(const Table& inputs);

  [[nodiscard]] std::vector<double> widths() const;
  /// Adds a warning if any site lies outside by more than a quarter of the box's width.
  void warn_of_far_sites(const Table& sites, std::vector<std::string>& warnings) const;
};

}  // namespace brink::emulator
