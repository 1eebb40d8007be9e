#include "jobs/flow/case_start.hpp"

#include "jobs/names.hpp"

namespace brink::jobs {
namespace {

Simulation construct(io::JobReader& job, const Problem& problem, const Execution& execution,
                     const Restart* restart) {
  try {
    return restart != nullptr ? restart->resume(problem, execution) : Simulation(problem, execution);
  } catch (const CapacityError& error) {
    job["grid"]["cells"].fail(error.what());
  } catch (const InputError& error) {
    if (restart != nullptr) throw;
    job["initial"].fail(error.what());
  }
}

}  // namespace

std::vector<std::string> scheme_warnings(const Problem& problem) {
  std::vector<std::string> messages;
  if (!keeps_order(problem.scheme.precision)) {
    messages.push_back(io::name_of(precision_names, problem.scheme.precision) +
                       " loses the design order, and is only for comparison; w32p64 keeps it");
  }
  if (problem.scheme.positivity &&
      ((!problem.time.dt && problem.time.cfl > 0.5) || problem.scheme.speed_factor < 1)) {
    messages.emplace_back("positivity is sure only with cfl up to 0.5 and speed_factor at least 1");
  }
  return messages;
}

Simulation start_simulation(io::JobReader& job, const Problem& problem, const Execution& execution,
                            const Restart* restart) {
  job["scheme"]["precision"].record(
      io::name_of(precision_names, chosen_precision(problem.scheme, execution)));
  Simulation simulation = construct(job, problem, execution, restart);
  // This evaluates them, and takes no step.
  job["boundaries"].blame([&] { simulation.advance(simulation.time()); });
  return simulation;
}

}  // namespace brink::jobs
