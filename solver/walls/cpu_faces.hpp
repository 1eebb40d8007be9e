// The faces near walls, on the CPU. Those that need WENO are gathered in batches, which vectorise.
#pragma once

#include "solver/cpu/face_batch.hpp"
#include "solver/walls/face_loop.hpp"

namespace brink::solver::cpu {

template <class Eq, int R>
BRINK_VECTORISED void solve_some_wall_faces(const SolveWallFaces<Eq, R>& walls, Index first, Index end) {
  using Waves = NativeWaves<Eq, R>;
  FaceStencils<Eq, Waves> batch;
  std::array<Index, batch_capacity> numbers{};
  int count = 0;
  const auto solve = [&] {
    if (count == 0) return;
    batch.solve(Waves(walls.equations, walls.rules, walls.faces[numbers[0]].axis), walls.kinds, count);
    for (int k = 0; k < count; ++k) walls.finish(numbers[k], batch.stencil(k), batch.flux(k), true);
    count = 0;
  };
  const bool axes_differ = walls.rules.scheme.splitting == Splitting::global;
  for (Index n = first; n < end; ++n) {
    if (!is_stirred(walls.states, walls.disturbances, walls.faces[n].cell)) continue;
    if (axes_differ && walls.faces[n].axis != walls.faces[numbers[0]].axis) solve();
    typename Eq::State flux;
    if (const auto verdict = walls.begin(n, batch.stencil(count), flux); !verdict.needs_waves) {
      walls.finish(n, batch.stencil(count), flux, verdict.is_rough);
      continue;
    }
    numbers[count] = n;
    if (++count == batch_capacity) solve();
  }
  solve();
}

template <class Eq, int R>
void solve_wall_faces(const SolveWallFaces<Eq, R>& walls, Index count) {
  constexpr Index share = 512;
#pragma omp parallel for schedule(dynamic) if (count > share)
  for (Index first = 0; first < count; first += share)
    solve_some_wall_faces(walls, first, std::min(first + share, count));
}

}  // namespace brink::solver::cpu
