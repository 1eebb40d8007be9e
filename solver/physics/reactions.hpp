// The source terms of the carried densities: fuel burns, and the volume by which gases mix returns to 1.
#pragma once

#include <limits>

#include "solver/physics/euler.hpp"
#include "solver/physics/medium.hpp"
#include "solver/state/clock.hpp"

namespace brink::solver {

/// How one slot burns: all at one rate, or where a flame has come.
struct Burning {
  double heat = 0;  ///< for each unit of mass; 0 if it does not burn
  double rate = 0;  ///< in hot air
  double per_ambient_p = 0;
  double flame_speed = 0;
  Point ignition{};  ///< in cells from the centre of the grid's first
};

struct Reactions {
  std::array<Burning, most_carried> slots{};
  bool has_gases = false;
  Index3 offset{};  ///< of the block
  Point spacing{};
  double flame_thickness = 1;

  /// If not, a cell has no rate, and may be skipped.
  template <class Eq>
  [[nodiscard]] BRINK_PORTABLE bool act_on(const Eq::State& q) const {
    const auto trace = std::numeric_limits<typename Eq::Real>::epsilon() * q[Eq::mass];
    int count = 0;
    unrolled<Eq::carried>([&]<int K>() {
      count +=
          static_cast<int>(slots[K].heat != 0) & static_cast<int>(std::abs(q[Eq::energy + 1 + K]) > trace);
      if constexpr (K == volume_slot)
        count += static_cast<int>(has_gases) & static_cast<int>(std::abs(q[Eq::energy + 1 + K] - 1) > 0);
    });
    return count > 0;
  }

  /// The cell is in the layout's coordinates.
  template <class Eq>
  BRINK_PORTABLE void add(const Eq& equations, const Eq::State& q, const Clock& clock, int stage,
                          const Index3& cell, Eq::State& rate) const {
    using Real = Eq::Real;
    // Beside the scheme's own damping, RK4 bears no faster decay.
    const Real fastest = Real(0.6) * reciprocal(static_cast<Real>(clock.dt));
    unrolled<Eq::carried>([&]<int K>() {
      const Burning& own = slots[K];
      if (own.heat == 0) return;
      const Real wanted = own.flame_speed > 0
                              ? rate_in_flame<Eq>(own, clock.time_at(time_of_stage(stage)), cell)
                              : static_cast<Real>(own.rate) *
                                    pace_in(equations.primitive(q), static_cast<Real>(own.per_ambient_p));
      const Real burnt = unfused_product(smaller(wanted, fastest), q[Eq::first_carried + K]);
      rate[Eq::first_carried + K] -= burnt;
      rate[Eq::energy] += unfused_product(static_cast<Real>(own.heat), burnt);
    });
    if constexpr (Eq::takes_gases) {
      if (!has_gases) return;
      const Real volume = q[Eq::first_carried + volume_slot];
      const Real growth = unfused_product(Real(0.5) * fastest, 1 - volume);
      rate[Eq::first_carried + volume_slot] += growth;
      rate[Eq::first_carried + capacity_slot] += unfused_product(
          growth * reciprocal(larger(volume, Real(0.05))), q[Eq::first_carried + capacity_slot]);
    }
  }

 private:
  /// Heat swells cool air more than hot, so fuel burns that much more slowly in it. The blast then does not
  /// depend on how much air the cells have mixed in. Below the ambient pressure, it all but pauses, or it
  /// would fill half of the suction.
  template <class Primitives, class Real>
  [[nodiscard]] BRINK_PORTABLE static Real pace_in(const Primitives& gas, Real per_ambient_p) {
    constexpr Real work_share_when_hot = 0.2;
    const Real pause = square(square(square(smaller(gas.p * per_ambient_p, Real(1)))));
    return pause * work_share_when_hot * gas.gamma * reciprocal(gas.gamma - 1);
  }

  /// It grows with the square of the depth in the flame, which spreads the heat over about two cells. Gas
  /// that swells sevenfold on its way through then burns, on average, 0.68 thicknesses behind the leading
  /// edge.
  template <class Eq>
  [[nodiscard]] BRINK_PORTABLE Eq::Real rate_in_flame(const Burning& flame, double time,
                                                      const Index3& cell) const {
    using Real = Eq::Real;
    std::array<Real, Eq::dimensions> squares;
    unrolled<Eq::dimensions>([&]<int D>() {
      const Real away =
          unfused_product(static_cast<Real>(static_cast<double>(offset[D] + cell[D]) - flame.ignition[D]),
                          static_cast<Real>(spacing[D]));
      squares[D] = unfused_product(away, away);
    });
    const Real behind =
        static_cast<Real>(unfused_product(flame.flame_speed, time)) -
        square_root(sum_over_axes<Eq::dimensions>(squares) + std::numeric_limits<Real>::min());
    const Real per_length = reciprocal(static_cast<Real>(flame_thickness));
    const Real depth = larger(multiply_add(behind, per_length, Real(0.68)), Real(0));
    return 3 * static_cast<Real>(flame.flame_speed) * per_length * square(depth);
  }
};

}  // namespace brink::solver
