// Solves Sod's shock tube, and finds from every fourth cell where the pressure is at least 0.5.
#include <brink/regions.hpp>
#include <brink/solver.hpp>

#include <algorithm>
#include <exception>
#include <iostream>

namespace {

brink::FieldFunction jump(double left, double right) {
  return [=](brink::Field& field, double /*time*/) {
    for (brink::Index n = 0; n < field.block.size(); ++n)
      field.values[n] = field.centre(n)[0] < 0.5 ? left : right;
  };
}

brink::Field final_pressure(const brink::Execution& execution) {
  brink::Problem problem;
  problem.grid.cells[0] = 200;
  problem.boundaries[0][0].kind = problem.boundaries[0][1].kind = brink::BoundaryKind::outflow;
  problem.initial.rho = jump(1, 0.125);
  problem.initial.velocity[0] = jump(0, 0);
  problem.initial.p = jump(1, 0.1);
  problem.time.end = 0.2;
  brink::Simulation simulation(problem, execution);
  simulation.advance();
  return simulation.field(brink::Quantity::p);
}

}  // namespace

int main() try {
  brink::Execution execution;
  execution.device = brink::gpu_available() ? brink::Device::gpu : brink::Device::cpu;
  const brink::Field pressure = final_pressure(execution);

  brink::RegionsProblem problem;
  problem.sites = pressure.grid.centres();
  problem.locations.names = problem.sites.names;
  for (brink::Index cell = 0; cell < pressure.grid.size(); cell += 4) {
    problem.locations.values.push_back(pressure.centre(cell)[0]);
    problem.observations.push_back(pressure.values[cell]);
  }
  problem.regions.threshold = 0.5;
  const brink::Regions regions = brink::find_regions(problem, execution).regions;
  std::cout << "surely " << std::ranges::count(regions.inner, true) << " cells, possibly "
            << std::ranges::count(regions.outer, true) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
