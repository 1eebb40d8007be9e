// Covariates, each observation's own noise, and an ellipse of ranges.
#include "devices.hpp"
#include "errors.hpp"
#include "io/table/input_table.hpp"
#include "jobs.hpp"

namespace brink::testing {
namespace {

Job surveyed() {
  return Job::from_text(R"(observations: {file: observations.csv, inputs: [x, y], outputs: [v], noise_sd: sd}
sites: {file: sites.csv}
covariance: {model: exponential, variance: 2, range: [30, 8], angle: 35, noise_variance: 0}
trend: [x, y, elevation]
regions: {above: 3, draws: 400}
)",
                        "tests/data/reference/gstools/job.yaml");
}

std::vector<double> kriged(const Job& job, Device device = Device::cpu) {
  return job.regions({.device = device}).tables.at("regions").at("mean").numbers;
}

BRINK_TEST_ON_EACH_DEVICE(Geostatistics);

TEST_P(Geostatistics, KrigingAgreesWithGstools) {
  const Table expected =
      io::InputTable("tests/data/reference/gstools/sites.csv").select({"kriged", "variance"});
  const Columns found = surveyed().regions({.device = device()}).tables.at("regions");
  for (Index site = 0; site < expected.rows(); ++site) {
    EXPECT_NEAR(found.at("mean").numbers[site], expected.at(site, 0), 1e-10);
    EXPECT_NEAR(square(found.at("sd").numbers[site]), expected.at(site, 1), 1e-10);
  }
}

// The expected numbers maximise the restricted likelihood as written in NumPy, under SciPy's optimiser.
TEST_P(Geostatistics, AFittedEllipseAgreesWithAnIndependentFit) {
  const Tree fitted = surveyed()
                          .set("covariance={model: exponential, range: ellipse, noise_variance: 0}")
                          .regions({.device = device()})
                          .summary["covariance"];
  EXPECT_NEAR(fitted["variance"].number(), 1.24125, 0.005);
  EXPECT_NEAR(fitted["range"][0].number(), 20.3188, 0.1);
  EXPECT_NEAR(fitted["range"][1].number(), 4.0368, 0.02);
  EXPECT_NEAR(fitted["angle"].number(), 30.814, 0.1);
}

TEST(TrendLists, MeanTheSameInAnyOrderAndAsTheNamedTrends) {
  EXPECT_LT(largest_difference(kriged(surveyed().set("trend=[elevation, Y, x]")), kriged(surveyed())), 1e-10);
  EXPECT_EQ(kriged(surveyed().set("trend=[x, y]")), kriged(surveyed().set("trend=linear")));
  EXPECT_GT(largest_difference(kriged(surveyed().set("trend=[x]")), kriged(surveyed().set("trend=linear"))),
            0.01);
}

TEST(TrendLists, NeedNoChoiceOfColumnsForTheirCovariates) {
  Job job = Job::from_file("tests/data/statistics/regions/covariate.yaml");
  const std::vector<double> named = kriged(job.set("observations.noise_sd=sd"));
  EXPECT_EQ(kriged(job.set("observations={file: covariate_obs.csv, noise_sd: sd}")), named);
}

TEST(TrendLists, NameWhatIsWrong) {
  for (const auto& [setting, cause] : {std::pair("trend=[v]", "cannot explain itself"),
                                       {"trend=[variance]", "variance"},
                                       {"observations.noise_sd=elevation", "negative"},
                                       {"covariates={soil: {file: sites.csv}}", "nothing uses this"},
                                       {"covariance.range=20", "range: ellipse"}}) {
    EXPECT_THAT(error_of([&] { return surveyed().set(setting).check(); }), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace brink::testing
