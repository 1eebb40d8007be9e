// Conditional simulation. Given the observations, the field is its prediction plus a Gaussian error with the
// kriging errors' covariance. That covariance is factorised directly, scaled to unit diagonal, so that
// rounding is relative to each site's own uncertainty.
#pragma once

#include <span>

#include "uq/calibration.hpp"
#include "uq/kriging.hpp"
#include "uq/tile/cholesky.hpp"

namespace brink::uq {

/// A loop body: turns a tile of a covariance matrix into correlations.
struct ScaleToUnitDiagonal {
  MatrixView<double> tile;
  const double* row_sd;
  const double* column_sd;

  BRINK_PORTABLE void operator()(Index i, Index j) const {
    tile(i, j) = row_sd + i == column_sd + j ? 1 : tile(i, j) / (row_sd[i] * column_sd[j]);
  }
};

/// Simulates the standardised errors of a kriging at chosen sites. All of it is collective.
class Simulator {
 public:
  Simulator(const Kriging& kriging, const Table& sites, std::span<const double> sd,
            const RegionSettings& regions, const SimulationSettings& settings, const Engines& engines,
            const Execution& execution)
      : kriging_(&kriging),
        sites_(&sites),
        sd_(sd),
        regions_(regions),
        settings_(settings),
        engines_(&engines),
        execution_(&execution) {}

  /// The bytes that each rank needs for these sites if every tile has the lowest precision allowed.
  static double least_memory(const TileLayout& layout, Index observations, SimulationPrecision precision,
                             Device device);

  /// The tails for each list of all the sites' scores. With `full`, the lists share their draws.
  std::vector<Tails> tails(std::span<const std::vector<double>> score_lists);

  [[nodiscard]] const std::vector<SimulatedSet>& reports() const { return reports_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::vector<Tails> simulate(std::vector<Index> chosen, std::span<const std::vector<double>> score_lists);
  TileMatrix factorise_errors(std::span<const Index> chosen);
  std::vector<double> screened_tail(const std::vector<double>& scores);

  const Kriging* kriging_;
  const Table* sites_;
  std::span<const double> sd_;
  RegionSettings regions_;
  SimulationSettings settings_;
  const Engines* engines_;
  const Execution* execution_;
  std::vector<SimulatedSet> reports_;
  std::vector<std::string> warnings_;
};

}  // namespace brink::uq
