// The data of Gramacy, Niemi and Weiss's benchmarks.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "brink/field.hpp"
#include "platform/math/random.hpp"

namespace brink::bench {

struct Sample {
  Table inputs;
  Table outputs;
};

inline Table latin_hypercube(std::vector<std::string> names, Index rows, std::uint64_t seed) {
  const Random random{.seed = seed, .use = RandomUse::benchmark_data};
  Table points = Table::zeros(std::move(names), rows);
  for (Index d = 0; d < points.columns(); ++d) {
    for (Index i = 0; i < rows; ++i) {
      points.at(i, d) = (static_cast<double>(i) + random.uniform(i, 2 * d)) / static_cast<double>(rows);
      const auto other = static_cast<Index>(random.uniform(i, 2 * d + 1) * static_cast<double>(i + 1));
      std::swap(points.at(i, d), points.at(other, d));
    }
  }
  return points;
}

enum class Units { coded, physical };

/// The flow of water through a borehole (Morris, Mitchell and Ylvisaker 1993). Coded inputs run from 0 to 1.
inline Sample borehole(Index rows, std::uint64_t seed, Units units) {
  constexpr std::array lower{0.05, 100.0, 63070.0, 990.0, 63.1, 700.0, 1120.0, 9855.0};
  constexpr std::array upper{0.15, 50000.0, 115600.0, 1110.0, 116.0, 820.0, 1680.0, 12045.0};
  Sample sample{.inputs = latin_hypercube({"rw", "r", "Tu", "Hu", "Tl", "Hl", "L", "Kw"}, rows, seed),
                .outputs = {.names = {"flow"}}};
  for (Index i = 0; i < rows; ++i) {
    std::array<double, 8> x{};
    for (int d = 0; d < 8; ++d) {
      x[d] = std::lerp(lower[d], upper[d], sample.inputs.at(i, d));
      if (units == Units::physical) sample.inputs.at(i, d) = x[d];
    }
    const auto [rw, r, tu, hu, tl, hl, length, kw] = x;
    const double log_ratio = std::log(r / rw);
    sample.outputs.values.push_back(
        2 * std::numbers::pi * tu * (hu - hl) /
        (log_ratio * (1 + 2 * length * tu / (log_ratio * rw * rw * kw) + tu / tl)));
  }
  return sample;
}

/// A smooth surface with a jump across it.
inline Sample step(Index rows, std::uint64_t seed) {
  Sample sample{.inputs = latin_hypercube({"a", "b", "c"}, rows, seed), .outputs = {.names = {"height"}}};
  for (Index i = 0; i < rows; ++i) {
    const auto x = sample.inputs.row(i);
    sample.outputs.values.push_back(std::sin(3 * x[0]) * x[2] + (x[0] + x[1] > 1 ? 2 : 0));
  }
  return sample;
}

/// A stand-in for the rocket booster's lift, whose data are not public: smooth but for a ridge where the
/// speed passes that of sound.
inline Sample ridge_on_grid(const Index3& cells) {
  Sample sample{.inputs = Grid{.dimensions = 3, .cells = cells}.centres(), .outputs = {.names = {"lift"}}};
  for (Index i = 0; i < sample.inputs.rows(); ++i) {
    const auto x = sample.inputs.row(i);
    const double ridge = std::exp(-square((x[0] - 0.17 - 0.05 * x[1]) / 0.03));
    sample.outputs.values.push_back((0.2 + x[1]) * (1 + ridge) / (1 + x[0]) + 0.05 * std::sin(3 * x[2]));
  }
  return sample;
}

}  // namespace brink::bench
