#include "app/invocation.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <thread>
#include <utility>

#include "app/names.hpp"
#include "io/hdf5.hpp"
#include "platform/contains.hpp"

namespace brink::app {

namespace {

/// Ranks that are not bound to cores would otherwise each start a thread on every core.
int default_threads(const Communicator& ranks) {
  const int share = std::max(1, static_cast<int>(std::thread::hardware_concurrency()) / ranks.node_size());
  return std::getenv("OMP_NUM_THREADS") != nullptr ? omp_get_max_threads()
                                                   : std::min(omp_get_max_threads(), share);
}

}  // namespace

Invocation::Invocation(const Options& options, const Communicator& world)
    : options_(options), world_size_(world.size()) {
  if (options.uses_all_ranks) execution_.ranks = world;
  ranks().together([&] {
    if (options.command_name == "bench") return;
    document_ = io::Document::load(options.file);
    for (const std::string& assignment : options.assignments) document_.set(assignment);
  });
  omp_set_num_threads(options.threads > 0 ? options.threads : default_threads(ranks()));

  if (options.device == "gpu" || (options.device == "auto" && ranks().min(gpu_available() ? 1 : 0) == 1)) {
    execution_.device = Device::gpu;
    ranks().together([&] { choose_gpu(ranks()); });  // this also keeps its start-up out of seconds.compute
  }
  if (!options.quiet && ranks().is_root()) {
    execution_.on_progress = [this](std::string_view task, double fraction) {
      progress_.show(task, fraction);
    };
  }
  if (world_size_ > ranks().size()) {
    warn(fmt::format("this command computes on one rank; the other {} are idle", world_size_ - 1));
  }
}

Invocation::~Invocation() {
  try {
    if (folder_) folder_->abandon();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "brink: warning: earlier results stay in a subfolder: %s\n", error.what());
  }
}

void Invocation::begin(const OutputFolder::Rules& rules) {
  ranks().on_root([&] { folder_.emplace(options_.output, options_.command_name, rules); });
}

io::Path Invocation::output(const io::Path& name) {
  if (const io::Path renamed = folder_ ? folder_->claim(name) : io::Path(); !renamed.empty()) {
    warn(fmt::format("{} was there already and is not Brink's, so it is now {}", name.string(),
                     renamed.string()));
  }
  return options_.output / name;
}

void Invocation::print(const std::string& line) {
  if (!ranks().is_root()) return;
  progress_.clear();
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

void Invocation::print_table(const std::vector<io::Words>& rows) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = 0;
    for (const io::Words& row : rows) width = std::max(width, row[column].size());
    for (std::size_t n = 0; n < rows.size(); ++n) lines[n] += fmt::format("  {:>{}}", rows[n][column], width);
  }
  for (const std::string& line : lines) print(line);
}

void Invocation::warn(const std::string& message) {
  if (!ranks().is_root() || contains(warnings_, message)) return;
  progress_.clear();
  fmt::print(stderr, "brink: warning: {}\n", message);
  warnings_.push_back(message);
}

io::Report Invocation::start_report(const std::string& title) const {
  io::Report report(fmt::format("{}: {}", title, options_.file.stem().string()));
  for (const std::string& warning : warnings_) report.warning(warning);
  return report;
}

void Invocation::write_report(io::Report& report, const io::Json& settings) {
  report.heading("Settings");
  report.listing(to_text(settings));
  report.write(output("report.html"));
}

void Invocation::finish(const io::Json& settings, const io::Json& results) {
  if (!ranks().is_root()) return;
  const std::string device = io::name_of(device_names, execution_.device);
  io::Json summary{{"format_version", io::format_version},
                   {"command", options_.command_name},
                   {"device", device},
                   {"ranks", world_size_},
                   {"warnings", warnings_},
                   {"seconds", {{"total", stopwatch_.seconds()}, {"compute", compute_seconds_}}}};
  summary.update(results, true);
  summary["settings"] = settings;
  io::write_text(output("summary.json"), to_text(summary) + "\n");
  if (const std::optional<OutputFolder> folder = std::exchange(folder_, std::nullopt)) folder->commit();
  print(fmt::format("Computed in {:.3g} s on the {}. The results are in {}", compute_seconds_,
                    execution_.device == Device::gpu ? "GPU" : "CPU", options_.output.string()));
}

std::string to_text(const io::Json& json) {
  return json.dump(2, ' ', false, io::Json::error_handler_t::replace);
}

}  // namespace brink::app
