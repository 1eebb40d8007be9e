#pragma once

namespace brink::solver {

/// A study reuses only members of this revision. tests/solver/scheme/revision_test.cpp fails if the results
/// change and this does not.
inline constexpr int solver_revision = 6;

}  // namespace brink::solver
