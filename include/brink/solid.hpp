#pragma once

#include <memory>
#include <optional>
#include <string>

namespace brink {

class Shape;

/// A rigid body in the grid. Shapes come from brink/solids.hpp.
struct Solid {
  std::string name;
  std::shared_ptr<const Shape> shape;
  /// A panel is gone once the pressure across it has passed this.
  std::optional<double> fails_at = std::nullopt;
};

}  // namespace brink
