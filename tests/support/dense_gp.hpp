#pragma once

#include <cmath>

#include "numbers.hpp"

namespace brink::testing {

inline Table outputs_of(const Table& inputs) {
  Table outputs{.names = {"wave", "bowl"}};
  for (Index i = 0; i < inputs.rows(); ++i) {
    outputs.values.push_back(std::sin(7 * inputs.at(i, 0)) * std::cos(2 * inputs.at(i, 1)));
    outputs.values.push_back(square(inputs.at(i, 0) - 0.4) + std::sin(3 * inputs.at(i, 1)));
  }
  return outputs;
}

/// The plain GP on given rows, by dense algebra.
class DenseGp {
 public:
  DenseGp(Table design, std::vector<double> theta, double nugget)
      : design_(std::move(design)),
        theta_(std::move(theta)),
        nugget_(nugget),
        system_(design_.rows(),
                [&](Index i, Index j) { return correlation(j, design_.row(i)) + (i == j ? nugget : 0); }) {}

  [[nodiscard]] double mean(std::span<const double> site, std::span<const double> y) const {
    return system_.form(correlations(site), y);
  }
  [[nodiscard]] double variance(std::span<const double> site) const {
    return 1 + nugget_ - mean(site, correlations(site));
  }
  [[nodiscard]] double psi(std::span<const double> y) const { return system_.form(y, y); }
  [[nodiscard]] double log_likelihood(std::span<const double> y) const {
    return -(static_cast<double>(y.size()) * std::log(psi(y)) + system_.log_determinant()) / 2;
  }

 private:
  [[nodiscard]] double correlation(Index i, std::span<const double> point) const {
    double exponent = 0;
    for (Index d = 0; d < design_.columns(); ++d)
      exponent += square(design_.at(i, d) - point[d]) / theta_[d % theta_.size()];
    return std::exp(-exponent);
  }
  [[nodiscard]] std::vector<double> correlations(std::span<const double> point) const {
    std::vector<double> k(design_.rows());
    for (Index i = 0; i < design_.rows(); ++i) k[i] = correlation(i, point);
    return k;
  }

  Table design_;
  std::vector<double> theta_;
  double nugget_;
  DenseSystem system_;
};

}  // namespace brink::testing
