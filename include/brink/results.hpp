// What a job returns, and how that becomes text, a report or a folder. docs/commands.md lists the contents.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "brink/by_name.hpp"
#include "brink/dataset.hpp"
#include "brink/field.hpp"
#include "brink/observers.hpp"
#include "brink/tree.hpp"

namespace brink {
namespace jobs {
struct Findings;
class Recorder;
class Session;
}  // namespace jobs

/// Every rank gets all of it, except that a run's fields cover only that rank's block.
struct JobResult {
  Tree summary;  ///< As in summary.json, but with NaN and infinity as numbers.
  std::vector<std::string> warnings;
  ByName<Field> fields;    ///< The datasets of final.h5, regions.vti or predictions.vti.
  ByName<Columns> tables;  ///< The CSV files, each under its name without the ending.
  /// What the functions below need besides. Its contents are private.
  std::shared_ptr<const jobs::Findings> findings;
};

/// The lines that the program prints.
std::string to_text(const JobResult& result);

/// The page that is saved as report.html; empty for a command that has none.
std::string to_html(const JobResult& result);

/// What is saved as regions.nc or predictions.nc, with a study's limits as NAME/inner and so on. It has no
/// arrays unless the job's fields came from NetCDF or a Dataset.
Dataset to_dataset(const JobResult& result);

/// Writes a run's last state as a file that `initial.file` can name. It reads only the summary, and the
/// fields' blocks and values, so those may be copies from another process. The run must have had one rank.
void save_state(const JobResult& run, const std::filesystem::path& file);

/// A folder of results, as the program writes it. It replaces the same command's earlier results there once
/// the new ones are whole, and deletes nothing else.
///
/// Given to a job as JobOptions::folder, it also keeps what a result does not hold: every snapshot of a run,
/// and the members of a study, which a later study reuses. If it is then destroyed or given another job
/// before save(), the earlier results come back, unless a run has restarted or written a snapshot: they then
/// stay in a subfolder. Do not change the working folder in between.
class ResultFolder {
 public:
  /// The observer, which must outlive this, gets the warnings about files. They go into summary.json too.
  explicit ResultFolder(std::filesystem::path path, Observer* observer = nullptr);
  ResultFolder(const ResultFolder&) = delete;
  ResultFolder& operator=(const ResultFolder&) = delete;
  ~ResultFolder();

  /// Writes the result as the job returned it. Collective over the ranks that ran the job.
  void save(const JobResult& result);
  /// The newest HDF5 snapshot, from which a run can go on; empty if none was written.
  [[nodiscard]] std::filesystem::path last_snapshot() const;

 private:
  friend class jobs::Session;
  std::unique_ptr<jobs::Recorder> recorder_;
};

inline void save(const JobResult& result, const std::filesystem::path& folder) {
  ResultFolder(folder).save(result);
}

}  // namespace brink
