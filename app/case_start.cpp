#include "app/case_start.hpp"

#include <nlohmann/json.hpp>

#include "app/names.hpp"

namespace brink::app {

std::vector<std::string> cautions(const Problem& problem) {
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

Simulation start_simulation(io::Job& job, const Problem& problem, const Execution& execution,
                            const Restart* restart) {
  job["grid"]["cells"].blame([&] { require_room(problem, execution); });
  job["scheme"]["precision"].record(
      io::name_of(precision_names, chosen_precision(problem.scheme, execution)));
  Simulation simulation = restart != nullptr
                              ? restart->resume(execution)
                              : job["initial"].blame([&] { return Simulation(problem, execution); });
  // This evaluates them, and takes no step.
  job["boundaries"].blame([&] { simulation.advance(simulation.time()); });
  return simulation;
}

}  // namespace brink::app
