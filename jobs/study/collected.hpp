// A study's members, from the solver or from another simulator's files, before any limit is applied.
#pragma once

#include <array>
#include <map>
#include <string>

#include "jobs/commands.hpp"
#include "jobs/flow/case_file.hpp"
#include "study/ensemble.hpp"

namespace brink::jobs {

struct Collected {
  StudyPlan plan;
  Case site;    ///< The nominal case. Of another simulator's, only the grid is known.
  Sites cells;  ///< all of them, the solid ones too
  /// Each field by its name: on the case's grid, and with grid error on the two coarser ones.
  std::array<std::map<std::string, study::Ensemble>, 3> fields;
  study::Ensemble scalars;         ///< with an entry for each of the plan's
  study::Ensemble coarse_scalars;  ///< on cells twice as large, with grid error
  /// For each scalar of a case, the factors to the ends of its range, if it has one.
  std::vector<std::optional<solver::LoadRange>> scalar_ranges;
  double seconds = 0;
  bool is_of_table = false;
};

/// For memory_needed: what a job holds besides one analysis counts as further validation runs.
StudySettings settings_for_room(const Case& site, const StudyPlan& plan);

/// Throws InputError unless the host has room for the case's study, and the device for a member.
void require_room_for_study(const Case& site, const Session& session);

/// The document, which the job reads, is the input's with its cells. Collective.
Collected collect_from_case(const Input& input, const io::Document& document, io::JobReader& job,
                            Session& session);

/// Fails unless `study.members` has only the keys that it may.
void allow_member_keys(io::JobReader& job);

/// What a study of another simulator's runs holds on the host: each field, and three copies of one.
double bytes_for_table(const StudyPlan& plan, Index cells);

/// Every rank reads all files.
Collected collect_from_table(const Attachments& attachments, io::JobReader& job, Session& session);

}  // namespace brink::jobs
