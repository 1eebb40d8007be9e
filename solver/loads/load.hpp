// What a passing blast does at one place, gathered step by step from the overpressure there.
#pragma once

#include <limits>

#include "solver/loads/recovery.hpp"
#include "solver/physics/quantities.hpp"

namespace brink::solver {

/// An array for each row of the quantities; null for one that is not kept.
template <class Real = double>
using MemoryArrays = std::array<Real*, quantities.size()>;

struct LoadSample {
  double time;
  double overpressure;
};

/// The memories of one place. They are stored in that precision, and worked out in FP64. One that `Holds`
/// works on a copy of the parts that every load has, between take_up() and put_back(), or a GPU would wait
/// for memory at each in turn.
template <class Real = double, bool Holds = false>
class Load {
 public:
  using Sample = LoadSample;
  /// In place of a time until which a fall is watched.
  static constexpr double is_rising = -1;

  /// What a step has added.
  struct Growth {
    double peak = 0;
    double impulse = 0;
  };

  BRINK_PORTABLE Load(const MemoryArrays<Real>& arrays, Index place) : arrays_(&arrays), place_(place) {}

  template <Quantity Part>
  [[nodiscard]] BRINK_PORTABLE bool has() const {
    return array<Part>() != nullptr;
  }
  template <Quantity Part>
  [[nodiscard]] BRINK_PORTABLE Real& at() const {
    if constexpr (Holds && is_held<row<Part>>) return held_[row<Part>];
    return array<Part>()[place_];
  }
  /// It does nothing to a part that is not kept.
  template <Quantity Part>
  BRINK_PORTABLE void raise(double value) const {
    if (has<Part>() && value > at<Part>()) at<Part>() = value;
  }

  /// Adding a sample to itself a second time changes nothing. `ambient_p` sets the weakest front that counts,
  /// and `crossing_time()` is asked seldom.
  template <class CrossingTime>
  [[nodiscard]] BRINK_PORTABLE Growth add(const Sample& before, const Sample& now, double ambient_p,
                                          const Recovery& recovery, const CrossingTime& crossing_time) const {
    using enum Quantity;
    const double dt = now.time - before.time;
    const double summed = at<running_impulse>() +=
        unfused_product(0.5 * dt, before.overpressure + now.overpressure);
    Crest crest{.highest = now.overpressure, .time = now.time};
    double lost_impulse = 0;
    if (dt > 0 && follow_rise(before, now, recovery, crossing_time)) {
      const double crossing = crossing_time();
      const Loss loss = recovery.loss_at(at<watched_until>());
      crest = {.highest = at<rise_crest>(),
               .lacks = loss.peak * follow_fall(before, now, crossing),
               .time = larger(0.0, at<watched_until>() - recovery.watched_cells() * crossing)};
      lost_impulse = loss.impulse * crest.lacks;
    }
    const Growth growth{.peak = add_peak(crest, recovery),
                        .impulse = add_impulse(summed + lost_impulse, recovery, crossing_time)};
    if (now.overpressure < 0 && has<peak_suction>())
      raise<peak_suction>(smaller(-now.overpressure * recovery.loss_at(now.time).suction, ambient_p));
    if (now.overpressure < 0 && has<negative_impulse>()) raise<negative_impulse>(at<impulse>() - summed);
    if (has<arrival>()) follow_front(before, now, ambient_p);
    return growth;
  }

  BRINK_PORTABLE void take_up() const {
    unrolled<rows>([&]<int Row>() {
      if constexpr (is_held<Row>) held_[Row] = (*arrays_)[Row][place_];
    });
  }
  BRINK_PORTABLE void put_back() const {
    unrolled<rows>([&]<int Row>() {
      if constexpr (is_held<Row>) (*arrays_)[Row][place_] = held_[Row];
    });
  }

  /// For a place whose peak in the present rise is known already. It makes that rise seem endlessly wide.
  BRINK_PORTABLE void pass_over_rise() const {
    at<Quantity::rise_foot>() = -std::numeric_limits<float>::max();
    at<Quantity::watched_until>() = is_rising;
  }

 private:
  static constexpr int rows = quantities.size();
  /// As a share of the ambient pressure.
  static constexpr double weakest_front = 1e-6;

  struct Crest {
    double highest;
    double lacks = 0;
    double time;
  };

  template <Quantity Part>
  [[nodiscard]] BRINK_PORTABLE Real* array() const {
    return (*arrays_)[row<Part>];
  }
  template <Quantity Part>
  static constexpr int row = row_of(Part);  // NOLINT(modernize-avoid-c-style-cast): the compiler makes it

  template <int Row>
  static constexpr bool is_held = quantities[Row].kept == Kept::with_loads;

  // From a crest on, the rise's foot and slope are done with, and their room serves the fall.
  [[nodiscard]] BRINK_PORTABLE Real& fall_so_far() const { return at<Quantity::rise_foot>(); }
  [[nodiscard]] BRINK_PORTABLE Real& cells_to_the_front() const { return at<Quantity::rise_slope>(); }

