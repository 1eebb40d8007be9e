#include "solver/walls/walls.hpp"

#include "platform/device/loops.hpp"
#include "solver/walls/face_loop.hpp"
#include "solver/walls/wall_lists.hpp"

namespace brink::solver {

Walls::Walls(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids, Queue& queue)
    : queue_(&queue) {
  if (solids.empty()) return;
  const Layout& layout = subdomain.layout;
  WallLists lists = wall_lists_of(problem, subdomain, solids);
  exposed_ = std::move(lists.exposed);
  kinds_ = Buffer<CellKind>(queue, solids.kinds());
  brick_marks_ = Buffer<std::uint8_t>(queue, lists.brick_marks);
  faces_ = Buffer<WallFace>(queue, lists.faces);
  falls_ = Buffer<Falls>(queue, lists.falls);
  fluxes_ = Buffer<double>(queue, layout.variables() * faces_.size() + 2 * falls_.size());
  cells_ = Buffer<CutCell>(queue, lists.cells);
  shares_ = Buffer<FaceShare>(queue, lists.shares);
  volumes_ = Buffer<double>(queue, lists.volumes);
  rates_ = Buffer<double>(queue, layout.variables() * cells_.size());
  numbers_ = Buffer<int>(queue, (layout.dimensions + (cells_.size() > 0 ? 1 : 0)) * layout.size);
  const Buffer<Numbered> entries(queue, lists.numbers);
  for_each_entry(queue, entries.size(), 1, WriteNumbers{entries.data(), numbers_.data()});
  queue.wait();
  view_ = {.kinds = kinds_.data(),
           .bricks = {brick_marks_.data(), BrickMarks::bricks_of(layout)},
           .face_numbers = numbers_.data(),
           .fluxes = fluxes_.data(),
           .face_count = faces_.size(),
           .cell_numbers = numbers_.data() + layout.dimensions * layout.size,
           .rates = rates_.data(),
           .volumes = volumes_.data(),
           .cell_count = cells_.size()};
}

void Walls::solve(const System& system, int stage) const {
  with_dimensions(system.layout.dimensions, [&]<int Dim>() {
    unrolled<3>([&]<int N>() {
      if (system.layout.halo != N + 3) return;
      for_each_entry(*queue_, faces_.size(), 1,
                     SolveWallFaces<Dim, N + 3>{.system = system,
                                                .stage = stage,
                                                .kinds = wave_kinds<Dim>(system.scheme.variables),
                                                .faces = faces_.data(),
                                                .falls = falls_.data()});
    });
    for_each_entry(*queue_, cells_.size(), 1,
                   SumCutCells<Dim>{.system = system,
                                    .stage = stage,
                                    .cells = cells_.data(),
                                    .shares = shares_.data(),
                                    .faces = faces_.data(),
                                    .has_gravity = falls_.size() > 0});
  });
}

}  // namespace brink::solver
