#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "brink/job.hpp"
#include "brink/warning.hpp"
#include "io/config/job_reader.hpp"
#include "io/warn.hpp"
#include "jobs/findings.hpp"
#include "jobs/input.hpp"
#include "jobs/recorder.hpp"
#include "platform/stop_point.hpp"
#include "platform/stopwatch.hpp"

namespace brink::jobs {

/// A grave warning says that the result is unfit to act on.
enum class Severity { ordinary, grave };

inline Severity severity_of(const Warning& warning) {
  return warning.is_grave() ? Severity::grave : Severity::ordinary;
}

/// What every command needs while it runs: the device, the observers, the warnings and the clock.
class Session {
 public:
  /// The input must outlive it. Collective.
  Session(std::string command, const Input& input, const JobOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Does a command's whole work. If the observer has thrown on the way, which stops the job, so does this.
  template <class Command>
  auto carry_out(const Command& command) {
    try {
      const StopCheck check([this] { stop_if_asked(); });
      auto result = command();
      ranks().together([this] { pass_on_observer_error(); });
      return result;
    } catch (const Cancelled&) {
      pass_on_observer_error();
      throw;
    }
  }

  /// Its progress throws Cancelled if the observer asks to stop.
  [[nodiscard]] const Execution& execution() const { return execution_; }
  /// For a Simulation, which pauses instead.
  [[nodiscard]] Execution pausing_execution();
  [[nodiscard]] const Communicator& ranks() const { return execution_.ranks; }
  /// On any rank. Collective.
  [[nodiscard]] bool should_stop();
  [[nodiscard]] bool keeps_arrays() const { return keeps_arrays_; }
  /// Null unless the caller gave a folder.
  [[nodiscard]] Recorder* recorder() const { return recorder_; }

  /// For a method that has no GPU code.
  void note_cpu_only() { execution_.device = Device::cpu; }

  /// Takes the checksums of the files and the attachments, for the summary. Collective.
  void note_inputs(const std::vector<io::Path>& files);
  /// The same, and opens any folder. Call it once the job is known to be valid, and before the work.
  /// Collective.
  void begin(const std::vector<io::Path>& files, std::shared_ptr<const RunPlan> plan = {});
  /// An option that the job's settings lack, and that the same results need, as the program spells it.
  void note_option(const std::string& option, const std::string& value) { options_[option] = value; }

  /// Does the work, and counts its time as seconds.compute.
  template <class Work>
  decltype(auto) compute(const Work& work) {
    const Timing timing{.total = &compute_seconds_};
    return work();
  }
  [[nodiscard]] double compute_seconds() const { return compute_seconds_; }

  void note(const std::string& message);
  void warn(const std::string& message, Severity severity = Severity::ordinary);
  Warn warner(Severity severity = Severity::ordinary);

  /// The result, with any arrays that the findings add. In the summary, the command's own keys follow the
  /// common ones.
  [[nodiscard]] JobResult finish(const Tree& settings, const Tree& own_keys, Findings::OfCommand found) const;

 private:
  struct Timing {
    double* total;
    Stopwatch stopwatch;
    ~Timing() { *total += stopwatch.seconds(); }
  };

  /// Sets OpenMP's thread count while it lives.
  class Threads {
   public:
    explicit Threads(const JobOptions& options);
    Threads(const Threads&) = delete;
    Threads& operator=(const Threads&) = delete;
    ~Threads();

   private:
    int before_;
  };

  /// Holds back what the observer throws, because other ranks may be waiting for this one.
  void tell(const std::function<void(Observer&)>& call);
  void report(std::string_view task, double fraction);
  /// On this rank. Once true, it stays so.
  bool is_asked_to_stop();
  void stop_if_asked();
  void pass_on_observer_error() const;

  Stopwatch stopwatch_;
  Threads threads_;
  std::shared_ptr<const Call> call_;
  const Attachments* attachments_;
  Tree inputs_ = Tree::list();
  Tree options_ = Tree::map();
  Observer* observer_;
  std::exception_ptr observer_error_;
  bool stops_ = false;
  Recorder* recorder_;
  bool keeps_arrays_;
  Execution execution_;
  std::vector<std::string> warnings_;
  std::vector<std::string> grave_warnings_;
  double compute_seconds_ = 0;
};

}  // namespace brink::jobs
