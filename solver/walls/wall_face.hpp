// The lists from which the fluxes near walls and the rates of cut cells are found.
#pragma once

#include <array>
#include <cstdint>

#include "solver/physics/euler.hpp"
#include "solver/system.hpp"

namespace brink::solver {

/// A unit vector in a face's frame.
using Direction = std::array<float, 3>;

/// An opening between two volumes of gas or a patch of wall, with a stencil of its own. That runs along the
/// axis nearest to the face's normal. Past a wall, it takes the gas that the wall mirrors.
struct WallFace {
  static constexpr int widest = 10;

  Index origin = 0;  ///< the place of a cell beside it, from which the entries count
  std::array<int, 3> cell{};
  std::array<int, widest> entries{};
  std::array<Direction, 2> mirrors{};          ///< the normals of the walls at the stencil's ends
  std::array<std::uint16_t, 2> is_mirrored{};  ///< in each of them, a bit for each entry
  Direction hinge{};  ///< Half a turn about it brings an oblique face's normal onto the axis.
  std::int8_t axis = 0;
  bool is_oblique = false;
  bool is_sealed = false;  ///< whether it is a wall, which only pressure crosses
  bool is_shortcut =
      false;  ///< whether it joins two cells across a step in the wall, and has no stencil beyond them
  bool is_confined = false;  ///< whether a cut cell beside it has several walls, or as much wall as opening
};

/// What a face needs under gravity.
struct Falls {
  std::array<float, WallFace::widest> of_entries{};  ///< gravity times the way from each to its place in line
  float of_step = 0;                                 ///< likewise from one place to the next
  std::array<int, 2> upright{};  ///< two neighbours along gravity, which show the stratification
};

/// A face's share in a cut cell's rate.
struct FaceShare {
  double weight = 0;  ///< its area over the cell's volume; negative if the cell lies below it
  int face = 0;       ///< counted from 1
  std::int8_t axis = 0;
  bool is_oblique = false;
};

struct CutCell {
  Index place = 0;
  Index first_share = 0;
  std::array<int, 3> cell{};
  int share_count = 0;
};

/// The part of the momentum along a direction, times a factor, is added to it.
template <int Dim>
BRINK_PORTABLE void add_along(const Direction& direction, double factor, Conserved<Dim>& q) {
  double along = 0;
  unrolled<Dim>([&]<int D>() { along = multiply_add<double>(direction[D], q[1 + D], along); });
  unrolled<Dim>([&]<int D>() { q[1 + D] = multiply_add<double>(factor * along, direction[D], q[1 + D]); });
}

template <int Dim>
BRINK_PORTABLE void mirror_in(const Direction& normal, Conserved<Dim>& q) {
  add_along<Dim>(normal, -2, q);
}

/// By half a turn, so doing it twice changes nothing.
template <int Dim>
BRINK_PORTABLE void turn_about(const Direction& hinge, Conserved<Dim>& q) {
  mirror_in<Dim>(hinge, q);
  unrolled<Dim>([&]<int D>() { q[1 + D] = -q[1 + D]; });
}

/// Whether the gas within a stencil's reach of a cell may differ from what it was in the first step. If not,
/// what was found then holds.
BRINK_PORTABLE bool is_stirred(const System& system, const std::array<int, 3>& cell) {
  const Disturbances& disturbances = system.disturbances;
  if (!system.clock->running) return false;
  if (!disturbances.are_tracked() || system.clock->step == system.clock->probing_step) return true;
  const Block own{.offset = {cell[0], cell[1], cell[2]}};
  return disturbances.mark_of(own.offset) != 0 ||
         disturbances.marks_in(disturbances.around(own, system.layout.halo + 1)) > 0;
}

}  // namespace brink::solver
