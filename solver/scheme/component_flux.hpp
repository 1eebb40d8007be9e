#pragma once

#include "reconstruction/placements.hpp"
#include "solver/scheme/splitting.hpp"

namespace brink::solver {

/// The paper's scheme for one variable: its two split fluxes are reconstructed from upwind, and averaged. The
/// speed is global, so a cell's split fluxes serve every face that reads it.
template <int R, class Placement>
class ComponentFlux {
 public:
  using Value = Placement::Value;
  static constexpr int width = R;
  static constexpr bool is_by_variable = true;

  /// `scale` is a weno::common_scale() for the variable's flux.
  BRINK_PORTABLE ComponentFlux(double speed, double scale)
      : scale_(is_prescaled ? scale : 1),
        speed_(speed * scale_),
        half_inverse_(0.5 * normalising_power(scale_)) {}

  [[nodiscard]] BRINK_PORTABLE SplitFlux<Value> split_cell(double flux, double q) const {
    const auto [forward, backward] = split(unfused_product(scale_, flux), q, speed_);
    return {Value(forward), Value(backward)};
  }

  /// One split flux at a face, from the 2R − 1 cells that start upwind at the pointer.
  template <class Step>
  BRINK_PORTABLE static Value from_upwind(const Value* first, Step downwind) {
    if constexpr (is_prescaled) {
      return weno::reconstruct_prescaled<R, Placement>(first, downwind);
    } else {
      return weno::reconstruct<R, Placement>(first, downwind);
    }
  }

  [[nodiscard]] BRINK_PORTABLE double joined(Value forward, Value backward) const {
    return half_inverse_ * static_cast<double>(forward + backward);
  }

  /// The flux through the face in the middle of 2R cells, which start at the pointers and follow each other.
  [[nodiscard]] BRINK_PORTABLE double at(const Value* forward, const Value* backward) const {
    return joined(from_upwind(forward, 1), from_upwind(backward + (2 * R - 1), -1));
  }

 private:
  static constexpr bool is_prescaled =
      std::is_same_v<Placement, weno::Fp64> || std::is_same_v<Placement, weno::W32P64>;

  double scale_;
  double speed_;
  double half_inverse_;
};

}  // namespace brink::solver
