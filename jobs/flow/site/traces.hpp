#pragma once

#include <string>
#include <vector>

#include "brink/solver/simulation.hpp"
#include "io/plot/pictures.hpp"
#include "jobs/flow/case_file.hpp"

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

/// Each probe's overpressure, and the size of each solid's force.
class Traces {
 public:
  explicit Traces(const Case& run_case);

  void add(const ProbeSample& sample);
  void add(const HistorySample& sample);

  [[nodiscard]] std::vector<io::Curve> overpressures() const;
  [[nodiscard]] std::vector<io::Curve> forces() const;

 private:
  std::vector<Trace> probes_;
  std::vector<Trace> solids_;
};

}  // namespace brink::jobs
