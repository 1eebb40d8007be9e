#include "jobs/flow/run_summary.hpp"

#include "brink/solver/accuracy.hpp"
#include "jobs/flow/grid_choice.hpp"
#include "jobs/flow/site/gauges.hpp"
#include "jobs/names.hpp"
#include "solver/diagnostics/accuracy.hpp"

namespace brink::jobs {
namespace {

Tree to_tree(const Totals& totals) {
  return {{"mass", totals.mass}, {"energy", totals.energy}};
}

Tree measure_errors(const Case& run_case, const Simulation& simulation, const Communicator& ranks) {
  Tree errors = Tree::map();
  for (const auto& [quantity, exact] : run_case.exact) {
    const ErrorNorms error =
        solver::error_norms_in_slabs(simulation.field(quantity), exact, simulation.time(), ranks);
    errors[FieldNames(run_case.problem).name_of(quantity)] = {
        {"l1", error.l1}, {"l2", error.l2}, {"linf", error.linf}};
  }
  return errors;
}

}  // namespace

Tree flow_summary(const Case& run_case, const Simulation& simulation, const RunStart& start,
                  const Gauges& gauges, const Communicator& ranks) {
  const Ranges ranges = simulation.ranges();
  Tree summary{{"steps", simulation.steps()},
               {"retried_steps", simulation.retried_steps()},
               {"state", io::name_of(state_names, simulation.state_precision())},
               {"start_time", start.time},
               {"time", simulation.time()},
               {"errors", measure_errors(run_case, simulation, ranks)},
               {"totals", {{"initial", to_tree(start.totals)}, {"final", to_tree(simulation.totals())}}},
               {"minima", {{"rho", ranges.rho.least}, {"p", ranges.p.least}}},
               {"probes", probe_summary(run_case, gauges)},
               {"solids", solid_summary(run_case, gauges, simulation.solid_cells())}};
  summary.merge(resolution_summary(run_case.problem));
  return summary;
}

}  // namespace brink::jobs
