#include "jobs/flow/run_plan.hpp"

#include <algorithm>
#include <set>

#include "brink/solver/simulation.hpp"
#include "jobs/names.hpp"
#include "platform/contains.hpp"
#include "solver/physics/medium.hpp"

namespace brink::jobs {
namespace {

io::Words velocity_names(int dimensions) {
  io::Words names(dimensions);
  for (int axis = 0; axis < dimensions; ++axis)
    names[axis] = io::name_of(quantity_names, velocity_quantities[axis]);
  return names;
}

}  // namespace

io::Words conserved_names(int dimensions) {
  io::Words names{"rho"};
  for (int axis = 0; axis < dimensions; ++axis) names.push_back(std::string("momentum_") + axis_names[axis]);
  names.emplace_back("energy");
  return names;
}

io::Words conserved_names(const Problem& problem) {
  io::Words names = conserved_names(problem.grid.dimensions);
  std::ranges::move(solver::slot_names(problem), std::back_inserter(names));
  return names;
}

bool is_carried_name(const std::string& name) {
  return name.starts_with("rho_") || name.starts_with("mixing_");
}

io::Words RunPlan::stored_fields() const {
  io::Words names = conserved_names(run_case.problem);
  std::erase(names, "");
  std::set<Quantity> stored(run_case.output.fields.begin(), run_case.output.fields.end());
  for (const Quantity quantity : remembered_quantities(run_case.problem)) stored.insert(quantity);
  stored.erase(Quantity::rho);
  for (const solver::QuantityFacts& facts : solver::quantities) {
    if (stored.contains(facts.quantity))
      names.push_back(FieldNames(run_case.problem).name_of(facts.quantity));
  }
  for (const Harm& harm : run_case.harms) names.push_back(harm.name);
  return names;
}

io::Words RunPlan::velocity_fields() const {
  const std::vector<Quantity>& fields = run_case.output.fields;
  if (std::ranges::find_first_of(fields, velocity_quantities) == fields.end()) return {};
  return velocity_names(run_case.problem.grid.dimensions);
}

io::Words RunPlan::result_fields() const {
  io::Words names = stored_fields();
  for (const std::string& component : velocity_fields()) {
    if (!contains(names, component)) names.push_back(component);
  }
  return names;
}

io::Words RunPlan::probe_columns() const {
  const FieldNames fields(run_case.problem);
  io::Words names{"time"};
  for (const std::string& probe : run_case.probe_names) {
    const std::string prefix = probe + '_';
    names.push_back(prefix + "rho");
    for (const std::string& component : velocity_names(run_case.problem.grid.dimensions))
      names.push_back(prefix + component);
    names.push_back(prefix + "p");
    for (const std::string& share : fields.shares()) names.push_back(prefix + share);
  }
  return names;
}

io::Words RunPlan::history_columns() const {
  io::Words names{"time", "mass", "energy"};
  for (const Solid& solid : run_case.problem.solids) {
    for (int axis = 0; axis < run_case.problem.grid.dimensions; ++axis)
      names.push_back(solid.name + "_force_" + axis_names[axis]);
  }
  std::ranges::copy(run_case.output.integral_names, std::back_inserter(names));
  return names;
}

}  // namespace brink::jobs
