#include "emulator/input_box.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/require.hpp"

namespace brink::emulator {

void require_measurable(const Table& points, const char* name) {
  require(std::ranges::all_of(points.values, [](double value) { return std::abs(value) <= 1e50; }),
          "{} must be numbers of size 1e50 at most", name);
}

InputBox::InputBox(const Table& inputs)
    : names(inputs.names), lower(inputs.columns(), HUGE_VAL), upper(inputs.columns(), -HUGE_VAL) {
  for (Index row = 0, rows = inputs.rows(); row < rows; ++row) {
    for (Index d = 0; d < inputs.columns(); ++d) {
      lower[d] = std::min(lower[d], inputs.at(row, d));
      upper[d] = std::max(upper[d], inputs.at(row, d));
    }
  }
}

std::vector<double> InputBox::widths() const {
  std::vector<double> result(lower.size());
  std::ranges::transform(upper, lower, result.begin(), std::minus());
  // The inverse of a smaller width could overflow.
  std::ranges::replace_if(result, [](double width) { return width < 1e-50; }, 0);
  return result;
}

void InputBox::warn_of_far_sites(const Table& sites, std::vector<std::string>& warnings) const {
  Index far = 0;
  std::string example;
  for (Index site = 0, count = sites.rows(); site < count; ++site) {
    for (Index d = 0; d < sites.columns(); ++d) {
      const double value = sites.at(site, d);
      const double margin = (upper[d] - lower[d]) / 4 + 1e-9 * std::abs(lower[d]);
      if (value >= lower[d] - margin && value <= upper[d] + margin) continue;
      if (far++ == 0) {
        example = fmt::format("{} is {:g} at the first, and {:g} to {:g} in the data",
                              names[d].empty() ? fmt::format("input {}", d + 1) : names[d], value, lower[d],
                              upper[d]);
      }
      break;
    }
  }
  if (far == 0) return;
  warnings.push_back(
      fmt::format("{} of {} sites lie far outside the training data, so their predictions are guesses: {}",
                  far, sites.rows(), example));
}

}  // namespace brink::emulator
