// Solids that fail. The flow goes on without one just as a restart would, so the kernels know nothing of
// them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "brink/solver/simulation.hpp"

namespace brink::solver {

/// Of the side of a solid that bears its load. Throws InputError if it has none, or if its going would open
/// nothing.
double panel_area(const Problem& problem, std::size_t solid);

/// All ranks find the same.
class Panels {
 public:
  /// The problem must outlive this.
  Panels(const Problem& problem, std::vector<std::optional<double>> failures);

  [[nodiscard]] bool any_stand() const;
  /// The problem's, in which those that have failed have no shape left.
  [[nodiscard]] std::vector<Solid> solids() const;
  [[nodiscard]] const std::vector<std::optional<double>>& failures() const { return failures_; }

  /// Fails those that have borne too much. It returns the cells around each.
  std::vector<Block> fail_by(const std::function<double(std::size_t)>& peak_force_on, double time);
  /// Adds to the solids' gauges.
  void describe(std::span<Gauge> gauges) const;

 private:
  const Problem* problem_;
  std::vector<std::size_t> panels_;
  std::vector<double> areas_;  ///< by solid, as are the failures
  std::vector<std::optional<double>> failures_;
};

}  // namespace brink::solver
