// A stage on the CPU. Threads share out tiles, and a tile's fluxes stay in cache.
#pragma once

#include <vector>

#include "platform/device/loops.hpp"
#include "solver/cpu/by_face.hpp"
#include "solver/cpu/by_variable.hpp"
#include "solver/cpu/check.hpp"
#include "solver/state/runge_kutta.hpp"

namespace brink::solver::cpu {

/// The fluxes of one sweep.
template <class Eq>
struct SweptFaces {
  using Real = Eq::Real;

  Sweep sweep;
  const Real* faces;
  Real inverse_spacing;

  /// −∂F/∂x along the swept axis, in a row of cells.
  struct Row {
    const Real* lower;
    const Real* upper;
    Real inverse_spacing;
    Real operator[](Index x) const { return (lower[x] - upper[x]) * inverse_spacing; }
  };

  [[nodiscard]] Row inflow(int variable, Index row) const {
    const Real* const lower =
        faces + typename Eq::Frame{sweep.axis}.slot(variable) * sweep.size + row * sweep.pitch;
    return {lower, lower + sweep.step(), inverse_spacing};
  }
};

/// Copies the listed values among a row of places into arrays that lie `stride` apart.
template <class Eq>
void take_listed(const Listed& listed, Index first, Index length, RealOf<Eq>* row, Index stride) {
  listed.places.for_each_run_among(first, length, [&](Index x, Index number, int run) {
    for (int n = 0; n < run; ++n)
      unrolled<Eq::variables>(
          [&]<int V>() { row[V * stride + x + n] = listed.at<RealOf<Eq>>(V, number + n); });
  });
}

template <class Eq>
BRINK_VECTORISED void take_listed_fluxes(const Listed listed, const Layout& layout, const Sweep& sweep,
                                         RealOf<Eq>* faces) {
  for (Index row = 0; row < sweep.face_rows; ++row)
    take_listed<Eq>(listed, sweep.face_at(layout, row), sweep.face_length, faces + row * sweep.pitch,
                    sweep.size);
}

template <class Eq>
BRINK_VECTORISED void take_cut_rates(const Listed listed, const Layout& layout, const Block& plane,
                                     RealOf<Eq>* rates) {
  for (Index y = 0; y < plane.cells[1]; ++y)
    take_listed<Eq>(listed, layout.place(plane.offset) + layout.row(y, 0), plane.cells[0],
                    rates + y * plane.cells[0], plane.size());
}

inline bool meets_walls(const WallView& walls, const Block& plane) {
  return walls.any() && walls.bricks.marks_in(walls.bricks.around(plane, 0)) > 0;
}

/// Valid until this thread's next sweep along the same axis.
template <class Eq, class FaceFlux>
SweptFaces<Eq> sweep_plane(const StageInputs<Eq>& inputs, const Stage<RealOf<Eq>>& stage, const Block& plane,
                           int axis) {
  thread_local std::array<std::vector<RealOf<Eq>>, Eq::dimensions> storage;
  const Sweep sweep(inputs.layout, plane, axis);
  RealOf<Eq>* const faces = at_least(storage[axis], Eq::variables * sweep.size);
  if constexpr (FaceFlux::is_by_variable) {
    fluxes_by_variable<Eq, FaceFlux>(inputs, stage, sweep, faces);
  } else {
    fluxes_by_face<Eq, FaceFlux>(inputs, stage, sweep, faces);
  }
  if (meets_walls(inputs.walls, plane))
    take_listed_fluxes<Eq>(inputs.walls.fluxes, inputs.layout, sweep, faces);
  return {sweep, faces, static_cast<RealOf<Eq>>(inputs.clock->inverse_spacing[axis])};
}

// A tile's rates hold one plane across z after another, in each one variable after another.

template <class Eq>
BRINK_VECTORISED void keep_depth_rates(const SweptFaces<Eq>& along_z, const Block& tile, RealOf<Eq>* rates) {
  const Index length = tile.cells[0];
  for (Index z = 0; z < tile.cells[2]; ++z) {
    for (int variable = 0; variable < Eq::variables; ++variable, rates += length * tile.cells[1]) {
      const auto inflow = along_z.inflow(variable, z);
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) rates[x] = inflow[x];
    }
  }
}

