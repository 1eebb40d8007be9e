#pragma once

#include <memory>
#include <string>

namespace brink {

class Shape;

/// A rigid body in the grid. Shapes come from brink/solids.hpp.
struct Solid {
  std::string name;
  std::shared_ptr<const Shape> shape;
};

}  // namespace brink
