#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "app/commands/commands.hpp"
#include "app/emulator_job.hpp"
#include "io/csv.hpp"
#include "io/vtk.hpp"
#include "platform/portable.hpp"

namespace brink::app {
namespace {

void write_predictions(const Invocation& invocation, const Sites& sites, const Emulation& result) {
  io::Arrays arrays;
  for (Index output = 0; output < result.mean.columns(); ++output) {
    const std::string& name = result.mean.names[output];
    arrays.push_back({.name = name + "_mean", .values = result.mean.column(output)});
    arrays.push_back({.name = name + "_sd", .values = result.sd.column(output)});
    arrays.push_back({.name = name + "_lower", .values = result.lower.column(output)});
    arrays.push_back({.name = name + "_upper", .values = result.upper.column(output)});
  }
  for (Index t = 0; t < result.theta.columns(); ++t) {
    arrays.push_back({.name = result.theta.names[t], .values = result.theta.column(t)});
  }
  io::write_csv(invocation.output("predictions.csv"), sites.points, arrays);
  if (sites.grid) io::write_vtk_image(invocation.output("predictions.vti"), *sites.grid, arrays);
}

void write_designs(const Invocation& invocation, const DataSource& train, const Emulation& result) {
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

}  // namespace

void emulate(Invocation& invocation) {
  io::Job job(invocation.document());
  const EmulatorJob task = read_emulator_job(job, invocation.warner());
  invocation.begin();
  const Emulation result = invocation.compute([&] {
    return brink::emulate(task.train.inputs, task.train.outputs, task.sites.points, task.settings,
                          invocation.execution());
  });

  write_predictions(invocation, task.sites, result);
  if (task.settings.save_designs) write_designs(invocation, task.train, result);
  invocation.print(
      fmt::format("Predicted {} sites from {} rows.", task.sites.points.rows(), task.train.inputs.rows()));
  io::Json results{{"sites", task.sites.points.rows()}};
  if (const io::Json scores = score(invocation, task.sites.truth, result); !scores.empty())
    results["scores"] = scores;
  invocation.finish(job.resolved(), results);
}

}  // namespace brink::app
