#include "app/emulator_job.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/names.hpp"

namespace brink::app {
namespace {

using io::Entry;

void read_theta(const Entry& entry, Index inputs, EmulatorSettings& settings) {
  if (const Entry theta = entry["theta"]; !theta.is_auto()) {
    settings.theta = theta.numbers(io::positive);
    if (settings.theta.size() > 1 && std::ssize(settings.theta) != inputs) {
      theta.fail(fmt::format("give one number, or one for each of the {} inputs", inputs));
    }
  }
  if (const Entry bounds = entry["theta_bounds"]; !bounds.is_auto()) {
    const std::vector<double> ends = bounds.numbers(io::positive);
    if (ends.size() != 2 || ends[0] > ends[1]) bounds.fail("write [lower, upper]");
    settings.theta_bounds = {.lower = ends[0], .upper = ends[1]};
  }
  if (const Entry prior = entry["theta_prior"]; !prior.is_auto()) {
    prior.allow({"shape", "rate"});
    settings.theta_prior = {.shape = prior["shape"].number(io::positive),
                            .rate = prior["rate"].number(io::not_negative)};
  }
}

EmulatorSettings read_settings(const Entry& entry, Index inputs) {
  entry.allow({"preprocess", "method", "start", "size", "candidates", "theta", "theta_bounds", "theta_prior",
               "nugget", "fit", "stages", "save_designs"});
  entry["preprocess"].word({"none"}, "none");
  EmulatorSettings settings;
  settings.method = entry["method"].choice(design_method_names, settings.method);
  settings.size = static_cast<int>(entry["size"].count(3, settings.size, 4096));
  settings.start =
      static_cast<int>(entry["start"].count(1, std::min(settings.start, settings.size), settings.size));
  const Index fewest_candidates = settings.method == DesignMethod::nn ? 1 : settings.size;
  settings.candidates = static_cast<int>(
      entry["candidates"].count(fewest_candidates, std::max(settings.candidates, settings.size), 10'000'000));
  read_theta(entry, inputs, settings);
  if (!entry["nugget"].is_auto()) settings.nugget = entry["nugget"].number(io::not_negative);
  settings.fit = entry["fit"].choice(theta_fit_names, settings.fit);
  settings.stages = static_cast<int>(entry["stages"].count(1, settings.stages, 100));
  settings.save_designs = entry["save_designs"].flag(settings.save_designs);
  return settings;
}

void record_choices(const Entry& entry, const EmulatorSettings& settings) {
  const ThetaBounds bounds = settings.theta_bounds.value_or(ThetaBounds{});
  const ThetaPrior prior = settings.theta_prior.value_or(ThetaPrior{});
  entry["start"].record(settings.start);
  entry["size"].record(settings.size);
  entry["candidates"].record(settings.candidates);
  entry["theta"].record(settings.theta.size() == 1 ? io::Json(settings.theta.front())
                                                   : io::Json(settings.theta));
  entry["theta_bounds"].record({bounds.lower, bounds.upper});
  entry["theta_prior"].record({{"shape", prior.shape}, {"rate", prior.rate}});
  entry["nugget"].record(settings.nugget.value_or(0));
}

}  // namespace

io::Words emulator_job_keys() {
  return {"train", "sites", "emulator"};
}

EmulatorJob read_emulator_job(io::Job& job, const Warn& warn) {
  job.root().allow(emulator_job_keys());
  EmulatorJob result{.train = read_data_source(job["train"], warn)};
  result.sites = read_sites(job["sites"], result.train);
  const EmulatorSettings asked = read_settings(job["emulator"], result.train.inputs.columns());
  result.settings = job["train"].blame([&] { return resolve(asked, result.train.inputs); });
  record_choices(job["emulator"], result.settings);

  if (result.settings.size < asked.size) {
    warn(fmt::format("there are only {} training rows, so each design has them all", result.settings.size));
  }
  if (asked.nugget && asked.nugget != result.settings.nugget) {
    warn(fmt::format("the nugget was raised to {:g}, the least that is numerically safe",
                     result.settings.nugget.value_or(0)));
  }
  return result;
}

}  // namespace brink::app
