// Surveys as they are made: on lines, in stages, with names and with detection limits.
#include "devices.hpp"
#include "errors.hpp"
#include "io/decoding.hpp"
#include "jobs.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Not;

BRINK_TEST_ON_EACH_DEVICE(Surveys);

/// A hill with ripples and a crater.
Job survey_of_hill(const Scratch& folder) {
  save(Job::from_text(R"yaml(grid: {cells: [36, 30], lower: [0, 0], upper: [1.2, 1]}
boundaries: wall
initial:
  rho: 1 + 2*exp(-6*((x - 0.5)^2 + (y - 0.5)^2)) - 0.6*exp(-150*((x - 0.45)^2 + (y - 0.55)^2)) + 0.08*sin(17*x + 3*y)*sin(13*y)
  p: 1
time: {end: 0}
)yaml")
           .run({.device = Device::cpu}),
       folder / "hill");
  return Job::from_text(
      "observations: {file: hill/final.h5, variable: rho, sample: 70, replicates: 16}\nregions: {above: 2, "
      "draws: 1000}",
      folder / "job.yaml");
}

TEST_P(Surveys, FurtherReadingsFromNextBeatAsManyAtRandom) {
  const Scratch folder;
  const auto measure = [&](const char* setting) {
    return survey_of_hill(folder).set(setting).coverage({.device = device()}).summary["coverage"][0];
  };
  const Tree chosen = measure("regions.next=30");
  EXPECT_LT(chosen["band"].number(), 0.9 * measure("observations.sample=100")["band"].number());
  EXPECT_GT(std::min(chosen["inner"].number(), chosen["outer"].number()), 0.8);
}

TEST_P(Surveys, NextListsUndecidedSitesThatLieApart) {
  const Scratch folder;
  const JobResult result = survey_of_hill(folder).set("regions.next=8").regions({.device = device()});
  const Columns& next = result.tables.at("next");
  ASSERT_THAT(next.at("order").numbers, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
  const std::vector<double>& x = next.at("x").numbers;
  const std::vector<double>& y = next.at("y").numbers;
  for (std::size_t n = 0; n < x.size(); ++n) {
    const auto cell = static_cast<Index>(30 * x[n]) + 36 * static_cast<Index>(30 * y[n]);
    EXPECT_EQ(result.fields.at("outer").values[cell] - result.fields.at("inner").values[cell], 1);
    for (std::size_t k = 0; k < n; ++k) EXPECT_GT(std::hypot(x[n] - x[k], y[n] - y[k]), 0.06);
  }
  save(result, folder / "out");
  EXPECT_THAT(io::read_text(folder / "out/next.csv"),
              ::testing::StartsWith("x,y,order,mean,sd,probability\n"));
  EXPECT_THAT(to_html(result), HasSubstr("measure next"));
}

TEST(SurveysOnLinesOrInClusters, HoldAndVoidTheBoundThatNeedsNoModel) {
  const Scratch folder;
  EXPECT_LT(survey_of_hill(folder).regions().summary["checks"]["misplaced"]["bound"].number(), 0.2);
  for (const char* const layout : {"observations.lines=3", "observations.clusters=5"}) {
    const Job job = survey_of_hill(folder).set(layout);
    const JobResult result = job.regions();
    EXPECT_TRUE(result.summary["checks"]["misplaced"]["bound"].is_null()) << layout;
    EXPECT_THAT(to_html(result), HasSubstr("gives no bound"));
    const Tree held = job.coverage().summary["coverage"][0];
    EXPECT_GT(std::min(held["inner"].number(), held["outer"].number()), 0.8) << layout;
  }
}

TEST_P(Surveys, AWideBandComesWithWhatOnePercentWouldGive) {
  const Scratch folder;
  const Job job = survey_of_hill(folder).set("observations.sample=35");
  const JobResult strict = job.regions({.device = device()});
  const JobResult allowing = Job(job).set("regions.allow_wrong=0.01").regions({.device = device()});
  for (const char* const key : {"inner_cells", "outer_cells"})
    EXPECT_NEAR(strict.summary["with_allowance"][key].number(), allowing.summary[key].number(), 10);
  const auto band_of = [](const JobResult& result) {
    return result.summary["outer_cells"].number() - result.summary["inner_cells"].number();
  };
  EXPECT_LT(band_of(allowing), 0.85 * band_of(strict));
  EXPECT_THAT(to_html(strict), AllOf(HasSubstr("allow_wrong: 0.01"), Not(HasSubstr("but for up to"))));
  EXPECT_THAT(to_html(allowing), HasSubstr("but for up to 1% of all sites"));
  EXPECT_THAT(error_of([&] { return Job(job).set("regions.allow_wrong=1").regions(); }),
              HasSubstr("0.01 for 1%"));
}

TEST(ATrend, MakesNoSiteSureFarBeyondTheSurvey) {
  // The readings rise to the east, but all stay far below the limit.
  Table readings = random_points(80, 3, 4);
  readings.names = {"x", "y", "zinc"};
  for (Index row = 0; row < readings.rows(); ++row)
    readings.at(row, 2) = 10 * readings.at(row, 0) + readings.at(row, 2);
  Job job = Job::from_text(R"(observations: {file: readings}
sites: {cells: [40, 10], lower: [0, 0], upper: [4, 1]}
regions: {above: 20, draws: 1000})");
  job.attach("readings", readings);
  EXPECT_EQ(job.regions().summary["inner_cells"], 0);
  EXPECT_GT(Job(job).set("regions.errors=gaussian").regions().summary["inner_cells"].number(), 100);

  const std::vector<double> near = job.set("sites.within=0.3").regions().tables.at("regions").at("x").numbers;
  EXPECT_GT(near.size(), 100);
  EXPECT_LT(std::ranges::max(near), 1.3);
}

Job along_a_line(const Scratch& folder, const std::string& table) {
  folder.write("readings.csv", table);
  return Job::from_text(R"(observations: {file: readings.csv}
sites: {cells: [4], lower: [0], upper: [4]}
covariance: {model: exponential, variance: 4, range: 2, noise_variance: 0}
trend: constant
regions: {above: 5}
)",
                        folder / "job.yaml");
}

