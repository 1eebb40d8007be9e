// The user's own integrals over the gas.
#pragma once

#include "solver/boundary/program_loops.hpp"
#include "solver/diagnostics/pointwise.hpp"
#include "solver/domain/domain.hpp"
#include "solver/loads/load_loops.hpp"

namespace brink {

struct Integrand {
  static constexpr int most_inputs = 12;

  Program program;
  std::vector<Quantity> inputs;  ///< of those that Pointwise gives
};

namespace solver {

struct IntegrandView {
  ProgramView program;
  std::array<Quantity, Integrand::most_inputs> inputs{};
  int input_count = 0;
};

/// A column is one integrand over one sheaf.
template <class Eq>
struct SumIntegrands : Summing {
  Sheaves rows;
  Pointwise<Eq> pointwise;
  CellCentres centres;
  const IntegrandView* integrands;
  Sums* sums;

  [[nodiscard]] BRINK_PORTABLE Sums term(Index x, Index column) const {
    const States& states = rows.history.states;
    const IntegrandView& integrand = integrands[column / rows.count];
    Sums sum;
    rows.for_each_cell(x, column % rows.count, [&](const Index3& cell, Index place, double volume) {
      const auto w = pointwise.equations.primitive(states.layout.load<Eq>(states.present(), place));
      if (std::isnan(w.rho)) return;
      std::array<double, Integrand::most_inputs> inputs;
      for (int n = 0; n < integrand.input_count; ++n) inputs[n] = pointwise(w, integrand.inputs[n]);
      sum.values[0].add({unfused_product(volume, integrand.program(centres(cell), states.clock->time,
                                                                   inputs.data(), integrand.input_count))});
    });
    return sum;
  }
  BRINK_PORTABLE void store(Index column, const Sums& sum) const { sums[column] = sum; }
};

class Integrals {
 public:
  /// The domain must outlive this.
  explicit Integrals(const Domain& domain);

  [[nodiscard]] Index count() const { return views_.size(); }
  /// Queues them, in units of Grid::cell_volume(), into the record's entries from the first on.
  void record(const Sheaves& rows, Index first_entry, Queue& queue) const;

 private:
  const Domain* domain_;
  std::vector<Buffer<Instruction>> programs_;
  Buffer<IntegrandView> views_;
  Buffer<Sums> sums_;
};

}  // namespace solver
}  // namespace brink
