// Loop bodies that follow each step that the clock has kept, and do nothing after any other.
#pragma once

#include "solver/domain/survey.hpp"
#include "solver/loads/load.hpp"
#include "solver/state/disturbances.hpp"
#include "solver/state/states.hpp"

namespace brink::solver {

/// The pressure that overpressures are measured from. If it is the same everywhere, it is stored once.
struct ReferencePressure {
  Numbers values;
  bool is_uniform = false;

  template <class Real>
  [[nodiscard]] BRINK_PORTABLE Real& at(Index place) const {
    return values.as<Real>()[is_uniform ? 0 : place];
  }
};

/// Stores each cell's pressure as the solver would find it, so that the undisturbed gas has no overpressure
/// at all.
template <class Eq>
struct KeepPressure {
  Layout layout;
  Eq equations;
  Numbers state;
  ReferencePressure p;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    const Index place = layout.place(layout.cell_in_row(x, row));
    p.at<typename Eq::Real>(place) = equations.primitive(layout.load<Eq>(state, place)).p;
  }
};

/// A row is a run of cells along x, which is longer on the CPU.
template <class Eq>
struct GatherMemories {
  using Real = Eq::Real;
  /// A load rises enough to matter if, at that rate, a run twice as long would add this share.
  static constexpr double mattering_share = 0.05;

  static constexpr Index run_on_cpu = 64;
#ifdef __CUDA_ARCH__
  static constexpr Index run = 1;
#else
  static constexpr Index run = run_on_cpu;
#endif

  struct Step {
    const Real* state;  ///< at its end
    double start;
    double end;
  };

  Eq equations;
  States states;
  Disturbances disturbances;
  MemoryArrays<Real> arrays;
  Recovery recovery;
  ReferencePressure reference;
  Real* last_overpressure;  ///< null without loads
  double* last_rise;
  double faintest;
  double noisy_from;
  double noise;
  bool is_start;

  BRINK_VECTORISED BRINK_PORTABLE void operator()(Index n, Index row) const {
    if (!is_start && !states.clock->has_advanced) return;
    const Layout& layout = states.layout;
    const Index3 first = layout.cell_in_row(n * run, row);
    const Index place = layout.place(first);
    const Step step{states.present().as<Real>(), states.clock->previous_time, states.clock->time};
    bool has_risen = false;
    for (Index x = 0; x < (run == 1 ? 1 : smaller(run, layout.cells[0] - first[0])); ++x) {
      const Index3 cell = moved(first, 0, x);
      // An unmarked cell is as it was at the start, when it had no overpressure.
      if (!is_start && disturbances.are_tracked() && disturbances.mark_of(cell) == 0) continue;
      has_risen |= gather(step, place + x);
      if (is_start && disturbances.are_tracked() && last_overpressure != nullptr &&
          last_overpressure[place + x] != 0)
        disturbances.mark(cell);
    }
    if (has_risen) store_shared(last_rise, step.end);
  }

  /// Returns whether a load rose enough to matter.
  [[nodiscard]] BRINK_PORTABLE bool gather(const Step& step, Index place) const {
    using enum Quantity;
    const Load<Real, true> load(arrays, place);
    const auto q = states.layout.load<Eq>(step.state, place);
    const bool has_loads = last_overpressure != nullptr;
    const Real ambient = has_loads ? reference.at<Real>(place) : 0;
    const Real last = has_loads ? last_overpressure[place] : 0;
    if (has_loads) load.take_up();
    const auto gas = equations.primitive(q);
    load.template raise<peak_p>(gas.p);
    load.template raise<peak_rho>(gas.rho);
    if (load.template has<peak_mach>()) load.template raise<peak_mach>(equations.mach(gas));
    if (!has_loads) return false;

    const LoadSample now{step.end, gas.p - ambient};
    const LoadSample before = is_start ? now : LoadSample{step.start, last};
    if (!(std::abs(now.overpressure) + std::abs(before.overpressure) > 0)) return false;
    last_overpressure[place] = now.overpressure;
    const auto crossing_time = [&] {
      return recovery.crossing_time(gas.velocity, equations.sound_speed(gas));
    };
    const auto growth = load.add(before, now, ambient, recovery, crossing_time);
    load.put_back();
    const double least = mattering_share * (now.time - before.time);
    return now.overpressure > (now.time > noisy_from ? noise : faintest) &&
           (growth.peak * now.time > least * now.overpressure ||
            growth.impulse * now.time > least * load.template at<impulse>());
  }
};

/// A force, or mass and energy.
struct Sums {
  std::array<CompensatedSum, 3> values{};
};

struct Summing {
  using Value = Sums;

