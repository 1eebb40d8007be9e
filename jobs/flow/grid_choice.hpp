// The cells and the end of a case that leaves them to Brink, and what the cells are worth.
#pragma once

#include <functional>

#include "brink/solver/simulation.hpp"
#include "jobs/flow/case_file.hpp"
#include "jobs/session.hpp"

namespace brink::jobs {

/// At this resolution, nine peaks in ten are within 10%.
inline constexpr double default_resolution = 40;

/// Throws InputError unless there is room to solve the case.
using RequireRoom = std::function<void(const Case&)>;

/// Whether it is a case whose grid has neither `cells` nor `spacing`.
bool lacks_cells(const io::Document& document);

/// The case with `grid.cells`, if it lacks them: those of the default resolution, or the most that have room.
io::Document with_cells(io::Document document, const RequireRoom& require_room);

/// Says what was chosen, if anything was, and about how long the work will take.
void announce_choices(const Case& run_case, const io::Document& as_given, const StudySettings* study,
                      Session& session);

/// `resolution`, and the `spacing_needed` for the default one. They are null without a burst or a deposit.
Tree resolution_summary(const Problem& problem);

}  // namespace brink::jobs
