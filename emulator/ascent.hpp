#pragma once

#include <cmath>

#include "brink/table.hpp"
#include "platform/portable.hpp"

namespace brink::emulator {

/// Projected BFGS for a maximum within bounds. It is driven from outside, so that one GPU thread can run it
/// while the whole block evaluates the function: evaluate at trial(), fill trial_gradient(), call advance().
class Ascent {
 public:
  BRINK_PORTABLE static Index storage_size(int count) { return Index{count} * (count + 6); }

  BRINK_PORTABLE Ascent(int count, double lower, double upper, double* storage)
      : count_(count),
        lower_(lower),
        upper_(upper),
        best_(storage),
        gradient_(best_ + count),
        trial_(gradient_ + count),
        trial_gradient_(trial_ + count),
        direction_(trial_gradient_ + count),
        scratch_(direction_ + count),
        inverse_hessian_(scratch_ + count) {}

  /// The start, before the first advance(); the maximum, after the last.
  [[nodiscard]] BRINK_PORTABLE double* trial() const { return trial_; }
  [[nodiscard]] BRINK_PORTABLE double* trial_gradient() const { return trial_gradient_; }

  /// Takes the value at trial(), and says whether to evaluate again.
  BRINK_PORTABLE bool advance(double value) {
    if (evaluations_++ == 0) {
      reset_curvature(1);
      accept(value);
    } else if (value > best_value_) {
      learn_curvature();
      accept(value);
    } else {
      step_ *= 0.3;
    }
    double largest_move = 0;
    for (int i = 0; i < count_; ++i) {
      trial_[i] = std::fmin(upper_, std::fmax(lower_, best_[i] + step_ * direction_[i]));
      largest_move = std::fmax(largest_move, std::abs(trial_[i] - best_[i]));
    }
    if (largest_move > tolerance && evaluations_ < 30 + 10 * count_ && std::isfinite(best_value_))
      return true;
    for (int i = 0; i < count_; ++i) trial_[i] = best_[i];
    return false;
  }

 private:
  static constexpr double tolerance = 1e-5;
  static constexpr double longest_step = 1;

  [[nodiscard]] BRINK_PORTABLE double& curvature(int i, int j) const {
    return inverse_hessian_[i * count_ + j];
  }

  [[nodiscard]] BRINK_PORTABLE bool is_pinned(int i) const {
    return gradient_[i] > 0 ? best_[i] >= upper_ : best_[i] <= lower_;
  }

  BRINK_PORTABLE void reset_curvature(double diagonal) {
    for (int i = 0; i < count_; ++i) {
      for (int j = 0; j < count_; ++j) curvature(i, j) = i == j ? diagonal : 0;
    }
  }

  BRINK_PORTABLE void accept(double value) {
    best_value_ = value;
    for (int i = 0; i < count_; ++i) {
      best_[i] = trial_[i];
      gradient_[i] = trial_gradient_[i];
    }
    double longest = longest_step;
    for (int i = 0; i < count_; ++i) {
      direction_[i] = 0;
      for (int j = 0; j < count_; ++j) {
        if (!is_pinned(i) && !is_pinned(j)) direction_[i] += curvature(i, j) * gradient_[j];
      }
      longest = std::fmax(longest, std::abs(direction_[i]));
    }
    step_ = longest_step / longest;
  }

  /// The BFGS update (Nocedal and Wright, equation 6.17) for the move from the best point to the trial.
  BRINK_PORTABLE void learn_curvature() {
    const auto s = [&](int i) { return trial_[i] - best_[i]; };
    const auto y = [&](int i) { return is_pinned(i) ? 0 : gradient_[i] - trial_gradient_[i]; };
    double sy = 0;
    double yy = 0;
    for (int i = 0; i < count_; ++i) {
      sy += s(i) * y(i);
      yy += square(y(i));
    }
    if (sy <= 0) {  // not concave here, so stride out
      for (int i = 0; i < count_ * count_; ++i) inverse_hessian_[i] *= 4;
      return;
    }
    if (!scaled_) reset_curvature(sy / yy);
    scaled_ = true;

    double* const hy = scratch_;
    double yhy = 0;
    for (int i = 0; i < count_; ++i) {
      hy[i] = 0;
      for (int j = 0; j < count_; ++j) hy[i] += curvature(i, j) * y(j);
      yhy += y(i) * hy[i];
    }
    for (int i = 0; i < count_; ++i) {
      for (int j = 0; j < count_; ++j) {
        curvature(i, j) += ((1 + yhy / sy) * s(i) * s(j) - hy[i] * s(j) - s(i) * hy[j]) / sy;
      }
    }
  }

  int count_;
  double lower_;
  double upper_;
  double* best_;
  double* gradient_;
  double* trial_;
  double* trial_gradient_;
  double* direction_;
  double* scratch_;
  double* inverse_hessian_;
  double best_value_ = 0;
  double step_ = 1;
  int evaluations_ = 0;
  bool scaled_ = false;
};

}  // namespace brink::emulator
