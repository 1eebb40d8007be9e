#include "jobs/flow/site/source_blocks.hpp"

#include <fmt/format.h>

#include "jobs/flow/run_plan.hpp"
#include "jobs/shared_blocks.hpp"

namespace brink::jobs {
namespace {

constexpr std::size_t most_bursts = 100;

Burst read_burst(const io::Entry& entry, const Problem& problem) {
  const Grid& grid = problem.grid;
  const bool is_radial = problem.geometry != Geometry::cartesian;
  entry.allow({"energy", "at", "mass", "radius"});
  const bool has_one_place = is_radial && grid.dimensions == 1 && !entry["at"].present();
  const Burst burst{.energy = entry["energy"].number(io::positive),
                    .at = has_one_place ? Point{} : read_point(entry["at"], grid.dimensions),
                    .mass = entry["mass"].number(io::not_negative, 0),
                    .radius = entry["radius"].number(io::not_negative, 0)};
  entry.stop_if_faulty();
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (grid.spans(axis, burst.at[axis])) continue;
    entry["at"].fail(fmt::format("{} = {} is outside the grid, which spans {} to {}", axis_names[axis],
                                 burst.at[axis], grid.lower[axis], grid.upper[axis]));
  }
  if (is_radial && burst.at[grid.dimensions - 1] != 0)
    entry["at"].fail(
        "on this grid a burst must lie at radius 0; anywhere else it would be a ring or a shell");
  return burst;
}

}  // namespace

std::vector<Burst> read_bursts(const io::Entry& initial, const Problem& problem) {
  const io::Entry entry = initial["bursts"];
  if (!entry.present()) return {};
  if (problem.deposit)
    entry.fail("a deposit would miss the time of the bursts' radial runs; make it a burst too");
  if (initial["clock"].is_word("stored"))
    entry.fail("bursts start at time 0, so they do not go with 'clock: stored'");
  const std::vector<io::Entry> items = entry.items();
  if (items.size() > most_bursts) entry.fail(fmt::format("a case takes at most {} bursts", most_bursts));
  std::vector<Burst> bursts;
  bursts.reserve(items.size());
  for (const io::Entry& item : items) bursts.push_back(read_burst(item, problem));
  return bursts;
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
