#pragma once

#include <array>

#include "solver/domain/domain.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/physics/sources.hpp"

namespace brink::solver {

/// A problem's sources, with the rates that it gives as functions. Those are evaluated on the host.
class GivenRates {
 public:
  /// The domain must outlive this.
  explicit GivenRates(const Domain& domain);

  static double bytes_for(const Problem& problem, const Layout& layout);

  [[nodiscard]] SourceTerms terms() const;
  [[nodiscard]] bool vary_in_time() const;
  /// Throws InputError for a rate that is not finite.
  void evaluate(StageTime when, double time);

 private:
  void tabulate(int variable, double time, double* array) const;

  const Domain* domain_;
  std::array<Buffer<double>, most_variables> tables_;
  std::array<double, stage_times> times_{NAN, NAN, NAN};
};

}  // namespace brink::solver
