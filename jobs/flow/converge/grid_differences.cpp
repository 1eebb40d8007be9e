#include "jobs/flow/converge/grid_differences.hpp"

#include <algorithm>
#include <cmath>

#include "platform/mpi/messages.hpp"
#include "solver/transfer/polynomial.hpp"

namespace brink::jobs {
namespace {

Field from_all_ranks(const Field& own, const Communicator& ranks) {
  const std::vector<double> values = ranks.concatenate(own.values);
  Field whole = Field::zeros(own.grid, own.grid.whole());
  auto next = values.begin();
  for (const Block& block : gather_blocks(own.block, ranks)) {
    for (Index n = 0; n < block.size(); ++n) whole.values[whole.block.number(block.cell(n))] = *next++;
  }
  return whole;
}

}  // namespace

ErrorNorms difference_from(Field coarse, const Field& fine, int points, const Communicator& ranks) {
  const Field reference =
      solver::interpolated_by_polynomials(from_all_ranks(fine, ranks), coarse.grid, coarse.block, points);
  for (Index n = 0; n < coarse.block.size(); ++n) coarse.values[n] -= reference.values[n];
  return error_norms(coarse, [](Field& /*zeros*/, double /*time*/) {}, 0, ranks);
}

double order_of_differences(std::span<const Index> cells, double first, double second) {
  const bool both_differ = first > 0 && second > 0;
  if (!both_differ) return NAN;
  const double early = std::log(static_cast<double>(cells[1]) / static_cast<double>(cells[0]));
  const double late = std::log(static_cast<double>(cells[2]) / static_cast<double>(cells[1]));
  double low = -50;
  double high = 51;  // so that no step lands on 0
  for (int step = 0; step < 60; ++step) {
    const double order = (low + high) / 2;
    (std::expm1(order * early) / -std::expm1(-order * late) < first / second ? low : high) = order;
  }
  return low;
}

namespace {

Tree extrapolation_of(std::span<const Index> cells, const Tree& listed) {
  Tree own{{"values", listed}, {"order", Tree()}, {"extrapolated", Tree()}};
  std::vector<double> values;
  for (const Tree& value : listed.items()) values.push_back(value.is_null() ? NAN : value.number());
  if (values.size() < 3) return own;
  const std::span last = std::span(values).last(3);
  const double change = last[2] - last[1];
  if (change == 0) own["extrapolated"] = last[2];
  if (!(change * (last[1] - last[0]) > 0)) return own;
  const double order = order_of_differences(cells.last(3), std::abs(last[1] - last[0]), std::abs(change));
  const double growth = static_cast<double>(cells.back()) / static_cast<double>(cells[cells.size() - 2]);
  own["order"] = order;
  if (order >= 0.5) own["extrapolated"] = last[2] + change / (std::pow(growth, order) - 1);
  return own;
}

}  // namespace

Tree extrapolate_probes(std::span<const Index> cells, const std::vector<Tree>& on_each_grid) {
  Tree all = Tree::map();
  for (const std::string& probe : on_each_grid.front().keys()) {
    for (const std::string& key : on_each_grid.front()[probe].keys()) {
      if (on_each_grid.front()[probe][key].kind() == Tree::Kind::boolean) continue;
      Tree listed;
      for (const Tree& grid : on_each_grid) listed.push_back(grid[probe][key]);
      all[probe][key] = extrapolation_of(cells, listed);
    }
  }
  return all;
}

}  // namespace brink::jobs
