#include "geometry/mesh/pieces.hpp"

#include <bit>
#include <utility>

namespace brink::geometry {
namespace {

using Id = std::int32_t;

struct Face {
  std::array<Id, 3> vertices{};  ///< in rising order
  int turn = 1;                  ///< -1 if it faces against that order
  bool is_two_faced = false;
};

struct Welded {
  std::vector<Point> vertices;
  std::vector<Face> faces;
};

std::uint64_t hash_of(const Point& point) {
  std::uint64_t hash = 0;
  for (const double coordinate : point) {
    hash = (hash ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * 0x9e3779b97f4a7c15U;  // -0 becomes 0
    hash ^= hash >> 32U;
  }
  return hash * 0x9e3779b97f4a7c15U >> 32U;
}

void drop_repeats(std::vector<Face>& faces) {
  std::ranges::sort(faces, {}, &Face::vertices);
  std::size_t kept = 0;
  for (const Face& face : faces) {
    if (kept == 0 || faces[kept - 1].vertices != face.vertices) {
      faces[kept++] = face;
    } else if (faces[kept - 1].turn != face.turn) {
      faces[kept - 1].is_two_faced = true;
    }
  }
  faces.resize(kept);
}

Welded weld(const std::vector<Triangle>& triangles) {
  Welded mesh;
  std::vector<Id> table(std::bit_ceil(4 * triangles.size()), -1);
  const auto id_of = [&](const Point& point) {
    for (std::uint64_t slot = hash_of(point);; ++slot) {
      Id& id = table[slot & (table.size() - 1)];
      if (id < 0) {
        id = static_cast<Id>(mesh.vertices.size());
        mesh.vertices.push_back(point);
      }
      if (mesh.vertices[id] == point) return id;
    }
  };
  mesh.faces.reserve(triangles.size());
  for (const Triangle& triangle : triangles) {
    std::array ids{id_of(triangle[0]), id_of(triangle[1]), id_of(triangle[2])};
    std::ranges::rotate(ids, std::ranges::min_element(ids));
    if (ids[0] == ids[1] || ids[1] == ids[2] || ids[2] == ids[0]) continue;
    mesh.faces.push_back(
        {{ids[0], std::min(ids[1], ids[2]), std::max(ids[1], ids[2])}, ids[1] < ids[2] ? 1 : -1});
  }
  drop_repeats(mesh.faces);
  return mesh;
}

/// Edge 3f + k leads from vertex k of face f to the next, which for k = 2 is a lower one.
std::pair<Id, Id> ends_of(const std::vector<Face>& faces, Id edge) {
  const auto& vertices = faces[edge / 3].vertices;
  return {vertices[edge % 3], vertices[(edge + 1) % 3]};
}

/// For each edge, the only other one between the same vertices, or else -1.
std::vector<Id> twins_in(const std::vector<Face>& faces) {
  const auto count = static_cast<Id>(3 * faces.size());
  std::vector<std::pair<Index, Id>> edges(count);
  for (Id edge = 0; edge < count; ++edge) {
    const auto [from, to] = ends_of(faces, edge);
    edges[edge] = {(Index{std::min(from, to)} << 32U) + std::max(from, to), edge};
  }
  std::ranges::sort(edges, {}, &std::pair<Index, Id>::first);
  std::vector<Id> twins(count, -1);
  for (Id first = 0, end = 0; first < count; first = end) {
    while (end < count && edges[end].first == edges[first].first) ++end;
    if (end - first != 2) continue;
    twins[edges[first].second] = edges[first + 1].second;
    twins[edges[first + 1].second] = edges[first].second;
  }
  return twins;
}

/// Edges that run both ways between two vertices cancel. As many of the rest leave a vertex as reach it.
std::vector<std::pair<Id, Id>> uncancelled(std::vector<std::pair<Id, Id>> edges) {
  std::ranges::sort(edges);
  std::vector<std::pair<Id, Id>> reversed;
  reversed.reserve(edges.size());
  for (const auto& [from, to] : edges) reversed.emplace_back(to, from);
  std::ranges::sort(reversed);
  std::vector<std::pair<Id, Id>> left;
  std::ranges::set_difference(edges, reversed, std::back_inserter(left));
  return left;
}

std::vector<Rim> rims_along(const std::vector<std::pair<Id, Id>>& edges, const std::vector<Point>& vertices) {
  std::vector<bool> is_used(edges.size());
  std::vector<Rim> rims;
  for (std::size_t start = 0; start < edges.size(); ++start) {
    if (is_used[start]) continue;
    Rim& rim = rims.emplace_back();
    for (std::size_t n = start; n < edges.size();) {
      is_used[n] = true;
      rim.push_back(vertices[edges[n].first]);
      if (edges[n].second == edges[start].first) break;
      n = std::ranges::lower_bound(edges, std::pair{edges[n].second, 0}) - edges.begin();
      while (n < edges.size() && is_used[n]) ++n;
    }
  }
  return rims;
}

class PieceFinder {
 public:
  explicit PieceFinder(Welded mesh)
      : mesh_(std::move(mesh)), twins_(twins_in(mesh_.faces)), turns_(mesh_.faces.size()) {}

  Pieces find() {
    Pieces pieces;
    pieces.facets.reserve(turns_.size());
    for (Id seed = 0; std::cmp_less(seed, turns_.size()); ++seed) {
      if (turns_[seed] != 0) continue;
      const std::vector<Id> members = spread_from(seed);
      follow_majority(members);
      for (const Id face : members) {
        pieces.facets.push_back({.corners = corners_of(face),
                                 .piece = static_cast<Id>(pieces.rims.size()),
                                 .is_two_faced = mesh_.faces[face].is_two_faced});
      }
      pieces.rims.push_back(rims_along(uncancelled(loose_edges(members)), mesh_.vertices));
    }
    return pieces;
  }

 private:
  [[nodiscard]] int direction(Id edge) const { return edge % 3 == 2 ? -turns_[edge / 3] : turns_[edge / 3]; }

  [[nodiscard]] Triangle corners_of(Id face) const {
    const auto [a, b, c] = mesh_.faces[face].vertices;
    const bool is_turned = turns_[face] < 0;
    return {mesh_.vertices[a], mesh_.vertices[is_turned ? c : b], mesh_.vertices[is_turned ? b : c]};
  }

  /// Neighbours face alike if they run along their common edge in opposite directions.
  std::vector<Id> spread_from(Id seed) {
    std::vector<Id> members{seed};
    turns_[seed] = 1;
    for (std::size_t n = 0; n < members.size(); ++n) {
      for (Id edge = 3 * members[n]; edge < 3 * members[n] + 3; ++edge) {
        const Id twin = twins_[edge];
        if (twin < 0 || turns_[twin / 3] != 0) continue;
        turns_[twin / 3] = twin % 3 == 2 ? direction(edge) : -direction(edge);
        members.push_back(twin / 3);
      }
    }
    return members;
  }

  void follow_majority(const std::vector<Id>& members) {
    double agreement = 0;
    for (const Id face : members)
      agreement += turns_[face] * mesh_.faces[face].turn * length(vector_area(corners_of(face)));
    if (agreement >= 0) return;
    for (const Id face : members) turns_[face] = -turns_[face];
  }

  [[nodiscard]] std::vector<std::pair<Id, Id>> loose_edges(const std::vector<Id>& members) const {
    std::vector<std::pair<Id, Id>> edges;
    for (const Id face : members) {
      for (Id edge = 3 * face; edge < 3 * face + 3; ++edge) {
        if (twins_[edge] >= 0 && direction(twins_[edge]) != direction(edge)) continue;
        const auto [from, to] = ends_of(mesh_.faces, edge);
        edges.push_back(turns_[face] > 0 ? std::pair{from, to} : std::pair{to, from});
      }
    }
    return edges;
  }

  Welded mesh_;
  std::vector<Id> twins_;
  std::vector<int> turns_;  ///< 0 until a face has its piece
};

}  // namespace

Pieces pieces_of(std::vector<Triangle> triangles) {
  return PieceFinder(weld(std::exchange(triangles, {}))).find();
}

}  // namespace brink::geometry
