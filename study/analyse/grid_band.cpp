#include "study/analyse/grid_band.hpp"

#include <algorithm>
#include <cmath>

#include "platform/math/order_statistic.hpp"

namespace brink::study {
namespace {

/// The size that 99% of them stay within, or the largest if that is 0.
double nearly_largest(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return 0;
  for (double& value : values) value = std::abs(value);
  const double largest = std::ranges::max(values);
  const double nearly = percentile_of(std::move(values), 99);
  return nearly > 0 ? nearly : largest;
}

}  // namespace

Excess excess_over(std::span<const double> field, std::vector<double> coarse, double at_least) {
  std::vector<std::size_t> unseen;
  Excess excess{.most = std::move(coarse), .negated_least = std::vector<double>(field.size())};
  for (std::size_t site = 0; site < field.size(); ++site) {
    const double difference = field[site] - excess.most[site];
    if (std::isnan(difference) && !std::isnan(field[site])) unseen.push_back(site);
    excess.most[site] = std::abs(difference) <= 1e-14 * std::abs(field[site]) ? 0 : difference;
    excess.negated_least[site] = -excess.most[site];
  }
  if (unseen.empty()) return excess;
  const double size = std::max(at_least, nearly_largest(excess.most));
  for (const std::size_t site : unseen) excess.most[site] = excess.negated_least[site] = size;
  return excess;
}

Band band_around(const SiteLinks& links, std::span<const double> field, Excess excess) {
  Band band{.lower = links.largest_near(std::move(excess.negated_least), 2),
            .upper = links.largest_near(std::move(excess.most), 2)};
  for (std::size_t n = 0; n < field.size(); ++n) {
    const double down = std::max(band.lower[n], 0.0);  // which keeps NaN
    const double up = std::max(band.upper[n], 0.0);
    band.lower[n] = field[n] - reach_of(down, up);
    band.upper[n] = field[n] + reach_of(up, down);
  }
  return band;
}

void widen(Band& band, std::span<const double> to_hold) {
  for (std::size_t n = 0; n < to_hold.size(); ++n) {
    if (!std::isfinite(to_hold[n])) continue;
    band.lower[n] = std::min(band.lower[n], to_hold[n]);
    band.upper[n] = std::max(band.upper[n], to_hold[n]);
  }
}

double observed_order(std::span<const Ensemble> levels, const SiteLinks& links,
                      const std::vector<bool>& chosen) {
  const Ensemble& fine = levels[0];
  const Ensemble& halved = levels[1];
  const Ensemble& quartered = levels[2];
  if (quartered.sites.grid.size() * 3 > halved.sites.grid.size() * 2) return NAN;
  // The coarsest grid spreads a jump's error this far, and counting only a part of it would lower the order.
  const std::vector<double> counts = links.largest_near({chosen.begin(), chosen.end()}, 8);
  double near = 0;
  double far = 0;
  double size = 0;
  for (std::size_t i = 0; i < quartered.fields.size(); ++i) {
    if (fine.fields[i].empty() || halved.fields[i].empty() || quartered.fields[i].empty()) continue;
    const std::vector<double> once = fine.sites.interpolated(halved.sites, halved.fields[i]);
    const std::vector<double> twice = fine.sites.interpolated(quartered.sites, quartered.fields[i]);
    for (std::size_t site = 0; site < once.size(); ++site) {
      const double own = fine.fields[i][site];
      if (counts[site] == 0 || std::isnan(own + once[site] + twice[site])) continue;
      near += std::abs(own - once[site]);
      far += std::abs(once[site] - twice[site]);
      size += std::abs(own);
    }
  }
  return near > 1e-11 * size && far > 0 ? std::log2(far / near) : NAN;
}

}  // namespace brink::study
