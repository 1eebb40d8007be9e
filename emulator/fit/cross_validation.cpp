#include "emulator/fit/cross_validation.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <set>

#include "emulator/input_box.hpp"
#include "emulator/intervals.hpp"
#include "platform/math/sampling.hpp"

namespace brink::emulator {
namespace {

/// 2,000 rows fix the coverage to half a percent. Fewer must do where each is very costly.
Index affordable_rows(const EmulatorSettings& settings) {
  const double cost =
      square(static_cast<double>(settings.size)) * std::max(settings.candidates, 10 * settings.size);
  return static_cast<Index>(std::clamp(1e11 / cost, 40.0, 2000.0));
}

}  // namespace

CrossValidation::CrossValidation(const Table& inputs, const Table& outputs, const EmulatorSettings& settings)
    : inputs_(&inputs),
      outputs_(&outputs),
      rows_(sample_without_replacement(inputs.rows(), affordable_rows(settings),
                                       {.use = RandomUse::calibration_rows})) {}

double CrossValidation::loss(const LocalGp& model) const {
  const std::vector<double> mean = model.solve_left_out(*inputs_, rows_, false).mean;
  const Index outputs = outputs_->columns();
  double total = 0;
  for (Index o = 0; o < outputs; ++o) {
    double sum = DBL_MIN;
    for (Index i = 0; i < std::ssize(rows_); ++i)
      sum += square(mean[i * outputs + o] - outputs_->at(rows_[i], o));
    total += std::log(sum);
  }
  return total / static_cast<double>(outputs);
}

void CrossValidation::retune_weak_inputs(LocalGp& model, EmulatorSettings& settings,
                                         bool nugget_is_free) const {
  constexpr std::size_t most_groups = 4;
  constexpr double least_gain = 0.01;
  const std::vector<double> widths = InputBox(*inputs_).widths();
  double strongest = HUGE_VAL;  // the shortest scale, in widths of its input
  for (std::size_t d = 0; d < widths.size(); ++d) {
    if (widths[d] > 0) strongest = std::min(strongest, settings.input_scales[d] / widths[d]);
  }
  std::vector<std::size_t> weak;
  for (std::size_t d = 0; d < widths.size(); ++d) {
    if (widths[d] > 0 && settings.input_scales[d] > 30 * strongest * widths[d]) weak.push_back(d);
  }
  if (weak.empty() || rows_.size() < 100) return;

  double lowest = loss(model);
  const auto keep_if_better = [&](const EmulatorSettings& trial) {
    model.use_scales_and_nugget(trial);
    const double value = loss(model);
    if (!(value < lowest - least_gain)) return false;
    lowest = value;
    settings = trial;
    return true;
  };
  const auto shorten_weak_inputs = [&](double ratio) {
    bool gained = false;
    for (std::size_t group = 0; group < std::min(most_groups, weak.size()); ++group) {
      EmulatorSettings trial = settings;
      for (std::size_t k = group; k < weak.size(); k += most_groups)
        trial.input_scales[weak[k]] = ratio * strongest * widths[weak[k]];
      gained = keep_if_better(trial) || gained;
    }
    return gained;
  };
  if (shorten_weak_inputs(25)) {
    EmulatorSettings trial = settings;
    for (double& scale : trial.input_scales) scale /= 2;
    if (nugget_is_free) trial.nugget = std::max(settings.nugget.value_or(0) / 4, smallest_nugget);
    if (keep_if_better(trial)) strongest /= 2;
    shorten_weak_inputs(10);
  }
  model.use_scales_and_nugget(settings);
}

bool CrossValidation::has_gridded_input() const {
  const Table sample = inputs_->select_rows(rows_);
  for (Index d = 0; d < sample.columns(); ++d) {
    const std::vector<double> values = sample.column(d);
    const std::size_t levels = std::set(values.begin(), values.end()).size();
    if (levels > 1 && 2 * levels < values.size()) return true;
  }
  return false;
}

std::vector<double> CrossValidation::interval_factors(const LocalGp& model) const {
  // A grid's row has neighbours in line with it, which a site between the lines lacks, so its errors flatter.
  const double least = has_gridded_input() ? 1 : 0;
  const SiteResults predicted = model.solve_left_out(*inputs_, rows_, false);
  std::vector<double> factors;
  for (Index o = 0; o < outputs_->columns(); ++o) {
    std::vector<double> errors;
    for (Index i = 0; i < std::ssize(rows_); ++i) {
      const Index k = i * outputs_->columns() + o;
      if (predicted.scale[k] > 0)
        errors.push_back((predicted.mean[k] - outputs_->at(rows_[i], o)) / predicted.scale[k]);
    }
    factors.push_back(std::max(least, calibration_factor(std::move(errors), model.left_out_size())));
  }
  return factors;
}

}  // namespace brink::emulator
