#include "bench/emulator_baseline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/math/distance.hpp"

namespace brink::bench {
namespace {

class Design {
 public:
  Design(const Table& inputs, std::span<const double> site, const EmulatorSettings& settings)
      : inputs_(&inputs),
        site_(site),
        theta_(settings.theta.front()),
        nugget_(settings.nugget.value_or(0)),
        size_(settings.size),
        inverse_(size_ * size_),
        k_(size_),
        g_(size_) {}

  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }

  /// The fall in the site's variance if the row were added.
  double score(Index row) {
    const double variance = project(row);
    const double covariance =
        correlation(row, site_) - std::inner_product(site_k_.begin(), site_k_.end(), g_.begin(), 0.0);
    return square(covariance) / variance;
  }

  void add(Index row) {
    const double variance = project(row);
    const Index j = std::ssize(rows_);
    g_[j] = -1;
    for (Index a = 0; a <= j; ++a) {
      for (Index b = 0; b <= j; ++b) inverse_[a * size_ + b] += g_[a] * g_[b] / variance;
    }
    rows_.push_back(row);
    site_k_.push_back(correlation(row, site_));
  }

 private:
  [[nodiscard]] double correlation(Index row, std::span<const double> point) const {
    return std::exp(-squared_distance(inputs_->row(row), point) / theta_);
  }

  /// Sets g = K⁻¹k, and returns the row's variance.
  double project(Index row) {
    const Index j = std::ssize(rows_);
    std::ranges::fill(g_, 0);
    for (Index a = 0; a < j; ++a) k_[a] = correlation(rows_[a], inputs_->row(row));
    for (Index a = 0; a < j; ++a) {
      const double weight = k_[a];
      BRINK_INDEPENDENT
      for (Index b = 0; b < j; ++b) g_[b] += inverse_[a * size_ + b] * weight;
    }
    return 1 + nugget_ - std::inner_product(k_.begin(), k_.begin() + j, g_.begin(), 0.0);
  }

  const Table* inputs_;
  std::span<const double> site_;
  double theta_;
  double nugget_;
  Index size_;
  std::vector<Index> rows_;
  std::vector<double> inverse_;
  std::vector<double> site_k_;
  std::vector<double> k_;
  std::vector<double> g_;
};

BRINK_VECTORISED void grow(Design& design, std::vector<Index>& pool, const EmulatorSettings& settings) {
  for (int j = 0; j < settings.size; ++j) {
    auto chosen = pool.begin();
    double highest = -HUGE_VAL;
    for (auto row = pool.begin(); j >= settings.start && row != pool.end(); ++row) {
      if (const double score = design.score(*row); score > highest) {
        highest = score;
        chosen = row;
      }
    }
    design.add(*chosen);
    pool.erase(chosen);
  }
}

}  // namespace

std::vector<Index> baseline_designs(const Table& inputs, const Table& sites,
                                    const EmulatorSettings& settings) {
  std::vector<Index> designs;
  for (Index site = 0; site < sites.rows(); ++site) {
    std::vector<double> distances(inputs.rows());
    for (Index row = 0; row < inputs.rows(); ++row)
      distances[row] = squared_distance(inputs.row(row), sites.row(site));
    std::vector<Index> pool(inputs.rows());
    std::iota(pool.begin(), pool.end(), 0);
    std::ranges::partial_sort(pool, pool.begin() + settings.candidates, {},
                              [&](Index row) { return distances[row]; });
    pool.resize(settings.candidates);

    Design design(inputs, sites.row(site), settings);
    grow(design, pool, settings);
    designs.insert(designs.end(), design.rows().begin(), design.rows().end());
  }
  return designs;
}

}  // namespace brink::bench
