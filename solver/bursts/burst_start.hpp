#pragma once

#include <vector>

#include "solver/bursts/radial_run.hpp"
#include "solver/memories.hpp"

namespace brink::solver {

/// A problem's bursts, followed until the first of them must go onto the grid.
class BurstStart {
 public:
  /// The problem must outlive this.
  explicit BurstStart(const Problem& problem, const std::shared_ptr<const CutCells>& known = nullptr);

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] std::vector<Handover> handovers() const;
  void add_to(const Domain& domain, const Memories& memories, double* state) const;
  /// What the probes saw before that time. One that no front has reached keeps the state that it has `then`.
  [[nodiscard]] std::vector<ProbeSample> samples_before(const ProbeSample& then) const;

 private:
  const Problem* problem_;
  std::vector<Surroundings> surroundings_;
  std::vector<RadialRun> runs_;
  double time_;
};

}  // namespace brink::solver
