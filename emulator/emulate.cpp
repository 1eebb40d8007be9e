#include <boost/math/distributions/students_t.hpp>
#include <omp.h>

#include <algorithm>
#include <cmath>

#include "brink/emulator.hpp"
#include "emulator/local_gp.hpp"
#include "emulator/workspace.hpp"
#include "platform/require.hpp"

namespace brink {
namespace {

std::vector<std::string> theta_names(const Table& inputs, const EmulatorSettings& settings) {
  if (settings.theta.size() == 1) return {"theta"};
  std::vector<std::string> names = inputs.names;
  for (std::string& name : names) name.insert(0, "theta_");
  return names;
}

void append(Emulation& result, const emulator::SiteResults& batch) {
  const double n = batch.design_size;
  const double sd_per_scale = std::sqrt(n / (n - 2));
  const double half_width_per_scale = quantile(boost::math::students_t(n), 0.975);
  for (std::size_t k = 0; k < batch.mean.size(); ++k) {
    result.mean.values.push_back(batch.mean[k]);
    result.sd.values.push_back(sd_per_scale * batch.scale[k]);
    result.lower.values.push_back(batch.mean[k] - half_width_per_scale * batch.scale[k]);
    result.upper.values.push_back(batch.mean[k] + half_width_per_scale * batch.scale[k]);
  }
  result.theta.values.insert(result.theta.values.end(), batch.theta.begin(), batch.theta.end());
  if (result.settings.save_designs) {
    result.designs.insert(result.designs.end(), batch.designs.begin(), batch.designs.end());
  }
}

}  // namespace

double memory_needed(const Table& inputs, const Table& outputs, const EmulatorSettings& settings,
                     Device device) {
  using namespace emulator;
  const Model model = describe_model(inputs, outputs, settings);
  // A GPU works on fewer sites at a time when its memory is short.
  const Index workspaces = device == Device::gpu ? 2 : omp_get_max_threads();
  const Index doubles = std::ssize(inputs.values) + std::ssize(outputs.values) +
                        workspaces * (size_of<SearchSpace>(model) + size_of<DesignSpace>(model));
  return static_cast<double>(doubles) * sizeof(double);
}

Emulation emulate(const Table& inputs, const Table& outputs, const Table& sites,
                  const EmulatorSettings& settings, const Execution& execution) {
  Emulation result{.settings = resolve(settings, inputs)};
  require(outputs.rows() == inputs.rows(), "there are {} rows of inputs but {} of outputs", inputs.rows(),
          outputs.rows());
  require(sites.columns() == inputs.columns(), "the sites have {} inputs, and the training rows {}",
          sites.columns(), inputs.columns());
  require(all_finite(outputs.values) && all_finite(sites.values), "the outputs and sites must be finite");
  result.mean.names = result.sd.names = result.lower.names = result.upper.names = outputs.names;
  result.theta.names = theta_names(inputs, result.settings);

  require_memory(execution.device, memory_needed(inputs, outputs, result.settings, execution.device),
                 "the emulator", "use fewer candidates or a smaller design");
  const auto queue = make_queue(execution.device);
  const emulator::LocalGp model(inputs, outputs, result.settings, *queue);
  for (Index first = 0; first < sites.rows(); first += model.batch_size()) {
    const Index count = std::min(model.batch_size(), sites.rows() - first);
    const auto batch = std::span(sites.values).subspan(first * sites.columns(), count * sites.columns());
    append(result, model.solve(batch, emulator::Factors::discard));
    execution.report("emulating", static_cast<double>(first + count) / static_cast<double>(sites.rows()));
  }
  if (!all_finite(result.mean.values) || !all_finite(result.sd.values)) {
    throw NumericalError("a prediction overflowed; rescale the outputs or raise the nugget");
  }
  return result;
}

}  // namespace brink
