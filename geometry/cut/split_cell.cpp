#include "geometry/cut/split_cell.hpp"

namespace brink::geometry {
namespace {

ConvexFace square_around(const Point& centre, const Point& one, const Point& other) {
  return ConvexFace(
      std::array{centre - one - other, centre + one - other, centre + one + other, centre - one + other});
}

/// A piece is the sum of the pyramids from the cell's centre to its faces.
std::vector<CellPiece> pieces_between(std::span<const Cut> cuts) {
  struct Sums {
    double volume = 0;
    Point moment{};
    double faces = 0;
    Point face_centres{};
  };
  std::vector<Sums> sums(std::size_t{1} << cuts.size());
  const auto add_face = [&](unsigned sides, const ConvexFace::Measure& face, double distance) {
    if (face.area < least_area) return;
    Sums& own = sums[sides];
    const double pyramid = face.area * distance / 3;
    own = {own.volume + pyramid, own.moment + (0.75 * pyramid) * face.centroid, own.faces + 1,
           own.face_centres + face.centroid};
  };
  for (int side = 0; side < 6; ++side) {
    for_each_part(side_of_cell(side), cuts,
                  [&](unsigned sides, const ConvexFace::Measure& face) { add_face(sides, face, 0.5); });
  }
  for (std::size_t n = 0; n < cuts.size(); ++n) {
    for_each_part(section_of_cell(cuts[n]), cuts, [&](unsigned sides, const ConvexFace::Measure& face) {
      add_face(sides, face, cuts[n].offset);
      add_face(sides | 1U << n, face, -cuts[n].offset);
    });
  }
  std::vector<CellPiece> pieces;
  for (unsigned sides = 0; sides < sums.size(); ++sides) {
    const Sums& own = sums[sides];
    if (own.faces < 4) continue;
    const Point inner = (1 / own.faces) * own.face_centres;
    pieces.push_back({.sides = sides,
                      .volume = std::max(own.volume, 0.0),
                      .centroid = own.volume > 1e-6 ? (1 / own.volume) * own.moment : inner,
                      .inner = inner});
  }
  return pieces;
}

}  // namespace

std::optional<std::uint8_t> SplitCell::piece_with(unsigned sides) const {
  const auto found = std::ranges::find(pieces, sides, &CellPiece::sides);
  if (found == pieces.end()) return std::nullopt;
  return static_cast<std::uint8_t>(found - pieces.begin());
}

ConvexFace side_of_cell(int side) {
  const int axis = side / 2;
  return square_around(along_axis(axis, side % 2 == 0 ? -0.5 : 0.5), along_axis((axis + 1) % 3, 0.5),
                       along_axis((axis + 2) % 3, 0.5));
}

ConvexFace section_of_cell(const Cut& cut) {
  const auto [one, other] = tangents_to(cut.normal, 3);
  return square_around(cut.offset * cut.normal, one, other).within(around({}, 0.5));
}

void split(const Lattice& lattice, std::span<const Solid> solids, SplitCell& cell) {
  if (!cell.cuts.empty()) cell.pieces = pieces_between(cell.cuts);
  for (CellPiece& piece : cell.pieces) {
    const Point point = cell.centre + lattice.scaled(piece.inner);
    const auto holder = std::ranges::find_if(
        cell.solids, [&](Owner owner) { return solids[owner - 1].shape->contains(point, 0); });
    if (holder != cell.solids.end()) piece.owner = *holder;
  }
}

}  // namespace brink::geometry
