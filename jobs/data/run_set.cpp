#include "jobs/data/run_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "jobs/data/column_choice.hpp"
#include "jobs/data/file_keys.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

/// Something that each run's file records, and that the emulator takes to be the same in all.
class SharedValue {
 public:
  template <class ValueOf>
  SharedValue(const std::vector<RunRecord>& records, const ValueOf& value_of) {
    std::map<std::string, Index> counts;
    for (const RunRecord& record : records) ++counts[values_.emplace_back(value_of(record))];
    usual_ = *std::ranges::max_element(values_, {}, [&](const std::string& value) { return counts[value]; });
    usual_count_ = counts[usual_];
  }

  [[nodiscard]] bool differs() const { return usual_count_ < std::ssize(values_); }

  /// As is a setting that several of the listed parameters go into.
  [[nodiscard]] bool is_mostly_distinct() const {
    return 2 * std::set(values_.begin(), values_.end()).size() > values_.size() + 1;
  }

  /// Whether it changes exactly when one of the listed parameters does, and if it is a number, always the
  /// same way.
  [[nodiscard]] bool follows_one_of(const Table& listed) const {
    for (Index c = 0; c < listed.columns(); ++c) {
      std::multimap<double, std::string> ordered;
      for (Index run = 0; run < listed.rows(); ++run) ordered.emplace(listed.at(run, c), values_[run]);
      std::set<bool> rises;
      const auto departs = [&](const auto& a, const auto& b) {
        if (a.first != b.first)
          rises.insert(io::parse_plain<double>(a.second) < io::parse_plain<double>(b.second));
        return (a.first == b.first) != (a.second == b.second) || rises.size() > 1;
      };
      if (std::ranges::adjacent_find(ordered, departs) == ordered.end()) return true;
    }
    return false;
  }

  [[nodiscard]] std::string odd_files(const std::vector<DataFile>& files, bool with_values) const {
    io::Words odd;
    for (std::size_t run = 0; run < files.size(); ++run) {
      if (values_[run] != usual_)
        odd.push_back((with_values ? values_[run] + " in " : "") + files[run].name());
    }
    return io::abridge(odd, 3);
  }

  [[nodiscard]] std::string warning(const std::string& what, const std::vector<DataFile>& files) const {
    return fmt::format("{} is {} in {} of the {} runs, but {}; the emulator knows only the listed parameters",
                       what, usual_, usual_count_, files.size(), odd_files(files, true));
  }

 private:
  io::Words values_;
  std::string usual_;
  Index usual_count_ = 0;
};

void warn_of_unlike_runs(const std::vector<DataFile>& files, const std::vector<RunRecord>& records,
                         const Table& listed, const Warn& warn) {
  if (const SharedValue time(records, std::mem_fn(&RunRecord::time));
      time.differs() && !time.follows_one_of(listed))
    warn(time.warning("the time", files));
  if (const SharedValue study(records, std::mem_fn(&RunRecord::members_share)); study.differs())
    warn(fmt::format("the runs are not all members of one study; the others are {}",
                     study.odd_files(files, false)));

  std::set<std::string> parameters;
  std::set<std::string> keys;
  for (const RunRecord& record : records) {
    for (const auto& parameter : record.parameters) parameters.insert(parameter.first);
    for (const auto& setting : record.settings) keys.insert(setting.first);
  }
  for (const std::string& name : parameters) {
    const SharedValue parameter(records, [&](const RunRecord& record) {
      return record.parameters.contains(name) ? fmt::format("{}", record.parameters.at(name)) : "absent";
    });
    if (parameter.differs() && !parameter.follows_one_of(listed))
      warn(parameter.warning("the parameter " + name, files));
  }
  for (const std::string& key : keys) {
    const SharedValue setting(records,
                              [&](const RunRecord& record) { return value_in(record.settings, key); });
    if (setting.differs() && !setting.is_mostly_distinct() && !setting.follows_one_of(listed))
      warn(setting.warning(key, files));
  }
}

}  // namespace

RunSet read_run_set(const io::Entry& entry, const Attachments& attachments, const Communicator& ranks,
                    const Warn& warn) {
  entry.allow({"files", "variable", "parameters", "window"});
  const io::Entry files = entry["files"];
  const std::vector<DataFile> found = DataFile::matching(files, attachments);
  if (found.size() < 3)
    files.fail(fmt::format("the emulator needs at least 3 runs, and this matches {}", found.size()));
  RunSet runs{.variable = entry["variable"].text(), .parameters = {.names = read_names(entry["parameters"])}};
  if (runs.parameters.names.empty()) entry["parameters"].fail("name at least one");
  std::vector<RunRecord> records;
  for (const DataFile& file : found) {
    entry.blame([&] {
      const RunRecord& record = records.emplace_back(file.run_record());
      for (const std::string& name : runs.parameters.names)
        runs.parameters.values.push_back(choose(record.parameters, name, "parameter", file.name()));
    });
    if (!ranks.is_root() && !runs.fields.empty()) continue;
    io::Raster field = read_raster(entry, file, warn);
    if (!all_finite(field.values)) files.fail(file.name() + " has cells without a value");
    if (runs.fields.empty()) runs.cells = Sites::of(field, runs.variable);
    if (field.grid != runs.cells.grid) {
      files.fail(fmt::format("{} has another grid than {}", file.name(), found.front().name()));
    }
    runs.fields.push_back(std::move(field.values));
  }
  warn_of_unlike_runs(found, records, runs.parameters, warn);
  return runs;
}

Table read_parameter_values(const io::Entry& entry, const io::Words& names) {
  Table values{.names = names};
  for (const io::Entry& item : entry.items()) {
    item.allow_names(names);
    for (const std::string& name : names) values.values.push_back(item[name].number(io::any_number));
  }
  return values;
}

}  // namespace brink::jobs
