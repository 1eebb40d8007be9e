// The `harm` block: what loads do to people and buildings.
#pragma once

#include <functional>

#include "brink/solver/problem.hpp"
#include "io/config/job_reader.hpp"
#include "jobs/flow/units.hpp"

namespace brink::jobs {

/// A chance from a probit, or the factor by which the loads lie beyond a pressure-impulse curve.
struct Harm {
  using LoadValues = std::function<std::vector<double>(Quantity)>;

  std::string name;
  bool is_chance = true;
  std::string meaning;     ///< a sentence for the report, with any source
  std::string expression;  ///< of loads, and of the case's names
  std::vector<Quantity> loads;
  io::Formula formula;  ///< whose inputs are those

  /// From the loads at some places. It is NaN where they are.
  [[nodiscard]] std::vector<double> of(const LoadValues& values_of) const;
  /// From which it counts as done.
  [[nodiscard]] double threshold() const { return is_chance ? 0.5 : 1; }
  /// Of its maps.
  [[nodiscard]] std::vector<double> levels() const {
    return is_chance ? std::vector{0.01, 0.1, 0.5, 0.9} : std::vector{0.25, 0.5, 1.0, 2.0};
  }
};

std::vector<Harm> read_harms(io::JobReader& job, const Problem& problem, Units units);

/// Null if none has that name.
const Harm* harm_named(const std::vector<Harm>& harms, const std::string& name);

}  // namespace brink::jobs