/// In 3D, the rates hold those along z at first.
template <class Eq>
BRINK_VECTORISED void sum_rates(const SweptFaces<Eq>& along_x, const SweptFaces<Eq>& along_y,
                                const Block& plane, RealOf<Eq>* rates) {
  const Index length = plane.cells[0];
  for (int variable = 0; variable < Eq::variables; ++variable) {
    for (Index y = 0; y < plane.cells[1]; ++y, rates += length) {
      const std::array inflow{along_x.inflow(variable, y), along_y.inflow(variable, y)};
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) {
        std::array<RealOf<Eq>, Eq::dimensions> terms;
        unrolled<Eq::dimensions>([&]<int D>() { terms[D] = D < 2 ? inflow[D % 2][x] : rates[x]; });
        rates[x] = sum_over_axes<Eq::dimensions>(terms);
      }
    }
  }
}

/// The same on a radial or axisymmetric grid.
template <class Eq>
BRINK_VECTORISED void sum_radial_rates(const StageInputs<Eq>& inputs, const RealOf<Eq>* state,
                                       const SweptFaces<Eq>& along_x, const SweptFaces<Eq>& along_radius,
                                       const Block& plane, RealOf<Eq>* rates) {
  const Layout layout = inputs.layout;
  const Eq equations = inputs.equations;
  const Index length = plane.cells[0];
  unrolled<Eq::variables>([&]<int V>() {
    for (Index y = 0; y < plane.cells[1]; ++y, rates += length) {
      const auto axial = along_x.inflow(V, y);
      const auto radial = along_radius.inflow(V, y);
      const RealOf<Eq>* const row = state + layout.place(plane.offset) + layout.row(y, 0);
      const Ring* const rings = inputs.rings + plane.offset[Eq::dimensions - 1] + y;
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) {
        const RealOf<Eq> p = V == Eq::dimensions ? equations.primitive(layout.load<Eq>(row, x)).p : 0;
        const RealOf<Eq> inflow =
            rings[Eq::dimensions == 1 ? x : 0].inflow(radial.lower[x], radial.upper[x], p);
        rates[x] = Eq::dimensions == 1 ? inflow : axial[x] + inflow;
      }
    }
  });
}

template <class Eq>
void add_sources(const StageInputs<Eq>& inputs, const Stage<RealOf<Eq>>& stage, const Block& tile,
                 RealOf<Eq>* rates) {
  const Layout& layout = inputs.layout;
  const Index cells = tile.size();
  for_each_row(tile.cells, [&](Index y, Index z) {
    const Index first = layout.place(tile.offset) + layout.row(y, z);
    for (Index x = 0; x < tile.cells[0]; ++x) {
      const typename Eq::State source =
          inputs.sources.template rate<Eq>(layout.template load<Eq>(stage.input, first + x));
      unrolled<Eq::variables>([&]<int V>() {
        rates[V * cells + x] +=
            source[V] + static_cast<RealOf<Eq>>(inputs.sources.given_rate(V, stage.number, first + x));
      });
    }
    rates += tile.cells[0];
  });
}

/// Most rows have nothing that reacts.
template <class Eq>
BRINK_VECTORISED void add_reactions(const StageInputs<Eq>& inputs, const Stage<RealOf<Eq>>& stage,
                                    const Block& tile, RealOf<Eq>* rates) {
  const Layout layout = inputs.layout;
  const Reactions reactions = inputs.sources.reactions;
  const Index cells = tile.size();
  const Index length = tile.cells[0];
  for_each_row(tile.cells, [&](Index y, Index z) {
    const RealOf<Eq>* const row = stage.input + layout.place(tile.offset) + layout.row(y, z);
    int reacting = 0;
    for (Index x = 0; x < length; ++x) reacting += reactions.act_on<Eq>(layout.load<Eq>(row, x)) ? 1 : 0;
    for (Index x = 0; reacting > 0 && x < length; ++x) {
      const auto q = layout.load<Eq>(row, x);
      if (!reactions.act_on<Eq>(q)) continue;
      auto rate = as_stored<Eq>.load(rates + x, cells);
      reactions.add(inputs.equations, q, *inputs.clock, stage.number,
                    {tile.offset[0] + x, tile.offset[1] + y, tile.offset[2] + z}, rate);
      as_stored<Eq>.store(rates + x, cells, rate);
    }
    rates += length;
  });
}

template <class Eq, bool Blends>
BRINK_VECTORISED void apply_rates(const Layout& layout, const Stage<RealOf<Eq>> stage, const Block& tile,
                                  const RealOf<Eq>* rate) {
  const Index length = tile.cells[0];
  for (int variable = 0; variable < layout.variables(); ++variable) {
    const Index corner = variable * layout.size + layout.place(tile.offset);
    for_each_row(tile.cells, [&](Index y, Index z) {
      const Stage<RealOf<Eq>> row = stage.from(corner + layout.row(y, z));
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) row.template apply<Blends>(x, row.template read<Blends>(x), rate[x]);
      rate += length;
    });
  }
}

