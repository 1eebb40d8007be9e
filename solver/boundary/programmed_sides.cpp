#include "solver/boundary/programmed_sides.hpp"

#include <algorithm>

#include "platform/device/loops.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// In the order of BoundaryNode::state.
std::vector<const FieldFunction*> state_functions(const Problem& problem, const Boundary& boundary) {
  if (boundary.kind == BoundaryKind::pressure) return {&boundary.state.p};
  if (boundary.kind != BoundaryKind::state && boundary.kind != BoundaryKind::open) return {};
  const StateFunction& state =
      boundary.kind == BoundaryKind::open ? reference_state(problem) : boundary.state;
  std::vector<const FieldFunction*> functions(conserved_count(problem));
  for (int variable = 0; variable < std::ssize(functions); ++variable)
    functions[variable] = &function_of(state, variable, problem.grid.dimensions);
  return functions;
}

}  // namespace

bool ProgrammedSides::can_take(const Problem& problem, const Boundary& boundary) {
  if (boundary.kind == BoundaryKind::conditional) {
    return has_program(boundary.where) && can_take(problem, boundary.branches[0]) &&
           can_take(problem, boundary.branches[1]);
  }
  return std::ranges::all_of(state_functions(problem, boundary),
                             [](const FieldFunction* function) { return has_program(*function); });
}

ProgrammedSides::ProgrammedSides(const Domain& domain, const WallView& walls,
                                 std::vector<ProgrammedSide> sides)
    : domain_(&domain), walls_(walls), programs_(domain.queue()) {
  std::vector<BoundaryNode> nodes;
  for (ProgrammedSide& side : sides) side.root = add(boundary_at(domain.problem, side.side), nodes);
  nodes_ = Buffer<BoundaryNode>(domain.queue(), nodes);
  sides_ = Buffer<ProgrammedSide>(domain.queue(), sides);
}

int ProgrammedSides::add(const Boundary& boundary, std::vector<BoundaryNode>& nodes) {
  BoundaryNode node{.kind = boundary.kind};
  if (boundary.kind == BoundaryKind::conditional) {
    node.where = programs_.add(boundary.where);
    node.branches = {add(boundary.branches[0], nodes), add(boundary.branches[1], nodes)};
  }
  std::ranges::transform(state_functions(domain_->problem, boundary), node.state.begin(),
                         [&](const FieldFunction* function) { return programs_.add(*function); });
  nodes.push_back(node);
  return static_cast<int>(nodes.size()) - 1;
}

void ProgrammedSides::queue_tables(Clock* clock, Moments moments) const {
  const Problem& problem = domain_->problem;
  const Layout& layout = domain_->layout();
  with_equations(layout, domain_->medium, [&]<class Eq>(const Eq& equations) {
    for_each_entry(domain_->queue(), layout.largest_layer(),
                   sides_.size() * (moments == Moments::start ? 1 : 2),
                   TabulateSides<Eq>{.equations = equations,
                                     .gamma = domain_->medium.largest_gamma(),
                                     .gas_count = domain_->medium.gas_count,
                                     .layout = layout,
                                     .centres = CellCentres::of(problem.grid, domain_->subdomain.block),
                                     .walls = walls_,
                                     .nodes = nodes_.data(),
                                     .sides = sides_.data(),
                                     .clock = clock,
                                     .moments = moments});
  });
}

}  // namespace brink::solver
