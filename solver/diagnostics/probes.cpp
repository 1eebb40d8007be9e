#include "solver/diagnostics/probes.hpp"

#include <algorithm>
#include <cmath>

#include "platform/device/loops.hpp"
#include "solver/diagnostics/probe_loop.hpp"
#include "solver/domain/places.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/problem.hpp"
#include "solver/state/stored_cell.hpp"

namespace brink::solver {
namespace {

struct Corner {
  Index3 cell{};
  double weight = 1;
};

/// Each bit of `number` picks the lower or upper cell along one axis.
Corner corner_of(const Problem& problem, const Point& probe, int number) {
  const Grid& grid = problem.grid;
  Corner corner;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double position = (probe[axis] - grid.lower[axis]) / grid.spacing(axis) - 0.5;
    const double fraction = position - std::floor(position);
    const bool upper = (number >> axis) % 2 == 1;
    const Index cell = static_cast<Index>(std::floor(position)) + (upper ? 1 : 0);
    const Index cells = grid.cells[axis];
    corner.cell[axis] =
        is_periodic(problem, axis) ? (cell + cells) % cells : std::clamp<Index>(cell, 0, cells - 1);
    corner.weight *= upper ? fraction : 1 - fraction;
  }
  return corner;
}

/// Only the gas that the probe can see counts.
std::vector<Corner> corners_of(const Problem& problem, const Standpoint& probe) {
  std::vector<Corner> corners(std::size_t{1} << problem.grid.dimensions);
  const Corner nearest{.cell = probe.cell};
  double seen = 0;
  bool sees_all = true;
  for (int number = 0; number < std::ssize(corners); ++number) {
    corners[number] =
        probe.sees_corner[number] ? corner_of(problem, probe.point, number) : Corner{nearest.cell, 0};
    sees_all = sees_all && probe.sees_corner[number];
    seen += corners[number].weight;
  }
  if (sees_all) return corners;
  for (Corner& corner : corners) corner.weight = seen > 0 ? corner.weight / seen : 0;
  if (seen == 0) corners.front() = nearest;
  return corners;
}

}  // namespace

Probes::Probes(const Domain& domain, Index longest_batch)
    : problem_(&domain.problem), medium_(&domain.medium), layout_(domain.layout()), queue_(&domain.queue()) {
  const Problem& problem = domain.problem;
  const Subdomain& subdomain = domain.subdomain;
  if (problem.probes.empty()) return;
  std::vector<Index> places;
  for (const Point& probe : problem.probes) {
    for (const Standpoint& standpoint :
         standpoints_at(problem, probe, "a probe", domain.solids.cut_cells())) {
      for (const Corner& corner : corners_of(problem, standpoint)) {
        const GasState ambient = state_at(problem, reference_state(problem), corner.cell);
        references_.push_back(
            gas_in_cell(layout_, domain.medium, stored_cell_of(layout_, domain.medium, ambient).data()).p);
        places.push_back(subdomain.block.contains(corner.cell) ? subdomain.place_of(corner.cell) : -1);
        weights_.push_back(corner.weight);
      }
    }
    first_standpoints_.push_back(std::ssize(places) >> problem.grid.dimensions);
  }
  record_size_ = 1 + std::ssize(places) * subdomain.layout.variables();
  places_ = Buffer<Index>(*queue_, places);
  batch_ = Buffer<double>(*queue_, longest_batch * record_size_);
}

void Probes::record_start(const States& states) {
  record(states, false);
  collect(1);
}

void Probes::record_step(const States& states) {
  record(states, true);
}

void Probes::record(const States& states, bool of_new_state) {
  for_each_entry(*queue_, places_.size(), states.layout.variables(),
                 RecordCells{.states = states,
                             .places = places_.data(),
                             .records = batch_.data(),
                             .record_size = record_size_,
                             .of_new_state = of_new_state});
}

void Probes::collect(Index steps) {
  records_.resize(records_.size() + steps * record_size_);
  batch_.read(std::span(records_).last(steps * record_size_));
}

std::vector<ProbeSample> Probes::take_samples(const Communicator& ranks) {
  std::vector<ProbeSample> samples;
  for (std::size_t first = 0; first < records_.size(); first += record_size_) {
    samples.push_back({.time = records_[first]});
  }
  ranks.sum(records_);  // exact, because all ranks but a cell's own give zero
  for (Index n = 0; n < std::ssize(samples); ++n) {
    for (std::size_t probe = 0; probe < problem_->probes.size(); ++probe) {
      Reading worst = interpolate(&records_[n * record_size_], first_standpoints_[probe]);
      for (Index other = first_standpoints_[probe] + 1; other < first_standpoints_[probe + 1]; ++other)
        worst = std::ranges::max(worst, interpolate(&records_[n * record_size_], other), {},
                                 &Reading::overpressure);
      samples[n].states.push_back(worst.state);
      samples[n].overpressures.push_back(worst.overpressure);
    }
  }
  records_.clear();
  return samples;
}

Probes::Reading Probes::interpolate(const double* record, Index standpoint) const {
  const int dimensions = layout_.dimensions;
  GasState state{.rho = 0, .p = 0};
  double overpressure = 0;
  for (Index corner = standpoint << dimensions; corner < (standpoint + 1) << dimensions; ++corner) {
    const GasState own = gas_in_cell(layout_, *medium_, record + 1 + corner * layout_.variables());
    state.rho += weights_[corner] * own.rho;
    for (int axis = 0; axis < dimensions; ++axis)
      state.velocity[axis] += weights_[corner] * own.velocity[axis];
    for (int slot = 0; slot < medium_->first_of_charges; ++slot)
      state.shares[slot] += weights_[corner] * own.shares[slot];
    state.p += weights_[corner] * own.p;
    overpressure += weights_[corner] * (own.p - references_[corner]);
  }
  return {state, overpressure};
}

}  // namespace brink::solver
