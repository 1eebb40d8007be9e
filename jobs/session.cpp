#include "jobs/session.hpp"

#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <thread>
#include <utility>

#include "io/grid/hdf5.hpp"
#include "jobs/names.hpp"
#include "platform/contains.hpp"
#include "platform/device/gpu_survey.hpp"
#include "platform/require.hpp"
#include "solver/bursts/burst_start.hpp"

namespace brink::jobs {
namespace {

/// Ranks that are not bound to cores would otherwise each start a thread on every core.
int default_threads(const Communicator& ranks) {
  const int share = std::max(1, static_cast<int>(std::thread::hardware_concurrency()) / ranks.node_size());
  return std::getenv("OMP_NUM_THREADS") != nullptr ? omp_get_max_threads()
                                                   : std::min(omp_get_max_threads(), share);
}

Device choose_device(const JobOptions& options) {
  const Communicator& ranks = options.ranks;
  if (options.device ? options.device == Device::cpu : ranks.min(gpu_available() ? 1 : 0) == 0)
    return Device::cpu;
  ranks.together([&] { choose_gpu(ranks); });  // this also keeps its start-up out of seconds.compute
  return Device::gpu;
}

}  // namespace

Session::Threads::Threads(const JobOptions& options) : before_(omp_get_max_threads()) {
  require(options.threads >= 0 && options.threads <= JobOptions::most_threads,
          "threads must be from 0 to {}, not {}", JobOptions::most_threads, options.threads);
  omp_set_num_threads(options.threads > 0 ? options.threads : default_threads(options.ranks));
}

Session::Threads::~Threads() {
  omp_set_num_threads(before_);
}

Session::Session(std::string command, const Input& input, const JobOptions& options)
    : threads_(options),
      call_(std::make_shared<const Call>(
          Call{.command = std::move(command),
               .job_name = input.document.file.stem().string(),
               .ranks = options.ranks,
               .folder = options.folder != nullptr ? options.folder->recorder_->folder() : io::Path()})),
      attachments_(&input.attachments),
      observer_(options.observer),
      recorder_(options.folder != nullptr ? options.folder->recorder_.get() : nullptr),
      keeps_arrays_(options.keep_arrays),
      execution_{.device = choose_device(options), .ranks = options.ranks, .cpu_helps = options.cpu_helps} {
  require(!options.cpu_helps || (call_->command == "emulate" && execution_.device == Device::gpu),
          "the CPU and a GPU share the work of emulate alone, and that needs a GPU");
  if (const std::string obstacle = options.device ? "" : GpuSurvey::here().obstacle(); !obstacle.empty())
    warn("this runs on the CPU, because " + obstacle);
  execution_.on_progress = [this](std::string_view task, double fraction) {
    report(task, fraction);
    if (is_asked_to_stop()) throw Cancelled();
  };
}

void Session::stop_if_asked() {
  // A run pauses instead, and a benchmark ends only between its parts.
  if (ranks().size() == 1 && call_->command != "run" && call_->command != "bench" && is_asked_to_stop())
    throw Cancelled();
}

void Session::pass_on_observer_error() const {
  if (observer_error_) std::rethrow_exception(observer_error_);
}

void Session::tell(const std::function<void(Observer&)>& call) {
  if (observer_ == nullptr || observer_error_) return;
  try {
    call(*observer_);
  } catch (...) {
    observer_error_ = std::current_exception();
    stops_ = true;
  }
}

void Session::report(std::string_view task, double fraction) {
  tell([&](Observer& observer) { observer.on_progress(task, fraction); });
}

bool Session::is_asked_to_stop() {
  tell([&](Observer& observer) { stops_ = stops_ || observer.should_stop(); });
  return stops_;
}

Execution Session::pausing_execution() {
  Execution pausing = execution_;
  pausing.on_progress = [this](std::string_view task, double fraction) {
    report(task, fraction);
    // There is no state to keep yet.
    if (task == solver::BurstStart::task && is_asked_to_stop()) throw Cancelled();
  };
  pausing.should_pause = [this] { return is_asked_to_stop(); };
  return pausing;
}

bool Session::should_stop() {
  return ranks().max(is_asked_to_stop() ? 1 : 0) > 0;
}

void Session::note_inputs(const std::vector<io::Path>& files) {
  inputs_ = identify_inputs(files, *attachments_, ranks());
}

void Session::begin(const std::vector<io::Path>& files, std::shared_ptr<const RunPlan> plan) {
  note_inputs(files);
  if (recorder_ != nullptr) recorder_->begin(call_, std::move(plan));
}

void Session::note(const std::string& message) {
  tell([&](Observer& observer) { observer.on_note(message); });
}

void Session::warn(const std::string& message, Severity severity) {
  if (contains(warnings_, message)) return;
  warnings_.push_back(message);
  if (severity == Severity::grave) grave_warnings_.push_back(message);
  tell([&](Observer& observer) { observer.on_warning(message); });
}

Warn Session::warner(Severity severity) {
  return [this, severity](const std::string& message) { warn(message, severity); };
}

JobResult Session::finish(const Tree& settings, const Tree& own_keys, Findings::OfCommand found) const {
  Tree summary{{"format_version", io::format_version},
               {"version", version()},
               {"command", call_->command},
               {"device", io::name_of(device_names, execution_.device)},
               {"ranks", ranks().size()},
               {"warnings", warnings_},
               {"grave_warnings", grave_warnings_},
               {"seconds", {{"total", stopwatch_.seconds()}, {"compute", compute_seconds_}}}};
  summary.merge(own_keys);
  summary["options"] = options_;
  summary["inputs"] = inputs_;
  summary["settings"] = settings;
  JobResult result{.summary = std::move(summary), .warnings = warnings_};
  std::visit(
      [&](const auto& findings) {
        if constexpr (requires { findings.add_arrays(result); }) {
          if (keeps_arrays_) findings.add_arrays(result);
        }
      },
      found);
  result.findings = std::make_shared<const Findings>(Findings{.call = call_, .of_command = std::move(found)});
  return result;
}

}  // namespace brink::jobs
