#include <algorithm>

#include "brink/emulator.hpp"
#include "emulator/fields/field_emulator.hpp"
#include "emulator/input_box.hpp"
#include "platform/device/devices.hpp"
#include "platform/require.hpp"

namespace brink {

FieldEmulation emulate_fields(const Table& parameters, std::span<const std::vector<double>> fields,
                              const Table& sites, int design_size, const Execution& execution) {
  return emulate_fields(parameters, fields, sites, DesignMethod::alc, design_size, execution);
}

FieldEmulation emulate_fields(const Table& parameters, std::span<const std::vector<double>> fields,
                              const Table& sites, DesignMethod method, int design_size,
                              const Execution& execution) {
  require(method != DesignMethod::nn && method != DesignMethod::mspe,
          "whole fields take method auto, exact or alc");
  require(method != DesignMethod::exact || fields.size() <= EmulatorSettings::largest_size,
          "method exact takes at most {} whole fields; use alc", EmulatorSettings::largest_size);
  require(parameters.rows() == std::ssize(fields), "there are {} rows of parameters for {} fields",
          parameters.rows(), fields.size());
  require(fields.size() >= 3, "the emulator needs at least 3 fields, and has {}", fields.size());
  require(sites.columns() == parameters.columns(), "the sites have {} parameters, and the fields {}",
          sites.columns(), parameters.columns());
  emulator::require_measurable(parameters, "the parameters");
  emulator::require_measurable(sites, "the sites");
  for (const std::vector<double>& field : fields) {
    require(!field.empty() && field.size() == fields.front().size(), "all fields must have the same cells");
    require(all_finite(field), "the fields must be finite");
  }
  require_memory(execution.device,
                 static_cast<double>(2 * fields.size() * fields.front().size() * sizeof(double)),
                 "emulating these fields", "use fewer of them, or a window");

  const auto queue = make_queue(execution.device);
  const auto blas = make_blas(*queue);
  const emulator::FieldEmulator emulator(parameters, fields, *blas,
                                         {.method = method, .design_size = design_size});
  const emulator::RunWeights& model = emulator.largest_part();
  FieldEmulation result{.input_scales = model.fit().input_scales,
                        .nugget = model.fit().nugget,
                        .interval_factor = model.interval_factor(),
                        .method = model.method(),
                        .held_out = model.held_out()};
  for (Index site = 0; site < sites.rows(); ++site) {
    result.fields.push_back(emulator.predict(sites.row(site)));
    execution.report("emulating", static_cast<double>(site + 1) / static_cast<double>(sites.rows()));
  }
  emulator::InputBox(parameters).warn_of_far_sites(sites, result.warnings);
  return result;
}

}  // namespace brink
