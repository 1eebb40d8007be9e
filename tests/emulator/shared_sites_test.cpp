#include "emulator/shared_sites.hpp"

#include <gmock/gmock.h>

#include "dense_gp.hpp"
#include "devices.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(SharedSites);

TEST_P(SharedSites, ComeBackInOrderWhoeverSolvedThem) {
  using namespace emulator;
  const Table inputs = random_points(200, 2, 3);
  const EmulatorSettings settings = resolve(
      {.preprocess = Preprocess::none, .method = DesignMethod::nn, .size = 8, .fit = ThetaFit::none}, inputs);
  const NeighbourTree tree(inputs, settings.input_scales);
  const auto main_queue = make_queue(device());
  const auto helper_queue = make_queue(Device::cpu);
  const LocalGp main(inputs, outputs_of(inputs), tree, settings, *main_queue);
  const LocalGp helper(inputs, outputs_of(inputs), tree, settings, *helper_queue);
  for (const Index count : {0, 1, 5000}) {
    const Table sites = random_points(count, 2, 4);
    const SiteRequest request{.sites = sites.values, .wants_designs = true};
    const SiteResults shared = solve_with_helper(main, helper, request);
    const SiteResults alone = main.solve(request);
    EXPECT_EQ(shared.sites_of_helper > 0, count == 5000);
    EXPECT_EQ(shared.designs, alone.designs);
    ASSERT_EQ(shared.scale.size(), alone.scale.size());
    EXPECT_THAT(shared.mean, ::testing::Pointwise(::testing::DoubleNear(1e-9), alone.mean));
  }
}

}  // namespace
}  // namespace brink::testing
