#include "study/analyse/scalar_emulator.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "study/inputs/member_weights.hpp"

namespace brink::study {
namespace {

/// Beyond this, the exact GP's fit takes longer than the rest of a study's analysis.
constexpr Index most_exact_runs = 600;

std::vector<bool> repeated_among(const ScalarRuns& runs) {
  std::map<std::pair<std::vector<double>, double>, Index> firsts;
  std::vector<bool> is_repeated(runs.values.size());
  for (Index n = 0; n < std::ssize(runs.values); ++n) {
    const std::span<const double> point = runs.points.row(n);
    const auto [first, is_new] = firsts.try_emplace({{point.begin(), point.end()}, runs.values[n]}, n);
    if (!is_new) is_repeated[n] = is_repeated[first->second] = true;
  }
  return is_repeated;
}

}  // namespace

void ScalarRuns::add(std::span<const double> point, double value) {
  points.names.resize(point.size());
  std::ranges::copy(point, std::back_inserter(points.values));
  values.push_back(value);
}

ScalarRuns ScalarRuns::select(std::span<const Index> rows) const {
  ScalarRuns some;
  for (const Index row : rows) some.add(points.row(row), values[row]);
  return some;
}

double ScalarEmulator::LeftOut::mean_square_error() const {
  double sum = 0;
  for (std::size_t n = 0; n < truth.size(); ++n) sum += weights[n] * square(predicted[n] - truth[n]);
  return sum;
}

ScalarEmulator ScalarEmulator::best_for(const ParameterSpace& space, const ScalarRuns& design,
                                        const Execution& execution) {
  const std::vector<double> weights = member_weights(space, design.points);
  ScalarEmulator plain(space, design, weights, false, execution);
  const auto [least, most] = std::ranges::minmax(design.values);
  const double error = plain.left_out_.mean_square_error();
  if (least <= 0 || most < 3 * least || error < square(1e-3 * least)) return plain;
  ScalarEmulator logarithmic(space, design, weights, true, execution);
  return logarithmic.left_out_.mean_square_error() < error ? logarithmic : plain;
}

ScalarEmulator::ScalarEmulator(const ParameterSpace& space, const ScalarRuns& design,
                               std::span<const double> weights, bool is_logarithmic,
                               const Execution& execution)
    : space_(&space),
      is_logarithmic_(is_logarithmic),
      execution_{.on_progress = [execution](std::string_view /*task*/, double fraction) {
        execution.report("emulating scalars", fraction);
      }} {
  for (const std::vector<Index>& rows : space.choices().split(design.points)) {
    ScalarRuns own = design.select(rows);
    for (double& value : own.values) value = to_own_scale(value);
    const auto [least, most] = std::ranges::minmax(own.values);
    Part& part = parts_.emplace_back();
    const std::vector<double> predicted = least < most && !space.smooth_columns().empty()
                                              ? part.fit_model(own, space.smooth_columns(), execution_)
                                              : part.fit_mean(own.values);
    for (std::size_t n = 0; n < rows.size(); ++n) {
      if (std::isnan(predicted[n])) continue;
      left_out_.truth.push_back(design.values[rows[n]]);
      left_out_.predicted.push_back(from_own_scale(predicted[n]));
      left_out_.weights.push_back(weights[rows[n]]);
    }
  }
  const double sum = std::reduce(left_out_.weights.begin(), left_out_.weights.end());
  for (double& weight : left_out_.weights) weight /= sum;
}

std::vector<double> ScalarEmulator::Part::fit_model(const ScalarRuns& runs, const std::vector<Index>& columns,
                                                    const Execution& execution) {
  const EmulatorSettings settings{.method = std::ssize(runs.values) <= most_exact_runs ? DesignMethod::exact
                                                                                       : DesignMethod::alc};
  const HeldOut& held_out =
      model.emplace(runs.points.select_columns(columns), Table{{""}, runs.values}, settings, execution)
          .held_out();
  std::vector<double> predicted(runs.values.size(), NAN);
  for (std::size_t n = 0; n < held_out.rows.size(); ++n)
    predicted[held_out.rows[n]] = held_out.mean.values[n];
  // The emulator keeps one of several equal runs, and leaving out one of those loses nothing.
  const std::vector<bool> is_repeated = repeated_among(runs);
  for (std::size_t n = 0; n < predicted.size(); ++n) {
    if (is_repeated[n]) predicted[n] = runs.values[n];
  }
  return predicted;
}

std::vector<double> ScalarEmulator::Part::fit_mean(std::vector<double> values) {
  const auto count = static_cast<double>(values.size());
  double sum = 0;  // of differences, which keeps equal values exact
  for (const double value : values) sum += value - values.front();
  mean = values.front() + sum / count;
  for (double& value : values) {
    sd = std::hypot(sd, (value - mean) / std::sqrt(count - 1));
    value = mean - (value - mean) / (count - 1);
  }
  return values;
}

ScalarEmulator::Predicted ScalarEmulator::predict(const Table& points) const {
  Predicted all{.mean = std::vector<double>(points.rows()), .sd = std::vector<double>(points.rows())};
  const std::vector<std::vector<Index>> combinations = space_->choices().split(points);
  for (std::size_t combination = 0; combination < parts_.size(); ++combination) {
    const Part& part = parts_[combination];
    const std::vector<Index>& rows = combinations[combination];
    if (rows.empty()) continue;
    Emulation own;
    if (part.model)
      own =
          part.model->predict(points.select_rows(rows).select_columns(space_->smooth_columns()), execution_);
    for (std::size_t n = 0; n < rows.size(); ++n) {
      all.mean[rows[n]] = part.model ? own.mean.values[n] : part.mean;
      all.sd[rows[n]] = part.model ? own.sd.values[n] : part.sd;
    }
  }
  return all;
}

std::vector<double> ScalarEmulator::values_at(const Table& points) const {
  std::vector<double> values = predict(points).mean;
  for (double& value : values) value = from_own_scale(value);
  return values;
}

}  // namespace brink::study
