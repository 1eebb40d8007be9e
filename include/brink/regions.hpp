// Confidence regions for the set where a field passes a limit (French and Sain 2013). That set contains the
// inner region, and lies within the outer region, each with the stated confidence.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "brink/execution.hpp"
#include "brink/table.hpp"

namespace brink {

enum class Side { above, below };

/// each: either region alone holds at the confidence. both: the two hold together.
enum class Guarantee { each, both };

struct RegionSettings {
  Side side = Side::above;
  double threshold = 0;  ///< Equality counts as passing it.
  double confidence = 0.9;
  Guarantee guarantee = Guarantee::each;
  Index draws = 20000;
  std::uint64_t seed = 1;

  /// Multiplying by this turns `below` into `above`.
  [[nodiscard]] double sign() const { return side == Side::above ? 1 : -1; }
  [[nodiscard]] bool is_passed_by(double value) const { return sign() * value >= sign() * threshold; }
  /// The chance that one region may fail.
  [[nodiscard]] double alpha() const { return (1 - confidence) / (guarantee == Guarantee::both ? 2 : 1); }
};

/// Each vector has an entry for each site.
struct Regions {
  std::vector<double> mean;
  std::vector<double> sd;
  std::vector<double> score;        ///< The evidence that the site passes; infinite where that is certain.
  std::vector<double> probability;  ///< That the site passes, taken alone.
  std::vector<bool> inner;          ///< score > q_inner
  std::vector<bool> outer;          ///< score ≥ q_outer
  /// The highest confidence at which the site stays inside the inner or outside the outer region, else 0.
  std::vector<double> confidence;
  double q_inner = 0;
  double q_outer = 0;
};

enum class CovarianceModel { exponential, matern, gaussian, power_exponential };

struct Covariance {
  CovarianceModel model = CovarianceModel::matern;
  double variance = 1;
  std::vector<double> range;  ///< One, or one for each axis.
  double smoothness = 0.5;    ///< ν, for the Matérn and power-exponential models.
  double noise_variance = 0;
};

enum class Trend { constant, linear };

/// mixed multiplies FP16 operands and accumulates in FP32. Kriging and the factorisation are FP64 in both.
enum class SimulationPrecision { mixed, fp64 };

struct SimulationSettings {
  SimulationPrecision precision = SimulationPrecision::mixed;
  std::optional<Index> tile_size;
};

struct RegionsProblem {
  Table locations;  ///< Of the observations, in 1 to 3 columns.
  std::vector<double> observations;
  Table sites;
  Covariance covariance;
  Trend trend = Trend::linear;
  RegionSettings regions;
  SimulationSettings simulation;
};

/// The tiles of the Cholesky factorisation, by the precision that they were factorised in.
struct TileCounts {
  Index fp64 = 0;
  Index fp32 = 0;
  Index fp16 = 0;
};

struct KrigedRegions {
  Regions regions;
  Index simulated_sites = 0;
  Index tile_size = 0;
  TileCounts tiles;
  double observation_jitter = 0;  ///< Added to the observations' variance, as a fraction of it.
  double simulation_jitter = 0;   ///< Likewise, for the simulated sites' kriging variance.
  std::vector<std::string> warnings;
};

/// These throw InputError for what cannot be used.
void validate(const RegionSettings& settings);
void validate(const RegionsProblem& problem);

/// The bytes that find_regions holds on the device at most.
double memory_needed(const RegionsProblem& problem, Device device);

/// Universal kriging, conditional simulation and calibration.
KrigedRegions find_regions(const RegionsProblem& problem, const Execution& execution);

/// The regions of a field that is known exactly; they coincide.
Regions threshold_field(std::span<const double> values, const RegionSettings& settings);

struct RegionCheck {
  Index cells = 0;  ///< The sites at which the true field passes the limit.
  bool inner_holds = true;
  bool outer_holds = true;
};

RegionCheck check_regions(const Regions& regions, std::span<const double> truth,
                          const RegionSettings& settings);

}  // namespace brink
