#pragma once

#include <fmt/format.h>

#include "brink/solids.hpp"
#include "errors.hpp"
#include "geometry/solid_cells.hpp"
#include "jobs/flow/site/solids_block.hpp"
#include "scratch.hpp"

namespace brink::testing {

/// Reads a case's `solids`, with any other keys after them, from a scratch folder.
class SolidsReading : public ::testing::Test {
 protected:
  jobs::CaseSolids read(const std::string& solids, const std::string& rest = "") {
    io::JobReader job(io::Document::parse("solids: {" + solids + "}\n" + rest, scratch / "case.yaml"));
    jobs::CaseSolids result = jobs::read_solids(job, grid);
    resolved = job.resolved();
    return result;
  }

  Index cells(const std::string& solids, const std::string& rest = "") {
    return grid.size() -
           std::ranges::count(geometry::owners_of(grid, read(solids, rest).solids, grid.whole()), 0);
  }

  std::string refusal(const std::string& solids, const std::string& rest = "") {
    return error_of([&] { return read(solids, rest); });
  }

  Scratch scratch;
  Grid grid{3, {20, 20, 10}, {0, 0, 0}, {20, 20, 10}};
  Tree resolved;
};

}  // namespace brink::testing
