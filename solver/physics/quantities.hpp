// The one list of what a cell can tell, and of what it must remember in order to.
#pragma once

#include <algorithm>
#include <array>

#include "brink/solver/problem.hpp"

namespace brink::solver {

/// When a quantity has an array of its own.
enum class Kept {
  never,       ///< The state gives it.
  alone,       ///< if it is wanted
  with_loads,  ///< if any load is wanted
  on_loads,    ///< if it is wanted; it needs those above
  with_front,  ///< if any time of the first front is wanted; these need them too
  from_front,  ///< never, but it needs the front's
  at_open_sides,
};

enum class Shown {
  as_it_is,
  rising,           ///< It never falls.
  in_restarts,      ///< It is only there so that a run can go on.
  by_its_own_name,  ///< that of its gas or tracer
};

inline constexpr std::array share_quantities{Quantity::share_1, Quantity::share_2, Quantity::share_3,
                                             Quantity::share_4};

struct QuantityFacts {
  Quantity quantity;
  const char* name;
  Kept kept = Kept::never;
  Shown shown = Shown::as_it_is;
};

/// Snapshots list a gauge's loads in this order, so a new one goes after the others.
inline constexpr auto quantities = std::to_array<QuantityFacts>({
    {Quantity::rho, "rho"},
    {Quantity::u, "u"},
    {Quantity::v, "v"},
    {Quantity::w, "w"},
    {Quantity::p, "p"},
    {Quantity::mach, "mach"},
    {Quantity::temperature, "temperature"},
    {Quantity::vorticity, "vorticity"},
    {Quantity::schlieren, "schlieren"},
    {Quantity::peak_p, "peak_p", Kept::alone, Shown::rising},
    {Quantity::peak_rho, "peak_rho", Kept::alone, Shown::rising},
    {Quantity::peak_mach, "peak_mach", Kept::alone, Shown::rising},
    {Quantity::overpressure, "overpressure"},
    {Quantity::peak_overpressure, "peak_overpressure", Kept::with_loads, Shown::rising},
    {Quantity::time_of_peak, "time_of_peak", Kept::on_loads},
    {Quantity::running_impulse, "running_impulse", Kept::with_loads, Shown::in_restarts},
    {Quantity::impulse, "impulse", Kept::with_loads, Shown::rising},
    {Quantity::front_overpressure, "front_overpressure", Kept::with_front, Shown::in_restarts},
    {Quantity::arrival, "arrival", Kept::with_front},
    {Quantity::positive_until, "positive_until", Kept::with_front, Shown::in_restarts},
    {Quantity::duration, "duration", Kept::from_front},
    {Quantity::peak_low, "peak_low", Kept::on_loads, Shown::rising},
    {Quantity::peak_high, "peak_high", Kept::on_loads, Shown::rising},
    {Quantity::impulse_low, "impulse_low", Kept::on_loads, Shown::rising},
    {Quantity::impulse_high, "impulse_high", Kept::on_loads, Shown::rising},
    {Quantity::peak_suction, "peak_suction", Kept::on_loads, Shown::rising},
    {Quantity::negative_impulse, "negative_impulse", Kept::on_loads, Shown::rising},
    {Quantity::rise_foot, "rise_foot", Kept::with_loads, Shown::in_restarts},
    {Quantity::rise_slope, "rise_slope", Kept::with_loads, Shown::in_restarts},
    {Quantity::rise_crest, "rise_crest", Kept::with_loads, Shown::in_restarts},
    {Quantity::watched_until, "watched_until", Kept::with_loads, Shown::in_restarts},
    {Quantity::solid, "solid"},
    {Quantity::incoming_wave, "incoming_wave", Kept::at_open_sides, Shown::in_restarts},
    {Quantity::unburnt, "unburnt"},
    {Quantity::share_1, "share_1", Kept::never, Shown::by_its_own_name},
    {Quantity::share_2, "share_2", Kept::never, Shown::by_its_own_name},
    {Quantity::share_3, "share_3", Kept::never, Shown::by_its_own_name},
    {Quantity::share_4, "share_4", Kept::never, Shown::by_its_own_name},
});

/// Its row in that list; the list's size for a number that names no quantity.
constexpr int row_of(Quantity quantity) {
  int row = 0;
  while (row < std::ssize(quantities) && quantities[row].quantity != quantity) ++row;
  return row;
}

constexpr QuantityFacts facts_of(Quantity quantity) {
  return row_of(quantity) < std::ssize(quantities) ? quantities[row_of(quantity)]
                                                   : QuantityFacts{quantity, ""};
}

/// Whether it depends on earlier steps, and so must be listed in Problem::wanted.
constexpr bool has_memory(Quantity quantity) {
  return facts_of(quantity).kept != Kept::never;
}

/// Whether it is gathered from the overpressure's history.
constexpr bool is_load(Quantity quantity) {
  const Kept kept = facts_of(quantity).kept;
  return kept != Kept::never && kept != Kept::alone && kept != Kept::at_open_sides;
}

/// Whether it is a load with an array of its own.
constexpr bool is_load_part(Quantity quantity) {
  return is_load(quantity) && facts_of(quantity).kept != Kept::from_front;
}

constexpr bool only_rises(Quantity quantity) {
  return facts_of(quantity).shown == Shown::rising;
}

/// Whether a cell must remember that part in order to give what is wanted.
constexpr bool needs_part(Quantity wanted, Quantity part) {
  const Kept of_wanted = facts_of(wanted).kept;
  switch (facts_of(part).kept) {
    case Kept::alone:
    case Kept::on_loads: return part == wanted;
    case Kept::with_loads: return is_load(wanted);
    case Kept::with_front: return of_wanted == Kept::with_front || of_wanted == Kept::from_front;
    default: return false;
  }
}

}  // namespace brink::solver
