#include "study/collect/solver_members.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "platform/device/devices.hpp"
#include "platform/first_error.hpp"
#include "platform/mpi/messages.hpp"
#include "platform/require.hpp"
#include "study/collect/member_run.hpp"

namespace brink::study {
namespace {

/// Does the work, naming the member in any complaint about its input.
template <class Work>
auto for_member(const Member& member, const StudySettings& settings, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; this is in {}", error.what(), describe(member, settings)));
  }
}

/// All problems are set up first, so that a bad one is refused before any time is spent.
std::vector<Problem> set_up(const ProblemFamily& family, const std::vector<Member>& members,
                            const StudySettings& settings, bool keeps_fields, const Communicator& ranks) {
  std::vector<Problem> problems;
  for (const Member& member : members) {
    for_member(member, settings, [&] {
      problems.push_back(family(member.parameters));
      problems.back().wanted = {settings.quantity};
      validate(problems.back());
      require(problems.back().grid == problems.front().grid,
              "the grid must not depend on an uncertain parameter");
    });
    if (keeps_fields && problems.size() == 1) require_room(problems.front(), settings, ranks);
  }
  return problems;
}

bool fits(const Field& stored, const Harvest& harvest, const Problem& problem) {
  const auto is_sound = [&](double value) {
    return std::isfinite(value) || (std::isnan(value) && !problem.solids.empty());
  };
  return !harvest.quantity ||
         (stored.grid == harvest.ensemble.grid && std::ranges::all_of(stored.values, is_sound));
}

bool take_from_store(Harvest& harvest, Index number, const Problem& problem) {
  Member& member = harvest.ensemble.members[number];
  std::optional<Field> stored = harvest.store->load(member);
  if (!stored || (member.failure.empty() && !fits(*stored, harvest, problem))) {
    member = {.number = number, .validates = member.validates, .parameters = member.parameters};
    return false;
  }
  member.was_reused = true;
  harvest.ensemble.fields[number] = std::move(stored->values);
  return true;
}

/// For each member, the first that has the same inputs. With only choices and samples, many do.
std::vector<Index> first_twins(const std::vector<Member>& members) {
  std::map<std::vector<double>, Index> firsts;
  std::vector<Index> twins(members.size());
  for (const Member& member : members)
    twins[member.number] = firsts.try_emplace(member.parameters, member.number).first->second;
  return twins;
}

void copy_twins(Ensemble& ensemble) {
  const std::vector<Index> twins = first_twins(ensemble.members);
  for (Index number = 0; number < std::ssize(twins); ++number) {
    if (twins[number] == number) continue;
    Member& member = ensemble.members[number];
    const bool validates = member.validates;
    member = ensemble.members[twins[number]];
    member.number = number;
    member.validates = validates;
    member.was_reused = true;
    member.steps = 0;
    ensemble.fields[number] = ensemble.fields[twins[number]];
  }
}

/// A member, with the harvests that lack it on each grid.
struct Missing {
  Index number;
  std::map<int, std::vector<Harvest*>> by_halvings;
};

std::vector<Missing> take_from_stores(std::span<Harvest> harvests, const std::vector<Problem>& problems,
                                      const Communicator& ranks) {
  std::vector<Missing> all;
  const std::vector<Index> twins = first_twins(harvests.front().ensemble.members);
  for (Index i = 0, turn = 0; i < std::ssize(problems); ++i) {
    if (twins[i] != i || turn++ % ranks.size() != ranks.rank()) continue;
    Missing missing{.number = i};
    for (Harvest& harvest : harvests) {
      if (i < std::ssize(harvest.ensemble.members) && !take_from_store(harvest, i, problems[i]))
        missing.by_halvings[harvest.halvings].push_back(&harvest);
    }
    if (!missing.by_halvings.empty()) all.push_back(std::move(missing));
  }
  return all;
}

/// Each thread runs whole members. On a GPU, their streams overlap.
int concurrency(const Problem& problem, const Execution& execution) {
  const double fitting = free_memory(execution.device) /
                         (2 * memory_needed(problem) * ranks_sharing(execution.device, execution.ranks));
  return static_cast<int>(std::clamp<double>(fitting, 1, omp_get_max_threads()));
}

/// Takes this rank's members from the store, and solves those that it lacks. A solved problem is dropped,
/// since its expressions then hold parsers.
void run_own_members(std::vector<Problem>& problems, const StudySettings& settings,
                     std::span<Harvest> harvests, const Summarise& summarise, const Execution& execution) {
  const std::vector<Missing> missing = take_from_stores(harvests, problems, execution.ranks);
  std::mutex one_at_a_time;
  FirstError error;
  Index done = 0;
  const auto report = [&] {
    execution.report("running members", static_cast<double>(done) / static_cast<double>(missing.size()));
  };
  // A member reports while it runs, so that a long one can be cancelled.
  const Execution alone{.device = execution.device, .on_progress = [&](std::string_view, double) {
                          if (const std::unique_lock lock(one_at_a_time, std::try_to_lock); lock) report();
                        }};
  // Fewer members than threads are faster one by one, each on all the threads.
  [[maybe_unused]] const int threads =
      execution.device == Device::cpu && 2 * std::ssize(missing) <= omp_get_max_threads()
          ? 1
          : concurrency(problems.front(), execution);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (const Missing& own : missing) {
    error.guard([&] {
      Problem problem = std::exchange(problems[own.number], {});
      const Member& member = harvests.front().ensemble.members[own.number];
      for (const auto& level : own.by_halvings) {
        const std::vector<Harvest*>& wanting = level.second;
        // With its longer steps, a coarser grid would get past the time at which max_steps stopped the
        // member.
        if (level.first > 0) problem.time.end = member.stopped_at.value_or(problem.time.end);
        std::vector<Field> fields = for_member(member, settings, [&] {
          return solve_member(coarsened(problem, level.first), own.number, wanting, summarise, alone);
        });
        const std::scoped_lock lock(one_at_a_time);
        for (std::size_t n = 0; n < fields.size(); ++n) {
          wanting[n]->store->save(wanting[n]->ensemble.members[own.number], fields[n]);
          wanting[n]->ensemble.fields[own.number] = std::move(fields[n].values);
        }
      }
      const std::scoped_lock lock(one_at_a_time);
      ++done;
      report();
    });
  }
  error.rethrow();
}

/// Gives every rank what the member's own rank found. The others have nothing to add.
void share(const Communicator& ranks, Member& member, std::vector<double>& field) {
  if (ranks.size() == 1) return;
  field = ranks.concatenate(field);
  member.failure = concatenate_text(member.failure, ranks);
  std::array shared{member.was_reused ? 1.0 : 0.0, static_cast<double>(member.steps),
                    member.stopped_at.value_or(-1), member.rose_from, member.rose_to};
  ranks.max(shared);
  member.was_reused = shared[0] > 0;
  member.steps = static_cast<Index>(shared[1]);
  if (shared[2] >= 0) member.stopped_at = shared[2];
  member.rose_from = shared[3];
  member.rose_to = shared[4];
}

}  // namespace

void collect_from_solver(const ProblemFamily& family, const StudySettings& settings,
                         std::span<Harvest> harvests, const Summarise& summarise,
                         const Execution& execution) {
  execution.ranks.together([&] {
    std::vector<Problem> problems = set_up(family, harvests.front().ensemble.members, settings,
                                           harvests.front().quantity.has_value(), execution.ranks);
    for (Harvest& harvest : harvests)
      harvest.ensemble.grid = coarsened(problems.front(), harvest.halvings).grid;
    run_own_members(problems, settings, harvests, summarise, execution);
  });
  for (Harvest& harvest : harvests) {
    for (Member& member : harvest.ensemble.members)
      share(execution.ranks, member, harvest.ensemble.fields[member.number]);
    copy_twins(harvest.ensemble);
  }
}

}  // namespace brink::study
