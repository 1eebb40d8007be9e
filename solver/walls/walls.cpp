#include "solver/walls/walls.hpp"

#include "platform/device/loops.hpp"
#include "solver/state/equations.hpp"
#include "solver/walls/cpu_faces.hpp"
#include "solver/walls/wall_lists.hpp"

namespace brink::solver {

Walls::Walls(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids, Queue& queue)
    : problem_(&problem), medium_(medium_of(problem)) {
  if (solids.empty()) return;
  const Layout& layout = subdomain.layout;
  WallLists lists = wall_lists_of(problem, subdomain, solids);
  exposed_ = std::move(lists.exposed);
  kinds_ = Buffer<CellKind>(queue, solids.kinds());
  brick_marks_ = Buffer<std::uint8_t>(queue, lists.brick_marks);
  faces_ = Buffer<WallFace>(queue, lists.faces);
  falls_ = Buffer<Falls>(queue, lists.falls);
  fluxes_ = NumberBuffer(queue, layout.variables() * faces_.size() + 2 * falls_.size(), layout.is_single);
  cells_ = Buffer<CutCell>(queue, lists.cells);
  shares_ = Buffer<FaceShare>(queue, lists.shares);
  volumes_ = Buffer<double>(queue, lists.volumes);
  rates_ = NumberBuffer(queue, layout.variables() * cells_.size(), layout.is_single);
  face_words_ = Buffer<PlaceSet::Word>(queue, lists.face_words);
  cell_words_ = Buffer<PlaceSet::Word>(queue, lists.cell_words);
  view_ = {.kinds = kinds_.data(),
           .bricks = {brick_marks_.data(), BrickMarks::bricks_of(layout)},
           .fluxes = {{face_words_.data()}, fluxes_.data(), faces_.size()},
           .rates = {{cell_words_.data()}, rates_.data(), cells_.size()},
           .volumes = volumes_.data()};
}

void Walls::solve(const States& states, const FaceRules& rules, const Disturbances& disturbances, int stage,
                  Queue& queue) const {
  with_equations(states.layout, medium_, [&]<class Eq>(const Eq& equations) {
    with_stencil_width<Eq>(rules.scheme, [&]<int R>() {
      const SolveWallFaces<Eq, R> body{.equations = equations,
                                       .states = states,
                                       .rules = rules,
                                       .disturbances = disturbances,
                                       .fluxes = view_.fluxes,
                                       .stage = stage,
                                       .kinds = wave_kinds<Eq>(rules.scheme.variables),
                                       .faces = faces_.data(),
                                       .falls = falls_.data()};
      if (queue.device() == Device::cpu) return cpu::solve_wall_faces(body, faces_.size());
      if constexpr (with_cuda) {
        if (faces_.size() > 0) gpu::for_each_entry(queue, faces_.size(), 1, body);
      }
    });
    for_each_entry(queue, cells_.size(), 1,
                   SumCutCells<Eq>{.equations = equations,
                                   .states = states,
                                   .disturbances = disturbances,
                                   .walls = view_,
                                   .stage = stage,
                                   .cells = cells_.data(),
                                   .shares = shares_.data(),
                                   .faces = faces_.data(),
                                   .has_gravity = falls_.size() > 0,
                                   .gravity = problem_->sources.gravity});
  });
}

}  // namespace brink::solver
