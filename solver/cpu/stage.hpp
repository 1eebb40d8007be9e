// A stage on the CPU. Threads share out tiles, and a tile's fluxes stay in cache.
#pragma once

#include <vector>

#include "platform/device/loops.hpp"
#include "solver/cpu/by_face.hpp"
#include "solver/cpu/by_variable.hpp"
#include "solver/cpu/check.hpp"
#include "solver/scheme/runge_kutta.hpp"
#include "solver/stage.hpp"

namespace brink::solver::cpu {

/// The fluxes of one sweep.
struct SweptFaces {
  Sweep sweep;
  const double* faces;
  double inverse_spacing;

  /// −∂F/∂x along the swept axis, in a row of cells.
  struct Row {
    const double* lower;
    const double* upper;
    double inverse_spacing;
    double operator[](Index x) const { return (lower[x] - upper[x]) * inverse_spacing; }
  };

  template <int Dim>
  [[nodiscard]] Row inflow(int variable, Index row) const {
    const double* const lower =
        faces + FaceFrame<Dim>{sweep.axis}.slot(variable) * sweep.size + row * sweep.pitch;
    return {lower, lower + sweep.step(), inverse_spacing};
  }
};

/// Calls take(x, number) for each number of a row that is not 0. Most rows have none.
template <class Take>
void for_each_number(const int* numbers, Index length, const Take& take) {
  int any = 0;
  for (Index x = 0; x < length; ++x) any |= numbers[x];
  for (Index x = 0; any != 0 && x < length; ++x) {
    if (numbers[x] != 0) take(x, numbers[x]);
  }
}

BRINK_VECTORISED inline void take_wall_fluxes(const System& system, const Sweep& sweep, double* faces) {
  const Layout& layout = system.layout;
  const int* const first =
      system.walls.face_numbers + sweep.axis * layout.size + sweep.lower + layout.stride[sweep.axis];
  for (Index row = 0; row < sweep.face_rows; ++row, faces += sweep.pitch) {
    for_each_number(first + row * sweep.row_stride, sweep.face_length, [&](Index x, int number) {
      for (int slot = 0; slot < layout.variables(); ++slot)
        faces[slot * sweep.size + x] = system.walls.flux(slot, number);
    });
  }
}

BRINK_VECTORISED inline void take_cut_rates(const System& system, const Block& plane, double* rates) {
  const Layout& layout = system.layout;
  const int* const first = system.walls.cell_numbers + layout.place(plane.offset);
  for (Index y = 0; y < plane.cells[1]; ++y, rates += plane.cells[0]) {
    for_each_number(first + layout.row(y, 0), plane.cells[0], [&](Index x, int number) {
      for (int variable = 0; variable < layout.variables(); ++variable)
        rates[variable * plane.size() + x] = system.walls.rate(variable, number);
    });
  }
}

inline bool meets_walls(const WallView& walls, const Block& plane) {
  return walls.any() && walls.bricks.marks_in(walls.bricks.around(plane, 0)) > 0;
}

/// Valid until this thread's next sweep along the same axis.
template <int Dim, class FaceFlux>
SweptFaces sweep_plane(const System& system, const Stage& stage, const Block& plane, int axis) {
  thread_local std::array<std::vector<double>, Dim> storage;
  const Sweep sweep(system.layout, plane, axis);
  double* const faces = at_least(storage[axis], (Dim + 2) * sweep.size);
  if constexpr (FaceFlux::is_by_variable) {
    fluxes_by_variable<Dim, FaceFlux>(system, stage, sweep, faces);
  } else {
    fluxes_by_face<Dim, FaceFlux>(system, stage, sweep, faces);
  }
  if (meets_walls(system.walls, plane)) take_wall_fluxes(system, sweep, faces);
  return {sweep, faces, system.clock->inverse_spacing[axis]};
}

// A tile's rates hold one plane across z after another, in each one variable after another.

BRINK_VECTORISED inline void keep_depth_rates(const SweptFaces& along_z, const Block& tile, double* rates) {
  const Index length = tile.cells[0];
  for (Index z = 0; z < tile.cells[2]; ++z) {
    for (int variable = 0; variable < most_variables; ++variable, rates += length * tile.cells[1]) {
      const SweptFaces::Row inflow = along_z.inflow<3>(variable, z);
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) rates[x] = inflow[x];
    }
  }
}

/// In 3D, the rates hold those along z at first.
template <int Dim>
BRINK_VECTORISED void sum_rates(const SweptFaces& along_x, const SweptFaces& along_y, const Block& plane,
                                double* rates) {
  const Index length = plane.cells[0];
  for (int variable = 0; variable < Dim + 2; ++variable) {
    for (Index y = 0; y < plane.cells[1]; ++y, rates += length) {
      const std::array inflow{along_x.inflow<Dim>(variable, y), along_y.inflow<Dim>(variable, y)};
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) {
        std::array<double, Dim> terms;
        unrolled<Dim>([&]<int D>() { terms[D] = D < 2 ? inflow[D % 2][x] : rates[x]; });
        rates[x] = sum_over_axes<Dim>(terms);
      }
    }
  }
}

/// The same on a radial or axisymmetric grid.
template <int Dim>
BRINK_VECTORISED void sum_radial_rates(const System& system, const double* state, const SweptFaces& along_x,
                                       const SweptFaces& along_radius, const Block& plane, double* rates) {
  const Layout layout = system.layout;
  const double gamma = system.gamma;
  const Index length = plane.cells[0];
  unrolled<Dim + 2>([&]<int V>() {
    for (Index y = 0; y < plane.cells[1]; ++y, rates += length) {
      const SweptFaces::Row axial = along_x.inflow<Dim>(V, y);
      const SweptFaces::Row radial = along_radius.inflow<Dim>(V, y);
      const double* const row = state + layout.place(plane.offset) + layout.row(y, 0);
      const Ring* const rings = system.rings + plane.offset[Dim - 1] + y;
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) {
        const double p = V == Dim ? to_primitive<Dim>(layout.load<Dim>(row, x), gamma).p : 0;
        const double inflow = rings[Dim == 1 ? x : 0].inflow(radial.lower[x], radial.upper[x], p);
        rates[x] = Dim == 1 ? inflow : axial[x] + inflow;
      }
    }
  });
}

