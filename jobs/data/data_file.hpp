// What a job's `file` or `files` names. This is the one place that knows which formats there are.
#pragma once

#include <fmt/format.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "brink/by_name.hpp"
#include "io/config/entry.hpp"
#include "io/netcdf/reader.hpp"
#include "io/table/input_table.hpp"
#include "jobs/flow/stored_case.hpp"

namespace brink::jobs {

/// Data in memory that stand in for a file: a table, some fields or a dataset.
struct Attachment {
  Columns table;
  ByName<Field> fields;
  Dataset dataset;
  ByName<double> parameters;

  /// Throws InputError, under its name, unless the sizes agree and no name is repeated.
  void validate(const std::string& name) const;
};

using Attachments = std::map<std::string, std::shared_ptr<const Attachment>>;

/// What a file says of the run that made it.
struct RunRecord {
  ByName<double> parameters;
  std::string time;           ///< of its fields, as text; empty if it does not say
  std::string members_share;  ///< if it is a study's member
  FlowSettings settings;      ///< if it is a snapshot
};

/// An attachment if one has that name, or else a file. It must not outlive the attachments.
class DataFile {
 public:
  static DataFile named_by(const io::Entry& file, const Attachments& attachments);
  /// Of a name in a table, which starts from that table's folder.
  [[nodiscard]] DataFile listed(const std::string& name, const Attachments& attachments) const;
  /// In order of name. Files count only if no attachment matches.
  static std::vector<DataFile> matching(const io::Entry& pattern, const Attachments& attachments);

  [[nodiscard]] std::string name() const { return path_.string(); }
  [[nodiscard]] bool is_attached() const { return attachment_ != nullptr; }
  /// Or else a table. It fails at the entry for a format that cannot be read.
  [[nodiscard]] bool holds_fields(const io::Entry& file) const;

  // These throw InputError.
  [[nodiscard]] io::InputTable table(const io::TableFormat& format) const;
  [[nodiscard]] io::Raster field(const std::string& variable, const io::Slice& slice,
                                 const io::Window& window, const Warn& warn) const;
  [[nodiscard]] RunRecord run_record() const;

 private:
  explicit DataFile(io::Path path, const Attachment* attachment = nullptr)
      : path_(std::move(path)), attachment_(attachment) {}

  io::Path path_;
  const Attachment* attachment_;
};

/// Throws InputError, naming the origin, if there is none of that name.
template <class T>
const T& choose(const ByName<T>& among, const std::string& name, const char* what,
                const std::string& origin) {
  if (among.contains(name)) return among.at(name);
  throw InputError(fmt::format("{} has no {} '{}'{}", origin, what, name,
                               among.empty() ? "" : "; " + io::suggest(name, among.names())));
}

}  // namespace brink::jobs