template <class Eq>
void mark_changes(const Disturbances& disturbances, const Block& tile, const RealOf<Eq>* rates) {
  const Index cells = tile.size();
  for_each_row(tile.cells, [&](Index y, Index z) {
    for (Index x = 0; x < tile.cells[0]; ++x) {
      RealOf<Eq> size = 0;
      unrolled<Eq::variables>([&]<int V>() { size += std::abs(rates[V * cells + x]); });
      if (!(size > 0)) continue;
      const Index column = tile.offset[0] + x;
      disturbances.mark({column, tile.offset[1] + y, tile.offset[2] + z});
      x += Disturbances::brick - 1 - column % Disturbances::brick;
    }
    rates += tile.cells[0];
  });
}

template <class Eq, class FaceFlux>
void advance_tile(const StageInputs<Eq>& inputs, const Stage<RealOf<Eq>>& stage, const Block& tile,
                  TileWork work) {
  thread_local std::vector<RealOf<Eq>> storage;
  RealOf<Eq>* rates = at_least(storage, tile.size() * Eq::variables);
  const auto slice = [&](int axis, Index n) {
    Block plane = tile;
    plane.offset[axis] += n;
    plane.cells[axis] = 1;
    return plane;
  };
  for (Index y = 0; Eq::dimensions == 3 && y < tile.cells[1]; ++y)
    keep_depth_rates(sweep_plane<Eq, FaceFlux>(inputs, stage, slice(1, y), Eq::dimensions - 1), tile,
                     rates + y * tile.cells[0]);

  for (Index z = 0; z < tile.cells[2]; ++z) {
    const Block plane = slice(2, z);
    const SweptFaces<Eq> along_x = sweep_plane<Eq, FaceFlux>(inputs, stage, plane, 0);
    const SweptFaces<Eq> along_y =
        Eq::dimensions > 1 ? sweep_plane<Eq, FaceFlux>(inputs, stage, plane, 1) : along_x;
    if (inputs.rings == nullptr) {
      sum_rates<Eq>(along_x, along_y, plane, rates);
    } else if constexpr (Eq::dimensions < 3) {
      sum_radial_rates<Eq>(inputs, stage.input, along_x, along_y, plane, rates);
    }
    if (inputs.walls.rates.exist() && meets_walls(inputs.walls, plane))
      take_cut_rates<Eq>(inputs.walls.rates, inputs.layout, plane, rates);
    if (inputs.sources.exist) add_sources<Eq>(inputs, stage, plane, rates);
    if constexpr (Eq::carried > 0) add_reactions<Eq>(inputs, stage, plane, rates);
    if (work == TileWork::compute_and_mark) mark_changes<Eq>(inputs.disturbances, plane, rates);
    stage.blends() ? apply_rates<Eq, true>(inputs.layout, stage, plane, rates)
                   : apply_rates<Eq, false>(inputs.layout, stage, plane, rates);
    if (stage.is_last()) check_tile<Eq>(inputs, stage.output, plane);
    rates += plane.size() * Eq::variables;
  }
}

template <class Eq, class FaceFlux>
void run_stage(const StageInputs<Eq>& inputs, int number, const Block& region, Queue& queue) {
  if (!inputs.clock->running) return;
  const Stage<RealOf<Eq>> stage = Stage<RealOf<Eq>>::of(inputs, number);
  const Tiling tiling = even_tiling(region, tile_shape<Eq::dimensions>);
  const Index count = tiling.tiles.size();
  const Disturbances& disturbances = inputs.disturbances;
  if (disturbances.are_tracked())
    for_each_entry(queue, count, 1,
                   WakeTiles{.disturbances = disturbances,
                             .tiling = tiling,
                             .reach = inputs.layout.halo,
                             .clock = inputs.clock});
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (Index n = 0; n < count; ++n) {
    if (const TileWork work = disturbances.work_on(n); work != TileWork::skip) {
      advance_tile<Eq, FaceFlux>(inputs, stage, tiling.tile(n), work);
    } else if (stage.is_last()) {
      // It is uniform, so one cell tells all, unless walls part it.
      const Block tile = tiling.tile(n);
      check_tile<Eq>(inputs, stage.output,
                     meets_walls(inputs.walls, tile) ? tile : Block{.offset = tile.offset});
    }
  }
}

}  // namespace brink::solver::cpu

namespace brink::solver {

template <class Placement>
std::unique_ptr<StageRunner> cpu_stage(const StageParts& parts, const Gas& gas) {
  return with_face_flux<Placement>(parts, gas,
                                   [&]<class Eq, class FaceFlux>() { return &cpu::run_stage<Eq, FaceFlux>; });
}

}  // namespace brink::solver
