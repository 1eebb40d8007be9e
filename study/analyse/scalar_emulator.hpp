#pragma once

#include <optional>
#include <span>
#include <vector>

#include "brink/emulator.hpp"
#include "study/inputs/parameter_space.hpp"

namespace brink::study {

/// One number of each of some runs.
struct ScalarRuns {
  Table points;  ///< in ParameterSpace's coordinates
  std::vector<double> values;

  void add(std::span<const double> point, double value);
  [[nodiscard]] ScalarRuns select(std::span<const Index> rows) const;
};

/// A GP for each combination of choices, of the number or of its logarithm.
class ScalarEmulator {
 public:
  /// Means and standard deviations on the GPs' own scale.
  struct Predicted {
    std::vector<double> mean;
    std::vector<double> sd;
  };

  /// Of the two scales, it takes the one that better predicts runs that are left out. The space must outlive
  /// it.
  static ScalarEmulator best_for(const ParameterSpace& space, const ScalarRuns& design,
                                 const Execution& execution);

  [[nodiscard]] Predicted predict(const Table& points) const;
  /// The medians, as the number itself.
  [[nodiscard]] std::vector<double> values_at(const Table& points) const;
  [[nodiscard]] double to_own_scale(double value) const { return is_logarithmic_ ? std::log(value) : value; }
  [[nodiscard]] double from_own_scale(double value) const {
    return is_logarithmic_ ? std::exp(value) : value;
  }

  /// Runs of the design, each predicted without itself. Their weights sum to 1.
  struct LeftOut {
    std::vector<double> truth;
    std::vector<double> predicted;
    std::vector<double> weights;

    [[nodiscard]] double mean_square_error() const;
  };
  [[nodiscard]] const LeftOut& left_out() const { return left_out_; }

 private:
  ScalarEmulator(const ParameterSpace& space, const ScalarRuns& design, std::span<const double> weights,
                 bool is_logarithmic, const Execution& execution);

  /// Without a model, the runs' mean and sd stand for all inputs.
  struct Part {
    std::optional<Emulator> model;
    double mean = 0;
    double sd = 0;

    // These return each run's prediction without itself, or NaN if it was not tried.
    std::vector<double> fit_model(const ScalarRuns& runs, const std::vector<Index>& columns,
                                  const Execution& execution);
    std::vector<double> fit_mean(std::vector<double> values);
  };

  const ParameterSpace* space_;
  bool is_logarithmic_;
  Execution execution_;
  std::vector<Part> parts_;
  LeftOut left_out_;
};

}  // namespace brink::study
