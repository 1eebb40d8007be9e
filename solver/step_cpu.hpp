// A step on the CPU. Threads share out tiles; a tile's split fluxes stay in cache, and every loop over them
// runs along contiguous memory, so that it vectorises.
#pragma once

#include <algorithm>
#include <vector>

#include "solver/boundaries.hpp"
#include "solver/runge_kutta.hpp"
#include "solver/splitting.hpp"
#include "solver/stepper.hpp"

namespace brink::solver::cpu {

template <int Dim>
inline constexpr Index3 tile_shape =
    Dim == 1 ? Index3{512, 1, 1} : (Dim == 2 ? Index3{64, 32, 1} : Index3{32, 16, 16});

/// A tile's cells with `width` more at both ends of one axis. Unless that axis is x, it varies slowest, so
/// that the faces across it form one unbroken run.
struct Sweep {
  Index3 cells;
  Index3 stride;
  Index size;

  Sweep(const Index3& tile_cells, int axis, int width) : cells(tile_cells) {
    cells[axis] += Index{2} * width;
    stride = axis == 1 ? Index3{1, cells[0] * cells[2], cells[0]} : Index3{1, cells[0], cells[0] * cells[1]};
    size = cells[0] * cells[1] * cells[2];
  }
  [[nodiscard]] Index row(Index y, Index z) const { return y * stride[1] + z * stride[2]; }
};

template <class Value>
struct Scratch {
  std::vector<Value> forward;
  std::vector<Value> backward;
  std::vector<double> faces;
  std::vector<double> rate;
};

/// Visits the rows along x of a box of cells.
template <class Visit>
void for_each_row(const Index3& cells, const Visit& visit) {
  for (Index z = 0; z < cells[2]; ++z) {
    for (Index y = 0; y < cells[1]; ++y) visit(y, z);
  }
}

template <class T>
T* at_least(std::vector<T>& storage, Index size) {
  if (std::ssize(storage) < size) storage.resize(size);
  return storage.data();
}

template <int Dim, class Value>
BRINK_VECTORISED void split_tile(const System& system, const double* first_cell, const Sweep& sweep, int axis,
                                 Value* forward, Value* backward) {
  const Layout layout = system.layout;
  const double gamma = system.gamma;
  const double speed = system.clock->splitting_speed[axis];
  const Index length = sweep.cells[0];
  const Index size = sweep.size;
  unrolled<Dim>([&]<int Axis>() {
    if (Axis != axis) return;
    for_each_row(sweep.cells, [&](Index y, Index z) {
      const double* const from = first_cell + y * layout.stride[1] + z * layout.stride[2];
      const Index to = sweep.row(y, z);
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) {
        split_flux<Dim>(layout.load<Dim>(from, x), gamma, Axis, speed, forward + to + x, backward + to + x,
                        size);
      }
    });
  });
}

template <int R, class Placement>
BRINK_VECTORISED void face_fluxes(const typename Placement::Value* forward,
                                  const typename Placement::Value* backward, Index step, Index count,
                                  double* faces) {
  BRINK_INDEPENDENT
  for (Index i = 0; i < count; ++i) faces[i] = face_flux<R, Placement>(forward + i, backward + i, step);
}

/// rate −= ∂F/∂x along one axis, for one variable; the first axis overwrites.
BRINK_VECTORISED inline void subtract_divergence(const Index3& cells, const Sweep& sweep, int axis,
                                                 double inverse_spacing, const double* faces, double* rate) {
  const Index step = sweep.stride[axis];
  const Index length = cells[0];
  for_each_row(cells, [&](Index y, Index z) {
    const double* const lower = faces + sweep.row(y, z);
    double* const row = rate + length * (y + cells[1] * z);
    BRINK_INDEPENDENT
    for (Index x = 0; x < length; ++x) {
      row[x] = (axis == 0 ? 0 : row[x]) - (lower[x + step] - lower[x]) * inverse_spacing;
    }
  });
}

BRINK_VECTORISED inline void apply_rates(const Layout& layout, Stage stage, const Block& tile,
                                         const double* rate) {
  const Index length = tile.cells[0];
  for (int variable = 0; variable < layout.variables(); ++variable) {
    const Index corner = variable * layout.size + layout.place(tile.offset);
    for_each_row(tile.cells, [&](Index y, Index z) {
      const Index first = corner + y * layout.stride[1] + z * layout.stride[2];
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) stage.apply(first + x, rate[x]);
      rate += length;
    });
  }
}

