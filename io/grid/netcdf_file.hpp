#pragma once

#include <span>
#include <string>
#include <vector>

#include "brink/table.hpp"
#include "io/files.hpp"
#include "io/spelling.hpp"

namespace brink::io {

/// An open NetCDF file. Every complaint is an InputError that names it.
class NetcdfFile {
 public:
  struct Dimension {
    std::string name;
    std::size_t length = 0;
  };

  explicit NetcdfFile(const Path& path);
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;
  ~NetcdfFile();

  [[nodiscard]] const std::string& origin() const { return origin_; }
  /// A variable is known by its position in this list.
  [[nodiscard]] Words variables() const;
  /// The slowest first.
  [[nodiscard]] std::vector<Dimension> dimensions(int variable) const;
  /// Empty if there is no such attribute.
  [[nodiscard]] std::string text(int variable, const char* attribute) const;
  /// A box of values, unpacked, with NaN for a missing one.
  [[nodiscard]] std::vector<double> read(int variable, std::span<const std::size_t> start,
                                         std::span<const std::size_t> count) const;

 private:
  void check(int status) const;
  [[nodiscard]] std::vector<double> numbers(int variable, const char* attribute) const;
  [[nodiscard]] double decimal(int variable, const char* attribute, double fallback) const;
  void mask(int variable, std::vector<double>& values) const;
  void require_whole(const Path& path) const;

  std::string origin_;
  int id_ = -1;
};

}  // namespace brink::io
