#pragma once

#include <vector>

#include "brink/solver/simulation.hpp"
#include "solver/bursts/burst_start.hpp"
#include "solver/loads/blast_scale.hpp"
#include "solver/loads/gauge_loads.hpp"

namespace brink::solver {

/// The samples of the probes and of the forces, from time 0, and the loads that they add up to.
class GaugeRecords {
 public:
  /// The problem and the recovery's losses must outlive this.
  GaugeRecords(const Problem& problem, const Recovery& recovery, const Settling& settling,
               const GaugeMemory& stored);

  /// It takes what came before the first samples, which are of the bursts on the grid.
  void begin_with(const BurstStart& bursts, const std::vector<ProbeSample>& first_probes,
                  const std::vector<HistorySample>& first_history);
  void add(std::vector<ProbeSample> samples);
  void add(std::vector<HistorySample> samples);

  /// These hand each sample out once.
  std::vector<ProbeSample> take_probe_samples() { return std::exchange(probe_samples_, {}); }
  std::vector<HistorySample> take_history() { return std::exchange(history_, {}); }

  /// `highest_p` is that of the whole grid at present, or 0 once the loads have settled. The solids
  /// go on with the buildings that have gauges of their own.
  [[nodiscard]] Gauges gauges(double highest_p) const;
  [[nodiscard]] double peak_force(std::size_t solid) const {
    return solids_.value(solid, Quantity::peak_overpressure);
  }
  [[nodiscard]] GaugeMemory memory() const;

 private:
  [[nodiscard]] double crossing_time(const GasState& gas) const;

  const Problem* problem_;
  Recovery recovery_;
  Settling settling_;
  GaugeLoads probes_;
  GaugeLoads solids_;              ///< and any buildings
  std::vector<double> ambient_p_;  ///< at each probe
  std::vector<ProbeSample> probe_samples_;
  std::vector<HistorySample> history_;
};

}  // namespace brink::solver
