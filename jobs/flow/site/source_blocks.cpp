#include "jobs/flow/site/source_blocks.hpp"

#include <fmt/format.h>

#include "brink/explosions.hpp"
#include "jobs/flow/run_plan.hpp"
#include "jobs/flow/site/solids_block.hpp"
#include "jobs/names.hpp"
#include "jobs/shared_blocks.hpp"
#include "solver/explosions/checks.hpp"
#include "solver/explosions/cloud.hpp"
#include "solver/loads/blast_scale.hpp"
#include "solver/problem.hpp"

namespace brink::jobs {
namespace {

constexpr std::size_t most_bursts = 100;

/// A radial grid has only one such place.
Point read_origin(const io::Entry& entry, const Problem& problem, const char* what) {
  const Grid& grid = problem.grid;
  const bool is_radial = problem.geometry != Geometry::cartesian;
  const Point at =
      is_radial && grid.dimensions == 1 && !entry.present() ? Point{} : read_point(entry, grid.dimensions);
  entry.stop_if_faulty();
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (grid.spans(axis, at[axis])) continue;
    entry.fail(fmt::format("{} = {} is outside the grid, which spans {} to {}", axis_names[axis], at[axis],
                           grid.lower[axis], grid.upper[axis]));
  }
  if (is_radial && at[grid.dimensions - 1] != 0)
    entry.fail(fmt::format(
        "on this grid {} must lie at radius 0; anywhere else it would be a ring or a shell", what));
  return at;
}

GasState air_at(const io::Entry& entry, const Problem& problem, const Point& at) {
  const GasState air = solver::gas_at(problem, at);
  if (!solver::is_air_in_si(air))
    entry.fail(
        fmt::format("this needs air in SI units around it, such as ambient: {{rho: 1.225, p: 101325}}, but "
                    "rho is {:g} and p is {:g}",
                    air.rho, air.p));
  return air;
}

Tree describe_release(const char* kind, double energy, double mass, bool is_in_si) {
  return {{"kind", kind},
          {"energy", energy},
          {"mass", mass},
          {"tnt_equivalent", is_in_si ? Tree(energy / energy_of_tnt) : Tree()}};
}

// Each of these adds to the problem, and returns what the summary says of that.

Tree add_charge(const io::Entry& entry, const Point& at, Problem& problem) {
  entry.refuse({"radius"}, "a charge's size follows from its mass");
  if (!entry["explosive"].is_special("TNT") && !entry["explosive"].is_special("tnt"))
    entry["explosive"].fail(
        "only 'tnt' is modelled; give another explosive as that, with its 'equivalence', such as 1.37 for "
        "C-4's peak");
  entry["explosive"].record("tnt");
  const double mass = entry["mass"].number(io::positive);
  const double of_tnt = mass * entry["equivalence"].number(io::positive, 1);
  air_at(entry, problem, at);
  problem.bursts.push_back(charge_of(of_tnt, at));
  Tree facts = describe_release("charge", problem.bursts.back().energy, mass, true);
  facts["tnt_equivalent"] = of_tnt;
  return facts;
}

Tree add_vessel(const io::Entry& entry, const Point& at, Problem& problem) {
  entry.refuse({"mass", "radius"}, "this follows from the vessel");
  const io::Entry own = entry["vessel"];
  own.allow({"gas", "pressure", "volume", "temperature", "in_fire"});
  const Vessel vessel{.gas = own["gas"].choice(stored_gas_names),
                      .pressure = own["pressure"].number(io::positive),
                      .volume = own["volume"].number(io::positive),
                      .temperature = own["temperature"].number(io::positive, Vessel{}.temperature),
                      .in_fire = (entry["in_fire"].present() ? entry : own)["in_fire"].flag(false)};
  if (entry["in_fire"].present()) own.refuse({"in_fire"}, "this is given twice");
  entry.stop_if_faulty();
  const GasState air = air_at(entry, problem, at);
  const VesselContents contents = own.blame([&] { return contents_of(vessel, air.p); });
  problem.bursts.push_back(burst_of(vessel, at, air));
  Tree facts = describe_release("vessel", problem.bursts.back().energy, contents.mass, true);
  facts["gas"] = io::name_of(stored_gas_names, vessel.gas);
  facts["combustion"] = contents.combustion;
  if (vessel.gas == StoredGas::hydrogen || vessel.gas == StoredGas::methane) {
    Vessel engulfed = vessel;
    engulfed.in_fire = true;
    facts["energy_in_fire"] = burst_of(engulfed, at, air).energy;
  }
  return facts;
}

Tree add_burst(const io::Entry& entry, Problem& problem, const Warn& warn) {
  entry.allow({"energy", "explosive", "vessel", "at", "mass", "radius", "equivalence", "in_fire"});
  const bool has_source = entry["explosive"].present() || entry["vessel"].present();
  const std::string kind = has_source ? entry.one_of({"energy", "explosive", "vessel"}).key() : "energy";
  if (kind != "explosive") entry.refuse({"equivalence"}, "this goes only with an explosive");
  if (kind != "vessel") entry.refuse({"in_fire"}, "this goes only with a vessel");
  const Point at = read_origin(entry["at"], problem, "a burst");
  if (kind == "explosive") return add_charge(entry, at, problem);
  if (kind == "vessel") return add_vessel(entry, at, problem);

  Burst burst{.energy = entry["energy"].number(io::positive),
              .at = at,
              .radius = entry["radius"].number(io::not_negative, 0)};
  if (entry["mass"].present()) burst.mass = entry["mass"].number(io::not_negative);
  if (!burst.mass && burst.radius > 0)
    warn(
        "a burst without its mass is released from a point, which is the safe side; for its radius to count, "
        "give the mass, or 0 for heat alone");
  problem.bursts.push_back(burst);
  const GasState around = solver::gas_at(problem, at);
  return describe_release("burst", burst.energy, solver::released_mass(burst, problem.gas, around),
                          solver::is_air_in_si(around));
}

/// An open side resists a flow that lasts much longer than sound takes to get there.
void warn_of_near_sides(const Problem& problem, const Cloud& cloud, const GasState& air, const Warn& warn) {
  const Grid& grid = problem.grid;
  const double needed =
      solver::sound_speed_of(air, problem.gas.gamma) * solver::crossing_time_of(grid, cloud) / 8;
  for (int side = 0; side < 2 * grid.dimensions && solver::symmetry_of(problem) != Geometry::cartesian;
       ++side) {
    const double distance =
        std::abs((side % 2 == 0 ? grid.lower : grid.upper)[side / 2] - cloud.ignition[side / 2]);
    if (solver::boundary_at(problem, side).kind != BoundaryKind::open || distance >= needed) continue;
    warn(
        fmt::format("the open side {} is {:.3g} from a slow flame's ignition, which can make its loads twice "
                    "too high or more; keep the open sides {:.3g} away",
                    solver::side_name(side), distance, needed));
    return;
  }
}

Tree add_cloud(const io::Entry& entry, Problem& problem, const Warn& warn) {
  entry.allow({"box", "sphere", "fuel", "ignition", "flame_speed"});
  const io::Entry shape = entry.one_of({"box", "sphere"});
  const Cloud cloud{.shape = (shape.key() == "box" ? read_box : read_sphere)(shape, problem.grid.dimensions),
                    .fuel = entry["fuel"].choice(fuel_names),
                    .ignition = read_origin(entry["ignition"], problem, "the ignition"),
                    .flame_speed = entry["flame_speed"].number(io::positive)};
  entry.stop_if_faulty();
  const GasState air = air_at(entry, problem, cloud.ignition);
  entry.blame([&] { solver::validate_cloud(problem, cloud); });
  warn_of_near_sides(problem, cloud, air, warn);
  problem.clouds.push_back(cloud);
  const solver::FuelFacts facts = solver::facts_of(cloud.fuel);
  const double fuel = facts.fuel_share * solver::mass_of(problem, cloud);
  return describe_release("cloud", facts.heat_of_combustion * fuel, fuel, true);
}

std::vector<io::Entry> releases_under(const io::Entry& initial, const char* key, std::size_t most,
                                      const Problem& problem) {
  const io::Entry entry = initial[key];
  if (!entry.present()) return {};
  if (problem.deposit)
    entry.fail(fmt::format("a deposit would miss the start of the {}; make it a burst", key));
  if (initial["clock"].is_word("stored"))
    entry.fail(fmt::format("{} start at time 0, so they do not go with 'clock: stored'", key));
  std::vector<io::Entry> items = entry.items();
  if (items.size() > most) entry.fail(fmt::format("a case takes at most {} {}", most, key));
  return items;
}

}  // namespace

Tree read_releases(const io::Entry& initial, Problem& problem, const Warn& warn) {
  Tree all = Tree::map();
  for (const io::Entry& item : releases_under(initial, "bursts", most_bursts, problem))
    all["bursts"].push_back(add_burst(item, problem, warn));
  for (const io::Entry& item : releases_under(initial, "clouds", solver::most_carried, problem))
    all["clouds"].push_back(add_cloud(item, problem, warn));
  return all;
}

Sources read_sources(const io::Entry& entry, int dimensions) {
  const io::Words names = conserved_names(dimensions);
  io::Words keys = names;
  keys.emplace_back("gravity");
  entry.allow(keys);
  Sources sources{.steady = true};
  if (entry["gravity"].present()) sources.gravity = read_point(entry["gravity"], dimensions);
  for (int variable = 0; variable < dimensions + 2; ++variable) {
    if (!entry[names[variable]].present()) continue;
    const io::Formula rate = entry[names[variable]].formula();
    (variable > dimensions ? sources.rates.back() : sources.rates[variable]) = rate.function();
    sources.steady = sources.steady && !rate.uses_time;
  }
  return sources;
}

}  // namespace brink::jobs
