// The lists from which the fluxes near walls and the rates of cut cells are found.
#pragma once

#include <array>
#include <cstdint>

#include "solver/state/disturbances.hpp"
#include "solver/state/states.hpp"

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
  int face = 0;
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
template <class Eq>
BRINK_PORTABLE void add_along(const Direction& direction, typename Eq::Real factor, typename Eq::State& q) {
  using Real = Eq::Real;
  Real along = 0;
  unrolled<Eq::dimensions>(
      [&]<int D>() { along = multiply_add<Real>(direction[D], q[Eq::momentum + D], along); });
  unrolled<Eq::dimensions>([&]<int D>() {
    q[Eq::momentum + D] = multiply_add<Real>(factor * along, direction[D], q[Eq::momentum + D]);
  });
}

template <class Eq>
BRINK_PORTABLE void mirror_in(const Direction& normal, typename Eq::State& q) {
  add_along<Eq>(normal, -2, q);
}

/// By half a turn, so doing it twice changes nothing.
template <class Eq>
BRINK_PORTABLE void turn_about(const Direction& hinge, typename Eq::State& q) {
  mirror_in<Eq>(hinge, q);
  unrolled<Eq::dimensions>([&]<int D>() { q[Eq::momentum + D] = -q[Eq::momentum + D]; });
}

/// Whether the gas within a stencil's reach of a cell may differ from what it was in the first step. If not,
/// what was found then holds.
BRINK_PORTABLE bool is_stirred(const States& states, const Disturbances& disturbances,
                               const std::array<int, 3>& cell) {
  if (!states.clock->running) return false;
  if (!disturbances.are_tracked() || states.clock->step == states.clock->probing_step) return true;
  const Block own{.offset = {cell[0], cell[1], cell[2]}};
  return disturbances.mark_of(own.offset) != 0 ||
         disturbances.marks_in(disturbances.around(own, states.layout.halo + 1)) > 0;
}

}  // namespace brink::solver
