#include "study/ensemble.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "platform/devices.hpp"
#include "platform/first_error.hpp"
#include "platform/messages.hpp"
#include "platform/require.hpp"
#include "study/parameter_space.hpp"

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
                            const StudySettings& settings, const Communicator& ranks) {
  std::vector<Problem> problems;
  for (const Member& member : members) {
    for_member(member, settings, [&] {
      problems.push_back(family(member.parameters));
      problems.back().wanted = {settings.quantity};
      problems.back().probes.clear();
      validate(problems.back());
      require(problems.back().grid == problems.front().grid,
              "the grid must not depend on an uncertain parameter");
    });
    if (problems.size() == 1) require_room(problems.front(), settings, ranks);
  }
  return problems;
}

/// Leaves the field empty, and the reason in the member, if the flow blows up.
Field solve(const Problem& problem, Quantity quantity, Device device, Member& member) {
  try {
    Simulation simulation(problem, {.device = device});
    simulation.advance();
    member.steps = simulation.steps();
    return simulation.field(quantity);
  } catch (const NumericalError& error) {
    member.failure = error.what();
    return {};
  }
}

/// Each thread runs whole members. On a GPU, their streams overlap.
int concurrency(const Problem& problem, const Execution& execution) {
  const double fitting = free_memory(execution.device) /
                         (2 * memory_needed(problem) * ranks_sharing(execution.device, execution.ranks));
  return static_cast<int>(std::clamp<double>(fitting, 1, omp_get_max_threads()));
}

/// Takes this rank's members from the store, and solves those that it lacks.
void run_own_members(const std::vector<Problem>& problems, const StudySettings& settings, MemberStore& store,
                     const Execution& execution, std::vector<Member>& members, std::vector<Field>& fields) {
  std::vector<Index> missing;
  for (Index i = execution.ranks.rank(); i < std::ssize(members); i += execution.ranks.size()) {
    std::optional<Field> stored = store.load(members[i]);
    if (stored &&
        (!members[i].failure.empty() || (stored->grid == problems[i].grid && all_finite(stored->values)))) {
      members[i].was_reused = true;
      fields[i] = std::move(*stored);
    } else {
      missing.push_back(i);
    }
  }
  std::mutex one_at_a_time;
  FirstError error;
  Index done = 0;
  // Fewer members than threads are faster one by one, each on all the threads.
  [[maybe_unused]] const int threads =
      execution.device == Device::cpu && 2 * std::ssize(missing) <= omp_get_max_threads()
          ? 1
          : concurrency(problems.front(), execution);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (const Index i : missing) {
    error.guard([&] {
      Member& member = members[i];
      fields[i] = for_member(member, settings,
                             [&] { return solve(problems[i], settings.quantity, execution.device, member); });
      const std::scoped_lock lock(one_at_a_time);
      store.save(member, fields[i]);
      execution.report("running members", static_cast<double>(++done) / static_cast<double>(missing.size()));
    });
  }
  error.rethrow();
}

/// Gives every rank what the member's own rank found. The others have nothing to add.
void share(const Communicator& ranks, Member& member, Field& field) {
  if (ranks.size() == 1) return;
  field.values = ranks.concatenate(field.values);
  member.failure = concatenate_text(member.failure, ranks);
  member.was_reused = ranks.max(member.was_reused ? 1 : 0) > 0;
  member.steps = static_cast<Index>(ranks.max(static_cast<double>(member.steps)));
}

}  // namespace

Runs run_members(const ProblemFamily& family, const StudySettings& settings, MemberStore& store,
                 const Execution& execution) {
  const ParameterSpace space(settings.uncertain);
  Table points = space.design(settings.runs, settings.seed);
  const Table fresh =
      space.sample(settings.validation_runs, {.seed = settings.seed, .use = RandomUse::study_validation});
  points.values.insert(points.values.end(), fresh.values.begin(), fresh.values.end());
  const Index count = points.rows();

  Runs runs{.training = {.points = {.names = points.names}},
            .validation = {.points = {.names = points.names}}};
  for (Index i = 0; i < count; ++i) {
    runs.members.push_back(
        {.number = i, .validates = i >= settings.runs, .parameters = space.parameters_at(points.row(i))});
  }
  std::vector<Field> fields(count);
  execution.ranks.together([&] {
    const std::vector<Problem> problems = set_up(family, runs.members, settings, execution.ranks);
    runs.grid = problems.front().grid;
    run_own_members(problems, settings, store, execution, runs.members, fields);
  });

  for (Member& member : runs.members) {
    share(execution.ranks, member, fields[member.number]);
    if (!member.failure.empty()) continue;
    Ensemble& ensemble = member.validates ? runs.validation : runs.training;
    std::ranges::copy(points.row(member.number), std::back_inserter(ensemble.points.values));
    ensemble.fields.push_back(std::move(fields[member.number].values));
  }
  return runs;
}

std::string describe(const Member& member, const StudySettings& settings) {
  std::string values;
  for (std::size_t d = 0; d < member.parameters.size(); ++d) {
    values +=
        fmt::format("{}{} = {:.6g}", d == 0 ? "" : ", ", settings.uncertain[d].name, member.parameters[d]);
  }
  return fmt::format("member {} ({})", member.number, values);
}

}  // namespace brink::study
