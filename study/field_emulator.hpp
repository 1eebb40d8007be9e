#pragma once

#include <optional>
#include <vector>

#include "emulator/global_fit.hpp"
#include "emulator/local_gp.hpp"
#include "platform/blas.hpp"
#include "study/ensemble.hpp"

namespace brink::study {

/// A local GP over the parameters, with every cell as an output. Cells share the design and lengthscales, so
/// an emulated field is centre() + deviations() × weights, and a batch of fields is one matrix product.
class FieldEmulator {
 public:
  FieldEmulator(const Ensemble& ensemble, Blas& blas);

  /// The members' mean.
  [[nodiscard]] const std::vector<double>& centre() const { return centre_; }
  /// Each member less the centre, as a column.
  [[nodiscard]] MatrixView<double> deviations() const { return deviations_.view(); }

  /// A column of weights for each point, giving the predictive mean.
  [[nodiscard]] Matrix<double> mean_weights(const Table& points) const;
  /// The same with a draw of the emulator's own error. The points are draws number `first_draw` and on.
  [[nodiscard]] Matrix<double> draw_weights(const Table& points, std::uint64_t seed, Index first_draw) const;

 private:
  [[nodiscard]] Table scaled(Table points) const;
  template <class Perturb>
  Matrix<double> weights(const Table& points, const Perturb& perturb) const;

  Queue* queue_;
  std::vector<double> centre_;
  Matrix<double> deviations_;
  emulator::GlobalFit fit_;
  emulator::LocalGp local_;
};

}  // namespace brink::study
