#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/command_line.hpp"
#include "app/output_folder.hpp"
#include "app/progress.hpp"
#include "brink/communicator.hpp"
#include "brink/execution.hpp"
#include "io/job.hpp"
#include "io/report.hpp"
#include "platform/stopwatch.hpp"

namespace brink::app {

/// What every command needs: its options and job, the device, the user's terminal and the summary.
class Invocation {
 public:
  Invocation(const Options& options, const Communicator& world);
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;
  /// If the command has failed, its earlier results return, as far as its rules say.
  ~Invocation();

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const io::Document& document() const { return document_; }
  [[nodiscard]] const Execution& execution() const { return execution_; }
  /// Those that share the command. Only their root prints, warns and summarises.
  [[nodiscard]] const Communicator& ranks() const { return execution_.ranks; }

  /// For a method that has no GPU code.
  void note_cpu_only() { execution_.device = Device::cpu; }

  /// Call once the job is known to be valid, and before the work. It creates the output folder, and sets
  /// aside the command's earlier results there, but for those that stay.
  void begin(const OutputFolder::Rules& rules = {});
  /// The path of a file that is about to be written. The root must ask for each.
  io::Path output(const io::Path& name);

  /// Does the work, and counts its time as seconds.compute.
  template <class Work>
  decltype(auto) compute(const Work& work) {
    const Timing timing{.total = &compute_seconds_};
    return work();
  }
  [[nodiscard]] double compute_seconds() const { return compute_seconds_; }

  void print(const std::string& line);
  void print_table(const std::vector<io::Words>& rows);
  void warn(const std::string& message);
  auto warner() {
    return [this](const std::string& message) { warn(message); };
  }

  /// A report that opens with the warnings so far.
  [[nodiscard]] io::Report start_report(const std::string& title) const;
  void write_report(io::Report& report, const io::Json& settings);

  /// Writes summary.json, with the command's own results after the common keys.
  void finish(const io::Json& settings, const io::Json& results);

 private:
  struct Timing {
    double* total;
    Stopwatch stopwatch;
    ~Timing() { *total += stopwatch.seconds(); }
  };

  Stopwatch stopwatch_;
  Options options_;
  int world_size_;
  io::Document document_;
  ProgressDisplay progress_;
  Execution execution_;
  std::optional<OutputFolder> folder_;  ///< on the root, from begin() to finish()
  std::vector<std::string> warnings_;
  double compute_seconds_ = 0;
};

/// As indented text. A name that is not valid UTF-8 does not make it fail.
std::string to_text(const io::Json& json);

}  // namespace brink::app
