#include "solver/walls/walls.hpp"

#include "platform/device/loops.hpp"
#include "solver/walls/wall_loops.hpp"

namespace brink::solver {

Walls::Walls(const Problem& problem, const Subdomain& subdomain, const SolidMap& solids, Queue& queue)
    : queue_(&queue) {
  if (solids.empty()) return;
  const Layout& layout = subdomain.layout;
  WallStencils stencils = wall_stencils_of(problem, subdomain, solids);
  std::vector<int> numbers(layout.dimensions * layout.size);
  int count = 0;
  for (const WallFace& face : stencils.faces)
    numbers[face.axis * layout.size + face.lower + layout.stride[face.axis]] = ++count;

  exposed_ = std::move(stencils.exposed);
  owners_ = Buffer<Owner>(queue, solids.owners());
  numbers_ = Buffer<int>(queue, numbers);
  ghosts_ = Buffer<Ghost>(queue, stencils.ghosts);
  faces_ = Buffer<WallFace>(queue, stencils.faces);
  ghost_states_ = Buffer<double>(queue, layout.variables() * ghosts_.size());
  fluxes_ = Buffer<double>(queue, layout.variables() * faces_.size());
}

WallFluxes Walls::on_device() const {
  return {
      .owners = owners_.data(), .numbers = numbers_.data(), .fluxes = fluxes_.data(), .count = faces_.size()};
}

void Walls::find_fluxes(const System& system, int stage) const {
  if (faces_.size() == 0) return;
  with_dimensions(system.layout.dimensions, [&]<int Dim>() {
    for_each_entry(*queue_, ghosts_.size(), 1,
                   MakeGhosts<Dim>{.system = system,
                                   .stage = stage,
                                   .ghosts = ghosts_.data(),
                                   .states = ghost_states_.data(),
                                   .count = ghosts_.size()});
    unrolled<3>([&]<int N>() {
      if (system.layout.halo != N + 3) return;
      for_each_entry(*queue_, faces_.size(), 1,
                     SolveWallFaces<Dim, N + 3>{.system = system,
                                                .stage = stage,
                                                .kinds = wave_kinds<Dim>(system.scheme.variables),
                                                .faces = faces_.data(),
                                                .ghost_states = ghost_states_.data(),
                                                .ghost_count = ghosts_.size()});
    });
  });
}

}  // namespace brink::solver
