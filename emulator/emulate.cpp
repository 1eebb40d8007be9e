#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <cmath>

#include "brink/emulator.hpp"
#include "emulator/fit/cross_validation.hpp"
#include "emulator/fit/preprocess.hpp"
#include "emulator/input_box.hpp"
#include "emulator/intervals.hpp"
#include "emulator/local_gp.hpp"
#include "emulator/site_solver.hpp"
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

/// Fills in the result's settings and factors, and solves this rank's sites.
SiteResults solve_share(const Table& inputs, const Table& outputs, const Table& sites, Device device,
                        const Execution& execution, Emulation& result) {
  const EmulatorSettings asked = result.settings;
  const NeighbourTree tree = complete_settings(inputs, outputs, result.settings);
  const auto queue = make_queue(device);
  LocalGp model(inputs, outputs, tree, result.settings, *queue);
  result.interval_factors.assign(outputs.columns(), 1);
  if (asked.preprocess == Preprocess::automatic) {
    const CrossValidation validation(inputs, outputs, asked);
    if (asked.input_scales.empty()) validation.retune_weak_inputs(model, result.settings, !asked.nugget);
    result.interval_factors = validation.interval_factors(model);
  }

  const auto share = execution.ranks.share_of(sites.rows());
  SiteRequest request{
      .sites = std::span(sites.values).subspan(share.first * sites.columns(), share.count * sites.columns()),
      .wants_designs = result.settings.save_designs};
  request.on_progress = [&](double fraction) { execution.report("emulating", fraction); };
  return model.solve(request);
}

void predict(const Table& inputs, const Table& outputs, const Table& sites, const Execution& execution,
             Emulation& result) {
  const Communicator& ranks = execution.ranks;
  const Device device = result.settings.method == DesignMethod::mspe ? Device::cpu : execution.device;
  require_memory(device, memory_needed(inputs, outputs, result.settings, device), "the emulator",
                 "use fewer candidates or a smaller design", ranks);
  SiteResults share;
  ranks.together([&] { share = solve_share(inputs, outputs, sites, device, execution, result); });
  result.failed_fits = static_cast<Index>(ranks.sum(static_cast<double>(share.failed_fits)));
  result.theta = {.names = theta_names(inputs, result.settings), .values = ranks.concatenate(share.theta)};
  const std::vector<double> designs =
      ranks.concatenate(std::vector<double>(share.designs.begin(), share.designs.end()));
  result.designs.assign(designs.begin(), designs.end());

  result.mean = result.lower =
      result.upper = {.names = outputs.names, .values = ranks.concatenate(share.mean)};
  result.sd = {.names = outputs.names, .values = ranks.concatenate(share.scale)};
  const Intervals intervals(result.settings.size);
  for (Index site = 0, count = sites.rows(); site < count; ++site) {
    for (Index o = 0; o < outputs.columns(); ++o) {
      const double scale = result.interval_factors[o] * result.sd.at(site, o);
      result.sd.at(site, o) = intervals.sd * scale;
      result.lower.at(site, o) -= intervals.half_width * scale;
      result.upper.at(site, o) += intervals.half_width * scale;
    }
  }
  if (!all_finite(result.lower.values) || !all_finite(result.upper.values)) {
    throw NumericalError("a prediction overflowed; rescale the outputs or raise the nugget");
  }
}

void add_warnings(const EmulatorSettings& asked, const Table& sites, Device device, Emulation& result) {
  const EmulatorSettings& used = result.settings;
  if (used.size < asked.size) {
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
  constexpr double batch_bytes = 3e8;
  // A GPU works on fewer sites at a time when its memory is short.
  const double at_a_time = device == Device::gpu ? 2 : omp_get_max_threads();
  const auto data = static_cast<double>(2 * inputs.values.size() + outputs.values.size()) * sizeof(double);
  return data + (device == Device::gpu ? batch_bytes : 0) +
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