template <int Dim>
void survey_tile(const System& system, const double* state, const Block& tile, Survey& survey) {
  const Layout& layout = system.layout;
  for_each_row(tile.cells, [&](Index y, Index z) {
    const Index first = layout.place(tile.offset) + y * layout.stride[1] + z * layout.stride[2];
    for (Index place = first; place < first + tile.cells[0]; ++place) {
      survey_cell<Dim>(layout.load<Dim>(state, place), system.gamma, place, system.peaks, survey);
    }
  });
}

template <int Dim, int R, class Placement>
void advance_tile(const System& system, const Stage& stage, const Block& tile) {
  constexpr int variables = Dim + 2;
  thread_local Scratch<typename Placement::Value> scratch;
  double* const rate = at_least(scratch.rate, variables * tile.size());

  for (int axis = 0; axis < Dim; ++axis) {
    const Sweep sweep(tile.cells, axis, R);
    auto* const forward = at_least(scratch.forward, variables * sweep.size);
    auto* const backward = at_least(scratch.backward, variables * sweep.size);
    double* const faces = at_least(scratch.faces, sweep.size);
    const Index first = system.layout.place(tile.offset) - R * system.layout.stride[axis];
    split_tile<Dim>(system, stage.input + first, sweep, axis, forward, backward);

    const Index step = sweep.stride[axis];
    for (int variable = 0; variable < variables; ++variable) {
      face_fluxes<R, Placement>(forward + variable * sweep.size, backward + variable * sweep.size, step,
                                sweep.size - (2 * R - 1) * step, faces);
      subtract_divergence(tile.cells, sweep, axis, system.clock->inverse_spacing[axis], faces,
                          rate + variable * tile.size());
    }
  }
  apply_rates(system.layout, stage, tile, rate);
}

/// Cuts the interior into tiles of nearly equal size, none larger than `shape`.
class Tiling {
 public:
  Tiling(const Index3& cells, const Index3& shape) : cells_(cells) {
    for (int axis = 0; axis < 3; ++axis) tiles_.cells[axis] = divide_up(cells[axis], shape[axis]);
  }
  [[nodiscard]] Index count() const { return tiles_.size(); }
  [[nodiscard]] Block tile(Index n) const {
    const Index3 position = tiles_.cell(n);
    Block tile;
    for (int axis = 0; axis < 3; ++axis) {
      tile.offset[axis] = position[axis] * cells_[axis] / tiles_.cells[axis];
      tile.cells[axis] = (position[axis] + 1) * cells_[axis] / tiles_.cells[axis] - tile.offset[axis];
    }
    return tile;
  }

 private:
  Index3 cells_;
  Block tiles_;
};

template <int Dim, int R, class Placement>
void step(const System& system, Queue& /*queue*/) {
  if (!system.clock->running) return;
  const Tiling tiling(system.layout.cells, tile_shape<Dim>);
  Survey survey;
#pragma omp parallel if (tiling.count() > 1) reduction(merge : survey)
  for (int number = 0; number < stages; ++number) {
    const Stage stage = Stage::of(system, number);
    for (int axis = 0; axis < Dim; ++axis) {
#pragma omp for nowait
      for (Index n = 0; n < halo_cells(system.layout, axis).size(); ++n) {
        fill_halo_cell(system, stage.input, axis, n);
      }
    }
#pragma omp barrier
#pragma omp for
    for (Index n = 0; n < tiling.count(); ++n) {
      advance_tile<Dim, R, Placement>(system, stage, tiling.tile(n));
      if (stage.is_last()) survey_tile<Dim>(system, stage.output, tiling.tile(n), survey);
    }
  }
  system.clock->survey = survey;
  system.clock->finish_step();
}

}  // namespace brink::solver::cpu

namespace brink::solver {

template <class Placement>
Stepper cpu_stepper(int dimensions, int width) {
  return pick_stepper(dimensions, width, [&]<int Dim, int R>() { return &cpu::step<Dim, R, Placement>; });
}

}  // namespace brink::solver
