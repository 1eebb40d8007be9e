#include "solver/diagnostics/probes.hpp"

#include <algorithm>
#include <cmath>

#include "platform/device/loops.hpp"
#include "solver/diagnostics/probe_loop.hpp"
#include "solver/problem.hpp"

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

}  // namespace

Probes::Probes(const Problem& problem, const Subdomain& subdomain, Queue& queue, Index longest_batch)
    : problem_(&problem), queue_(&queue) {
  if (problem.probes.empty()) return;
  std::vector<Index> places;
  for (const Point& probe : problem.probes) {
    for (int number = 0; number < 1 << problem.grid.dimensions; ++number) {
      const Corner corner = corner_of(problem, probe, number);
      places.push_back(subdomain.block.contains(corner.cell) ? subdomain.place_of(corner.cell) : -1);
      weights_.push_back(corner.weight);
    }
  }
  record_size_ = 1 + std::ssize(places) * subdomain.layout.variables();
  places_ = Buffer<Index>(queue, places);
  batch_ = Buffer<double>(queue, longest_batch * record_size_);
}

void Probes::record_start(const System& system) {
  record(system, false);
  collect(1);
}

void Probes::record_step(const System& system) {
  record(system, true);
}

void Probes::record(const System& system, bool of_new_state) {
  for_each_entry(*queue_, places_.size(), system.layout.variables(),
                 RecordCells{.system = system,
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
    for (Index probe = 0; probe < std::ssize(problem_->probes); ++probe) {
      samples[n].states.push_back(interpolate(&records_[n * record_size_], probe));
    }
  }
  records_.clear();
  return samples;
}

GasState Probes::interpolate(const double* record, Index probe) const {
  return with_dimensions(problem_->grid.dimensions, [&]<int Dim>() {
    GasState state{.rho = 0, .p = 0};
    for (Index corner = probe << Dim; corner < (probe + 1) << Dim; ++corner) {
      const auto w =
          to_primitive<Dim>(FaceFrame<Dim>{0}.load(record + 1 + corner * (Dim + 2), 1), problem_->gas.gamma);
      state.rho += weights_[corner] * w.rho;
      for (int axis = 0; axis < Dim; ++axis) state.velocity[axis] += weights_[corner] * w.velocity[axis];
      state.p += weights_[corner] * w.p;
    }
    return state;
  });
}

}  // namespace brink::solver
