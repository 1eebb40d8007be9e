#pragma once

#include <functional>
#include <vector>

#include "study/inputs/parameter_space.hpp"

namespace brink::study {

/// Indices with a larger error than this could not rank the inputs.
inline constexpr double largest_useful_error = 0.3;

/// An emulated number, at points in ParameterSpace's coordinates.
using Response = std::function<std::vector<double>(const Table& points)>;

/// How far an emulator is from the truth.
struct Shortfall {
  double unexplained = 0;       ///< the share of the variance that it misses
  double most_unexplained = 0;  ///< a 95% bound on that
  Index runs = 0;               ///< on which it was trained
};

/// Of each group of inputs, by the estimators of Saltelli and others (2010) and of Jansen (1999).
class SobolIndices {
 public:
  /// It takes more points while they are noisy and cheap, at about `cost` operations each. The space and the
  /// settings must outlive it.
  SobolIndices(const Response& response, double cost, const Shortfall& shortfall, const ParameterSpace& space,
               const StudySettings& settings);

  /// Widens the errors by how the indices differ on a coarser grid.
  void allow_for_grid(const Response& coarse);

  /// Their errors take in the sampling's and the shortfall.
  [[nodiscard]] const std::vector<Sensitivity>& found() const { return found_; }
  [[nodiscard]] bool are_useful() const;

  /// With their names alone.
  static std::vector<Sensitivity> zeros(const ParameterSpace& space, const StudySettings& settings);

 private:
  struct Sampled {
    std::vector<Sensitivity> indices;
    double weighty_points = 0;  ///< about how many carry the variance
  };

  [[nodiscard]] Sampled sample(const Response& response) const;

  const ParameterSpace* space_;
  const StudySettings* settings_;
  Index count_ = 1024;
  Sampled own_;
  std::vector<Sensitivity> found_;
};

}  // namespace brink::study
