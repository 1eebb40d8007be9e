#include "solver/loads/history.hpp"

#include <algorithm>

#include "platform/device/loops.hpp"
#include "solver/domain/geometry.hpp"

namespace brink::solver {
namespace {

/// Around an axis, the radial forces cancel.
double area_of(const Problem& problem, const WettedFace& face) {
  const Grid& grid = problem.grid;
  const int axis = face.side / 2;
  if (problem.geometry == Geometry::cartesian || axis < grid.dimensions - 1)
    return volume_of(grid, problem.geometry, face.gas_cell) / grid.spacing(axis);
  if (problem.geometry == Geometry::axisymmetric) return 0;
  return area_at(problem.geometry,
                 grid.centre(face.gas_cell)[0] + 0.5 * outward(face.side) * grid.spacing(0));
}

}  // namespace

std::vector<WettedFace> wetted_faces_of(const Domain& domain) {
  std::vector<WettedFace> faces;
  if (domain.problem.solids.empty()) return faces;
  const Layout& layout = domain.layout();
  for (Index row = 0; row < layout.rows(); ++row) {
    Index3 cell = layout.cell_in_row(0, row);
    for (const Owner* own = &domain.solids.owners()[layout.place(cell)]; cell[0] < layout.cells[0];
         ++cell[0], ++own) {
      for (int side = 0; *own == 0 && side < layout.sides(); ++side) {
        const Owner owner = own[outward(side) * layout.stride[side / 2]];
        if (owner != 0 && domain.solids.grid_cell(moved(cell, side / 2, outward(side))))
          faces.push_back({.gas_cell = domain.subdomain.in_grid(cell), .side = side, .solid = owner - 1});
      }
    }
  }
  std::ranges::sort(faces, {}, [](const WettedFace& face) {
    return std::tuple(face.solid, face.gas_cell[2], face.gas_cell[1], face.gas_cell[0], face.side);
  });
  return faces;
}

History::History(const Domain& domain, const std::vector<WettedFace>& wetted, const double* reference,
                 Index longest_batch)
    : domain_(&domain), reference_(reference), interval_(domain.problem.solids.empty() ? 16 : 1) {
  if (!domain.problem.keeps_history) return;
  std::vector<LoadedFace> faces;
  std::vector<Index> starts;
  for (const WettedFace& face : wetted) {
    if (starts.empty() || face.solid != solid_of_patch_.back() ||
        std::ssize(faces) == starts.back() + SumForces<1>::patch) {
      starts.push_back(std::ssize(faces));
      solid_of_patch_.push_back(face.solid);
    }
    faces.push_back({.place = domain.subdomain.place_of(face.gas_cell),
                     .axis = face.side / 2,
                     .area = outward(face.side) * area_of(domain.problem, face)});
  }
  starts.push_back(std::ssize(faces));
  Queue& queue = domain.queue();
  faces_ = Buffer<LoadedFace>(queue, faces);
  patch_starts_ = Buffer<Index>(queue, starts);
  sheaves_ = Buffer<Sums>(queue, divide_up(domain.layout().rows(), SumSheaves::sheaf));
  batch_ = Buffer<Sums>(queue, longest_batch * patch_starts_.size());
}

void History::record(const System& system, bool is_start) {
  if (!domain_->problem.keeps_history) return;
  Queue& queue = domain_->queue();
  const HistoryRecords records{.system = system,
                               .interval = interval_,
                               .is_start = is_start,
                               .records = batch_.data(),
                               .record_size = patch_starts_.size()};
  if (queue.device() == Device::cpu && !records.are_due()) return;
  if (domain_->problem.history_has_totals)
    reduce_columns(queue, system.layout.cells[0], sheaves_.size(), SumSheaves{{}, records, sheaves_.data()});
  reduce_columns(queue, sheaves_.size(), 1, SumTotals{{}, records, sheaves_.data()});
  with_dimensions(system.layout.dimensions, [&]<int Dim>() {
    reduce_columns(queue, SumForces<Dim>::patch, std::ssize(solid_of_patch_),
                   SumForces<Dim>{{}, records, faces_.data(), patch_starts_.data(), reference_});
  });
}

void History::collect(Index first_step, Index last_step) {
  if (!domain_->problem.keeps_history || round_up(first_step, interval_) > last_step) return;
  const Index size = patch_starts_.size();
  std::vector<Sums> records((last_step - first_step + 1) * size);
  batch_.read(records);
  for (Index step = round_up(first_step, interval_); step <= last_step; step += interval_) {
    const Sums* const record = &records[(step - first_step) * size];
    times_.push_back(record->values[2].rounded);
    const Index forces = std::ssize(sums_) + 1;
    sums_.push_back(*record);
    sums_.resize(forces + domain_->problem.solids.size());
    for (Index patch = 0; patch + 1 < size; ++patch) {
      Sums& force = sums_[forces + solid_of_patch_[patch]];
      force = Summing::combine(force, record[1 + patch]);
    }
  }
}

std::vector<HistorySample> History::take_samples() {
  std::vector<CompensatedSum> own;
  for (const Sums& sums : sums_) own.insert(own.end(), sums.values.begin(), sums.values.end());
  const std::vector<double> all = sum_over_ranks(own, domain_->ranks);
  const double volume = domain_->problem.grid.cell_volume();
  std::vector<HistorySample> samples;
  const double* next = all.data();
  for (const double time : times_) {
    HistorySample& sample =
        samples.emplace_back(HistorySample{.time = time, .totals = {volume * next[0], volume * next[1]}});
    for (next += 3; sample.forces.size() < domain_->problem.solids.size(); next += 3)
      sample.forces.push_back({next[0], next[1], next[2]});
  }
  times_.clear();
  sums_.clear();
  return samples;
}

}  // namespace brink::solver
