// Brink's HDF5 files. A field is a dataset with x varying fastest and the dimension scales /x, /y and /z.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "brink/communicator.hpp"
#include "brink/field.hpp"
#include "io/files.hpp"
#include "io/named_array.hpp"
#include "io/spelling.hpp"

namespace brink::io {

/// Of every file that Brink writes.
inline constexpr Index format_version = 1;

struct Attribute {
  std::string name;
  std::variant<Index, double, std::string> value;
};

struct Metadata {
  std::vector<Attribute> attributes;  ///< of the root, besides format_version
  std::vector<Attribute> parameters;  ///< of the group /parameters
};

void write_hdf5(const Path& path, const Grid& grid, const Arrays& fields, const Metadata& metadata);

/// One file from every rank's block. Collective.
void write_hdf5(const Path& path, const Grid& grid, const Block& block, const Arrays& fields,
                const Metadata& metadata, const Communicator& ranks);

/// For scattered points: each array, and each coordinate in /x, /y and /z, is a plain list.
void write_hdf5(const Path& path, const Table& points, const Arrays& arrays, const Metadata& metadata);

namespace hdf5 {
class Handle;
}

/// Reads one of these files. Every complaint is an InputError that names it.
class Hdf5File {
 public:
  explicit Hdf5File(const Path& path);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  [[nodiscard]] bool has_field(const std::string& variable) const;
  [[nodiscard]] Grid grid_of(const std::string& variable) const;
  /// Fills the field's block.
  void read(const std::string& variable, Field& field) const;

  /// These are about the root's attributes.
  [[nodiscard]] bool has_number(const char* name) const;
  [[nodiscard]] double number(const char* name) const;
  /// An attribute of /parameters.
  [[nodiscard]] double parameter(const std::string& name) const;

 private:
  template <class Work>
  auto guarded(const Work& work) const;

  std::string origin_;
  std::unique_ptr<hdf5::Handle> file_;
  Words fields_;
};

Field read_hdf5_field(const Path& path, const std::string& variable);

}  // namespace brink::io
