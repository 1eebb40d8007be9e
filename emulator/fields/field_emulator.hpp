#pragma once

#include <span>
#include <vector>

#include "emulator/fields/local_factor.hpp"
#include "emulator/fit/global_fit.hpp"
#include "emulator/local_gp.hpp"
#include "platform/linalg/blas.hpp"

namespace brink::emulator {

/// A local GP over some parameters, with every cell of a field as an output. Cells share the design and the
/// lengthscales, so an emulated field is centre() + deviations() × weights, and a batch of them is one
/// product.
class FieldEmulator {
 public:
  using Fields = std::span<const std::vector<double>>;

  /// One field for each row of `points`; at least 3.
  FieldEmulator(const Table& points, Fields fields, Blas& blas, int design_size = EmulatorSettings().size);

  /// The fields' mean.
  [[nodiscard]] const std::vector<double>& centre() const { return centre_; }
  /// Each field less the centre, as a column.
  [[nodiscard]] MatrixView<double> deviations() const { return deviations_.view(); }
  [[nodiscard]] const GlobalFit& fit() const { return fit_; }
  /// On the emulator's error, so that its intervals cover 95% of the cells of fields that are left out.
  [[nodiscard]] double interval_factor() const { return interval_factor_; }

  /// A column of weights for each point, giving the predictive mean.
  [[nodiscard]] Matrix<double> mean_weights(const Table& points) const;
  /// The same with a draw of the emulator's own error. The points are draws number `first_draw` and on.
  [[nodiscard]] Matrix<double> draw_weights(const Table& points, std::uint64_t seed, Index first_draw) const;

  [[nodiscard]] PredictedField predict(std::span<const double> point) const;

 private:
  [[nodiscard]] Table scaled(Table points) const;
  template <class Work>
  void for_each_factor(const Table& sites, std::span<const int> designs, const Work& work) const;
  template <class Perturb>
  Matrix<double> weights(const Table& points, const Perturb& perturb) const;
  [[nodiscard]] double cross_validate(Fields fields) const;

  Blas* blas_;
  std::vector<double> centre_;
  Matrix<double> deviations_;
  GlobalFit fit_;
  Table points_;  ///< in units of the lengthscales, where the nearest are the most correlated
  LocalGp local_;
  double interval_factor_;
};

}  // namespace brink::emulator
