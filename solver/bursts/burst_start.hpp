#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "solver/bursts/radial_run.hpp"
#include "solver/memories.hpp"

namespace brink::solver {

/// A problem's bursts, followed until the first of them must go onto the grid.
class BurstStart {
 public:
  /// The problem must outlive this. The execution is only told the progress.
  BurstStart(const Problem& problem, const Execution& execution, const std::shared_ptr<const CutCells>& known = nullptr);

  static constexpr std::string_view task = "following the bursts";

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] std::vector<Handover> handovers() const;
  void add_to(const Domain& domain, const Memories& memories, double* state) const;
  /// What the probes saw before that time. One that no front has reached keeps the state that it has `then`.
  [[nodiscard]] std::vector<ProbeSample> samples_before(const ProbeSample& then) const;
  /// The run whose front had reached a probe by then, and the probe's distance from its centre.
  [[nodiscard]] std::optional<std::pair<const RadialRun*, double>> run_at(std::size_t probe) const;
  [[nodiscard]] const RadialRun& run(std::size_t burst) const { return runs_[burst]; }
  [[nodiscard]] const Surroundings& surroundings(std::size_t burst) const { return surroundings_[burst]; }

 private:
  [[nodiscard]] std::optional<std::size_t> burst_at(std::size_t probe) const;

  const Problem* problem_;
  std::vector<Surroundings> surroundings_;
  std::vector<RadialRun> runs_;
  double time_;
};

}  // namespace brink::solver