TEST(DetectionLimits, AreReadAsPeopleWriteThem) {
  const Scratch folder;
  const auto mean_from = [&](const std::string& table) {
    return along_a_line(folder, table).regions().fields.at("mean").values;
  };
  const std::vector<double> plain = mean_from("x,zinc\n0.5,<4.5\n1.5,6\n2.5,7\n3.5,>9\n");
  EXPECT_LT(plain[0], 4);
  EXPECT_GT(plain[3], 9.5);
  EXPECT_EQ(mean_from("x;zinc\r\n0,5;< 4,5\r\n1,5;6\r\n2,5;7\r\n3,5;≥9\r\n"), plain);
  EXPECT_EQ(mean_from("x,zinc\n0.5,\"<=4.5\"\n1.5,6\n1.5,<4.5\n2.5,7\n3.5,>9\n"), plain);
  EXPECT_THAT(error_of([&] { return mean_from("x,zinc\n1.5,6\n0.5,ND\n2.5,7\n"); }), HasSubstr("as <5"));
  EXPECT_THAT(error_of([&] { return mean_from("x,zinc\n1.5,6\n<1,3\n2.5,7\n"); }),
              HasSubstr("readings.csv:3: '<1' in column 'x' is a bound"));
}

TEST(Readings, AreMappedByTheirSideOfTheLimit) {
  const Scratch folder;
  const auto sides_in = [&](const std::string& rows, const std::string& limit) {
    const std::string report =
        to_html(along_a_line(folder, "x,zinc\n" + rows).set("regions=" + limit).regions());
    std::string sides;
    for (const char* const side : {"past the limit", "short of the limit", "leaves it open"})
      sides += report.find(std::string(side) + "</text>") == std::string::npos ? '-' : side[0];
    return sides;
  };
  EXPECT_EQ(sides_in("0.5,5\n1.5,6\n2.5,>5\n", "{above: 5}"), "p--");
  EXPECT_EQ(sides_in("0.5,4\n1.5,3\n2.5,<5\n", "{above: 5}"), "-s-");
  EXPECT_EQ(sides_in("0.5,4\n1.5,3\n2.5,<5\n", "{below: 5}"), "p--");
  EXPECT_EQ(sides_in("0.5,6\n1.5,7\n2.5,<6\n", "{above: 5}"), "p-l");
  EXPECT_EQ(sides_in("0.5,6\n1.5,7\n2.5,>4\n", "{below: 5}"), "-sl");
}

TEST(Allowances, StandBesideEachPromise) {
  const std::string report = to_html(on_wells(regions_of_wells).set("regions.allow_wrong=0.05").regions());
  EXPECT_THAT(report, AllOf(HasSubstr("every site of the inner region, but for up to 5% of all"),
                            HasSubstr("outside the outer region, but for as many")));
}

TEST(Readings, MayHaveNamesWithoutAWarning) {
  const Scratch folder;
  const auto warnings_with = [&](const std::string& title) {
    return along_a_line(folder, title + ",x,zinc\nS-1,0,4\nS-2,1.5,6\nS-3,3,5\n").check().warnings;
  };
  EXPECT_THAT(warnings_with("Sample"), ::testing::IsEmpty());
  EXPECT_THAT(warnings_with("depth"), ElementsAre(HasSubstr("left out 'depth'")));
}

TEST(FurtherReadings, ComeWithDegreesOnAMap) {
  const Scratch folder;
  folder.write("readings.csv", "x,y,zinc\n499000,0,4\n501000,0,6\n500000,2000,5\n");
  folder.write("places.csv", "x,y\n500000,0\n");
  const JobResult result = Job::from_text(R"(observations: {file: readings.csv, crs: EPSG:32631}
sites: {file: places.csv}
covariance: {model: exponential, variance: 4, range: 500, noise_variance: 0}
regions: {above: 5, next: 1})",
                                          folder / "job.yaml")
                               .regions();
  // There the equator meets the middle of UTM's zone 31.
  EXPECT_NEAR(result.tables.at("next").at("longitude").numbers.at(0), 3, 1e-9);
  EXPECT_NEAR(result.tables.at("next").at("latitude").numbers.at(0), 0, 1e-9);
}

TEST(SitesNames, ReachTheResultsAsText) {
  const Scratch folder;
  folder.write("places.csv", "id,x,well\n007,0.5,=A1\n008,9,far\n009,2,\"by the gate, north\"\n");
  const JobResult result = along_a_line(folder, "x,zinc\n0,4\n1.5,6\n3,5\n")
                               .set("sites={file: places.csv, where: x < 5}")
                               .set("regions.next=2")
                               .regions();
  EXPECT_THAT(result.tables.at("regions").at("id").text, ElementsAre("007", "009"));
  EXPECT_THAT(result.tables.at("next").at("well").text,
              ::testing::UnorderedElementsAre("=A1", "by the gate, north"));
  save(result, folder / "out");
  EXPECT_THAT(io::read_text(folder / "out/regions.csv"),
              AllOf(HasSubstr(",'=A1,007\n"), HasSubstr(R"(,"by the gate, north",009)")));
}

}  // namespace
}  // namespace brink::testing