template <int Dim>
void add_sources(const System& system, const Stage& stage, const Block& tile, double* rates) {
  const Layout& layout = system.layout;
  const Index cells = tile.size();
  for_each_row(tile.cells, [&](Index y, Index z) {
    const Index first = layout.place(tile.offset) + layout.row(y, z);
    for (Index x = 0; x < tile.cells[0]; ++x) {
      const Conserved<Dim> source = system.sources.rate<Dim>(layout.load<Dim>(stage.input, first + x));
      unrolled<Dim + 2>([&]<int V>() {
        rates[V * cells + x] += source[V] + system.sources.given_rate(V, stage.number, first + x);
      });
    }
    rates += tile.cells[0];
  });
}

template <bool Blends>
BRINK_VECTORISED void apply_rates(const Layout& layout, const Stage stage, const Block& tile,
                                  const double* rate) {
  const Index length = tile.cells[0];
  for (int variable = 0; variable < layout.variables(); ++variable) {
    const Index corner = variable * layout.size + layout.place(tile.offset);
    for_each_row(tile.cells, [&](Index y, Index z) {
      const Stage row = stage.from(corner + layout.row(y, z));
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) row.apply<Blends>(x, row.read<Blends>(x), rate[x]);
      rate += length;
    });
  }
}

template <int Dim>
void mark_changes(const Disturbances& disturbances, const Block& tile, const double* rates) {
  const Index cells = tile.size();
  for_each_row(tile.cells, [&](Index y, Index z) {
    for (Index x = 0; x < tile.cells[0]; ++x) {
      double size = 0;
      unrolled<Dim + 2>([&]<int V>() { size += std::abs(rates[V * cells + x]); });
      if (!is_contrast(size, 0)) continue;
      const Index column = tile.offset[0] + x;
      disturbances.mark({column, tile.offset[1] + y, tile.offset[2] + z});
      x += Disturbances::brick - 1 - column % Disturbances::brick;
    }
    rates += tile.cells[0];
  });
}

template <int Dim, class FaceFlux>
void advance_tile(const System& system, const Stage& stage, const Block& tile, TileWork work) {
  thread_local std::vector<double> storage;
  double* rates = at_least(storage, tile.size() * (Dim + 2));
  const auto slice = [&](int axis, Index n) {
    Block plane = tile;
    plane.offset[axis] += n;
    plane.cells[axis] = 1;
    return plane;
  };
  for (Index y = 0; Dim == 3 && y < tile.cells[1]; ++y)
    keep_depth_rates(sweep_plane<Dim, FaceFlux>(system, stage, slice(1, y), Dim - 1), tile,
                     rates + y * tile.cells[0]);

  for (Index z = 0; z < tile.cells[2]; ++z) {
    const Block plane = slice(2, z);
    const SweptFaces along_x = sweep_plane<Dim, FaceFlux>(system, stage, plane, 0);
    const SweptFaces along_y = Dim > 1 ? sweep_plane<Dim, FaceFlux>(system, stage, plane, 1) : along_x;
    if (system.rings == nullptr) {
      sum_rates<Dim>(along_x, along_y, plane, rates);
    } else if constexpr (Dim < 3) {
      sum_radial_rates<Dim>(system, stage.input, along_x, along_y, plane, rates);
    }
    if (system.walls.cell_count > 0 && meets_walls(system.walls, plane)) take_cut_rates(system, plane, rates);
    if (system.sources.exist) add_sources<Dim>(system, stage, plane, rates);
    if (work == TileWork::compute_and_mark) mark_changes<Dim>(system.disturbances, plane, rates);
    stage.blends() ? apply_rates<true>(system.layout, stage, plane, rates)
                   : apply_rates<false>(system.layout, stage, plane, rates);
    if (stage.is_last()) check_tile<Dim>(system, stage.output, plane);
    rates += plane.size() * (Dim + 2);
  }
}

template <int Dim, class FaceFlux>
void run_stage(const System& system, int number, const Block& region, Queue& queue) {
  if (!system.clock->running) return;
  const Stage stage = Stage::of(system, number);
  const Tiling tiling = even_tiling(region, tile_shape<Dim>);
  const Index count = tiling.tiles.size();
  const Disturbances& disturbances = system.disturbances;
  if (disturbances.are_tracked())
    for_each_entry(queue, count, 1,
                   WakeTiles{.disturbances = disturbances,
                             .tiling = tiling,
                             .reach = system.layout.halo,
                             .clock = system.clock});
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (Index n = 0; n < count; ++n) {
    if (const TileWork work = disturbances.work_on(n); work != TileWork::skip) {
      advance_tile<Dim, FaceFlux>(system, stage, tiling.tile(n), work);
    } else if (stage.is_last()) {
      check_tile<Dim>(system, stage.output, tiling.tile(n));
    }
  }
}

}  // namespace brink::solver::cpu

namespace brink::solver {

template <class Placement>
StageFunction cpu_stage(const System& system) {
  return with_face_flux<Placement>(system,
                                   [&]<int Dim, class FaceFlux>() { return &cpu::run_stage<Dim, FaceFlux>; });
}

}  // namespace brink::solver
