#include "uq/covariance/matern_series.hpp"

#include <boost/math/special_functions/bessel.hpp>

#include <array>
#include <numbers>

#include "uq/covariance/correlation.hpp"

namespace brink::uq {
namespace {

constexpr int series_terms = MaternTable::terms;
using NodeCosines = std::array<std::array<long double, series_terms>, series_terms>;

/// 2^(1−ν)/Γ(ν) · s^ν K_ν(s)
template <class Real>
Real matern(Real nu, Real s, Real gamma_of_nu) {
  using namespace boost::math::policies;
  return 2 * std::pow(s / 2, nu) * boost::math::cyl_bessel_k(nu, s, policy<promote_double<false>>()) /
         gamma_of_nu;
}

NodeCosines node_cosines() {
  NodeCosines cosines{};
  for (int node = 0; node < series_terms; ++node) {
    for (int k = 0; k < series_terms; ++k)
      cosines[node][k] = std::cos(k * std::numbers::pi_v<long double> * (node + 0.5L) / series_terms);
  }
  return cosines;
}

template <class Real>
std::vector<double> series_in(Real smoothness, double least, double greatest) {
  static const NodeCosines cosines = node_cosines();
  constexpr int per_octave = MaternTable::pieces_per_octave;
  const Real gamma_of_nu = std::tgamma(smoothness);
  std::vector<double> series(Index{MaternTable::pieces} * series_terms);
#pragma omp parallel for schedule(dynamic, 4)
  for (int piece = 0; piece < MaternTable::pieces; ++piece) {
    const double width = std::ldexp(1.0 / per_octave, MaternTable::lowest_octave + piece / per_octave);
    const double start = width * (per_octave + piece % per_octave);
    if (start + width < 0.99 * least || start > 1.01 * greatest) continue;
    std::array<long double, series_terms> sums{};
    for (const auto& cosine : cosines) {
      const Real value =
          matern<Real>(smoothness, static_cast<Real>(start + width * (1 + cosine[1]) / 2), gamma_of_nu);
      for (int k = 0; k < series_terms; ++k) sums[k] += value * cosine[k];
    }
    for (int k = 0; k < series_terms; ++k)
      series[piece * series_terms + k] = static_cast<double>(sums[k] * (k == 0 ? 1 : 2) / series_terms);
  }
  return series;
}

}  // namespace

std::vector<double> matern_series(double smoothness, double least, double greatest) {
  // The factors overflow FP64 long before their product does. Only a fit needs speed, and it stays within
  // this.
  const bool is_for_a_fit = least > 0 && smoothness <= 10;
  return is_for_a_fit ? series_in<double>(smoothness, least, greatest)
                      : series_in<long double>(smoothness, least, greatest);
}

}  // namespace brink::uq
