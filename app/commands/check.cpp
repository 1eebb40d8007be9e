#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/case_file.hpp"
#include "app/case_start.hpp"
#include "app/commands/commands.hpp"
#include "app/emulator_job.hpp"
#include "app/names.hpp"
#include "app/regions_job.hpp"
#include "platform/devices.hpp"

namespace brink::app {
namespace {

// Each of these validates its kind of job, and returns the bytes that it needs on the device.

double check_case(io::Job& job, Invocation& /*invocation*/) {
  const Case checked = read_case(job);
  const Problem& problem = checked.problem;
  if (problem.grid.size() <= 1'000'000) start_simulation(job, problem, {});  // tries the initial state
  return checked.study ? memory_needed(problem, *checked.study) : memory_needed(problem);
}

double check_emulator_job(io::Job& job, Invocation& invocation) {
  if (predicts_fields(job)) {
    const RunSet runs = read_field_emulator_job(job).train;
    return static_cast<double>(runs.fields.size() * runs.fields.front().size() * sizeof(double));
  }
  const EmulatorJob checked = read_emulator_job(job, invocation.warner());
  return memory_needed(checked.train.inputs, checked.train.outputs,
                       resolve(checked.settings, checked.train.inputs), invocation.execution().device);
}

double check_regions_job(io::Job& job, Invocation& invocation) {
  RegionsJob checked = read_regions_job(job, invocation.warner());
  checked.problem.simulation.process_grid.reset();  // the memory is that of one rank alone
  if (checked.is_exact) return static_cast<double>(checked.problem.observations.size() * sizeof(double));
  return memory_needed(checked.problem, invocation.execution());
}

double check_coverage_job(io::Job& job, Invocation& /*invocation*/) {
  const CoverageJob checked = read_coverage_job(job);
  return memory_needed(checked.problem, checked.experiment);
}

struct Kind {
  const char* name;
  io::Words keys;
  double (*check)(io::Job&, Invocation&);
};

}  // namespace

void check(Invocation& invocation) {
  io::Job job(invocation.document());
  const std::vector<Kind> kinds{
      {.name = "case", .keys = case_keys(), .check = check_case},
      {.name = "emulator job", .keys = emulator_job_keys(), .check = check_emulator_job},
      {.name = "regions job", .keys = regions_job_keys(), .check = check_regions_job},
      {.name = "coverage job", .keys = coverage_job_keys(), .check = check_coverage_job}};
  // Counting keys still finds the kind when one of them is misspelt.
  const Kind& kind = *std::ranges::max_element(kinds, {}, [&](const Kind& candidate) {
    return std::ranges::count_if(candidate.keys, [&](const std::string& key) { return job[key].present(); });
  });
  const double bytes = kind.check(job, invocation);

  // With the remarks as comments, the output is itself a job file.
  const Device device = invocation.execution().device;
  invocation.print(to_text(job.resolved()));
  invocation.print(
      fmt::format("# A valid {}. It needs about {:.3g} GB of memory on the {}, where {:.3g} GB is free.",
                  kind.name, bytes / 1e9, device == Device::gpu ? "GPU" : "CPU", free_memory(device) / 1e9));
  if (bytes > free_memory(device)) invocation.warn("the job does not fit in this machine's memory");
}

}  // namespace brink::app
