#include <algorithm>

#include "results/commands.hpp"

namespace brink::results {

std::string fire_note(const Tree& releases) {
  if (releases.is_null() || !releases.contains("bursts")) return {};
  double most = 1;
  for (const Tree& burst : releases["bursts"].items()) {
    if (burst.contains("energy_in_fire"))
      most = std::max(most, burst["energy_in_fire"].number() / burst["energy"].number());
  }
  if (most == 1) return {};
  return fmt::format(
      "This is for a burst without a fire. If a fire bursts the vessel, it releases {:.2g} times the energy; "
      "for that, set in_fire: true.",
      most);
}

io::Words site_caveats(const Problem& problem) {
  io::Words caveats;
  if (std::ranges::any_of(problem.bursts, &Burst::is_tnt)) {
    caveats.emplace_back(
        "A charge is a bare ball of TNT, whose model has two numbers that were fitted to Kingery and "
        "Bulmash's side-on curves. A casing or another shape can give very different loads close to it.");
  }
  if (!std::ranges::all_of(problem.bursts, &Burst::is_tnt)) {
    caveats.emplace_back(
        "A burst or a vessel is a ball of ideal gas, and is free on all sides at once. Nothing in it burns, "
        "unless in_fire is set, which adds a fixed share. A real one that tears open is stronger in some "
        "directions, and what it releases may then burn as a cloud.");
  }
  if (!problem.clouds.empty())
    caveats.emplace_back(
        "The flame's speed is given, and not predicted. Below the speed of sound, the peaks go with its "
        "square.");
  const bool has_panels =
      std::ranges::any_of(problem.solids, [](const Solid& solid) { return solid.fails_at.has_value(); });
  caveats.emplace_back(
      has_panels ? "A panel has no mass, and is gone as soon as it fails. A real one takes time to open, so "
                   "a room's pressure rises further. All other solids are rigid."
                 : "Solids are rigid. A barrier here never fails, and no building lets the blast in.");
  caveats.emplace_back("Fragments, ground shock and the heat of a fire are not modelled.");
  return caveats;
}

}  // namespace brink::results