  /// Returns whether the step is part of a watched fall. The crest trails the pressure by a step until it is
  /// reached.
  template <class CrossingTime>
  [[nodiscard]] BRINK_PORTABLE bool follow_rise(const Sample& before, const Sample& now,
                                                const Recovery& recovery,
                                                const CrossingTime& crossing_time) const {
    using enum Quantity;
    const double dt = now.time - before.time;
    const double change = now.overpressure - before.overpressure;
    Real& until = at<watched_until>();
    if (change > 0) {
      if (until != is_rising) {
        until = is_rising;
        at<rise_foot>() = before.overpressure;
        at<rise_slope>() = quotient(change, dt);
      } else if (change > at<rise_slope>() * dt) {
        at<rise_slope>() = quotient(change, dt);
      }
      at<rise_crest>() = before.overpressure;
      return false;
    }
    if (until != is_rising) return before.time < until;
    // A parabola places the crest between the steps, so that their length hardly matters.
    const double last_gain = larger(0.0, before.overpressure - at<rise_crest>());
    const double offset =
        last_gain > change ? quotient(0.5 * dt * (last_gain + change), last_gain - change) : 0;
    const double crossing = crossing_time();
    until = before.time + offset + recovery.watched_cells() * crossing;
    at<rise_crest>() = before.overpressure;
    cells_to_the_front() = recovery.cells_to_the_front(
        quotient(before.overpressure - at<rise_foot>(), at<rise_slope>() * crossing));
    fall_so_far() = 0;
    return before.time < until;
  }

  /// Returns what the crest lacks, as far as is known yet.
  [[nodiscard]] BRINK_PORTABLE double follow_fall(const Sample& before, const Sample& now,
                                                  double crossing) const {
    const double until = at<Quantity::watched_until>();
    const double overlap = smaller(now.time, until) - larger(before.time, until - crossing);
    if (overlap > 0)
      fall_so_far() += quotient(overlap, now.time - before.time) * (before.overpressure - now.overpressure);
    return cells_to_the_front() * fall_so_far();
  }

  /// These two return what the load has gained.
  [[nodiscard]] BRINK_PORTABLE double add_peak(const Crest& crest, const Recovery& recovery) const {
    using enum Quantity;
    const double best = crest.highest + crest.lacks;
    if (!(best > (crest.lacks == 0 && has<peak_low>() ? at<peak_low>() : 0))) return 0;
    if (has<peak_low>() || has<peak_high>()) {
      const LoadRange range = recovery.peak(best, crest.lacks / (larger(crest.highest, 0.0) + crest.lacks));
      raise<peak_low>(range.low);
      raise<peak_high>(range.high);
    }
    const double gain = best - at<peak_overpressure>();
    if (gain <= 0) return 0;
    at<peak_overpressure>() = best;
    if (has<time_of_peak>()) at<time_of_peak>() = crest.time;
    return gain;
  }

  template <class CrossingTime>
  [[nodiscard]] BRINK_PORTABLE double add_impulse(double best, const Recovery& recovery,
                                                  const CrossingTime& crossing_time) const {
    using enum Quantity;
    const double gain = best - at<impulse>();
    if (!(gain > 0)) return 0;
    at<impulse>() = best;
    if (has<impulse_low>() || has<impulse_high>()) {
      const LoadRange range =
          recovery.impulse(best, [&] { return 2 * best / (at<peak_overpressure>() * crossing_time()); });
      raise<impulse_low>(range.low);
      raise<impulse_high>(range.high);
    }
    return gain;
  }

  /// A captured shock is smeared, so it arrives when a sharp one of the same height and impulse would have.
  BRINK_PORTABLE void follow_front(const Sample& before, const Sample& now, double ambient_p) const {
    using enum Quantity;
    Real& front = at<front_overpressure>();
    const bool is_climbing = front > 0 && before.overpressure == front && now.overpressure > front;
    if (is_climbing || now.overpressure > larger<double>(10 * front, weakest_front * ambient_p)) {
      front = now.overpressure;
      at<arrival>() = larger(0.0, now.time - larger<double>(0, at<running_impulse>()) / front);
      at<positive_until>() = now.time;
    } else if (at<positive_until>() == static_cast<Real>(before.time) && now.time <= at<arrival>()) {
      at<positive_until>() = now.time;  // its arrival was known beforehand
    } else if (front > 0 && at<positive_until>() == static_cast<Real>(before.time) &&
               larger(before.overpressure, now.overpressure) > 0) {
      const double share = before.overpressure / (before.overpressure - now.overpressure);
      at<positive_until>() = now.overpressure > 0 ? now.time : before.time + (now.time - before.time) * share;
    }
  }

  const MemoryArrays<Real>* arrays_;
  Index place_;
  mutable std::array<Real, Holds ? rows : 0> held_{};
};

/// The times of the first front, from its parts.
inline double arrival_of(double arrival, double front) {
  return front > 0 ? arrival : NAN;
}
inline double duration_of(double positive_until, double arrival) {
  return positive_until > arrival ? positive_until - arrival : 0;
}

}  // namespace brink::solver
