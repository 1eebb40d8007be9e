// What a job's `file` or `files` names. This is the one place that knows which formats there are.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "brink/by_name.hpp"
#include "io/config/entry.hpp"
#include "io/grid/netcdf.hpp"
#include "io/table/input_table.hpp"

namespace brink::jobs {

/// Data in memory that stand in for a file: a table, or else some fields.
struct Attachment {
  Table table;
  ByName<Field> fields;
  ByName<double> parameters;

  /// Throws InputError, under its name, unless the sizes agree and no name is repeated.
  void validate(const std::string& name) const;
};

using Attachments = std::map<std::string, std::shared_ptr<const Attachment>>;

/// An attachment if one has that name, or else a file. It must not outlive the attachments.
class DataFile {
 public:
  static DataFile named_by(const io::Entry& file, const Attachments& attachments);
  /// In order of name. Files count only if no attachment matches.
  static std::vector<DataFile> matching(const io::Entry& pattern, const Attachments& attachments);

  [[nodiscard]] std::string name() const { return path_.string(); }
  /// Or else a table. It fails at the entry for a format that cannot be read.
  [[nodiscard]] bool holds_fields(const io::Entry& file) const;

  // These throw InputError.
  [[nodiscard]] io::InputTable table() const;
  [[nodiscard]] io::Raster field(const std::string& variable, const io::Slice& slice) const;
  /// The values that a run was made with.
  [[nodiscard]] std::vector<double> parameters(const io::Words& names) const;

 private:
  explicit DataFile(io::Path path, const Attachment* attachment = nullptr)
      : path_(std::move(path)), attachment_(attachment) {}

  io::Path path_;
  const Attachment* attachment_;
};

}  // namespace brink::jobs
