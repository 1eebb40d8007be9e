#include "solver/loads/memories.hpp"

#include <algorithm>

#include "brink/solver/simulation.hpp"
#include "platform/device/loops.hpp"
#include "platform/math/programmed_function.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/problem.hpp"
#include "solver/state/equations.hpp"

namespace brink::solver {
namespace {

/// An incoming wave changes within a step, so it has a copy for even steps and one for odd.
int copies_of(Quantity quantity) {
  return quantity == Quantity::incoming_wave ? 2 : 1;
}

bool keeps_loads(const Problem& problem) {
  return std::ranges::any_of(remembered_quantities(problem), is_load);
}

bool keeps_reference(const Problem& problem) {
  return keeps_loads(problem) || (problem.keeps_history && !problem.solids.empty());
}

bool has_uniform_reference(const Problem& problem) {
  for (int variable = 0; variable < conserved_count(problem); ++variable) {
    if (!constant_of(function_of(reference_state(problem), variable, problem.grid.dimensions))) return false;
  }
  return true;
}

}  // namespace

Memories::Memories(const Domain& domain)
    : domain_(&domain), settling_(settling_of(domain.problem)), last_rise_(domain.queue(), 1) {
  const Problem& problem = domain.problem;
  const auto arrays = [&](int count) {
    return NumberBuffer(domain.queue(), count * domain.layout().size, domain.layout().is_single);
  };
  for (const Quantity quantity : remembered_quantities(problem)) {
    buffers_[quantity] = arrays(copies_of(quantity));
    gathers_ = gathers_ || quantity != Quantity::incoming_wave;
  }
  if (keeps_loads(problem)) overpressure_ = arrays(1);
  if (keeps_reference(problem))
    reference_ = has_uniform_reference(problem) ? NumberBuffer(domain.queue(), 1, domain.layout().is_single)
                                                : arrays(1);
}

ReferencePressure Memories::reference() const {
  return {reference_.data(), has_uniform_reference(domain_->problem)};
}

double Memories::bytes_for(const Problem& problem, const Layout& layout) {
  int arrays =
      (keeps_loads(problem) ? 1 : 0) + (keeps_reference(problem) && !has_uniform_reference(problem) ? 1 : 0);
  for (const Quantity quantity : remembered_quantities(problem)) arrays += copies_of(quantity);
  return layout.bytes_of(arrays);
}

Numbers Memories::array(Quantity quantity, Index step) const {
  if (!has(quantity)) return {};
  return buffers_.at(quantity).data() + step % copies_of(quantity) * domain_->layout().size;
}

void Memories::recover_by(const Recovery& recovery) {
  losses_ = Buffer<Loss>(domain_->queue(), std::span(recovery.losses, recovery.loss_count));
  recovery_ = recovery;
  recovery_.losses = losses_.data();
}

void Memories::gather(const States& states, const Disturbances& disturbances, bool is_start) const {
  if (!gathers_) return;
  const Layout& layout = states.layout;
  with_equations(layout, domain_->medium, [&]<class Eq>(const Eq& equations) {
    using Real = Eq::Real;
    const Index run = domain_->queue().device() == Device::gpu ? 1 : GatherMemories<Eq>::run_on_cpu;
    MemoryArrays<Real> arrays{};
    for (const auto& [quantity, buffer] : buffers_) {
      if (quantity != Quantity::incoming_wave) arrays[row_of(quantity)] = buffer.data().template as<Real>();
    }
    for_each_entry(domain_->queue(), divide_up(layout.cells[0], run), layout.rows(),
                   GatherMemories<Eq>{.equations = equations,
                                      .states = states,
                                      .disturbances = disturbances,
                                      .arrays = arrays,
                                      .recovery = recovery_,
                                      .reference = reference(),
                                      .last_overpressure = overpressure_.data().as<Real>(),
                                      .last_rise = last_rise_.data(),
                                      .faintest = settling_.faintest,
                                      .noisy_from = settling_.noisy_from,
                                      .noise = settling_.noise,
                                      .is_start = is_start});
  });
}

}  // namespace brink::solver
