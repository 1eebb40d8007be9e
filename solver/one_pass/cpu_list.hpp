// Listing the rough faces, on the CPU. Their fluxes are found in the sweeps, whose cells are in the cache.
#pragma once

#include <vector>

#include "solver/cpu/tiles.hpp"
#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/stage_inputs.hpp"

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

/// Lists the faces below the cells of one tile, whose rows start with a word. A tile at the block's end
/// reaches one cell past it.
template <class Eq, int R>
class TileLister {
 public:
  using Real = Eq::Real;
  static constexpr int word_size = PlaceSet::word_size;

  TileLister(const StageInputs<Eq>& inputs, const Block& tile)
      : inputs_(&inputs), tile_(tile), around_(tile) {
    for (int axis = 0; axis < Eq::dimensions; ++axis) {
      around_.offset[axis] -= R;
      around_.cells[axis] += 2 * R - 1;
    }
  }

  void list() {
    const Disturbances& marks = inputs_->disturbances;
    is_gauged_ = !marks.are_tracked() || marks.marks_in(marks.around(tile_, R)) > 0;
    if (is_gauged_) gauge();
    for (int axis = 0; axis < Eq::dimensions; ++axis) find(axis);
  }

 private:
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
        const auto q = layout.load<Eq>(row, x);
        rho[x] = equations.gauged_density([&](int slot) { return q[slot]; });
        rho[size + x] = equations.primitive(q).p;
      }
      rho += length;
    });
  }

  BRINK_VECTORISED void find(int axis) const {
    const Layout& layout = inputs_->layout;
    Block with_ends = layout.interior();
    ++with_ends.cells[axis];
    const Block faces = tile_.overlap(with_ends);
    const Index step = around_.number(moved(around_.offset, axis, 1));
    const Listed& of_walls = inputs_->walls.fluxes;
    for_each_row(faces.cells, [&](Index y, Index z) {
      for (Index x = 0; x < faces.cells[0]; x += word_size) {
        const Index3 cell{faces.offset[0] + x, faces.offset[1] + y, faces.offset[2] + z};
        const Index place = axis * layout.size + layout.place(cell);
        std::uint32_t members = 0;
        if (is_gauged_) {
          const Real* const rho = densities_ + around_.number(moved(cell, axis, -R));
          const Real* const p = rho + around_.size();
          for (int n = 0; n < word_size; ++n)
            members |= static_cast<std::uint32_t>(is_rough_face<R, Real>(Gauged<Real>{rho + n, p + n, step}))
                       << n;
        }
        members &= ~0U >> std::max<Index>(x + word_size - faces.cells[0], 0);
        if (of_walls.exist()) members &= ~of_walls.places.word_of(place).members;
        inputs_->rough_fluxes.places.word_of(place).members = members;
      }
    });
  }

  const StageInputs<Eq>* inputs_;
  Block tile_;
  Block around_;
  bool is_gauged_ = false;
  Real* densities_ = nullptr;  ///< around the tile, followed by the pressures
};

template <class Eq, int R>
void list_rough_faces(const StageInputs<Eq>& inputs) {
  if (!inputs.clock->running || !inputs.rules.spares_smooth_faces()) return;
  Block with_ends = inputs.layout.interior();
  for (int axis = 0; axis < Eq::dimensions; ++axis) ++with_ends.cells[axis];
  const Tiling tiling = Tiling::of(with_ends, {Eq::dimensions == 1 ? 4096 : 128, 16, 16});
#pragma omp parallel for schedule(dynamic) if (tiling.tiles.size() > 1)
  for (Index n = 0; n < tiling.tiles.size(); ++n) TileLister<Eq, R>(inputs, tiling.tile(n)).list();
}

}  // namespace brink::solver::cpu
