#pragma once

#include <vector>

#include "geometry/mesh/facet_tree.hpp"

namespace brink::geometry {

/// The generalised winding number of a tree's patches, with each distant node taken as a dipole.
class PatchWinding {
 public:
  /// The tree must outlive it.
  explicit PatchWinding(const FacetTree& tree);

  [[nodiscard]] bool has_patches() const { return !dipoles_.empty(); }
  /// Its size, which is near 1 inside the patches and near 0 outside, whichever way they all face.
  [[nodiscard]] double at(const Point& point) const;

 private:
  struct Dipole {
    Point centre{};
    Point moment{};
    double area = 0;
    double radius = 0;
  };

  [[nodiscard]] double sum_at(const Point& point, double radii_to_be_distant) const;

  const FacetTree& tree_;
  std::vector<Dipole> dipoles_;
};

}  // namespace brink::geometry
