// The reconstructions that are timed, and the data that they are timed on.
#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "brink/table.hpp"
#include "reconstruction/lossy_placements.hpp"

namespace brink::bench {

/// Weights in double-float and polynomials in FP64, as Hatayama et al. (2026) also tried.
struct DfWeights {
  using Value = double;

  template <int R>
  BRINK_PORTABLE static double increment(const weno::Differences<R, double>& delta, double size) {
    weno::Differences<R, DoubleFloat> narrow;
    unrolled<2 * R - 2>([&]<int J>() { narrow[J] = DoubleFloat(delta[J]); });
    const auto in_df = weno::Df::z_factors<R>({narrow, static_cast<float>(size)}, static_cast<float>(size));
    std::array<double, R> z;
    unrolled<R>([&]<int K>() { z[K] = static_cast<double>(in_df[K]); });
    return weno::weighted_mean<R>(delta, z);
  }
};

struct Timing {
  int order;
  const char* placement;
  double seconds;  ///< for one reconstruction
};

/// Calls time<R, Placement>() for each, with `fp64` first at each order.
template <class Time>
std::vector<Timing> time_each_reconstruction(const Time& time) {
  std::vector<Timing> timings;
  const auto at_width = [&]<int R>() {
    const auto add = [&]<class Placement>(const char* name, Placement) {
      timings.push_back({2 * R - 1, name, time.template operator()<R, Placement>()});
    };
    add("fp64", weno::Fp64{});
    add("w32p64", weno::W32P64{});
    add("df", weno::Df{});
    add("df-weights", DfWeights{});
    add("fp32", weno::Fp32{});
    add("w32p64-naive", weno::W32P64Naive{});
  };
  at_width.template operator()<3>();
  at_width.template operator()<4>();
  at_width.template operator()<5>();
  return timings;
}

template <class Value>
std::vector<Value> wave(Index count) {
  std::vector<Value> values(count);
  for (Index i = 0; i < count; ++i)
    values[i] = i < 1000 ? Value(1 + 0.2 * std::sin(0.02 * std::numbers::pi * static_cast<double>(i)))
                         : values[i - 1000];
  return values;
}

}  // namespace brink::bench
