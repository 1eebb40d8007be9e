#include "solver/physics/medium.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace brink::solver {
namespace {

std::set<double> charge_sizes(const Problem& problem) {
  std::set<double> energies;
  for (const Burst& burst : problem.bursts) {
    if (burst.is_tnt) energies.insert(burst.energy);
  }
  return energies;
}

}  // namespace

double Medium::largest_gamma() const {
  double largest = gamma;
  for (int n = 0; n < gas_count; ++n) largest = std::max(largest, gases.at(n).gamma);
  return largest;
}

Medium medium_of(const Problem& problem) {
  Medium medium{problem.gas};
  medium.gas_count = static_cast<int>(problem.gases.size());
  for (int n = 0; n < std::min(medium.gas_count, volume_slot); ++n) medium.gases[n] = problem.gases[n].gas;
  medium.is_hot = !problem.clouds.empty() || std::ranges::any_of(problem.bursts, &Burst::is_tnt) ||
                  std::ranges::any_of(problem.tracers, [](const Tracer& tracer) { return tracer.heat != 0; });
  medium.first_of_charges = medium.gas_count + static_cast<int>(problem.tracers.size());
  const auto clouds = static_cast<int>(problem.clouds.size());
  const int spare = std::max(most_carried - medium.first_of_charges - clouds, 1);
  const int of_charges = std::min(static_cast<int>(charge_sizes(problem).size()), spare);
  medium.first_of_clouds = medium.first_of_charges + of_charges;
  medium.mass_slots = medium.first_of_clouds + clouds;
  return medium;
}

int slot_of_charge(const Problem& problem, const Burst& charge) {
  const Medium medium = medium_of(problem);
  const int count = medium.first_of_clouds - medium.first_of_charges;
  const std::set<double> sizes = charge_sizes(problem);
  const double own = charge.energy;
  if (std::ssize(sizes) == count)
    return medium.first_of_charges + static_cast<int>(std::distance(sizes.begin(), sizes.find(own)));
  const double place = std::log(own / *sizes.begin()) / std::log(*sizes.rbegin() / *sizes.begin());
  return medium.first_of_charges + std::min(static_cast<int>(place * count), count - 1);
}

std::vector<std::string> slot_names(const Problem& problem) {
  const Medium medium = medium_of(problem);
  std::vector<std::string> names;
  names.reserve(medium.slots());
  for (const OtherGas& other : problem.gases) names.push_back("rho_" + other.name);
  for (const Tracer& tracer : problem.tracers) names.push_back("rho_" + tracer.name);
  for (int slot = medium.first_of_charges; slot < medium.mass_slots; ++slot) {
    const bool is_cloud = slot >= medium.first_of_clouds;
    names.push_back(fmt::format("rho_{}_{}", is_cloud ? "cloud" : "charge",
                                1 + slot - (is_cloud ? medium.first_of_clouds : medium.first_of_charges)));
  }
  names.resize(medium.slots());
  if (medium.gas_count == 0) return names;
  names[volume_slot] = "mixing_volume";
  names[capacity_slot] = "mixing_capacity";
  return names;
}

}  // namespace brink::solver
