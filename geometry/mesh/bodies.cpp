#include "geometry/mesh/bodies.hpp"

#include <utility>

namespace brink::geometry {
namespace {

struct Piece {
  Bounds bounds = nowhere;
  Point sample{};  ///< a point on it
  int sign = 0;    ///< of its volume; 0 unless it is a body
  bool opens_upwards = false;
  bool is_attached = false;  ///< most of its rim lies against other pieces
  bool is_cavity = false;
};

/// Cuts off every other corner, again and again, which keeps most triangles small.
void add_lid(Rim rim, std::vector<Triangle>& lids) {
  while (rim.size() > 2) {
    Rim rest;
    for (std::size_t n = 0; n < rim.size(); n += 2) {
      rest.push_back(rim[n]);
      if (n + 1 < rim.size()) lids.push_back({rim[n], rim[(n + 2) % rim.size()], rim[n + 1]});
    }
    rim = std::move(rest);
  }
}

/// The holes that are not small beside the piece.
struct Opening {
  std::vector<Point> corners;
  Point area{};

  /// A missing floor is flat beside the height above it, and the rim of a bent sheet is not.
  [[nodiscard]] bool is_flat_beside(std::span<const Facet> facets, double size) const {
    if (corners.empty()) return true;
    const Point normal = unit(area);
    const auto height = [&](const Point& point) { return std::abs(dot(point - corners[0], normal)); };
    double unevenness = 0;
    for (const Point& point : corners) unevenness = std::max(unevenness, height(point));
    double depth = 0;
    for (const Facet& facet : facets) {
      for (const Point& point : facet.corners) depth = std::max(depth, height(point));
    }
    return depth > 1e-4 * size && unevenness < 0.4 * depth;
  }
};

/// Adds its lids to the others if it is a body.
Piece examine(std::span<const Facet> facets, const std::vector<Rim>& rims, std::vector<Facet>& all_lids) {
  Piece piece{.sample = centroid(facets[0].corners)};
  double area = 0;
  double volume = 0;
  const auto volume_under = [&](const Triangle& triangle) {
    return dot(triangle[0] - piece.sample, vector_area(triangle)) / 3;
  };
  for (const Facet& facet : facets) {
    include(piece.bounds, bounds_of(facet.corners));
    area += length(vector_area(facet.corners));
    volume += volume_under(facet.corners);
  }
  std::vector<Triangle> lids;
  Opening opening;
  for (const Rim& rim : rims) {
    const std::size_t first = lids.size();
    add_lid(rim, lids);
    double hole = 0;
    Point facing{};
    for (const Triangle& lid : std::span(lids).subspan(first)) {
      hole += length(vector_area(lid));
      facing = facing + vector_area(lid);
      volume += volume_under(lid);
    }
    if (hole < 0.15 * area) continue;
    opening.corners.insert(opening.corners.end(), rim.begin(), rim.end());
    opening.area = opening.area + facing;
  }
  if (volume == 0 || !opening.is_flat_beside(facets, std::sqrt(area))) return piece;
  piece.sign = volume > 0 ? 1 : -1;
  piece.opens_upwards = piece.sign * unit(opening.area)[2] > 0.7;
  for (const Triangle& lid : lids)
    all_lids.push_back({.corners = lid, .piece = facets[0].piece, .is_lid = true});
  return piece;
}

bool lies_against_others(const FacetTree& tree, Index piece, const std::vector<Rim>& rims) {
  double attached = 0;
  double free = 0;
  for (const Rim& rim : rims) {
    for (std::size_t n = 0; n < rim.size(); n += 1 + rim.size() / 32) {
      const Point& next = rim[(n + 1) % rim.size()];
      const double edge = length(next - rim[n]);
      const bool is_near =
          tree.any_touches(around(between(rim[n], next, 0.5), 0.005 * edge),
                           [&](const Facet& facet) { return facet.piece != piece && !facet.is_lid; });
      (is_near ? attached : free) += edge;
    }
  }
  return attached > 1.02 * free;  // a wall that stands on the ground has under half
}

/// A cavity lies within a body, and faces the other way.
bool is_a_cavity(const FacetTree& tree, const std::vector<Piece>& pieces, Index n) {
  int winding = 0;
  tree.look_up_from(pieces[n].sample, [&](const Facet& facet, int step) {
    if (facet.piece != n && encloses(pieces[facet.piece].bounds, pieces[n].bounds)) winding += step;
  });
  return winding * pieces[n].sign < 0;
}

}  // namespace

FacetTree tree_of_bodies(Pieces pieces) {
  std::vector<Piece> found;
  std::vector<Facet> lids;
  for (auto first = pieces.facets.begin(); first != pieces.facets.end();) {
    const auto end = std::find_if(first, pieces.facets.end(),
                                  [&](const Facet& facet) { return facet.piece != first->piece; });
    found.push_back(examine({first, end}, pieces.rims[first->piece], lids));
    first = end;
  }
  pieces.facets.insert(pieces.facets.end(), lids.begin(), lids.end());
  FacetTree tree(std::move(pieces.facets));

  const Index count = std::ssize(found);
#pragma omp parallel for schedule(dynamic, 256) if (count > 1024)
  for (Index n = 0; n < count; ++n) {
    found[n].is_attached = lies_against_others(tree, n, pieces.rims[n]);
    if (found[n].opens_upwards && !found[n].is_attached) found[n].sign = 0;  // a basin or a valley holds gas
  }
  for (Facet& facet : tree.facets()) facet.body_sign = found[facet.piece].sign != 0 ? 1 : 0;
#pragma omp parallel for schedule(dynamic, 256) if (count > 1024)
  for (Index n = 0; n < count; ++n) found[n].is_cavity = found[n].sign != 0 && is_a_cavity(tree, found, n);

  const bool has_cracks =
      std::ranges::any_of(found, [](const Piece& piece) { return piece.is_attached && piece.sign == 0; });
  for (Facet& facet : tree.facets()) {
    const Piece& piece = found[facet.piece];
    facet.body_sign = static_cast<std::int8_t>(piece.is_cavity ? -piece.sign : piece.sign);
    facet.is_patch = has_cracks && piece.is_attached && !facet.is_lid && !facet.is_two_faced;
  }
  return tree;
}

}  // namespace brink::geometry
