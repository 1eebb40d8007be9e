// Universal kriging. With Σ = L Lᵀ the observations' covariance, F = L⁻¹X their whitened trend and
// FᵀF = R Rᵀ, a site with covariances c and trend terms x has b = L⁻¹c and g = R⁻¹(x − Fᵀb). Then
//   prediction = bᵀ L⁻¹y + gᵀ R⁻¹Fᵀ L⁻¹y,   and the errors' covariance is V − bᵀb + gᵀg.
#pragma once

#include <vector>

#include "brink/regions.hpp"
#include "platform/linalg/blas.hpp"
#include "uq/covariance/geometry.hpp"
#include "uq/covariance/kernel.hpp"

namespace brink::uq {

struct Prediction {
  std::vector<double> mean;  ///< for each site, that from each set of observed values
  std::vector<double> mspe;
};

struct LeftOut {
  Index row = 0;
  double error = 0;     ///< the observation less its prediction
  double variance = 0;  ///< of that error, noise included

  [[nodiscard]] double residual() const { return error / std::sqrt(variance); }
};

/// The points, b and g of some sites, one site a column.
struct WhitenedSites {
  Matrix<double> points;
  Matrix<double> data;
  Matrix<double> trend;
};

class Kriging {
 public:
  /// Sites are predicted this many at a time.
  static Index chunk(Device device) { return device == Device::gpu ? 16384 : 2048; }

  /// `values` holds one or more sets of observations at the geometry's locations, one set after another. Each
  /// location may have a noise variance of its own.
  Kriging(const Geometry& geometry, std::span<const double> values, const Covariance& covariance, Blas& blas,
          std::span<const double> own_noise = {});

  [[nodiscard]] const Geometry& geometry() const { return *geometry_; }
  [[nodiscard]] Index observations() const { return factor_.view().rows; }
  [[nodiscard]] double jitter() const { return jitter_; }

  /// The ranks share out the sites. Collective.
  [[nodiscard]] Prediction predict(const Table& sites, const Execution& execution) const;
  [[nodiscard]] WhitenedSites project(const Table& sites) const;
  /// The covariance of the prediction errors at two sets of sites.
  void error_covariance(const WhitenedSites& rows, const WhitenedSites& columns,
                        MatrixView<double> result) const;

  /// Predicts some observations of the first set, each from the others (Dubrule 1983). One without which the
  /// trend is unknown is passed over.
  [[nodiscard]] std::vector<LeftOut> leave_out(std::span<const Index> chosen) const;

 private:
  void factorise_observations(double noise_variance, const Buffer<double>& own_noise);
  /// Turns c and x into b and g.
  void whiten(const WhitenedSites& projection) const;
  /// Appends bᵀL⁻¹y + gᵀR⁻¹FᵀL⁻¹y to the means, and gᵀg − bᵀb to the MSPE.
  void evaluate(const WhitenedSites& projection, Prediction& sums) const;

  Blas* blas_;
  const Geometry* geometry_;
  CovarianceKernel kernel_;
  double variance_;
  double jitter_ = 0;
  double value_offset_;  // a large common part of the values would cancel

  Matrix<double> locations_;
  Matrix<double> factor_;              // L
  Matrix<double> whitened_values_;     // L⁻¹y
  Matrix<double> whitened_trend_;      // F
  Matrix<double> trend_factor_;        // R
  Matrix<double> trend_coefficients_;  // R⁻¹Fᵀ L⁻¹y
};

}  // namespace brink::uq
