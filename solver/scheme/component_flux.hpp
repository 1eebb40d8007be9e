#pragma once

#include "reconstruction/sliding_stencil.hpp"
#include "solver/scheme/splitting.hpp"

namespace brink::solver {

/// The paper's scheme for one variable: its two split fluxes are reconstructed from upwind, and averaged. The
/// speed is global, so a cell's split fluxes serve every face that reads it.
template <int R, class Placement>
class ComponentFlux {
 public:
  using Value = Placement::Value;
  using Stencil = weno::SlidingStencil<R, Placement>;
  static constexpr int width = R;
  static constexpr bool is_by_variable = true;

  /// `scale` is a weno::common_scale() for the variable's flux.
  BRINK_PORTABLE ComponentFlux(double speed, double scale)
      : scale_(weno::takes_common_scale<Placement> ? scale : 1),
        speed_(speed * scale_),
        half_inverse_(0.5 * normalising_power(scale_)) {}

  [[nodiscard]] BRINK_PORTABLE SplitFlux<Value> split_cell(double flux, double q) const {
    const auto [forward, backward] = split(unfused_product(scale_, flux), q, speed_);
    return {Value(forward), Value(backward)};
  }

  [[nodiscard]] BRINK_PORTABLE double joined(Value forward, Value backward) const {
    return half_inverse_ * static_cast<double>(forward + backward);
  }

 private:
  double scale_;
  double speed_;
  double half_inverse_;
};

}  // namespace brink::solver
