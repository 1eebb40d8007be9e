#pragma once

#include <string_view>
#include <vector>

#include "brink/solver/simulation.hpp"
#include "solver/bursts/early_pressures.hpp"
#include "solver/bursts/first_front.hpp"
#include "solver/loads/memories.hpp"

namespace brink::solver {

/// A problem's bursts, followed until the first of them must go onto the grid.
class BurstStart {
 public:
  /// The problem must outlive this. The execution is only told the progress.
  BurstStart(const Problem& problem, const Execution& execution,
             const std::shared_ptr<const CutCells>& known = nullptr);
  BurstStart(const BurstStart&) = delete;
  BurstStart& operator=(const BurstStart&) = delete;

  static constexpr std::string_view task = "following the bursts";

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] std::vector<Handover> handovers() const;
  void add_to(const Domain& domain, const Memories& memories, Numbers state) const;
  /// What the probes saw before that time. One that no front has reached keeps the state that it has `then`.
  [[nodiscard]] std::vector<ProbeSample> samples_before(const ProbeSample& then) const;
  /// Gives the probes, which are those arrays' places, what they remember by then.
  void give_to_probes(const MemoryArrays<>& arrays) const;
  /// Likewise for some cells of gas.
  void give_to_cells(const MemoryArrays<>& arrays, std::span<const Index3> cells) const;
  /// For each burst, if the problem has load panels.
  [[nodiscard]] std::vector<EarlyPressures> early_pressures() const;
  [[nodiscard]] const RadialRun& run(std::size_t burst) const { return runs_[burst]; }
  [[nodiscard]] const Surroundings& surroundings(std::size_t burst) const { return surroundings_[burst]; }

 private:
  const Problem* problem_;
  std::vector<Surroundings> surroundings_;
  std::vector<RadialRun> runs_;
  std::vector<FirstFront> fronts_;
  double time_;
};

}  // namespace brink::solver
