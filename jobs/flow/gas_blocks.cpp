#include "jobs/flow/gas_blocks.hpp"

#include <fmt/format.h>

#include "io/config/job_reader.hpp"
#include "jobs/names.hpp"
#include "platform/contains.hpp"
#include "solver/physics/medium.hpp"

namespace brink::jobs {
namespace {

using io::Entry;

Gas read_gas(io::JobReader& job, Units units) {
  constexpr double of_dry_air = 287.05;  // J/(kg K)
  const Entry entry = job["gas"];
  entry.allow({"gamma", "gas_constant"});
  const Gas gas{.gamma = read_gamma(entry["gamma"]),
                .gas_constant = entry["gas_constant"].number(
                    io::positive, units == Units::si ? of_dry_air : Gas{}.gas_constant)};
  entry.stop_if_faulty();
  if (job.scope().evaluate("gamma") != gas.gamma) {
    job["parameters"]["gamma"].fail("this differs from the gas's gamma; write gas: {gamma: gamma}");
  }
  return gas;
}

/// It becomes a key of the states, a field, and a name in expressions.
void check_carried_name(const Entry& entry, const std::string& name, const io::Scope& scope,
                        const Problem& problem) {
  static const io::Words other_keys{"riemann",    "deposit",    "bursts",    "clouds", "file",
                                    "at",         "axis",       "clock",     "energy", "velocity",
                                    "momentum_x", "momentum_y", "momentum_z"};
  if (!io::is_identifier(name)) entry.fail("a name has only letters, digits and _, and starts with no digit");
  const bool is_field = std::ranges::any_of(
      solver::quantities, [&](const solver::QuantityFacts& facts) { return facts.name == name; });
  const bool is_in_snapshots =
      std::ranges::any_of(std::array{"rho_", "mixing_", "charge_", "cloud_"},
                          [&](const char* start) { return name.starts_with(start); });
  if (is_field || is_in_snapshots || scope.contains(name) || contains(other_keys, name) ||
      contains(FieldNames(problem).shares(), name))
    entry.fail(fmt::format("the name '{}' is taken; choose another", name));
  if (problem.gases.size() + problem.tracers.size() == solver::most_carried)
    entry.fail(fmt::format("a case can have {} tracers and gases in all", solver::most_carried));
}

}  // namespace

double read_gamma(const io::Entry& entry) {
  return entry.number({[](double value) { return value > 1; }, "above 1"}, Gas{}.gamma);
}

void read_gases(io::JobReader& job, Units units, Problem& problem) {
  problem.gas = read_gas(job, units);
  for (const Entry& other : job["gases"].members()) {
    check_carried_name(other, other.key(), job.scope(), problem);
    other.allow({"gamma", "gas_constant"});
    if (!other["gamma"].present()) other["gamma"].fail("this key is required");
    problem.gases.push_back(
        {other.key(), {read_gamma(other["gamma"]), other["gas_constant"].number(io::positive)}});
  }
  if (!job["tracers"].present()) return;
  for (const Entry& tracer : job["tracers"].items()) {
    check_carried_name(tracer, tracer.text(), job.scope(), problem);
    problem.tracers.push_back({tracer.text()});
  }
}

}  // namespace brink::jobs
