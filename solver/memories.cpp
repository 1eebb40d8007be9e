#include "solver/memories.hpp"

#include "platform/contains.hpp"
#include "platform/device/loops.hpp"
#include "solver/loads/load_loops.hpp"

namespace brink::solver {

/// A load changes only after a step is kept. The others change within it, so they need a second copy.
Memories::Memories(const Domain& domain) : domain_(&domain) {
  const Problem& problem = domain.problem;
  const Index size = domain.layout().size;
  bool has_loads = false;
  for (const Quantity quantity : remembered_quantities(problem)) {
    const bool is_load = contains(load_parts, quantity);
    arrays_[quantity] = Buffer<double>(domain.queue(), (is_load ? 1 : 2) * size);
    has_loads = has_loads || is_load;
  }
  if (has_loads) overpressure_ = Buffer<double>(domain.queue(), size);
  if (has_loads || (problem.keeps_history && !problem.solids.empty()))
    reference_ = Buffer<double>(domain.queue(), size);
}

double* Memories::array(Quantity quantity, Index step) const {
  if (!has(quantity)) return nullptr;
  return arrays_.at(quantity).data() +
         (contains(load_parts, quantity) ? 0 : step % 2 * domain_->layout().size);
}

Accumulators Memories::accumulators() const {
  Accumulators accumulators{.copy_size = domain_->layout().size};
  for (int k = 0; k < accumulator_count; ++k) accumulators.arrays[k] = array(accumulated_quantities[k]);
  return accumulators;
}

void Memories::gather_loads(const System& system, bool is_start) const {
  if (overpressure_.size() == 0) return;
  const Layout& layout = system.layout;
  const Index run = domain_->queue().device() == Device::gpu ? 1 : 64;
  with_dimensions(layout.dimensions, [&]<int Dim>() {
    GatherLoads<Dim> body{.system = system,
                          .reference = reference_.data(),
                          .overpressure = overpressure_.data(),
                          .parts = {},
                          .is_start = is_start,
                          .run = run};
    for (int k = 0; k < load_part_count; ++k) body.parts[k] = array(load_parts[k]);
    for_each_entry(domain_->queue(), divide_up(layout.cells[0], run), layout.rows(), body);
  });
}

}  // namespace brink::solver
