#pragma once

#include <string>
#include <vector>

#include "brink/tree.hpp"
#include "io/plot/pictures.hpp"
#include "jobs/flow/run_plan.hpp"
#include "solver/loads/load.hpp"

namespace brink::jobs {

/// A quantity against time, in few enough points to draw. Thinning it keeps the extremes.
class Trace {
 public:
  explicit Trace(std::string label) : curve_{.label = std::move(label)} {}

  void add(double time, double value);
  [[nodiscard]] const io::Curve& curve() const { return curve_; }

 private:
  io::Curve curve_;
};

/// What the probes and the solids have borne over a whole run, before any restart too.
class Gauges {
 public:
  /// Warns of those that a restart's snapshot does not know.
  Gauges(const RunPlan& plan, const Warn& warn);

  void add(const ProbeSample& sample);
  void add(const HistorySample& sample);

  /// For Snapshot::loads.
  [[nodiscard]] std::string stored() const;
  [[nodiscard]] Tree probe_summary() const;
  [[nodiscard]] Tree solid_summary(const std::vector<Index>& cells) const;
  /// The probes that no front has reached, or whose first positive phase has not ended.
  [[nodiscard]] io::Words unfinished_probes() const;
  [[nodiscard]] std::vector<io::Curve> overpressures() const;
  [[nodiscard]] std::vector<io::Curve> forces() const;

 private:
  struct Probe {
    Trace trace;
    solver::Load load;
    std::optional<solver::Load::Sample> last;
  };
  struct Body {
    Trace trace;
    double peak_force = 0;
    double time_of_peak = 0;
  };

  std::vector<Probe> probes_;
  std::vector<Body> bodies_;
};

}  // namespace brink::jobs
