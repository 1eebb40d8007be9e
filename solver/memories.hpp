#pragma once

#include <map>

#include "solver/domain/domain.hpp"
#include "solver/system.hpp"

namespace brink::solver {

/// The fields that depend on earlier steps, and the pressure that overpressures are measured from.
class Memories {
 public:
  /// The domain must outlive this.
  explicit Memories(const Domain& domain);

  [[nodiscard]] bool has(Quantity quantity) const { return arrays_.contains(quantity); }
  /// Its values after that many steps; null if it is not kept.
  [[nodiscard]] double* array(Quantity quantity, Index step = 0) const;
  [[nodiscard]] Accumulators accumulators() const;
  /// Null unless something needs it at every step.
  [[nodiscard]] double* reference() const { return reference_.data(); }

  /// Queues the update of the loads for the state that the device's clock has reached.
  void gather_loads(const System& system, bool is_start) const;

 private:
  const Domain* domain_;
  std::map<Quantity, Buffer<double>> arrays_;
  Buffer<double> reference_;
  Buffer<double> overpressure_;
};

}  // namespace brink::solver
