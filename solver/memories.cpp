#include "solver/memories.hpp"

#include <algorithm>

#include "platform/device/loops.hpp"
#include "solver/loads/load_loops.hpp"
#include "solver/problem.hpp"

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

}  // namespace

Memories::Memories(const Domain& domain)
    : domain_(&domain), settling_(settling_of(domain.problem)), last_rise_(domain.queue(), 1) {
  const Problem& problem = domain.problem;
  const Index size = domain.layout().size;
  for (const Quantity quantity : remembered_quantities(problem)) {
    buffers_[quantity] = Buffer<double>(domain.queue(), copies_of(quantity) * size);
    arrays_[row_of(quantity)] = array(quantity);
    gathers_ = gathers_ || quantity != Quantity::incoming_wave;
  }
  if (keeps_loads(problem)) overpressure_ = Buffer<double>(domain.queue(), size);
  if (keeps_reference(problem)) reference_ = Buffer<double>(domain.queue(), size);
}

int Memories::arrays_needed(const Problem& problem) {
  int arrays = (keeps_loads(problem) ? 1 : 0) + (keeps_reference(problem) ? 1 : 0);
  for (const Quantity quantity : remembered_quantities(problem)) arrays += copies_of(quantity);
  return arrays;
}

double* Memories::array(Quantity quantity, Index step) const {
  if (!has(quantity)) return nullptr;
  return buffers_.at(quantity).data() + step % copies_of(quantity) * domain_->layout().size;
}

void Memories::recover_by(const Recovery& recovery) {
  losses_ = Buffer<Loss>(domain_->queue(), std::span(recovery.losses, recovery.loss_count));
  recovery_ = recovery;
  recovery_.losses = losses_.data();
}

void Memories::gather(const System& system, bool is_start) const {
  if (!gathers_) return;
  const Layout& layout = system.layout;
  const Index run = domain_->queue().device() == Device::gpu ? 1 : 64;
  with_dimensions(layout.dimensions, [&]<int Dim>() {
    for_each_entry(domain_->queue(), divide_up(layout.cells[0], run), layout.rows(),
                   GatherMemories<Dim>{.system = system,
                                       .arrays = arrays_,
                                       .recovery = recovery_,
                                       .reference = reference_.data(),
                                       .last_overpressure = overpressure_.data(),
                                       .last_rise = last_rise_.data(),
                                       .faintest = settling_.faintest,
                                       .is_start = is_start,
                                       .run = run});
  });
}

}  // namespace brink::solver
