#include "jobs/flow/site/traces.hpp"

#include <algorithm>
#include <cmath>

namespace brink::jobs {
namespace {

std::vector<io::Curve> curves_of(const std::vector<Trace>& traces) {
  std::vector<io::Curve> curves(traces.size());
  std::ranges::transform(traces, curves.begin(), &Trace::curve);
  return curves;
}

}  // namespace

void Trace::add(double time, double value) {
  constexpr std::size_t columns = 500;
  std::vector<double>& times = curve_.x;
  std::vector<double>& values = curve_.y;
  times.push_back(time);
  values.push_back(value);
  if (times.size() < 4 * columns) return;
  io::Curve thinned{.label = curve_.label, .x = {times.front()}, .y = {values.front()}};
  const double width = (time - times.front()) / columns;
  for (auto first = times.begin() + 1; first != times.end();) {
    const auto end = std::upper_bound(first, times.end(), *first + width);
    const auto [low, high] =
        std::minmax_element(values.begin() + (first - times.begin()), values.begin() + (end - times.begin()));
    for (const auto kept : {std::min(low, high), std::max(low, high)}) {
      thinned.x.push_back(times[kept - values.begin()]);
      thinned.y.push_back(*kept);
    }
    first = end;
  }
  curve_ = std::move(thinned);
}

Traces::Traces(const Case& run_case) {
  for (const std::string& name : run_case.probe_names) probes_.emplace_back(name);
  for (const Solid& solid : run_case.problem.solids) solids_.emplace_back(solid.name);
}

void Traces::add(const ProbeSample& sample) {
  for (std::size_t n = 0; n < probes_.size(); ++n) probes_[n].add(sample.time, sample.overpressures[n]);
}

void Traces::add(const HistorySample& sample) {
  for (std::size_t n = 0; n < sample.forces.size(); ++n)
    solids_[n].add(sample.time, std::hypot(sample.forces[n][0], sample.forces[n][1], sample.forces[n][2]));
}

std::vector<io::Curve> Traces::overpressures() const {
  return curves_of(probes_);
}

std::vector<io::Curve> Traces::forces() const {
  return curves_of(solids_);
}

}  // namespace brink::jobs
