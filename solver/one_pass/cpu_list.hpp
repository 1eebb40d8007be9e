// Listing the rough faces and finding their fluxes, on the CPU.
#pragma once

#include <atomic>
#include <cstring>
#include <vector>

#include "solver/cpu/face_batch.hpp"
#include "solver/one_pass/rough_list.hpp"
#include "solver/scheme/hybrid.hpp"

namespace brink::solver::cpu {

/// The density and pressure along a line, which is all that roughness depends on.
template <class Real>
struct Gauged {
  const Real* densities;
  const Real* pressures;
  Index step;

  [[nodiscard]] Real rho(int cell) const { return densities[cell * step]; }
  [[nodiscard]] Real p(int cell) const { return pressures[cell * step]; }
};

/// Lists the faces below the cells of one tile, whose rows start with a word. A tile at the region's end
/// reaches one cell past it.
template <class Eq, int R>
class TileLister {
 public:
  using Real = Eq::Real;
  static constexpr int word_size = PlaceSet::word_size;

  TileLister(const StageInputs<Eq>& inputs, const RoughList& list, const Block& region, const Block& tile)
      : inputs_(&inputs), list_(&list), region_(region), tile_(tile), around_(tile) {
    for (int axis = 0; axis < Eq::dimensions; ++axis) {
      around_.offset[axis] -= R;
      around_.cells[axis] += 2 * R - 1;
    }
  }

  void list() {
    const Disturbances& marks = inputs_->disturbances;
    takes_all_ = !inputs_->rules.spares_smooth_faces();
    is_gauged_ = !takes_all_ && (!marks.are_tracked() || marks.marks_in(marks.around(tile_, R)) > 0);
    if (is_gauged_) gauge();
    thread_local std::vector<Found> found;
    found.clear();
    for (int axis = 0; axis < Eq::dimensions; ++axis) find(axis, found);
    std::uint32_t count = 0;
    for (const Found& word : found) count += std::popcount(word.members);
    std::uint32_t number = std::atomic_ref(*list_->count).fetch_add(count);
    if (Index{number} + count > list_->fluxes.capacity) return;
    for (auto [place, members] : found) {
      list_->fluxes.places.word_of(place) = {members, static_cast<int>(number)};
      for (; members != 0; members &= members - 1)
        list_->places[number++] = place + std::countr_zero(members);
    }
  }

 private:
  struct Found {
    std::uint32_t place;
    std::uint32_t members;
  };

  BRINK_VECTORISED void gauge() {
    thread_local std::vector<Real> storage;
    Real* rho = densities_ = at_least(storage, 2 * around_.size() + word_size);
    const Layout layout = inputs_->layout;
    const Eq equations = inputs_->equations;
    const Real* const first = inputs_->present().template as<Real>() + layout.place(around_.offset);
    const Index length = around_.cells[0];
    const Index size = around_.size();
    for_each_row(around_.cells, [&](Index y, Index z) {
      const Real* const row = first + layout.row(y, z);
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) {
        const auto w = equations.primitive(layout.load<Eq>(row, x));
        rho[x] = w.rho;
        rho[size + x] = w.p;
      }
      rho += length;
    });
  }

  BRINK_VECTORISED void find(int axis, std::vector<Found>& found) const {
    const Layout& layout = inputs_->layout;
    Block with_ends = region_;
    ++with_ends.cells[axis];
    const Block faces = tile_.overlap(with_ends);
    const Index step = around_.number(moved(around_.offset, axis, 1));
    const Listed& of_walls = inputs_->walls.fluxes;
    for_each_row(faces.cells, [&](Index y, Index z) {
      for (Index x = 0; x < faces.cells[0]; x += word_size) {
        const Index3 cell{faces.offset[0] + x, faces.offset[1] + y, faces.offset[2] + z};
        const Index place = axis * layout.size + layout.place(cell);
        std::uint32_t members = takes_all_ ? ~0U : 0;
        if (is_gauged_) {
          const Real* const rho = densities_ + around_.number(moved(cell, axis, -R));
          const Real* const p = rho + around_.size();
          for (int n = 0; n < word_size; ++n)
            members |= static_cast<std::uint32_t>(is_rough_face<R, Real>(Gauged<Real>{rho + n, p + n, step}))
                       << n;
        }
        members &= ~0U >> std::max<Index>(x + word_size - faces.cells[0], 0);
        if (of_walls.exist()) members &= ~of_walls.places.word_of(place).members;
        found.push_back({static_cast<std::uint32_t>(place), members});
      }
    });
  }

