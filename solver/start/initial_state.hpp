#pragma once

#include <string_view>

#include "solver/domain/domain.hpp"

namespace brink::solver {

/// The deposit's own radius, or the least that surely reaches a cell.
double radius_on(const Grid& grid, const Deposit& deposit);

/// The problem's. The state's solid cells must be blank. Collective.
void add_deposit(const Domain& domain, const WallView& walls, Numbers state);

/// Fills arrays on the device, which are arranged as the layout says, one field of the host's at a time.
class StateLoader {
 public:
  /// The domain must outlive this. `scratch` is device memory with room for a field.
  StateLoader(const Domain& domain, double* scratch);

  /// Its conserved variables. `owner` is such as "the initial".
  void load_state(const StateFunction& function, double time, std::string_view owner, Numbers state);
  /// `fill` gets a field of zeros.
  void load(const std::function<void(Field&)>& fill, Numbers array);

 private:
  const Domain* domain_;
  double* scratch_;
  Field field_;
};

}  // namespace brink::solver
