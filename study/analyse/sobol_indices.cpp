#include "study/analyse/sobol_indices.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace brink::study {
namespace {

/// Σ terms / Σ variations, and twice its standard error. That takes the points as independent, which
/// overstates it.
std::pair<double, double> ratio_of(const std::vector<double>& terms, const std::vector<double>& variations) {
  const double variation = std::reduce(variations.begin(), variations.end());
  const double ratio = std::reduce(terms.begin(), terms.end()) / variation;
  double scatter = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) scatter += square(terms[i] - ratio * variations[i]);
  return {ratio, 2 * std::sqrt(scatter) / variation};
}

double largest_error(const std::vector<Sensitivity>& indices) {
  double largest = 0;
  for (const Sensitivity& own : indices) largest = std::max({largest, own.first_error, own.total_error});
  return largest;
}

/// Any input may own all or none of what the emulator misses. That part is also correlated by chance with
/// what it gets right, by about 1/√runs.
void allow_for_emulator(const Shortfall& shortfall, double& index, double& error) {
  index = std::clamp(index, 0.0, 1.0);
  const double by_chance =
      4 * std::sqrt(shortfall.most_unexplained * index * (1 - index) / static_cast<double>(shortfall.runs));
  error = std::hypot(error, by_chance) + shortfall.most_unexplained * std::max(index, 1 - index);
  index *= 1 - shortfall.unexplained;
}

}  // namespace

SobolIndices::SobolIndices(const Response& response, double cost, const Shortfall& shortfall,
                           const ParameterSpace& space, const StudySettings& settings)
    : space_(&space), settings_(&settings) {
  if (!(shortfall.most_unexplained < 2 * largest_useful_error)) return;  // no index could be useful
  own_ = sample(response);
  const auto is_noisy = [&] {
    return own_.weighty_points < 100 ||
           largest_error(own_.indices) > std::max(0.05, shortfall.most_unexplained);
  };
  while (is_noisy() && count_ < 65536 &&
         4 * cost * static_cast<double>(count_ * (std::ssize(own_.indices) + 2)) < 1e10) {
    count_ *= 4;
    own_ = sample(response);
  }
  found_ = own_.indices;
  for (Sensitivity& one : found_) {
    allow_for_emulator(shortfall, one.first, one.first_error);
    allow_for_emulator(shortfall, one.total, one.total_error);
  }
}

void SobolIndices::allow_for_grid(const Response& coarse) {
  const std::vector<Sensitivity> others = sample(coarse).indices;
  for (std::size_t n = 0; n < found_.size(); ++n) {
    found_[n].first_error += std::abs(others[n].first - own_.indices[n].first);
    found_[n].total_error += std::abs(others[n].total - own_.indices[n].total);
  }
}

bool SobolIndices::are_useful() const {
  return own_.weighty_points >= 20 && largest_error(found_) <= largest_useful_error;
}

std::vector<Sensitivity> SobolIndices::zeros(const ParameterSpace& space, const StudySettings& settings) {
  std::vector<Sensitivity> indices;
  for (const std::vector<Index>& group : space.groups()) {
    std::string& name = indices.emplace_back().inputs;
    for (const Index d : group) name += (name.empty() ? "" : "+") + settings.uncertain[d].name;
  }
  return indices;
}

SobolIndices::Sampled SobolIndices::sample(const Response& response) const {
  const auto [a, b] = space_->paired_samples(count_, settings_->seed);
  const std::vector<double> at_a = response(a);
  const std::vector<double> at_b = response(b);
  const double mean = (std::reduce(at_a.begin(), at_a.end()) + std::reduce(at_b.begin(), at_b.end())) /
                      static_cast<double>(2 * count_);
  std::vector<double> variations(count_);
  for (Index i = 0; i < count_; ++i) variations[i] = (square(at_a[i] - mean) + square(at_b[i] - mean)) / 2;
  const double variation = std::reduce(variations.begin(), variations.end());
  Sampled sampled{.indices = zeros(*space_, *settings_)};
  if (variation <= static_cast<double>(count_) * square(1e-12 * mean)) return sampled;
  double squares = 0;
  for (const double own : variations) squares += square(own / variation);
  sampled.weighty_points = 1 / squares;
  // A heavy tail has variance beyond the points, which shows in how far the last few stand out from the next.
  // Any input may own it.
  std::array<double, 16> largest{};
  std::ranges::partial_sort_copy(variations, largest, std::greater());
  const double unsampled =
      2.5 * (std::reduce(largest.begin(), largest.begin() + 4) - 4 * largest.back()) / variation;

  for (std::size_t group = 0; group < sampled.indices.size(); ++group) {
    Table mixed = a;
    for (const Index d : space_->groups()[group]) {
      for (Index i = 0; i < count_; ++i) mixed.at(i, d) = b.at(i, d);
    }
    std::vector<double> alone = response(mixed);
    std::vector<double> in_total(count_);
    for (Index i = 0; i < count_; ++i) {
      in_total[i] = square(alone[i] - at_a[i]) / 2;
      alone[i] = (at_b[i] - mean) * (alone[i] - at_a[i]);
    }
    Sensitivity& own = sampled.indices[group];
    std::tie(own.first, own.first_error) = ratio_of(alone, variations);
    std::tie(own.total, own.total_error) = ratio_of(in_total, variations);
    // One whose effect is small where the points are does not have that tail.
    for (double* const error : {&own.first_error, &own.total_error})
      *error = std::hypot(*error, unsampled * std::min(1.0, 4 * own.total));
  }
  return sampled;
}

}  // namespace brink::study
