// What passes from collecting a study's members to analysing them.
#pragma once

#include <string>
#include <vector>

#include "brink/study.hpp"

namespace brink::study {

/// A study's members, wherever their fields came from.
struct Ensemble {
  Grid grid;
  std::vector<Member> members;
  Table points;                             ///< each member's, in ParameterSpace's coordinates
  std::vector<std::vector<double>> fields;  ///< each member's; empty until it is collected, or if it failed
};

/// The same members on cells twice as large, and the first few on cells four times as large.
struct CoarserEnsembles {
  Ensemble halved;
  Ensemble quartered;
};

/// The design and then the validation runs, with no grid and no field yet. A coarser grid needs only the
/// design, and the coarsest only a few of its members.
Ensemble plan_ensemble(const StudySettings& settings, int halvings = 0);

/// The fewest members that an emulator can be trained on.
Index fewest_runs(const StudySettings& settings);

/// "member 3 (x0 = 0.25, energy = 31)", for messages.
std::string describe(const Member& member, const StudySettings& settings);

}  // namespace brink::study
