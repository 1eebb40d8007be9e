#include "study/analyse/load_band.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "platform/device/portable.hpp"
#include "platform/math/order_statistic.hpp"

namespace brink::study {
namespace {

/// Differences between loads that are fainter than this are taken as they are, and not as ratios.
double faint_level_of(std::span<const double> loads) {
  std::vector<double> some;
  for (std::size_t site = 0; site < loads.size(); site += loads.size() / 10000 | 1) {
    if (loads[site] > 0) some.push_back(loads[site]);
  }
  return some.empty() ? 1e-300 : 0.01 * median_of(std::move(some));
}

std::vector<double> logarithms_of(std::vector<double> loads, double faint) {
  for (double& load : loads) load = std::log(std::max(load, 0.0) + faint);
  return loads;
}

std::vector<double> negated(std::vector<double> values) {
  for (double& value : values) value = -value;
  return values;
}

/// What one site's surroundings show, in logarithms. The constants below were fitted on random sites, none of
/// which is in docs/validation.md.
struct Signs {
  double rise;        ///< the largest from the coarser grid, within a cell
  double change;      ///< the largest of either sign
  double unevenness;  ///< the width of the changes' range
  double slope;       ///< down to the lowest load within two cells
  double clipped;     ///< the share of a peak that had to be recovered
  double dip;         ///< of that share, below the largest within two cells
};

struct Reach {
  double down;
  double up;
};

/// Beyond the usual range. The recovery fails where shocks cross, which shows as a dip in what it adds. A
/// true peak is hardly below the grid's highest pressure.
Reach reach_of_peak(const Signs& signs, double usual_down) {
  return {.down = std::max(0.9 * signs.clipped - usual_down, 0.0) + 0.2 * signs.slope,
          .up = 0.85 * signs.rise + 0.1 * signs.change + 2.5 * signs.dip};
}

Reach reach_of_impulse(const Signs& signs) {
  return {.down = 0.8 * signs.unevenness + 0.2 * signs.slope,
          .up = 0.7 * signs.unevenness + 0.3 * signs.rise};
}

/// For each unit of change. Sites on a surface do not show how a load varies away from it.
Reach further_on_a_surface(bool is_peak) {
  return is_peak ? Reach{.down = 0.15, .up = 0.2} : Reach{.down = 1, .up = 0.5};
}

/// Adds the squares of how these fields' logarithms vary at each site, beyond a factor that is the same at
/// all.
void add_changes_of_pattern(const std::vector<std::span<const double>>& fields,
                            std::span<const std::size_t> sites, std::vector<double>& squares) {
  std::vector<double> means(sites.size());
  for (const std::span<const double> field : fields) {
    for (std::size_t n = 0; n < sites.size(); ++n)
      means[n] += std::log(field[sites[n]]) / static_cast<double>(fields.size());
  }
  std::vector<double> changes(sites.size());
  for (const std::span<const double> field : fields) {
    for (std::size_t n = 0; n < sites.size(); ++n) changes[n] = std::log(field[sites[n]]) - means[n];
    const double common = median_of(changes);
    for (std::size_t n = 0; n < sites.size(); ++n) squares[n] += square(changes[n] - common);
  }
}

/// The standard deviation of that at a usual site, within each combination of choices.
double change_of_pattern(const Ensemble& own, const ParameterSpace& space) {
  std::map<Index, std::vector<std::span<const double>>> by_choices;
  std::vector<std::size_t> sites;
  for (Index site = 0; site < own.sites.count(); site += own.sites.count() / 2000 | 1) sites.push_back(site);
  for (const Member& member : own.members) {
    const std::vector<double>& field = own.fields[member.number];
    if (member.validates || field.empty()) continue;
    by_choices[space.choices().combination_at(own.points.row(member.number))].emplace_back(field);
    std::erase_if(sites, [&](std::size_t site) { return !(field[site] > 0); });
  }
  if (sites.empty()) return 0;
  std::vector<double> squares(sites.size());
  double freedom = 0;
  for (const auto& [combination, fields] : by_choices) {
    add_changes_of_pattern(fields, sites, squares);
    freedom += static_cast<double>(fields.size() - 1);
  }
  return freedom > 0 ? std::sqrt(median_of(std::move(squares)) / freedom) : 0;
}

}  // namespace

/// Where the inputs change the loads' pattern, the grid's worst errors move with it, and the regions have
/// room at each site already. Both ends were found against far finer grids.
double median_band_size(const RecoveredLoad& load, const Ensemble& own, const ParameterSpace& space) {
  constexpr double of_a_fixed_pattern = 0.55;
  constexpr double of_a_moving_pattern = 0.4;
  constexpr double full_change = 0.05;
  const double for_few_cells =
      load.resolution > 0 ? std::max(0.0, 1 - load.resolution / least_tried_resolution) : 0;
  return for_few_cells + std::lerp(of_a_fixed_pattern, of_a_moving_pattern,
                                   std::min(1.0, change_of_pattern(own, space) / full_change));
}

Band band_of_load(const Collection& collection, const std::string& name, Index member, const SiteLinks& links,
                  double size) {
  const RecoveredLoad& load = collection.loads.at(name);
  const bool is_peak = load.quantity == Quantity::peak_overpressure;
  const Ensemble& own = collection.levels[0].fields.at(name);
  const Ensemble& halved = collection.levels[1].fields.at(name);
  const std::vector<double>& loads = own.fields[member];
  const double faint = faint_level_of(loads);
  std::vector<double> logarithms = logarithms_of(loads, faint);
  Excess excess = excess_over(
      logarithms, own.sites.interpolated(halved.sites, logarithms_of(halved.fields[member], faint)),
      std::numbers::ln2);
  const std::vector<double> most = links.largest_near(std::move(excess.most), 1);
  const std::vector<double> negated_least = links.largest_near(std::move(excess.negated_least), 1);
  const std::vector<double> negated_lowest = links.largest_near(negated(logarithms), 2);
  const std::span<const double> clipped =
      is_peak ? collection.levels[0].fields.at(clipped_share).fields[member] : std::span<const double>();
  const std::vector<double> most_clipped =
      is_peak ? links.largest_near({clipped.begin(), clipped.end()}, 2) : std::vector<double>();
  const Reach further = own.sites.cells ? further_on_a_surface(is_peak) : Reach{};
  const double usual_down = -std::log(load.usual.low);
  const double usual_high = std::pow(load.usual.high, size);

  Band band{loads, loads};
  for (std::size_t n = 0; n < loads.size(); ++n) {
    const Signs signs{.rise = std::max(most[n], 0.0),
                      .change = std::max(most[n], negated_least[n]),
                      .unevenness = most[n] + negated_least[n],
                      .slope = logarithms[n] + negated_lowest[n],
                      .clipped = is_peak ? clipped[n] : 0,
                      .dip = is_peak ? most_clipped[n] - clipped[n] : 0};
    const Reach reach = is_peak ? reach_of_peak(signs, usual_down) : reach_of_impulse(signs);
    // At a burst or a wave's very front, the grids' ratio says nothing more.
    constexpr double farthest = 1;
    const double down = size * std::min(reach.down + further.down * signs.change, farthest);
    const double up = size * std::min(reach.up + further.up * signs.change, farthest);
    band.lower[n] = loads[n] * std::exp(-size * usual_down - down);
    band.upper[n] = usual_high * (loads[n] + (loads[n] + faint) * std::expm1(up));
  }
  return band;
}

}  // namespace brink::study
