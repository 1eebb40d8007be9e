#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "emulator/fields/run_weights.hpp"
#include "platform/linalg/blas.hpp"

namespace brink::emulator {

/// A GP over some parameters, with every cell of a field as an output. Cells share the design and the
/// lengthscales, so an emulated field is centre() + deviations() × weights, and a batch of them is one
/// product.
class FieldEmulator {
 public:
  using Fields = std::span<const std::vector<double>>;

  struct Settings {
    DesignMethod method = DesignMethod::automatic;  ///< or alc, or exact
    int design_size = EmulatorSettings().size;
    /// Parameters whose values are only labels. Each combination of them has a GP of its own, which gives no
    /// weight to the others' fields.
    std::vector<Index> label_columns;
  };

  /// Better fields for some of the rows, such as those of a finer grid. The emulator is then of these: it
  /// adds their mean excess, and its error takes in their scatter about that.
  struct Pairs {
    std::vector<Index> rows;  ///< ascending; none, or at least 3 for each combination of labels
    std::vector<std::vector<double>> fields;
  };

  /// A part of the fields whose size is itself in doubt. Each draw has it times a lognormal factor.
  struct Doubt {
    std::vector<double> part;  ///< or empty
    double log_sd;
  };

  /// One field for each row of `points`; at least 3 for each combination of labels.
  FieldEmulator(const Table& points, Fields fields, Blas& blas, Settings settings, const Pairs& pairs = {},
                const Doubt& doubt = {});

  /// The GP that has the most runs.
  [[nodiscard]] const RunWeights& largest_part() const;

  /// The fields' mean.
  [[nodiscard]] const std::vector<double>& centre() const { return centre_; }
  /// Each field less the centre, as a column, and then each pair's excess, and any doubtful part.
  [[nodiscard]] MatrixView<double> deviations() const { return deviations_.view(); }

  /// A column of weights for each point, giving the predictive mean.
  [[nodiscard]] Matrix<double> mean_weights(const Table& points) const;
  /// The same with a draw of the emulator's own error. The points are draws number `first_draw` and on.
  [[nodiscard]] Matrix<double> draw_weights(const Table& points, std::uint64_t seed, Index first_draw) const;
  /// For each of these fields, ascending, a column that gives its excess over what the others predict for it.
  [[nodiscard]] std::vector<double> left_out_errors(const std::vector<Index>& rows) const;
  /// The field that one column of weights gives.
  [[nodiscard]] std::vector<double> field_with(MatrixView<double> weights) const;

  [[nodiscard]] PredictedField predict(std::span<const double> point) const;

 private:
  using Label = std::vector<double>;

  struct Part {
    std::vector<Index> rows;
    std::unique_ptr<RunWeights> weights;

    std::vector<Index> paired_rows;
    std::vector<Index> pair_columns;

    /// Gives the pairs these weights less their mean, and an equal share of `sum`.
    void weigh_pairs(double sum, std::vector<double> scatter, std::span<double> column) const;
    /// Puts a weight for each of its rows into a column that has one for every field.
    void spread(std::span<const double> own, std::span<double> column) const;
  };

  struct Draws {
    std::uint64_t seed;
    Index first;
  };

  [[nodiscard]] Label label_of(std::span<const double> point) const;
  [[nodiscard]] std::map<Label, std::vector<Index>> rows_by_label(const Table& points) const;
  [[nodiscard]] std::vector<double> weights(const Table& points, const std::optional<Draws>& draws) const;

  Blas* blas_;
  std::vector<Index> label_columns_;
  std::optional<double> doubt_log_sd_;
  std::vector<double> centre_;
  Matrix<double> deviations_;
  std::map<Label, Part> parts_;
};

}  // namespace brink::emulator
