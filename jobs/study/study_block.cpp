#include "jobs/study/study_block.hpp"

#include "jobs/data/run_set.hpp"
#include "jobs/names.hpp"
#include "jobs/shared_blocks.hpp"

namespace brink::jobs {
namespace {

using io::Entry;
using Kind = Distribution::Kind;

Distribution read_distribution(const Entry& parameter) {
  const io::Words kinds{"uniform", "normal", "lognormal"};
  parameter.allow(kinds);
  const Entry entry = parameter.one_of(kinds);
  Distribution distribution;
  if (entry.key() == "uniform") {
    entry.allow({"lower", "upper"});
  } else if (entry.key() == "normal") {
    entry.allow({"mean", "sd", "lower", "upper"});
    distribution = {.kind = Kind::normal,
                    .centre = entry["mean"].number(io::any_number),
                    .spread = entry["sd"].number(io::positive)};
  } else {
    entry.allow({"median", "log_sd", "lower", "upper"});
    distribution = {.kind = Kind::lognormal,
                    .centre = entry["median"].number(io::positive),
                    .spread = entry["log_sd"].number(io::positive)};
  }
  const bool needs_bounds = distribution.kind == Kind::uniform;
  if (needs_bounds || entry["lower"].present()) distribution.lower = entry["lower"].number(io::any_number);
  if (needs_bounds || entry["upper"].present()) distribution.upper = entry["upper"].number(io::any_number);
  entry.blame([&] { validate(distribution); });
  return distribution;
}

}  // namespace

StudySettings read_study(io::JobReader& job) {
  const Entry entry = job["study"];
  entry.allow({"uncertain", "runs", "validation_runs", "quantity", "seed", "regions", "predict"});
  io::Words parameters;
  for (const Entry& parameter : job["parameters"].members()) parameters.push_back(parameter.key());
  entry["uncertain"].allow(parameters);

  StudySettings settings;
  for (const Entry& parameter : entry["uncertain"].members()) {
    settings.uncertain.push_back({.name = parameter.key(), .distribution = read_distribution(parameter)});
  }
  if (settings.uncertain.empty()) entry["uncertain"].fail("give at least one parameter a distribution");
  constexpr Index most_runs = 1'000'000;
  settings.runs = entry["runs"].count(1, settings.runs, most_runs);
  settings.validation_runs = entry["validation_runs"].count(0, settings.validation_runs, most_runs);
  settings.quantity = entry["quantity"].choice(quantity_names);
  settings.seed = read_seed(entry["seed"], settings.seed);
  settings.regions = read_region_settings(entry["regions"], settings.regions);
  entry["runs"].blame([&] { validate(settings); });  // all else has been checked above
  if (entry["predict"].present()) {
    io::Words names;
    for (const UncertainParameter& parameter : settings.uncertain) names.push_back(parameter.name);
    settings.predict = read_parameter_values(entry["predict"], names);
    entry["predict"].blame([&] { validate(settings); });
  }
  return settings;
}

}  // namespace brink::jobs
