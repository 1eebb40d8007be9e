// Skipping changes no result, so only a cell that is spoilt behind the solver's back can show it.
#include "devices.hpp"
#include "flows.hpp"
#include "solver/start/initial_state.hpp"
#include "solver/stepping/stepper.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(QuietTiles);

/// Whether a few steps leave alone a heap of gas that appears at the far end of a long box.
bool overlook_a_heap(Problem problem, StatePrecision state, const Execution& execution) {
  problem = in_state(problem, state);
  problem.scheme.precision = chosen_precision(problem.scheme, execution);
  const solver::Domain domain(problem, execution);
  const solver::Layout& layout = domain.layout();
  std::array<solver::NumberBuffer, solver::States::copies> buffers;
  std::array<solver::Numbers, solver::States::copies> copies;
  for (int n = 0; n < solver::States::copies; ++n) {
    buffers[n] = solver::NumberBuffer(domain.queue(), layout.variables() * layout.size, layout.is_single);
    copies[n] = buffers[n].data();
  }
  solver::StateLoader(domain, copies[3].as<double>())
      .load_state(problem.initial, 0, "the initial", copies[0]);
  solver::Memories memories(domain);
  solver::Stepper stepper(domain, memories, copies, execution);
  stepper.start({});

  const Block heap{.offset = {problem.grid.cells[0] - 20, 10, problem.grid.cells[2] / 2}};
  const solver::Numbers energy = copies[0] + layout.energy() * layout.size;
  domain.write(heap, std::array{3.0}, energy);
  stepper.advance(HUGE_VAL, 4);
  return domain.read(heap, energy).front() == 3;
}

TEST_P(QuietTiles, AreSkippedUnlessAWaveOrASourceIsNear) {
  for (const Index3& cells : {Index3{600, 24, 1}, Index3{300, 20, 20}}) {
    for (const StatePrecision state : {StatePrecision::fp64, StatePrecision::fp32}) {
      SCOPED_TRACE(::testing::Message() << cells[2] << " layers, state " << static_cast<int>(state));
      Problem problem = with_preset(blast(cells[2] > 1 ? 3 : 2, cells, BoundaryKind::wall));
      problem.initial = {.rho = constant(1),
                         .p = pointwise([](const Point& at) { return at[0] < 0.05 ? 2 : 1; })};
      EXPECT_TRUE(overlook_a_heap(problem, state, execution()));
      problem.sources.rates[4] = pointwise([](const Point& at) { return at[0] < 0.1 ? 1 : 0; });
      EXPECT_TRUE(overlook_a_heap(problem, state, execution()));
      problem.sources.rates[4] = constant(1e-300);
      EXPECT_FALSE(overlook_a_heap(problem, state, execution()));
    }
  }
}

}  // namespace
}  // namespace brink::testing
