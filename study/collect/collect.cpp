#include "study/collect/collect.hpp"

#include <algorithm>

#include "platform/contains.hpp"
#include "platform/require.hpp"
#include "solver/domain/solid_map.hpp"
#include "solver/loads/blast_scale.hpp"
#include "study/by_solids.hpp"
#include "study/collect/level_run.hpp"

namespace brink::study {
namespace {

class NoStore final : public MemberStore {
 public:
  void save(const Member& /*member*/, const Field& /*field*/) override {}
};

using SiteMarks = std::shared_ptr<const std::vector<bool>>;

SiteMarks solid_among(const GridSites& sites, const Problem& problem) {
  const auto is_solid = std::make_shared<std::vector<bool>>(sites.count());
  if (problem.solids.empty()) return is_solid;
  const Block whole = problem.grid.whole();
  const Index layers = whole.cell(sites.cell_of(sites.count() - 1))[2] + 1;
  const auto cut = solver::cut_cells_over(problem, {.cells = {whole.cells[0], whole.cells[1], layers}});
  for (Index site = 0; site < sites.count(); ++site)
    (*is_solid)[site] = cut->owner(whole.cell(sites.cell_of(site))) != 0;
  return is_solid;
}

/// Where the design rests on the coarser grid, a member that failed there has failed.
void adopt_coarse_members(Ensemble& own, const Ensemble& halved) {
  for (Member& member : own.members) {
    const Member& coarse = halved.members[member.number];
    if (member.is_coarse) member = coarse;
    if (member.validates || coarse.failure.empty() || (!member.is_coarse && !member.failure.empty()))
      continue;
    member.failure = "on cells twice as large, " + coarse.failure;
    own.fields[member.number].clear();
  }
}

class Collector {
 public:
  Collector(const ProblemFamily& family, const StudySettings& settings, const Wanted& wanted,
            const Execution& execution)
      : family_(&family),
        settings_(&settings),
        wanted_(&wanted),
        execution_(&execution),
        planned_(plan_ensemble(settings)) {}

  Collection collect() {
    execution_->ranks.together([&] { survey_members(); });
    for (const auto& [name, quantity] : wanted_->fields) {
      if (const solver::LoadRange usual = solver::usual_range(first_, quantity); usual.high > 1)
        found_.loads.emplace(name, RecoveredLoad{quantity, usual, solver::recovery_resolution(first_)});
    }
    found_.levels.resize(level_count(*settings_));
    for (int level = 0; level < std::ssize(found_.levels); ++level) run(level);
    if (!planned_.is_mixed()) return std::move(found_);
    Level& own = found_.levels[0];
    for (const auto& [name, halved] : found_.levels[1].fields)
      adopt_coarse_members(own.fields.at(name), halved);
    if (const auto clipped = own.fields.find(clipped_share); clipped != own.fields.end())
      adopt_coarse_members(clipped->second, found_.levels[1].fields.begin()->second);
    if (wanted_->summarise) adopt_coarse_members(own.numbers, found_.levels[1].numbers);
    return std::move(found_);
  }

 private:
  /// All problems are tried first, so that a bad one is refused before any time is spent.
  void survey_members() {
    BySolids<SiteMarks> solid_sites;
    for (const Member& member : planned_.members) {
      for_member(member, *settings_, [&] {
        Problem problem = (*family_)(member.parameters);
        problem.wanted.clear();
        for (const auto& field : wanted_->fields) problem.wanted.push_back(field.second);
        validate(problem);
        if (member.number == 0) {
          first_ = problem;
          require(settings_->sites.empty() || settings_->sites.back() < problem.grid.size(),
                  "a site lies outside the grid");
          planned_.sites = GridSites::of(problem.grid, settings_->sites);
        }
        require(problem.grid == first_.grid, "the grid must not depend on an uncertain parameter");
        has_solids_ = has_solids_ || !problem.solids.empty();
        if (planned_.is_mixed() && !member.validates && !wanted_->fields.empty())
          planned_.solid_sites.push_back(
              solid_sites.result(problem.solids, [&] { return solid_among(planned_.sites, problem); }));
      });
    }
  }

  [[nodiscard]] Problem problem_on(int level, const Member& member) const {
    Problem problem = coarsened((*family_)(member.parameters), level);
    if (level == 0) return problem;
    // With its longer steps, a coarser grid would get past the time at which max_steps stops the member.
    const Level& own = found_.levels[0];
    const Ensemble& ran =
        wanted_->fields.empty() ? own.numbers : own.fields.at(wanted_->fields.front().first);
    problem.time.end = ran.members[member.number].stopped_at.value_or(problem.time.end);
    if (member.is_coarse && problem.time.max_steps != TimeSettings().max_steps)
      problem.time.max_steps = (problem.time.max_steps + 1) / 2;
    return problem;
  }

  void run(int level) {
    const Problem problem = coarsened(first_, level);
    const GridSites sites = level == 0 ? planned_.sites : planned_.sites.beneath(problem.grid);
    LevelRun run{.level = level,
                 .problem_of = [&](const Member& member) { return problem_on(level, member); },
                 .summarise = wanted_->summarise,
                 .has_solids = has_solids_};
    const auto add = [&](Harvest::Kind kind, Quantity quantity, MemberStore* store, Ensemble& ensemble) {
      ensemble = planned_;
      ensemble.sites = sites;
      run.harvests.push_back({kind, quantity, store != nullptr ? store : &nowhere_, &ensemble});
    };
    Level& own = found_.levels[level];
    for (const auto& [name, quantity] : wanted_->fields)
      add(Harvest::Kind::field, quantity, wanted_->store_for(name, level), own.fields[name]);
    if (level == 0 && further_fields(first_, first_.wanted) > 0) {
      // It is stored even without grid error, so that adding that runs no member again.
      MemberStore* const store = wanted_->store_for(clipped_share, level);
      if (settings_->grid_error || store != nullptr)
        add(Harvest::Kind::clipping, {}, store, own.fields[clipped_share]);
    }
    if (wanted_->summarise && level <= 1)
      add(Harvest::Kind::numbers, {}, wanted_->store_for(Wanted::numbers, level), own.numbers);
    if (run.harvests.empty()) return;
    // A coarser grid is shared only if it still has too many cells for one rank.
    const int size = wanted_->ranks_per_member;
    if (problem.grid.size() * size > first_.grid.size()) run.ranks_per_member = size;
    run_level(run, *settings_, *execution_);
  }

  const ProblemFamily* family_;
  const StudySettings* settings_;
  const Wanted* wanted_;
  const Execution* execution_;
  Ensemble planned_;
  Problem first_;
  bool has_solids_ = false;
  NoStore nowhere_;
  Collection found_;
};

}  // namespace

Index further_fields(const Problem& problem, std::span<const Quantity> quantities) {
  return contains(quantities, Quantity::peak_overpressure) && solver::is_blast(problem) ? 1 : 0;
}

Collection collect(const ProblemFamily& family, const StudySettings& settings, const Wanted& wanted,
                   const Execution& execution) {
  return Collector(family, settings, wanted, execution).collect();
}

}  // namespace brink::study
