// What the NetCDF library says of a file, or a Dataset of itself. Every complaint is an InputError that names
// it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "brink/dataset.hpp"
#include "io/files.hpp"
#include "io/spelling.hpp"

namespace brink::io::netcdf {

struct Dimension {
  int id = 0;  ///< the same in every group
  std::string name;
  std::size_t length = 0;
};

/// It is valid while its file is open.
struct Variable {
  std::string origin;
  int group = 0;
  int id = 0;
  std::string folder;  ///< its group's path, such as "ocean/", or empty
  std::string name;
  int type = 0;
  std::vector<Dimension> dimensions;     ///< the slowest first
  const Dataset::Array* held = nullptr;  ///< if it is in memory

  [[nodiscard]] std::string path() const { return folder + name; }
  [[nodiscard]] bool is_numeric() const;

  // These are about attributes, and are empty or NC_NAT if there is none of that name.
  [[nodiscard]] std::string text(const char* attribute) const;
  [[nodiscard]] std::vector<double> numbers(const char* attribute) const;
  [[nodiscard]] int type_of(const char* attribute) const;
  [[nodiscard]] Words attribute_names() const;

  /// A box of values, as they are stored.
  [[nodiscard]] std::vector<double> read(std::span<const std::size_t> start,
                                         std::span<const std::size_t> count) const;
  /// All its strings, or rows of characters.
  [[nodiscard]] Words labels() const;
};

class File {
 public:
  explicit File(const Path& path);
  /// The dataset must outlive it.
  File(const Dataset& dataset, std::string origin);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] const std::string& origin() const { return origin_; }
  /// Of every group.
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  /// By its path from that group or from one above it, or else by its name if no other has that. Null if
  /// there is none.
  [[nodiscard]] const Variable* find(const std::string& name, std::string folder = {}) const;

 private:
  void list(int group, const std::string& folder);

  std::string origin_;
  int id_ = -1;
  std::vector<Variable> variables_;
};

/// Throws unless the library's status is success.
void check(int status, const std::string& origin);

}  // namespace brink::io::netcdf
