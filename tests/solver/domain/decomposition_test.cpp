#include "solver/domain/decomposition.hpp"

#include "errors.hpp"
#include "flows.hpp"

namespace brink::testing {
namespace {

using solver::subdomain_of;

TEST(Decomposition, CoresAndRimsCoverEachCellOnceAndOnlyRimsReachOtherRanks) {
  for (const BoundaryKind kind : {BoundaryKind::periodic, BoundaryKind::wall}) {
    const Problem problem = blast(3, {41, 37, 19}, kind, {.order = 9});
    for (const int ranks : {1, 2, 3, 5, 8, 12, 27}) {
      std::vector<int> covered(problem.grid.size());
      for (int rank = 0; rank < ranks; ++rank) {
        const solver::Subdomain subdomain = subdomain_of(problem, ranks, rank);
        auto [core, all] = solver::core_and_rim_of(subdomain);
        all.insert(all.end(), core.begin(), core.end());
        for (const Block& region : all) {
          for (Index n = 0; n < region.size(); ++n)
            ++covered.at(problem.grid.whole().number(subdomain.in_grid(region.cell(n))));
        }
        for (int side = 0; side < 6; ++side) {
          if (subdomain.neighbours[side] == solver::no_neighbour) continue;
          EXPECT_EQ(subdomain_of(problem, ranks, subdomain.neighbours[side]).neighbours[side ^ 1], rank);
          EXPECT_TRUE(core.empty() || core[0].overlap(subdomain.layout.within(side)).size() == 0);
        }
      }
      EXPECT_EQ(std::ranges::count(covered, 1), problem.grid.size()) << ranks << " ranks";
    }
  }
}

TEST(Decomposition, CutsAsLittleAsItCanButNeverThinnerThanTheHalo) {
  const auto block = [](const Index3& cells, int order, int ranks) {
    return subdomain_of(blast(3, cells, BoundaryKind::wall, {.order = order}), ranks, 0).block.cells;
  };
  EXPECT_EQ(block({32, 32, 32}, 5, 8), (Index3{16, 16, 16}));
  EXPECT_EQ(block({400, 32, 32}, 5, 4), (Index3{100, 32, 32}));
  EXPECT_EQ(block({18, 9, 1}, 5, 6), (Index3{6, 4, 1}));
  EXPECT_EQ(block({30, 9, 1}, 9, 6), (Index3{5, 9, 1}));
  EXPECT_THAT(error_of([&] { return block({12, 9, 1}, 9, 4); }),
              AllOf(HasSubstr("at least 5 cells thick"), HasSubstr("use 2 ranks")));
}

TEST(Decomposition, SharesOutTheMemory) {
  const Problem problem = blast(3, {512, 512, 512}, BoundaryKind::periodic);
  EXPECT_NEAR(memory_needed(problem, 8) / memory_needed(problem), 1.0 / 8, 0.01);
}

}  // namespace
}  // namespace brink::testing
