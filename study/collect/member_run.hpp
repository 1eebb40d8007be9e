#pragma once

#include "brink/study.hpp"

namespace brink::study {

constexpr bool only_rises(Quantity quantity) {
  return is_peak(quantity) || quantity == Quantity::peak_overpressure || quantity == Quantity::impulse;
}

/// Solves one member, and notes in it how the run ended. The field is empty if the flow blows up.
Field solve_member(const Problem& problem, Quantity quantity, const Execution& execution, Member& member);

}  // namespace brink::study
