#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "app/commands/commands.hpp"
#include "app/emulator_job.hpp"
#include "app/predictions.hpp"
#include "io/csv_writer.hpp"
#include "io/vtk.hpp"
#include "platform/portable.hpp"

namespace brink::app {
namespace {

void write_predictions(Invocation& invocation, const Sites& sites, const Emulation& result) {
  io::Arrays arrays;
  for (Index output = 0; output < result.mean.columns(); ++output) {
    std::ranges::move(prediction_arrays(result.mean.names[output], {.mean = result.mean.column(output),
                                                                    .sd = result.sd.column(output),
                                                                    .lower = result.lower.column(output),
                                                                    .upper = result.upper.column(output)}),
                      std::back_inserter(arrays));
  }
  for (Index t = 0; t < result.theta.columns(); ++t) {
    arrays.push_back({.name = result.theta.names[t], .values = result.theta.column(t)});
  }
  io::write_csv(invocation.output("predictions.csv"), sites.points, arrays);
  if (sites.grid)
    io::write_vtk_image(invocation.output("predictions.vti"), *sites.grid, sites.on_grid(std::move(arrays)));
}

void write_designs(Invocation& invocation, const DataSource& train, const Emulation& result) {
  Table table;
  for (int i = 1; i <= result.settings.size; ++i) table.names.push_back(fmt::format("i{}", i));
  for (const Index row : result.designs) table.values.push_back(static_cast<double>(train.file_rows[row]));
  io::write_csv(invocation.output("designs.csv"), table);
}

io::Json score(Invocation& invocation, const Table& truth, const Emulation& result) {
  io::Json scores = io::Json::object();
  for (Index column = 0; column < truth.columns(); ++column) {
    const std::string& name = truth.names[column];
    const Index output = std::ranges::find(result.mean.names, name) - result.mean.names.begin();
    double known = 0;
    double squared_error = 0;
    double covered = 0;
    for (Index site = 0; site < truth.rows(); ++site) {
      const double value = truth.at(site, column);
      if (std::isnan(value)) continue;
      ++known;
      squared_error += square(result.mean.at(site, output) - value);
      if (result.lower.at(site, output) <= value && value <= result.upper.at(site, output)) ++covered;
    }
    if (known == 0) continue;
    const double rmse = std::sqrt(squared_error / known);
    scores[name] = {{"rmse", rmse}, {"coverage", covered / known}};
    invocation.print(fmt::format("{}: RMSE {:.4g}; the 95% intervals cover {:.1f}% of {} known values.", name,
                                 rmse, 100 * covered / known, known));
  }
  return scores;
}

void emulate_sites(io::Job& job, Invocation& invocation) {
  EmulatorJob task;
  invocation.ranks().together([&] { task = read_emulator_job(job, invocation.warner()); });
  invocation.begin();
  const Emulation result = invocation.compute([&] {
    return brink::emulate(task.train.inputs, task.train.outputs, task.sites.points, task.settings,
                          invocation.execution());
  });
  std::ranges::for_each(result.warnings, invocation.warner());
  if (task.settings.method == DesignMethod::mspe) invocation.note_cpu_only();
  record_choices(job["emulator"], result.settings);

  invocation.ranks().on_root([&] {
    write_predictions(invocation, task.sites, result);
    if (task.settings.save_designs) write_designs(invocation, task.train, result);
  });
  invocation.print(
      fmt::format("Predicted {} sites from {} rows.", task.sites.points.rows(), task.train.inputs.rows()));
  io::Json results{{"sites", task.sites.points.rows()}, {"failed_fits", result.failed_fits}};
  for (Index o = 0; o < result.mean.columns(); ++o)
    results["interval_factors"][result.mean.names[o]] = result.interval_factors[o];
  if (const io::Json scores = score(invocation, task.sites.truth, result); !scores.empty())
    results["scores"] = scores;
  invocation.finish(job.resolved(), results);
}

/// This is quick, so the root does it alone.
void emulate_whole_fields(io::Job& job, Invocation& invocation) {
  FieldEmulatorJob task;
  invocation.ranks().on_root([&] { task = read_field_emulator_job(job); });
  invocation.begin();
  invocation.ranks().on_root([&] {
    const RunSet& runs = task.train;
    const FieldEmulation result = invocation.compute([&] {
      return emulate_fields(runs.parameters, runs.fields, task.sites, task.design_size,
                            invocation.execution());
    });
    std::ranges::for_each(result.warnings, invocation.warner());
    write_predicted_fields(invocation, runs.variable, runs.cells, task.sites, result.fields);
    invocation.print(fmt::format("Predicted {} at {} parameter values from {} runs.", runs.variable,
                                 task.sites.rows(), runs.fields.size()));
    invocation.finish(job.resolved(), {{"sites", task.sites.rows()},
                                       {"runs", runs.fields.size()},
                                       {"input_scales", result.input_scales},
                                       {"nugget", result.nugget},
                                       {"interval_factors", {{runs.variable, result.interval_factor}}}});
  });
}

}  // namespace

void emulate(Invocation& invocation) {
  io::Job job(invocation.document());
  (predicts_fields(job) ? emulate_whole_fields : emulate_sites)(job, invocation);
}

}  // namespace brink::app