  const StageInputs<Eq>* inputs_;
  const RoughList* list_;
  Block region_;
  Block tile_;
  Block around_;
  bool takes_all_ = false;
  bool is_gauged_ = false;
  Real* densities_ = nullptr;  ///< around the tile, followed by the pressures
};

template <class Eq, int R>
void list_rough_faces(const StageInputs<Eq>& inputs, const RoughList& list, int /*stage*/,
                      const Block& region, Queue& /*queue*/) {
  *list.count = 0;
  if (!inputs.clock->running) return;
  Block with_ends = region;
  for (int axis = 0; axis < Eq::dimensions; ++axis) ++with_ends.cells[axis];
  const Tiling tiling = Tiling::of(with_ends, {Eq::dimensions == 1 ? 4096 : 128, 16, 16});
#pragma omp parallel for schedule(dynamic) if (tiling.tiles.size() > 1)
  for (Index n = 0; n < tiling.tiles.size(); ++n)
    TileLister<Eq, R>(inputs, list, region, tiling.tile(n)).list();
}

/// Finds the fluxes of up to a batch of listed faces, all across one axis.
template <class Eq, int R>
BRINK_VECTORISED void solve_listed(const StageInputs<Eq>& inputs, const RoughList& list,
                                   const Stage<RealOf<Eq>>& stage, Index first, int count) {
  using Real = Eq::Real;
  using Batch = FaceBatch<Eq, NativeWaves<Eq, R>>;
  const Layout& layout = inputs.layout;
  const int axis = ListedFace::at(list.places[first], layout).axis;
  const Index step = layout.stride[axis];
  const Index to_cell = -axis * layout.size;
  const std::uint32_t* const places = list.places + first;
  const int padded = Batch::padded(count);
  Batch batch(inputs, axis);
  // Faces come in runs along x. Each copy takes the longest, and the next run overwrites the excess.
  constexpr int longest_run = Batch::lanes / 2;
  for (int n = 0, end = 0; n < count; n = end) {
    end = n + 1;
    while (end < std::min(count, n + longest_run) && places[end] == places[end - 1] + 1) ++end;
    unrolled<Eq::variables>([&]<int V>() {
      const Real* const from =
          stage.input + (typename Eq::Frame{axis}.template variable<V>() * layout.size + to_cell + places[n]);
      unrolled<2 * R>([&]<int J>() {
        std::memcpy(&batch.stencil(n).at(V, J), from + (J - R) * step, longest_run * sizeof(Real));
      });
    });
  }
  if (count < padded) batch.repeat_last(count);
  const Eq equations = inputs.equations;
  unrolled<2 * R>([&]<int J>() {
    BRINK_INDEPENDENT
    for (int n = 0; n < padded; ++n) {
      const auto line = batch.stencil(n);
      const auto w = equations.primitive(line.conserved(J));
      line.velocity(J) = w.velocity[0];
      line.p(J) = w.p;
      if (J == R - 1 || J == R) line.sound_speed(J) = equations.sound_speed(w);
    }
  });
  batch.solve_and_limit(count, [&](int n) { return stage.start + (places[n] + to_cell - step); });
  for (int slot = 0; slot < Eq::variables; ++slot)
    std::copy_n(batch.fluxes(slot), count, &list.fluxes.at<Real>(slot, first));
}

template <class Eq, int R>
void solve_rough_faces(const StageInputs<Eq>& inputs, const RoughList& list, int number,
                       const Block& /*region*/, Queue& /*queue*/) {
  const auto stage = Stage<RealOf<Eq>>::of(inputs, number);
  const Index count = *list.count;
  const auto axis_of = [&](Index n) { return ListedFace::at(list.places[n], inputs.layout).axis; };
  constexpr Index share = Index{16} * batch_capacity;
#pragma omp parallel for schedule(dynamic) if (count > share)
  for (Index start = 0; start < count; start += share) {
    for (Index first = start, end = start; first < std::min(start + share, count); first = end) {
      const Index limit = std::min({first + batch_capacity, start + share, count});
      for (const int axis = axis_of(first); end < limit && axis_of(end) == axis;) ++end;
      solve_listed<Eq, R>(inputs, list, stage, first, static_cast<int>(end - first));
    }
  }
}

}  // namespace brink::solver::cpu