  BRINK_PORTABLE static Sums combine(Sums a, const Sums& b) {
    unrolled<3>([&]<int K>() { a.values[K].add(b.values[K]); });
    return a;
  }
};

/// Where and when a step's sums are stored.
struct HistoryRecords {
  States states;
  Index interval;  ///< in steps
  bool is_start;
  Sums* records;
  /// The totals come first, with the time as their third value, then each patch's force, and then each
  /// integral.
  Index record_size;

  [[nodiscard]] BRINK_PORTABLE bool are_due() const {
    return (is_start || states.clock->has_advanced) && states.clock->step % interval == 0;
  }
  BRINK_PORTABLE void store(Index entry, const Sums& sums) const {
    const Clock& clock = *states.clock;
    if (are_due()) records[(is_start ? 0 : clock.step - 1 - clock.batch_start) * record_size + entry] = sums;
  }
};

/// The block's rows, in sheaves that are each worth a sum of their own, and small enough to leave many sums.
struct Sheaves {
  HistoryRecords history;
  const Ring* rings;
  WallView walls;
  Index size = size_in(history.states.layout);
  Index count = count_in(history.states.layout);

  static Index size_in(const Layout& layout) { return std::clamp<Index>(layout.rows() / 1024, 1, 16); }
  static Index count_in(const Layout& layout) { return divide_up(layout.rows(), size_in(layout)); }

  /// Calls visit(cell, place, volume) for the n-th sheaf's cells at that x, if a record is due.
  template <class Visit>
  BRINK_PORTABLE void for_each_cell(Index x, Index n, const Visit& visit) const {
    if (!history.are_due()) return;
    const Layout& layout = history.states.layout;
    Index3 cell = layout.cell_in_row(x, n * size);
    for (Index left = smaller(size, layout.rows() - n * size); left > 0; --left) {
      visit(cell, layout.place(cell), relative_volume(layout, rings, walls, cell));
      cell = cell[1] + 1 < layout.cells[1] ? Index3{x, cell[1] + 1, cell[2]} : Index3{x, 0, cell[2] + 1};
    }
  }
};

/// Sums the mass and the energy of each sheaf.
template <class Eq>
struct SumSheaves : Summing {
  Sheaves rows;
  Sums* sheaves;

  [[nodiscard]] BRINK_PORTABLE Sums term(Index x, Index n) const {
    const States& states = rows.history.states;
    const auto* const state = states.present().as<typename Eq::Real>();
    Sums sums;
    rows.for_each_cell(x, n, [&](const Index3& /*cell*/, Index place, double volume) {
      const double mass = state[Eq::mass * states.layout.size + place];
      const double energy = state[Eq::energy * states.layout.size + place];
      if (std::isnan(mass)) return;
      sums.values[0].add({unfused_product(volume, mass)});
      sums.values[1].add({unfused_product(volume, energy)});
    });
    return sums;
  }
  BRINK_PORTABLE void store(Index n, const Sums& sums) const { sheaves[n] = sums; }
};

/// A column sums that many sheaves into an entry of its own.
struct SumTotals : Summing {
  HistoryRecords history;
  const Sums* sheaves;
  Index count;
  Index first_entry = 0;

  [[nodiscard]] BRINK_PORTABLE Sums term(Index n, Index column) const { return sheaves[column * count + n]; }
  BRINK_PORTABLE void store(Index column, Sums sums) const {
    sums.values[2] = {history.states.clock->time};
    history.store(first_entry + column, sums);
  }
};

/// A wall's share of a force.
struct LoadedFace {
  Index place = 0;  ///< of the gas
  Point area{};     ///< into the solid
};

inline constexpr Index faces_in_a_patch = 1024;

/// Sums the forces on each patch of faces, all of which belong to one solid.
template <class Eq>
struct SumForces : Summing {
  HistoryRecords history;
  Eq equations;
  const LoadedFace* faces;
  const Index* patch_starts;
  ReferencePressure reference;

  [[nodiscard]] BRINK_PORTABLE Sums term(Index n, Index column) const {
    Sums sums;
    if (!history.are_due() || patch_starts[column] + n >= patch_starts[column + 1]) return sums;
    const LoadedFace& face = faces[patch_starts[column] + n];
    const States& states = history.states;
    const double p = equations.primitive(states.layout.load<Eq>(states.present(), face.place)).p;
    unrolled<Eq::dimensions>([&]<int D>() {
      sums.values[D] = {unfused_product(face.area[D], p - reference.at<typename Eq::Real>(face.place))};
    });
    return sums;
  }
  BRINK_PORTABLE void store(Index column, const Sums& sums) const { history.store(1 + column, sums); }
};

}  // namespace brink::solver
