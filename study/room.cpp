#include "study/room.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>

#include "brink/errors.hpp"
#include "brink/solver/simulation.hpp"
#include "platform/device/devices.hpp"
#include "study/analyse/field_blocks.hpp"
#include "study/levels.hpp"
#include "uq/simulation/calibration.hpp"

namespace brink::study {
namespace {

/// What a member on a GPU holds on the host, while it is set up and read.
double host_bytes_of_member(const Problem& problem) {
  constexpr double bytes_per_cell = 24;
  return bytes_per_cell * static_cast<double>(problem.grid.size());
}

// These count fields, each with a value at every site.

double fields_collected(const Problem& problem, const StudySettings& settings, const Holdings& holdings) {
  const bool is_whole = holdings.sites == problem.grid.size();
  auto fields = static_cast<double>(holdings.further_fields * members_on(0, settings));
  for (int level = 0; level < level_count(settings); ++level) {
    // A surface takes two layers of a coarser grid's cells.
    const double share = is_whole || level == 0 ? std::pow(0.5, level * problem.grid.dimensions)
                                                : 2 * std::pow(0.5, level * (problem.grid.dimensions - 1));
    // One limit has a copy.
    fields += share * static_cast<double>(members_on(level, settings) * (holdings.fields + 1));
  }
  return fields;
}

double fields_of_analysis(const StudySettings& settings, const Holdings& holdings) {
  constexpr Index of_results = 24;
  constexpr Index of_a_further_limit = 14;
  constexpr Index of_a_prediction = 24;  // most are for its table
  constexpr Index of_a_thread = 10;
  Index fields = of_results + of_a_prediction * settings.predict.rows() +
                 (holdings.limits - 1) * (of_a_further_limit + 4 * settings.predict.rows());
  if (settings.fine_runs < settings.runs) fields += settings.runs;
  if (settings.grid_error) {
    const Index banded = members_on(0, settings);
    fields += 2 * banded + of_a_thread * std::min<Index>(omp_get_max_threads(), banded);
  }
  return static_cast<double>(fields);
}

/// Two emulators' centred copies of the design. The fit gathers some of a large one.
double fields_of_emulators(const StudySettings& settings) {
  constexpr Index most_fitted = 256;
  const Index columns = settings.runs + (settings.fine_runs < settings.runs ? settings.fine_runs : 0);
  return static_cast<double>(2 * columns + (columns > most_fitted ? most_fitted : 0));
}

void require_own_room(const Problem& problem, const StudySettings& settings, const Holdings& holdings,
                      int ranks_per_member, const Execution& execution) {
  const char* const advice = holdings.sites == problem.grid.size() && problem.grid.dimensions == 3
                                 ? "use fewer runs, cells or draws, or 'sites: surfaces'"
                                 : "use fewer runs, cells or draws";
  const auto [host, device] = memory_needed(problem, settings, holdings, execution.device, ranks_per_member);
  require_share_of_memory(Device::cpu, host, execution.ranks.node_size(), "this study", advice);
  if (execution.device == Device::gpu)
    require_share_of_memory(Device::gpu, device, ranks_sharing(Device::gpu, execution.ranks), "this study",
                            advice);
}

}  // namespace

StudyMemory memory_needed(const Problem& problem, const StudySettings& settings, const Holdings& holdings,
                          Device device, int ranks_per_member) {
  const double field = holdings.limits > 0 ? static_cast<double>(holdings.sites) * sizeof(double) : 0;
  const double held =
      field * (fields_collected(problem, settings, holdings) + fields_of_analysis(settings, holdings)) +
      uq::Calibration::bytes(settings.regions);
  const double emulators = field * fields_of_emulators(settings);
  const double member = brink::memory_needed(problem, ranks_per_member);
  if (device == Device::cpu) return {.host = held + emulators + member};
  return {.host = held + host_bytes_of_member(problem) / ranks_per_member,
          .device = std::max(member, emulators + 2 * FieldBlocks::bytes(holdings.sites, device))};
}

int ranks_per_member(const Problem& problem, const StudySettings& settings, const Holdings& holdings,
                     const Execution& execution) {
  const Communicator& ranks = execution.ranks;
  for (int size = 1;; ++size) {
    if (ranks.size() % size != 0) continue;
    try {
      ranks.together([&] { require_own_room(problem, settings, holdings, size, execution); });
      const Communicator group = own_group(ranks, size);
      ranks.together([&] { require_room(problem, {.device = execution.device, .ranks = group}); });
      return size;
    } catch (const InputError&) {
      if (size == ranks.size()) throw;
    }
  }
}

Communicator own_group(const Communicator& ranks, int ranks_per_member) {
  return ranks_per_member > 1 ? ranks.split(ranks.rank() / ranks_per_member) : Communicator{};
}

int members_at_once(const Problem& problem, const Execution& execution) {
  const auto fitting = [&](Device device, double bytes) {
    return free_memory(device) / (2 * bytes * ranks_sharing(device, execution.ranks));
  };
  double count = fitting(execution.device, brink::memory_needed(problem));
  if (execution.device == Device::gpu) {
    // A few large members keep it busy while one is set up.
    const double enough = std::max(4.0, 0x1p24 / static_cast<double>(problem.grid.size()));
    count = std::min({count, enough, fitting(Device::cpu, host_bytes_of_member(problem))});
  }
  return static_cast<int>(std::clamp<double>(count, 1, omp_get_max_threads()));
}

}  // namespace brink::study
