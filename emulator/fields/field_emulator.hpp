#pragma once

#include <optional>
#include <span>
#include <vector>

#include "emulator/fields/local_factor.hpp"
#include "emulator/fit/global_fit.hpp"
#include "emulator/left_out.hpp"
#include "emulator/local_gp.hpp"
#include "platform/linalg/blas.hpp"

namespace brink::emulator {

/// A local or exact GP over some parameters, with every cell of a field as an output. Cells share the design
/// and the lengthscales, so an emulated field is centre() + deviations() × weights, and a batch of them is
/// one product.
class FieldEmulator {
 public:
  using Fields = std::span<const std::vector<double>>;

  /// The exact GP's cost for each cell grows with the square of the fields.
  static constexpr Index most_fields_for_auto = 512;

  /// One field for each row of `points`; at least 3. The method is alc, exact or automatic.
  FieldEmulator(const Table& points, Fields fields, Blas& blas, DesignMethod method = DesignMethod::automatic,
                int design_size = EmulatorSettings().size);
  FieldEmulator(const FieldEmulator&) = delete;
  FieldEmulator& operator=(const FieldEmulator&) = delete;

  [[nodiscard]] DesignMethod method() const { return whole_ ? DesignMethod::exact : DesignMethod::alc; }

  /// The fields' mean.
  [[nodiscard]] const std::vector<double>& centre() const { return centre_; }
  /// Each field less the centre, as a column.
  [[nodiscard]] MatrixView<double> deviations() const { return deviations_.view(); }
  [[nodiscard]] const GlobalFit& fit() const { return fit_; }
  /// On the emulator's error, so that its intervals cover 95% of the cells of fields that are left out.
  [[nodiscard]] double interval_factor() const { return interval_factor_; }
  [[nodiscard]] const HeldOut& held_out() const { return held_out_; }

  /// A column of weights for each point, giving the predictive mean.
  [[nodiscard]] Matrix<double> mean_weights(const Table& points) const;
  /// The same with a draw of the emulator's own error. The points are draws number `first_draw` and on.
  [[nodiscard]] Matrix<double> draw_weights(const Table& points, std::uint64_t seed, Index first_draw) const;

  [[nodiscard]] PredictedField predict(std::span<const double> point) const;

 private:
  [[nodiscard]] Table scaled(Table points) const;
  template <class Work>
  void for_each_factor(Index sites, std::span<const int> designs, const Work& work) const;
  [[nodiscard]] std::vector<int> designs_at(const Table& sites) const;
  template <class Perturb>
  Matrix<double> weights(const Table& points, const Perturb& perturb) const;
  [[nodiscard]] LeftOutRows leave_out_locally(const Table& cells, const std::vector<Index>& rows) const;
  void choose_and_calibrate(Fields fields, DesignMethod method);

  Blas* blas_;
  std::vector<double> centre_;
  Matrix<double> deviations_;
  GlobalFit fit_;
  Table points_;  ///< in units of the lengthscales, where the nearest are the most correlated
  LocalGp local_;
  std::optional<LocalFactor> whole_;  ///< of all fields, if the GP is exact
  double interval_factor_ = 1;
  HeldOut held_out_;
};

}  // namespace brink::emulator
