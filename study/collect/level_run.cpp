#include "study/collect/level_run.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "platform/mpi/messages.hpp"
#include "study/collect/side_by_side.hpp"
#include "study/levels.hpp"
#include "study/room.hpp"

namespace brink::study {
namespace {

constexpr Index no_twin = -1;

bool fits(const Field& stored, const Harvest& harvest, bool has_solids) {
  const auto is_sound = [&](double value) {
    return std::isfinite(value) || (std::isnan(value) && has_solids);
  };
  return harvest.kind == Harvest::Kind::numbers ||
         (stored.grid == harvest.stored_grid(harvest.ensemble->sites.count()) &&
          std::ranges::all_of(stored.values, is_sound));
}

void forget_outcome(Member& member) {
  member = {.number = member.number,
            .validates = member.validates,
            .parameters = member.parameters,
            .is_coarse = member.is_coarse};
}

bool take_from_store(Harvest& harvest, Index number, bool has_solids) {
  Member& member = harvest.ensemble->members[number];
  std::optional<Field> stored = harvest.store->load(member);
  if (!stored || (member.failure.empty() && !fits(*stored, harvest, has_solids))) {
    forget_outcome(member);
    return false;
  }
  member.was_reused = true;
  harvest.ensemble->fields[number] = std::move(stored->values);
  return true;
}

/// For each member of a level, the first that has the same inputs. With only choices and samples, many do.
std::vector<Index> first_twins(const std::vector<Member>& members, int level, const StudySettings& settings) {
  std::map<std::vector<double>, Index> firsts;
  std::vector<Index> twins(members.size(), no_twin);
  for (const Member& member : members) {
    if (runs_on(level, member, settings))
      twins[member.number] = firsts.try_emplace(member.parameters, member.number).first->second;
  }
  return twins;
}

void copy_twin(Ensemble& ensemble, Index number, Index twin) {
  Member& member = ensemble.members[number];
  const Member own = std::exchange(member, ensemble.members[twin]);
  member.number = number;
  member.validates = own.validates;
  member.is_coarse = own.is_coarse;
  member.was_reused = true;
  member.steps = 0;
  ensemble.fields[number] = ensemble.fields[twin];
}

/// How a run ended, in a form of which the largest over the ranks is that of the one that knows.
struct Outcome {
  double was_reused;
  double steps;
  double stopped_at;
  double rose_from;
  double rose_to;
};

/// Gives every rank what the member's own rank found. The others have nothing to add.
void share(const Communicator& ranks, Member& member, std::vector<double>& field) {
  if (ranks.size() == 1) return;
  field = ranks.concatenate(field);
  member.failure = concatenate_text(member.failure, ranks);
  auto values = std::bit_cast<std::array<double, sizeof(Outcome) / sizeof(double)>>(
      Outcome{.was_reused = member.was_reused ? 1.0 : 0.0,
              .steps = static_cast<double>(member.steps),
              .stopped_at = member.stopped_at.value_or(-1),
              .rose_from = member.rose_from,
              .rose_to = member.rose_to});
  ranks.max(values);
  const auto outcome = std::bit_cast<Outcome>(values);
  member.was_reused = outcome.was_reused > 0;
  member.steps = static_cast<Index>(outcome.steps);
  if (outcome.stopped_at >= 0) member.stopped_at = outcome.stopped_at;
  member.rose_from = outcome.rose_from;
  member.rose_to = outcome.rose_to;
}

/// The members that some ranks run together, or that one runs alone. The first of them keeps the results.
class GroupRun {
 public:
  GroupRun(LevelRun& run, const StudySettings& settings, const Execution& execution, Communicator group)
      : run_(&run), settings_(&settings), execution_(&execution), group_(std::move(group)) {}

