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

/// Gives every rank all ranks' shares, with their intervals.
void gather(const SiteResults& share, const Intervals& intervals, const std::vector<std::string>& outputs,
            const Communicator& ranks, Emulation& result) {
  std::vector<double> sd;
  std::vector<double> lower;
  std::vector<double> upper;
  for (std::size_t k = 0; k < share.mean.size(); ++k) {
    const double scale = share.scale[k];
    sd.push_back(intervals.sd * scale);
    lower.push_back(share.mean[k] - intervals.half_width * scale);
    upper.push_back(share.mean[k] + intervals.half_width * scale);
  }
  result.failed_fits = static_cast<Index>(ranks.sum(static_cast<double>(share.failed_fits)));
  result.theta.values = ranks.concatenate(share.theta);
  const std::vector<double> designs =
      ranks.concatenate(std::vector<double>(share.designs.begin(), share.designs.end()));
  result.designs.assign(designs.begin(), designs.end());
  result.mean = {.names = outputs, .values = ranks.concatenate(share.mean)};
  result.sd = {.names = outputs, .values = ranks.concatenate(sd)};
  result.lower = {.names = outputs, .values = ranks.concatenate(lower)};
  result.upper = {.names = outputs, .values = ranks.concatenate(upper)};
  result.cpu_share = ranks.sum(static_cast<double>(share.sites_of_helper)) /
                     static_cast<double>(std::max<Index>(result.mean.rows(), 1));
  if (!all_finite(result.lower.values) || !all_finite(result.upper.values)) {
    throw NumericalError("a prediction overflowed; rescale the outputs or raise the nugget");
  }
}

void require_sites_for(const Table& inputs, const Table& sites) {
  require(sites.columns() == inputs.columns(), "the sites have {} inputs, and the training rows {}",
          sites.columns(), inputs.columns());
  require_measurable(sites, "the sites");
}

void add_warnings(const EmulatorSettings& asked, const Table& sites, const Execution& execution,
                  Emulation& result) {
  const EmulatorSettings& used = result.settings;
  if (used.size < asked.size && used.method != DesignMethod::exact) {
    result.warnings.push_back(
        fmt::format("there are only {} training rows, so each design has them all", used.size));
  }
  if (asked.nugget && asked.nugget != used.nugget) {
    result.warnings.push_back(fmt::format("the nugget was raised to {:g}, the least that is numerically safe",
                                          used.nugget.value_or(0)));
  }
  if (used.method == DesignMethod::mspe && execution.device == Device::gpu) {
    result.warnings.emplace_back("method mspe has no GPU code, so it ran on the CPU");
  }
  if (used.method == DesignMethod::exact && execution.cpu_helps)
    result.warnings.emplace_back("the exact GP does not share its sites between devices; method alc does");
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

struct Emulator::Fitted {
  InputBox box;  ///< around the inputs
  Table inputs;
  Table outputs;
  std::vector<Index> given_rows;  ///< of each, if repeated ones were dropped
  EmulatorSettings asked;
  std::unique_ptr<TrainedModel> model;
};

Emulator::Emulator(Table inputs, Table outputs, const EmulatorSettings& settings,
                   const Execution& execution) {
  EmulatorSettings resolved = resolve(settings, inputs);
  require(outputs.rows() == inputs.rows(), "there are {} rows of inputs but {} of outputs", inputs.rows(),
          outputs.rows());
  require(all_finite(outputs.values), "the outputs must be finite");
  std::vector<Index> given_rows;
  if (settings.preprocess == Preprocess::automatic) {
    if (std::vector<Index> kept = informative_rows(inputs, outputs); std::ssize(kept) < inputs.rows()) {
      inputs = inputs.select_rows(kept);
      outputs = outputs.select_rows(kept);
      resolved = resolve(settings, inputs);
      given_rows = std::move(kept);
    }
  }

  Execution own = execution;
  if (resolved.method == DesignMethod::mspe) own.device = Device::cpu;
  require_memory(
      own.device, memory_needed(inputs, outputs, resolved, own.device), "the emulator",
      resolved.method == DesignMethod::exact ? "use method alc" : "use fewer candidates or a smaller design",
      execution.ranks);
  fitted_ = std::make_shared<Fitted>(Fitted{.box = InputBox(inputs),
                                            .inputs = std::move(inputs),
                                            .outputs = std::move(outputs),
                                            .given_rows = std::move(given_rows),
                                            .asked = settings});
  execution.ranks.together([&] {
    fitted_->model = std::make_unique<TrainedModel>(fitted_->inputs, fitted_->outputs, resolved, own);
  });
}

const EmulatorSettings& Emulator::settings() const {
  return fitted_->model->settings();
}

Emulation Emulator::predict(const Table& sites, const Execution& execution) const {
  require_sites_for(fitted_->inputs, sites);
  TrainedModel& model = *fitted_->model;
  Emulation result{.settings = model.settings(),
                   .theta = {.names = theta_names(fitted_->inputs, model.settings())},
                   .interval_factors = model.interval_factors(),
                   .held_out = model.held_out()};
  SiteResults share;
  execution.ranks.together([&] { share = model.predict(sites, execution, result.warnings); });
  gather(share, Intervals(model.degrees_of_freedom()), fitted_->outputs.names, execution.ranks, result);
  if (!fitted_->given_rows.empty()) {
    for (Index& row : result.designs) row = fitted_->given_rows[row];
  }
  add_warnings(fitted_->asked, sites, execution, result);
  fitted_->box.warn_of_far_sites(sites, result.warnings);
  return result;
}

Emulation emulate(const Table& inputs, const Table& outputs, const Table& sites,
                  const EmulatorSettings& settings, const Execution& execution) {
  require_sites_for(inputs, sites);  // before the long fit
  return Emulator(inputs, outputs, settings, execution).predict(sites, execution);
}

}  // namespace brink
