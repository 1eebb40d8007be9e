#pragma once

#include "brink/solver.hpp"
#include "platform/device/buffer.hpp"
#include "solver/parallel/decomposition.hpp"

namespace brink::solver {

/// The deposit's own radius, or the least that surely reaches a cell.
double radius_on(const Grid& grid, const Deposit& deposit);

/// Fills arrays on the device, which are arranged as the layout says, one field of the host's at a time.
class StateLoader {
 public:
  /// All must outlive this. `scratch` is device memory with room for a field.
  StateLoader(const Problem& problem, const Subdomain& subdomain, Queue& queue, double* scratch);

  /// The conserved variables at time 0, but for any deposit.
  void load_initial(double* state);
  /// Collective.
  void add_deposit(const Deposit& deposit, const Communicator& ranks, double* state) const;
  /// `fill` gets a field of zeros.
  void load(const std::function<void(Field&)>& fill, double* array);

 private:
  const Problem* problem_;
  const Subdomain* subdomain_;
  Queue* queue_;
  double* scratch_;
  Field field_;
};

}  // namespace brink::solver
