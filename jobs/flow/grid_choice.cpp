#include "jobs/flow/grid_choice.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <span>

#include "jobs/flow/case_grid.hpp"
#include "jobs/flow/time_estimate.hpp"
#include "platform/describe_duration.hpp"
#include "solver/loads/blast_scale.hpp"
#include "solver/problem.hpp"

namespace brink::jobs {
namespace {

/// Along the longest axis, for a burst whose length exceeds the site.
constexpr double fewest_cells = 32;
/// Writing results takes memory too.
constexpr double spare_share = 0.25;

std::vector<Index> cells_of(const Grid& grid) {
  return {grid.cells.begin(), grid.cells.begin() + grid.dimensions};
}

bool has_room(Case trial, double spacing, const RequireRoom& require_room) {
  Grid& grid = trial.problem.grid;
  const double finer = spacing / std::pow(1 + spare_share, 1.0 / grid.dimensions);
  if (cell_count(grid, finer) > most_cells) return false;
  grid = with_spacing(grid, finer);
  try {
    require_room(trial);
  } catch (const InputError&) {
    return false;
  }
  return true;
}

}  // namespace

bool lacks_cells(const io::Document& document) {
  const io::YamlNode* const grid = document.root.find("grid");
  const io::YamlNode* const study = document.root.find("study");
  if (study != nullptr && study->find("members") != nullptr) return false;  // they come from files
  return grid != nullptr && grid->find("cells") == nullptr && grid->find("spacing") == nullptr;
}

io::Document with_cells(io::Document document, const RequireRoom& require_room) {
  document.memo = std::make_shared<io::Memo>();
  if (!lacks_cells(document)) return document;
  io::JobReader job(document);
  const Case trial = read_case(job);
  const Grid& grid = trial.problem.grid;
  const double coarsest = longest_side(grid) / fewest_cells;
  const auto shortest = solver::shortest_blast(trial.problem);
  double spacing = std::min(shortest ? shortest->length / default_resolution : HUGE_VAL, coarsest);
  // In fixed steps, so that the memory which happens to be free seldom changes the answer.
  while (spacing < coarsest && !has_room(trial, spacing, require_room)) spacing *= 1.1;
  document.set("grid.cells", cells_of(with_spacing(grid, spacing)));
  return document;
}

void announce_choices(const Case& run_case, const io::Document& as_given, const StudySettings* study,
                      Session& session) {
  const Problem& problem = run_case.problem;
  const bool chose_cells = lacks_cells(as_given);
  if (!chose_cells && !problem.time.stops_once_settled) return;
  const double resolution = resolution_of(problem).value_or(default_resolution);
  io::Words sentences;
  if (chose_cells) {
    sentences.push_back(fmt::format(
        "Chose {} cells of width {:.3g}, which is a resolution of {:.0f}{}.",
        fmt::join(cells_of(problem.grid), " x "), solver::largest_spacing(problem.grid), resolution,
        resolution < 0.99 * default_resolution ? ", the finest that fits in memory" : ""));
  }
  if (problem.time.stops_once_settled)
    sentences.push_back(fmt::format("{} until no load can still rise, at about time {:.2g}.",
                                    study != nullptr ? "Each member goes on" : "The run goes on",
                                    solver::settling_of(problem).likely_end));
  std::optional<TimeEstimate> estimate;
  if (chose_cells)
    session.ranks().on_root(
        [&] { estimate = estimate_time(run_case, study, session.execution().device, TrialLength::brief); });
  if (estimate) {
    const double seconds = estimate->study_seconds.value_or(estimate->run_seconds);
    sentences.push_back(
        fmt::format("That takes roughly {}.", describe_duration(seconds / session.ranks().size())));
  }
  session.note(fmt::format("{}", fmt::join(sentences, " ")));
}

Tree resolution_summary(const Problem& problem) {
  const std::optional<double> resolution = resolution_of(problem);
  if (!resolution) return {{"resolution", Tree()}, {"spacing_needed", Tree()}};
  return {{"resolution", *resolution},
          {"spacing_needed", solver::largest_spacing(problem.grid) * *resolution / default_resolution}};
}

}  // namespace brink::jobs
