#pragma once

#include <memory>
#include <optional>
#include <span>

#include "brink/regions.hpp"
#include "platform/linalg/blas.hpp"

namespace brink::uq {

/// What a Gaussian likelihood needs to know of some data, given their covariance Σ = L Lᵀ.
struct WhitenedData {
  Index count = 0;
  double log_determinant = 0;
  std::vector<double> gram;  ///< DᵀΣ⁻¹D, where D is the trend's terms and then the values
};

class Likelihood {
 public:
  /// Above this many observations, a likelihood is approximated.
  static constexpr Index most_exact = 2000;

  Likelihood() = default;
  Likelihood(const Likelihood&) = delete;
  Likelihood& operator=(const Likelihood&) = delete;
  virtual ~Likelihood() = default;

  /// Empty if the covariance is singular.
  [[nodiscard]] virtual std::optional<WhitenedData> whiten(const Covariance& covariance) = 0;
};

/// The points are embedded, and `data` is D. Each may have a noise variance of its own.
std::unique_ptr<Likelihood> exact_likelihood(const Table& points, const Table& data, Blas& blas,
                                             std::span<const double> own_noise = {});

/// Vecchia's (1988): in a random order, each observation is conditioned on its nearest 30 among those before
/// it. At most 4,000 observations get a term, though any may be a neighbour. It runs on the CPU.
std::unique_ptr<Likelihood> vecchia_likelihood(const Table& points, const Table& data,
                                               std::span<const double> own_noise = {});

}  // namespace brink::uq
