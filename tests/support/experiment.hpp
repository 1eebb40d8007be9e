#pragma once

#include <gtest/gtest.h>

#include "brink/field.hpp"
#include "brink/regions.hpp"
#include "numbers.hpp"
#include "platform/linalg/blas.hpp"

namespace brink::testing {

inline double exponential_covariance(std::span<const double> a, std::span<const double> b) {
  return std::exp(-std::hypot(a[0] - b[0], a[1] - b[1]) / 0.2);
}

/// A draw from the model, observed with noise, and its true values at the sites.
struct Experiment {
  RegionsProblem problem;
  std::vector<double> truth;

  Experiment(Index observations, Index side, std::uint64_t seed)
      : problem{.locations = random_points(observations, 2, seed),
                .sites = Grid{.dimensions = 2, .cells = {side, side, 1}}.centres(),
                .covariance = {.model = CovarianceModel::exponential,
                               .variance = 1,
                               .range = {0.2},
                               .noise_variance = 0.1},
                .regions = {.threshold = 5, .draws = 2000, .seed = seed}} {
    Table all = problem.locations;
    all.values.insert(all.values.end(), problem.sites.values.begin(), problem.sites.values.end());
    const Index n = all.rows();
    std::vector<double> entries(n * n);
    const MatrixView<double> factor{.data = entries.data(), .rows = n, .columns = n, .stride = n};
    for (Index i = 0; i < n; ++i) {
      for (Index j = 0; j <= i; ++j) factor(i, j) = exponential_covariance(all.row(i), all.row(j));
      if (i < observations) factor(i, i) += 0.1;
    }
    EXPECT_TRUE(make_blas(*make_queue(Device::cpu))->cholesky(factor));
    const std::vector<double> z = normals(n, seed + 1'000'000);
    for (Index i = 0; i < n; ++i) {
      double value = 6 * all.at(i, 0) + 4 * all.at(i, 1);
      for (Index j = 0; j <= i; ++j) value += factor(i, j) * z[j];
      (i < observations ? problem.observations : truth).push_back(value);
    }
  }
};

}  // namespace brink::testing
