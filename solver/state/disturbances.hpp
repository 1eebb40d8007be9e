// Where the gas has ever been anything but uniform. A tile whose stencils reach no such place has rates of
// exactly zero, and the same values in every copy of the state, so skipping it changes no bit of the result.
// Beside a wall or on a radial grid, a uniform gas can have rates too, which a first step over all tiles
// finds.
#pragma once

#include <cstdint>

#include "solver/physics/reactions.hpp"
#include "solver/state/bricks.hpp"
#include "solver/state/clock.hpp"

namespace brink::solver {

/// False beside a solid cell.
BRINK_PORTABLE bool is_contrast(double a, double b) {
  return std::abs(a - b) > 0;
}

/// What a stage does with a tile. One whose bricks are all marked needs no more watching.
enum class TileWork : std::uint8_t { skip, compute_and_mark, compute };

/// Marks are never taken back, and there are none if no tile is skipped.
struct Disturbances : BrickMarks {
  /// Room for one stage's verdict on each tile, which is no smaller than a brick.
  TileWork* tile_work = nullptr;

  [[nodiscard]] BRINK_PORTABLE bool are_tracked() const { return marks != nullptr; }

  /// Many threads may mark a brick at once.
  BRINK_PORTABLE void mark(const Index3& cell) const {
#ifdef __CUDA_ARCH__
    mark_of(cell) = 1;  // without waiting to read it
#else
    store_shared<std::uint8_t>(&mark_of(cell), 1);
#endif
  }

  [[nodiscard]] BRINK_PORTABLE TileWork work_on(Index tile) const {
    return are_tracked() ? tile_work[tile] : TileWork::compute;
  }
};

/// A loop body that marks each cell of a starting state that differs from the next along some axis. The loops
/// that fill the halo do the same for the cells at the block's sides.
struct MarkContrasts {
  Layout layout;
  Numbers state;
  Disturbances disturbances;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    const Index3 cell = layout.cell_in_row(x, row);
    const Numbers own = state + layout.place(cell);
    for (int axis = 0; axis < layout.dimensions; ++axis) {
      if (cell[axis] + 1 == layout.cells[axis]) continue;
      for (Index at = 0; at < layout.variables() * layout.size; at += layout.size) {
        if (is_contrast(own[at], own[at + layout.stride[axis]])) disturbances.mark(cell);
      }
    }
  }
};

/// A loop body that marks each cell in which a source acts.
struct MarkSource {
  Layout layout;
  const double* rates;
  Disturbances disturbances;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    const Index3 cell = layout.cell_in_row(x, row);
    if (is_contrast(rates[layout.place(cell)], 0)) disturbances.mark(cell);
  }
};

/// Likewise each in which something reacts.
template <class Eq>
struct MarkReactions {
  Layout layout;
  Numbers state;
  Reactions reactions;
  Disturbances disturbances;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    const Index3 cell = layout.cell_in_row(x, row);
    if (reactions.act_on<Eq>(layout.load<Eq>(state, layout.place(cell)))) disturbances.mark(cell);
  }
};

/// A loop body that decides for each tile whether a stage computes it.
struct WakeTiles {
  Disturbances disturbances;
  Tiling tiling;
  Index reach;
  const Clock* clock;

  BRINK_PORTABLE void operator()(Index n, Index /*column*/) const {
    const Block own = disturbances.around(tiling.tile(n), 0);
    const Index marked = disturbances.marks_in(own);
    const bool is_awake = marked > 0 || clock->step == clock->probing_step ||
                          disturbances.marks_in(disturbances.around(tiling.tile(n), reach)) > 0;
    const TileWork if_awake = marked == own.size() ? TileWork::compute : TileWork::compute_and_mark;
    disturbances.tile_work[n] = is_awake ? if_awake : TileWork::skip;
  }
};

}  // namespace brink::solver
