#include "study/inputs/sample_table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/device/portable.hpp"
#include "platform/math/kd_order.hpp"

namespace brink::study {

SampleScale::SampleScale(std::vector<double> values) : ascending_(std::move(values)) {
  std::ranges::sort(ascending_);
  is_logarithmic_ = ascending_.front() > 0 && ascending_.back() > 10 * ascending_.front();
}

double SampleScale::stretched(double value) const {
  return is_logarithmic_ ? std::log(value) : value;
}

double SampleScale::coordinate_of(double value) const {
  const double first = stretched(ascending_.front());
  return (stretched(value) - first) / (stretched(ascending_.back()) - first);
}

double SampleScale::value(double coordinate) const {
  const auto above = std::ranges::lower_bound(ascending_.begin() + 1, ascending_.end() - 1, coordinate, {},
                                              [&](double value) { return coordinate_of(value); });
  return coordinate_of(*above) - coordinate <= coordinate - coordinate_of(above[-1]) ? *above : above[-1];
}

SampleTable::SampleTable(const std::vector<UncertainParameter>& uncertain, std::vector<Index> columns)
    : columns_(std::move(columns)),
      coordinates_(Table::zeros(std::vector<std::string>(columns_.size()),
                                std::ssize(uncertain[columns_.front()].distribution.values))) {
  const Index rows = coordinates_.rows();
  for (Index n = 0; n < coordinates_.columns(); ++n) {
    const std::vector<double>& values = uncertain[columns_[n]].distribution.values;
    const SampleScale scale(values);
    for (Index row = 0; row < rows; ++row) coordinates_.at(row, n) = scale.coordinate_of(values[row]);
  }
  if (columns_.size() == 1) {
    std::ranges::sort(coordinates_.values);
  } else {
    coordinates_ = coordinates_.select_rows(kd_order(coordinates_, std::vector<double>(columns_.size(), 1)));
  }

  design_sums_.assign(rows, 1);
  for (Index n = 0; n < coordinates_.columns(); ++n) {
    std::vector<double> squares = coordinates_.column(n);
    const double mean = std::reduce(squares.begin(), squares.end()) / static_cast<double>(rows);
    for (double& value : squares) value = square(value - mean);
    const double variance = std::reduce(squares.begin(), squares.end()) / static_cast<double>(rows);
    for (Index row = 0; row < rows; ++row)
      design_sums_[row] += squares[row] / variance / static_cast<double>(2 * columns_.size());
  }
  std::partial_sum(design_sums_.begin(), design_sums_.end(), design_sums_.begin());
}

void SampleTable::draw(Table& points, Index row, bool is_design) const {
  const double p = points.at(row, columns_.front());
  const Index rows = coordinates_.rows();
  const Index chosen =
      is_design ? std::ranges::upper_bound(design_sums_, p * design_sums_.back()) - design_sums_.begin()
                : static_cast<Index>(p * static_cast<double>(rows));
  for (Index n = 0; n < coordinates_.columns(); ++n)
    points.at(row, columns_[n]) = coordinates_.at(std::min(chosen, rows - 1), n);
}

}  // namespace brink::study
