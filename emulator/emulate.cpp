#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <cmath>

#include "brink/emulator.hpp"
#include "emulator/fit/preprocess.hpp"
#include "emulator/input_box.hpp"
#include "emulator/intervals.hpp"
#include "emulator/site_solver.hpp"
#include "emulator/trained_model.hpp"
#include "platform/device/devices.hpp"
#include "platform/require.hpp"

namespace brink {
namespace {

using namespace emulator;

std::vector<std::string> theta_names(const Table& inputs, const EmulatorSettings& settings) {
  if (settings.theta.size() == 1) return {"theta"};
  std::vector<std::string> names = inputs.names;
  for (std::string& name : names) name.insert(0, "theta_");
  return names;
}

void predict(const Table& inputs, const Table& outputs, const Table& sites, const Execution& execution,
             Emulation& result) {
  const Communicator& ranks = execution.ranks;
  Execution own = execution;
  if (result.settings.method == DesignMethod::mspe) own.device = Device::cpu;
  const double bytes = memory_needed(inputs, outputs, result.settings, own.device);
  require_memory(own.device, bytes, "the emulator",
                 result.settings.method == DesignMethod::exact ? "use method alc"
                                                               : "use fewer candidates or a smaller design",
                 ranks);
  SiteResults share;
  std::vector<double> sd;
  std::vector<double> lower;
  std::vector<double> upper;
  ranks.together([&] {
    const TrainedModel model(inputs, outputs, result.settings, own);
    result.settings = model.settings();
    result.interval_factors = model.interval_factors();
    share = model.predict(sites, own, result.warnings);
    const Intervals intervals(model.degrees_of_freedom());
    for (std::size_t k = 0; k < share.mean.size(); ++k) {
      const double scale = share.scale[k];
      sd.push_back(intervals.sd * scale);
      lower.push_back(share.mean[k] - intervals.half_width * scale);
      upper.push_back(share.mean[k] + intervals.half_width * scale);
    }
  });
  result.failed_fits = static_cast<Index>(ranks.sum(static_cast<double>(share.failed_fits)));
  result.theta = {.names = theta_names(inputs, result.settings), .values = ranks.concatenate(share.theta)};
  const std::vector<double> designs =
      ranks.concatenate(std::vector<double>(share.designs.begin(), share.designs.end()));
  result.designs.assign(designs.begin(), designs.end());
  result.mean = {.names = outputs.names, .values = ranks.concatenate(share.mean)};
  result.sd = {.names = outputs.names, .values = ranks.concatenate(sd)};
  result.lower = {.names = outputs.names, .values = ranks.concatenate(lower)};
  result.upper = {.names = outputs.names, .values = ranks.concatenate(upper)};
  if (!all_finite(result.lower.values) || !all_finite(result.upper.values)) {
    throw NumericalError("a prediction overflowed; rescale the outputs or raise the nugget");
  }
}

void add_warnings(const EmulatorSettings& asked, const Table& sites, Device device, Emulation& result) {
  const EmulatorSettings& used = result.settings;
  if (used.size < asked.size && used.method != DesignMethod::exact) {
    result.warnings.push_back(
        fmt::format("there are only {} training rows, so each design has them all", used.size));
  }
  if (asked.nugget && asked.nugget != used.nugget) {
    result.warnings.push_back(fmt::format("the nugget was raised to {:g}, the least that is numerically safe",
                                          used.nugget.value_or(0)));
  }
  if (used.method == DesignMethod::mspe && device == Device::gpu) {
    result.warnings.emplace_back("method mspe has no GPU code, so it ran on the CPU");
  }
  if (result.failed_fits > 0) {
    result.warnings.push_back(fmt::format(
        "the fit failed at {} of {} sites, which kept their starting theta or got a larger nugget",
        result.failed_fits, sites.rows()));
  }
}

}  // namespace

double memory_needed(const Table& inputs, const Table& outputs, const EmulatorSettings& settings,
                     Device device) {
  const double exact_bytes = ExactGp::bytes_needed(inputs.rows(), outputs.columns());
  if (settings.method == DesignMethod::exact) return exact_bytes;
  constexpr double batch_bytes = 3e8;
  // A GPU works on fewer sites at a time when its memory is short.
  const double at_a_time = device == Device::gpu ? 2 : omp_get_max_threads();
  const auto data = static_cast<double>(2 * inputs.values.size() + outputs.values.size()) * sizeof(double);
  return (may_choose_exact(inputs, settings) ? exact_bytes : 0) + data +
         (device == Device::gpu ? batch_bytes : 0) +
         at_a_time * scratch_per_site(describe_model(inputs, outputs, settings));
}

Emulation emulate(const Table& inputs, const Table& outputs, const Table& sites,
                  const EmulatorSettings& settings, const Execution& execution) {
  Emulation result{.settings = resolve(settings, inputs)};
  require(outputs.rows() == inputs.rows(), "there are {} rows of inputs but {} of outputs", inputs.rows(),
          outputs.rows());
  require(sites.columns() == inputs.columns(), "the sites have {} inputs, and the training rows {}",
          sites.columns(), inputs.columns());
  require(all_finite(outputs.values), "the outputs must be finite");
  require_measurable(sites, "the sites");

  std::vector<Index> kept;
  if (settings.preprocess == Preprocess::automatic) kept = informative_rows(inputs, outputs);
  if (kept.empty() || std::ssize(kept) == inputs.rows()) {
    predict(inputs, outputs, sites, execution, result);
  } else {
    const Table distinct = inputs.select_rows(kept);
    result.settings = resolve(settings, distinct);
    predict(distinct, outputs.select_rows(kept), sites, execution, result);
    for (Index& row : result.designs) row = kept[row];
  }
  add_warnings(settings, sites, execution.device, result);
  InputBox(inputs).warn_of_far_sites(sites, result.warnings);
  return result;
}

}  // namespace brink
