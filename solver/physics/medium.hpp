// What a problem's gas is made of, and which of its parts each carried density holds.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "brink/solver/problem.hpp"

namespace brink::solver {

inline constexpr int most_carried = 4;
/// With other gases, the last two slots hold a volume that the flow carries, and the heat capacity in it
/// beyond that of the problem's own gas.
inline constexpr int volume_slot = most_carried - 2;
inline constexpr int capacity_slot = most_carried - 1;

/// The slots hold the other gases, the tracers, the charges' fuel and then the clouds, and any others hold 0.
struct Medium : Gas {
  int gas_count = 0;
  std::array<Gas, volume_slot> gases{};
  int first_of_charges = 0;
  int first_of_clouds = 0;
  int mass_slots = 0;
  bool is_hot = false;  ///< whether anything burns, so that the air's heat capacity grows

  [[nodiscard]] int needed_slots() const { return mass_slots + (gas_count > 0 ? 2 : 0); }
  /// Of the equations type that holds it.
  [[nodiscard]] int slots() const { return needed_slots() > 1 ? most_carried : needed_slots(); }
  [[nodiscard]] double largest_gamma() const;
};

Medium medium_of(const Problem& problem);

/// Charges of one size share a slot, as do those of about one size if there are too few.
int slot_of_charge(const Problem& problem, const Burst& charge);

/// What a snapshot calls each slot. One that is not used has no name.
std::vector<std::string> slot_names(const Problem& problem);

}  // namespace brink::solver
