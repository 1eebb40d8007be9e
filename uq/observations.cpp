#include "uq/observations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "platform/device/portable.hpp"

namespace brink::uq {
namespace {

struct Reading {
  double value = 0;
  double noise = 0;

  auto operator<=>(const Reading&) const = default;
};

struct Place {
  Index first_row = 0;
  std::set<Reading> readings;
};

/// In the order of their first rows.
std::vector<Place> places_of(const Table& locations, const Observations& all) {
  std::vector<Place> places;
  std::map<std::vector<double>, std::size_t> numbers;
  for (Index row = 0; row < locations.rows(); ++row) {
    const auto [found, is_new] =
        numbers.emplace(std::vector(locations.row(row).begin(), locations.row(row).end()), places.size());
    if (is_new) places.push_back({.first_row = row});
    places[found->second].readings.insert(
        {.value = all.values[row], .noise = all.own_noise.empty() ? 0 : all.own_noise[row]});
  }
  return places;
}

/// Each counts by its precision, so exact ones count alone.
Reading mean_of(const std::set<Reading>& readings) {
  const double least_noise = std::ranges::min(readings, {}, &Reading::noise).noise;
  const double first = readings.begin()->value;
  double weights = 0;
  double sum = 0;
  for (const Reading& reading : readings) {
    const double weight = reading.noise == least_noise ? 1 : least_noise / reading.noise;
    weights += weight;
    sum += weight * (reading.value - first);
  }
  return {.value = first + sum / weights, .noise = least_noise / weights};
}

/// Readings at one place share its short-range variation, so they are not independent evidence. Only where
/// all noise is stated do those that differ stay apart.
Observations merged(const Observations& all, const std::vector<Place>& places, bool is_all_noise) {
  Observations result{.sensor_noise = all.sensor_noise};
  std::vector<Index> rows;
  for (const Place& place : places) {
    const Reading mean = mean_of(place.readings);
    for (const Reading& reading : is_all_noise ? place.readings : std::set{mean}) {
      rows.push_back(place.first_row);
      result.values.push_back(reading.value);
      if (!all.own_noise.empty()) result.own_noise.push_back(reading.noise);
    }
    if (is_all_noise || mean.noise > 0) continue;
    for (const Reading& reading : place.readings)
      result.merged_scatter +=
          square(reading.value - mean.value) / static_cast<double>(place.readings.size() * places.size());
  }
  result.locations = all.locations.select_rows(rows);
  return result;
}

Observations transformed(const RegionsProblem& problem) {
  Observations all{.locations = with_covariates(problem.locations, problem.covariates),
                   .values = problem.observations};
  const bool is_log = problem.transform == Transform::log;
  const auto variance_at = [&](std::size_t row, double sd) {
    return square(is_log ? sd / problem.observations[row] : sd);
  };
  for (std::size_t row = 0; row < problem.noise_sd.size(); ++row)
    all.own_noise.push_back(variance_at(row, problem.noise_sd[row]));
  if (problem.sensor_noise_sd) {
    double sum = 0;
    for (std::size_t row = 0; row < all.values.size(); ++row)
      sum += variance_at(row, *problem.sensor_noise_sd);
    all.sensor_noise = sum / static_cast<double>(all.values.size());
  }
  for (double& value : all.values) value = is_log ? std::log(value) : value;
  return all;
}

}  // namespace

Table with_covariates(const Table& places, const Table& covariates) {
  if (covariates.columns() == 0) return places;
  Table both{.names = places.names};
  std::ranges::copy(covariates.names, std::back_inserter(both.names));
  for (Index row = 0; row < places.rows(); ++row) {
    std::ranges::copy(places.row(row), std::back_inserter(both.values));
    std::ranges::copy(covariates.row(row), std::back_inserter(both.values));
  }
  return both;
}

Observations Observations::of(const RegionsProblem& problem, std::vector<std::string>& warnings) {
  Observations all = transformed(problem);
  const std::vector<Place> places = places_of(problem.locations, all);
  if (places.size() == all.values.size()) return all;
  if (problem.chosen_errors() == Errors::gaussian) {
    const std::size_t distinct =
        std::transform_reduce(places.begin(), places.end(), std::size_t{0}, std::plus(),
                              [](const Place& place) { return place.readings.size(); });
    if (distinct < all.values.size()) {
      warnings.push_back(
          fmt::format("{} observations repeat others, and Gaussian errors count each as new evidence",
                      all.values.size() - distinct));
    }
    return all;
  }
  Observations result = merged(all, places, problem.covariance.noise_variance.value_or(0) > 0);
  if (result.values.size() < all.values.size()) {
    warnings.push_back(
        fmt::format("the {} observations lie at {} places, and repeats at a place count as one",
                    all.values.size(), places.size()));
  }
  return result;
}

}  // namespace brink::uq
