#pragma once

#include <array>

#include "solver/boundary/program_loops.hpp"
#include "solver/boundary/programs.hpp"
#include "solver/domain/domain.hpp"
#include "solver/physics/sources.hpp"

namespace brink::solver {

/// A problem's sources, with the rates that it gives as functions. The host evaluates those, but for
/// expressions that vary in time. Either marks the cells in which they act.
class GivenRates {
 public:
  /// The domain must outlive this.
  GivenRates(const Domain& domain, const WallView& walls, const Disturbances& disturbances);

  static double bytes_for(const Problem& problem, const Layout& layout);

  [[nodiscard]] SourceTerms terms() const;
  [[nodiscard]] bool vary_on_host() const;
  [[nodiscard]] bool vary_on_device() const;

  /// Does the host's part. Throws InputError for a rate that is not finite.
  void evaluate(StageTime when, double time);
  /// The device's part, before each stage.
  void queue_tables(Clock* clock, int stage) const;
  /// Throws InputError if the host finds fault with that part.
  void check_on_host(double time) const;

 private:
  [[nodiscard]] Field checked_rates(int variable, double time) const;

  const Domain* domain_;
  Programs programs_;
  std::array<Buffer<double>, most_rates> tables_;
  TabulateRates on_device_;
  std::array<double, stage_times> times_{NAN, NAN, NAN};
};

}  // namespace brink::solver
