#include "jobs/flow/site/gauges.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "io/config/yaml_tree.hpp"

namespace brink::jobs {
namespace {

/// The stored lists of the probes or of the solids.
class StoredLists {
 public:
  StoredLists(const io::YamlNode& stored, const char* kind) {
    if (const io::YamlNode* const all = stored.find(kind)) {
      for (const io::YamlNode& own : all->children) lists_.emplace(own.key, &own);
    }
  }

  /// Fills the values, and says whether there was such a list.
  [[nodiscard]] bool recall(const std::string& name, std::span<double> values) const {
    const auto own = lists_.find(name);
    if (own == lists_.end() || own->second->children.size() != values.size()) return false;
    std::ranges::transform(own->second->children, values.begin(), [](const io::YamlNode& number) {
      return std::strtod(number.text.c_str(), nullptr);
    });
    return true;
  }

 private:
  std::map<std::string, const io::YamlNode*> lists_;
};

template <class Gauge>
std::vector<io::Curve> curves_of(const std::vector<Gauge>& gauges) {
  std::vector<io::Curve> curves;
  curves.reserve(gauges.size());
  for (const Gauge& gauge : gauges) curves.push_back(gauge.trace.curve());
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

Gauges::Gauges(const RunPlan& plan, const Warn& warn) {
  const bool has_stored = plan.restart && !plan.restart->loads().empty();
  const io::YamlNode stored =
      has_stored ? io::parse_yaml(plan.restart->loads(), plan.restart->path().string()) : io::YamlNode{};
  const StoredLists of_probes(stored, "probes");
  const StoredLists of_solids(stored, "solids");
  io::Words unknown;
  for (const std::string& name : plan.run_case.probe_names) {
    solver::Load::Parts parts{};
    if (!of_probes.recall(name, parts)) unknown.push_back(name);
    probes_.push_back({.trace = Trace(name), .load = solver::Load::of(parts)});
  }
  for (const Solid& solid : plan.run_case.problem.solids) {
    std::array<double, 2> parts{};
    if (!of_solids.recall(solid.name, parts)) unknown.push_back(solid.name);
    bodies_.push_back({.trace = Trace(solid.name), .peak_force = parts[0], .time_of_peak = parts[1]});
  }
  if (!plan.restart || unknown.empty()) return;
  warn(fmt::format("{} has no loads for {}, so the summary's cover only the times from {:.6g} on",
                   plan.restart->path().string(), io::abridge(unknown, 6), plan.restart->time()));
}

void Gauges::add(const ProbeSample& sample) {
  for (std::size_t n = 0; n < probes_.size(); ++n) {
    Probe& probe = probes_[n];
    const solver::Load::Sample now{sample.time, sample.overpressures[n]};
    probe.load.add(probe.last.value_or(now), now, sample.states[n].p - now.overpressure);
    probe.last = now;
    probe.trace.add(now.time, now.overpressure);
  }
}

void Gauges::add(const HistorySample& sample) {
  for (std::size_t n = 0; n < bodies_.size(); ++n) {
    Body& body = bodies_[n];
    const double force = std::hypot(sample.forces[n][0], sample.forces[n][1], sample.forces[n][2]);
    if (force > body.peak_force) body.time_of_peak = sample.time;
    body.peak_force = std::max(body.peak_force, force);
    body.trace.add(sample.time, force);
  }
}

std::string Gauges::stored() const {
  Tree all = Tree::map();
  for (const Probe& probe : probes_) {
    for (const double part : probe.load.parts()) all["probes"][probe.trace.curve().label].push_back(part);
  }
  for (const Body& body : bodies_)
    all["solids"][body.trace.curve().label] = Tree::list({body.peak_force, body.time_of_peak});
  return to_json(all);
}

Tree Gauges::probe_summary() const {
  Tree all = Tree::map();
  for (const Probe& probe : probes_) {
    const solver::Load& load = probe.load;
    all[probe.trace.curve().label] = {{"peak_overpressure", load.peak},
                                      {"time_of_peak", load.time_of_peak},
                                      {"impulse", load.impulse},
                                      {"arrival", load.front > 0 ? Tree(load.arrival) : Tree()},
                                      {"duration", load.positive_until - load.arrival}};
  }
  return all;
}

Tree Gauges::solid_summary(const std::vector<Index>& cells) const {
  Tree all = Tree::map();
  for (std::size_t n = 0; n < bodies_.size(); ++n) {
    const Body& body = bodies_[n];
    all[body.trace.curve().label] = {
        {"cells", cells[n]}, {"peak_force", body.peak_force}, {"time_of_peak", body.time_of_peak}};
  }
  return all;
}

io::Words Gauges::unfinished_probes() const {
  io::Words names;
  for (const Probe& probe : probes_) {
    if (probe.load.front == 0 || (probe.last && probe.load.positive_until == probe.last->time))
      names.push_back(probe.trace.curve().label);
  }
  return names;
}

std::vector<io::Curve> Gauges::overpressures() const {
  return curves_of(probes_);
}

std::vector<io::Curve> Gauges::forces() const {
  return curves_of(bodies_);
}

}  // namespace brink::jobs
