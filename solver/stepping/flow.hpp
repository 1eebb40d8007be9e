#pragma once

#include <memory>
#include <optional>

#include "brink/solver/simulation.hpp"
#include "solver/bursts/burst_start.hpp"
#include "solver/diagnostics/fields.hpp"
#include "solver/domain/survey.hpp"
#include "solver/start/initial_state.hpp"
#include "solver/stepping/stepper.hpp"

namespace brink::solver {

/// All that a simulation holds on its device, in one precision.
class Flow {
 public:
  /// The problem names its state's precision and its placement. One of the loads must follow.
  Flow(const Problem& problem, const Execution& execution);

  /// It returns the bursts, if there are any. A deposit is still to be added.
  std::unique_ptr<BurstStart> load_initial(const Execution& execution);
  /// Collective.
  void add_deposit();
  /// It returns whether this rank's values were kept exactly.
  bool load_stored(const Checkpoint& checkpoint);
  /// A copy of the present state and its memories on the host. Solid cells in those blocks get undisturbed
  /// gas, since they may be laid bare. Collective.
  [[nodiscard]] Checkpoint checkpoint(std::span<const Block> opened = {}) const;

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Memories& memories() { return memories_; }
  [[nodiscard]] Stepper& stepper() { return stepper_; }
  [[nodiscard]] const Clock& clock() const { return stepper_.clock(); }

  [[nodiscard]] Field field(Quantity quantity, const Block& layers);
  [[nodiscard]] Field conserved(int variable) const;
  /// These two are collective.
  [[nodiscard]] Totals totals();
  [[nodiscard]] Ranges ranges() const;
  /// In one of this rank's cells, after the step that failed.
  [[nodiscard]] GasState failed_gas(const Index3& cell) const;

 private:
  [[nodiscard]] Numbers state(Index step) const { return states_[step % 2].data(); }
  [[nodiscard]] FieldReader reader(const Block& layers) const;
  [[nodiscard]] Survey survey() const;
  [[nodiscard]] StateLoader load_reference();

  Domain domain_;
  std::array<NumberBuffer, States::copies> states_;
  Memories memories_;
  Stepper stepper_;
  Index halos_step_ = -1;  ///< the last step whose halos were refreshed
};

}  // namespace brink::solver