  void take_from_stores(std::span<const Index> numbers) {
    std::vector<double> is_missing;
    group_.on_root([&] {
      for (const Index number : numbers) {
        for (Harvest& harvest : run_->harvests)
          is_missing.push_back(take_from_store(harvest, number, run_->has_solids) ? 0 : 1);
      }
    });
    is_missing = from_root(is_missing, group_);
    auto next = is_missing.begin();
    for (const Index number : numbers) {
      Missing missing{.number = number};
      for (Harvest& harvest : run_->harvests) {
        if (*next++ != 0) missing.harvests.push_back(&harvest);
      }
      if (!missing.harvests.empty()) missing_.push_back(std::move(missing));
    }
  }

  void solve_the_rest() {
    if (missing_.empty()) return;
    const int at_once =
        group_.size() > 1 ? 1 : members_at_once(run_->problem_of(member_of(missing_.front())), *execution_);
    side_by_side(std::ssize(missing_), at_once, execution_->device, [&](Index n) { solve(missing_[n]); });
  }

 private:
  /// A member, with the harvests that lack it.
  struct Missing {
    Index number;
    std::vector<Harvest*> harvests;
  };

  static const Member& member_of(const Missing& missing) {
    return missing.harvests.front()->ensemble->members[missing.number];
  }

  void report() const {
    constexpr std::array tasks{"running members", "running coarser members", "running the coarsest members"};
    execution_->report(tasks.at(run_->level),
                       static_cast<double>(done_) / static_cast<double>(missing_.size()));
  }

  void solve(const Missing& missing) {
    Execution own{.device = execution_->device, .ranks = group_};
    // A member reports while it runs, so that a long one can be cancelled. Ranks could not all leave it.
    if (group_.size() == 1) {
      own.on_progress = [&](std::string_view /*task*/, double /*fraction*/) {
        if (const std::unique_lock lock(one_at_a_time_, std::try_to_lock); lock) report();
      };
    }
    std::vector<Field> fields;
    for_member(member_of(missing), *settings_, [&] {
      Problem problem;
      group_.together([&] {
        const std::scoped_lock lock(one_at_a_time_);
        problem = run_->problem_of(member_of(missing));
      });
      fields = solve_member(std::move(problem), run_->level, missing.number, missing.harvests,
                            run_->summarise, own);
    });
    const std::scoped_lock lock(one_at_a_time_);
    group_.together([&] {
      for (std::size_t n = 0; n < fields.size(); ++n) keep(*missing.harvests[n], missing.number, fields[n]);
      ++done_;
      report();
    });
  }

  void keep(Harvest& harvest, Index number, Field& field) const {
    Member& member = harvest.ensemble->members[number];
    if (!group_.is_root()) {
      forget_outcome(member);
      return;
    }
    harvest.store->save(member, field);
    harvest.ensemble->fields[number] = std::move(field.values);
  }

  LevelRun* run_;
  const StudySettings* settings_;
  const Execution* execution_;
  Communicator group_;
  std::vector<Missing> missing_;
  std::mutex one_at_a_time_;
  Index done_ = 0;
};

}  // namespace

void run_level(LevelRun& run, const StudySettings& settings, const Execution& execution) {
  const Communicator& ranks = execution.ranks;
  const int own_turn = ranks.rank() / run.ranks_per_member;
  const std::vector<Index> twins = first_twins(run.harvests.front().ensemble->members, run.level, settings);
  std::vector<Index> own_members;
  for (Index number = 0, turn = 0; number < std::ssize(twins); ++number) {
    if (twins[number] == number && turn++ % (ranks.size() / run.ranks_per_member) == own_turn)
      own_members.push_back(number);
  }
  GroupRun group(run, settings, execution, own_group(ranks, run.ranks_per_member));
  ranks.together([&] {
    group.take_from_stores(own_members);
    group.solve_the_rest();
  });
  for (const Harvest& harvest : run.harvests) {
    Ensemble& ensemble = *harvest.ensemble;
    for (Index number = 0; number < std::ssize(twins); ++number) {
      if (twins[number] == number) {
        share(ranks, ensemble.members[number], ensemble.fields[number]);
      } else if (twins[number] != no_twin) {
        copy_twin(ensemble, number, twins[number]);
      }
    }
  }
}

}  // namespace brink::study
