// The same pivoted Cholesky factorisation as ALC's, on numbers that carry their derivatives with respect to a
// common factor on all θ.
#include "emulator/design/mspe.hpp"

#include <algorithm>
#include <vector>

#include "emulator/design/jet.hpp"
#include "platform/math/distance.hpp"

namespace brink::emulator {
namespace {

/// A candidate or the site, given the design so far.
struct Conditioned {
  Ranked place{};              ///< by squared distance from the site
  std::vector<double> inputs;  ///< offsets from the site, over √θ
  std::vector<Jet> whitened;   ///< L⁻¹k
  std::vector<Jet> mean;       ///< of each output
  Jet variance;
  double covariance = 0;  ///< with the site
};

Jet correlation_of(const Conditioned& a, const Conditioned& b) {
  const double exponent = squared_distance(a.inputs, b.inputs);
  const double k = std::exp(-exponent);
  return {.value = k, .first = k * exponent, .second = k * exponent * (exponent - 2)};
}

class MspeSearch {
 public:
  MspeSearch(const Model& model, const Site& site)
      : model_(model), psi_(model.output_count), centre_(model.output_count) {
    site_ = {.inputs = std::vector<double>(model.dimensions),
             .mean = std::vector<Jet>(model.output_count),
             .variance = {.value = 1 + model.nugget}};
    pool_.assign(model.candidates, site_);
    for (int c = 0; c < model.candidates; ++c) {
      Conditioned& candidate = pool_[c];
      candidate.place.row = site.pool[c];
      candidate.whitened.reserve(model.size);
      for (int d = 0; d < model.dimensions; ++d) {
        const double offset = model.offset(site.pool[c], d, site.inputs);
        extend_distance(candidate.place.key, offset);
        candidate.inputs[d] = offset / std::sqrt(site.theta[model.theta_of(d)]);
      }
      candidate.covariance = correlation_of(candidate, site_).value;
    }
    std::ranges::sort(pool_, [](const Conditioned& a, const Conditioned& b) { return a.place < b.place; });
    for (int o = 0; o < model.output_count && model.centre; ++o) {
      const double nearest = model.output(pool_.front().place.row, o);
      for (int c = 0; c < model.start; ++c)
        centre_[o] += (model.output(pool_[c].place.row, o) - nearest) / model.start;
      centre_[o] += nearest;
    }
  }

  /// Adds the design's next point, and returns its training row.
  int grow() {
    if (size_ == model_.start) information_ = start_information();
    const auto next = size_ < model_.start ? pool_.begin() : best_candidate();
    const Conditioned chosen = std::move(*next);
    pool_.erase(next);
    if (size_ >= model_.start) information_ += information_from(chosen);
    condition_on(chosen);
    ++size_;
    return chosen.place.row;
  }

 private:
  [[nodiscard]] Jet residual(const Conditioned& point, int o) const {
    return Jet{.value = model_.output(point.place.row, o) - centre_[o]} - point.mean[o];
  }
  [[nodiscard]] Jet predictive_variance(const Conditioned& point, int o) const {
    return (1.0 / (size_ - 2)) * psi_[o] * point.variance;
  }
  template <class Term>
  [[nodiscard]] double sum_over_varying_outputs(const Term& term) const {
    double sum = 0;
    for (int o = 0; o < model_.output_count; ++o) sum += psi_[o].value > 0 ? term(o) : 0;
    return sum;
  }

  [[nodiscard]] double start_information() const {
    return sum_over_varying_outputs(
        [&](int o) { return (size_ * log(psi_[o]) + log_determinant_).second / 2; });
  }

  /// Minus the second derivative of the log density of the point's outputs.
  [[nodiscard]] double information_from(const Conditioned& point) const {
    return sum_over_varying_outputs([&](int o) {
      const Jet variance = predictive_variance(point, o);
      const Jet spread = Jet{.value = size_ - 2.0} + square(residual(point, o)) * pow(variance, -1);
      return (log(variance) + (size_ + 1) * log(spread)).second / 2;
    });
  }

  /// The criterion, less the part that all candidates share. Each output counts in units of its own ψ.
  [[nodiscard]] double criterion(const Conditioned& candidate) const {
    const double reduction = square(candidate.covariance) / candidate.variance.value;
    const double outputs = sum_over_varying_outputs([](int) { return 1.0; });
    const double known_theta = -std::max(outputs, 1.0) * (size_ + 1) / (size_ * (size_ - 1.0)) * reduction;
    if (!(information_ > 0)) return known_theta;
    const double gain = sum_over_varying_outputs([&](int o) {
      const Jet variance = predictive_variance(candidate, o);
      return square(variance.first / variance.value) / 2 + square(candidate.mean[o].first) / variance.value;
    });
    const double sensitivity =
        sum_over_varying_outputs([&](int o) { return square(site_.mean[o].first) / psi_[o].value; });
    return known_theta + sensitivity / (information_ + gain);
  }

  std::vector<Conditioned>::iterator best_candidate() {
    Ranked best = Ranked::nobody();
    for (int c = 0; c < std::ssize(pool_); ++c) {
      best = std::min(best, Ranked{.key = criterion(pool_[c]), .row = pool_[c].place.row, .slot = c});
    }
    return pool_.begin() + best.slot;
  }

  void condition_on(const Conditioned& chosen) {
    const Jet inverse_root = pow(chosen.variance, -0.5);
    log_determinant_ = log_determinant_ + log(chosen.variance);
    std::vector<Jet> innovation(model_.output_count);
    for (int o = 0; o < model_.output_count; ++o) {
      innovation[o] = residual(chosen, o) * inverse_root;
      psi_[o] = psi_[o] + square(innovation[o]);
    }
    const auto condition = [&](Conditioned& point) {
      Jet entry = correlation_of(point, chosen);
      for (int i = 0; i < size_; ++i) entry = entry - point.whitened[i] * chosen.whitened[i];
      entry = entry * inverse_root;
      point.whitened.push_back(entry);
      point.variance = point.variance - square(entry);
      point.covariance -= entry.value * chosen.covariance * inverse_root.value;
      for (int o = 0; o < model_.output_count; ++o) point.mean[o] = point.mean[o] + entry * innovation[o];
    };
    condition(site_);
    std::ranges::for_each(pool_, condition);
  }

  const Model& model_;
  Conditioned site_;
  std::vector<Conditioned> pool_;  ///< those not yet chosen, the nearest first
  std::vector<Jet> psi_;
  std::vector<double> centre_;
  Jet log_determinant_;
  double information_ = 0;  ///< F, about θ
  int size_ = 0;
};

}  // namespace

void choose_design_by_mspe(const Model& model, const Site& site) {
  MspeSearch search(model, site);
  for (int j = 0; j < model.size; ++j) site.design[j] = search.grow();
}

}  // namespace brink::emulator
