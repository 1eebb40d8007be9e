#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "emulator/fields/local_factor.hpp"
#include "emulator/fit/global_fit.hpp"
#include "emulator/left_out.hpp"
#include "emulator/local_gp.hpp"

namespace brink::emulator {

/// A local or exact GP over the parameters of some runs, as the weights that it gives those runs at a point.
class RunWeights {
 public:
  /// The exact GP's cost for each cell grows with the square of the runs.
  static constexpr Index most_runs_for_auto = 512;

  /// `cells` has some of each run's values, centred, on which the method is chosen and calibrated.
  RunWeights(const Table& points, GlobalFit fit, const Table& cells, DesignMethod method, int design_size,
             Queue& queue);
  RunWeights(const RunWeights&) = delete;
  RunWeights& operator=(const RunWeights&) = delete;

  [[nodiscard]] DesignMethod method() const { return whole_ ? DesignMethod::exact : DesignMethod::alc; }
  [[nodiscard]] const GlobalFit& fit() const { return fit_; }
  /// On the emulator's error, so that its intervals cover 95% of the cells of fields that are left out.
  [[nodiscard]] double interval_factor() const { return interval_factor_; }
  [[nodiscard]] const HeldOut& held_out() const { return held_out_; }

  /// It may add to the whitened correlations of a point, given its number and its variance.
  using Perturb = std::function<void(Index point, double variance, std::vector<double>& correlations)>;
  /// A column for each point.
  [[nodiscard]] std::vector<double> at(const Table& points, const Perturb& perturb) const;

  /// A column for each of these runs, which gives its excess over what the other runs predict for it.
  [[nodiscard]] std::vector<double> left_out_errors(const std::vector<Index>& rows) const;

  /// Columns that give the predictive mean, and then entries whose length is the scale of Student's t. That
  /// has as many degrees of freedom as there are entries.
  [[nodiscard]] std::vector<double> mean_and_scale_at(std::span<const double> point) const;

 private:
  [[nodiscard]] Table scaled(Table points) const;
  template <class Work>
  void for_each_factor(Index sites, std::span<const int> designs, const Work& work) const;
  [[nodiscard]] std::vector<int> designs_at(const Table& sites) const;
  [[nodiscard]] LeftOutRows leave_out_locally(const Table& cells, const std::vector<Index>& rows) const;
  void choose_and_calibrate(const Table& cells, DesignMethod method);

  GlobalFit fit_;
  Table points_;  ///< in units of the lengthscales, where the nearest are the most correlated
  LocalGp local_;
  std::optional<LocalFactor> whole_;  ///< of all runs, if the GP is exact
  double interval_factor_ = 1;
  HeldOut held_out_;
};

double length_of(std::span<const double> entries);

}  // namespace brink::emulator
