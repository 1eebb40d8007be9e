// A study's verdicts on buildings, and comparisons.
#include "devices.hpp"
#include "errors.hpp"
#include "io/decoding.hpp"
#include "sites.hpp"

namespace brink::testing {
namespace {

using ::testing::ElementsAre;

BRINK_TEST_ON_EACH_DEVICE(BuildingChances);

// Nothing moves. The density is 10 + b + a·(y − 4)/4 − x/2 + z/4, with a and b each even from −1 to 1. The
// highest on a shed is beside its upper western corners.
Job still_air() {
  return Job::from_text(R"(parameters: {a: 0, b: 0, with_c: 1}
grid: {cells: [16, 8, 4], lower: [0, 0, 0], upper: [16, 8, 4]}
boundaries: wall
solids:
  west: {box: {lower: [1, 3, 0], upper: [2, 5, 2]}}
  long: {box: {lower: [7, 0, 0], upper: [8, 8, 3]}}
  east: {box: {lower: [14, 3, 0], upper: [15, 5, 2]}}
  maybe: {box: {lower: [1, 6, 0], upper: [2, 7, 2]}, enabled: with_c}
initial: {rho: 10 + b + a*(y - 4)/4 - x/2 + z/4, p: 1}
time: {end: 0}
study:
  uncertain: {a: {uniform: {lower: -1, upper: 1}}, b: {uniform: {lower: -1, upper: 1}}}
  runs: 60
  validation_runs: 20
  quantity: rho
  regions: {above: 7.875}
  grid_error: false
)");
}

TEST_P(BuildingChances, AreThatAnyPlaceOnABuildingPasses) {
  for (const std::string sites : {"cells", "ground", "surfaces"}) {
    const JobResult result = still_air().set("study.sites", sites).study({.device = device()});
    const Columns& table = result.tables.at("buildings");
    EXPECT_THAT(table.at("verdict").text, ElementsAre("surely", "possibly", "surely not", "surely")) << sites;
    // On the long one it is 7.375 + b + 0.875|a|, which passes with a chance of (0.5 + 0.4375)/2. No cell has
    // more than 0.28.
    EXPECT_NEAR(value_of(table, "long", "chance"), 0.46875, 0.03) << sites;
    EXPECT_THAT(to_html(result), ::testing::ContainsRegex("possibly on 1 building \\(long at 4[4-9]%"))
        << sites;
    EXPECT_THAT(to_html(result), ::testing::ContainsRegex(">long: 4[4-9]%</text>")) << sites;
    EXPECT_LT(value_of(table, "long", "low"), 0.46875);
    EXPECT_GT(value_of(table, "long", "high"), 0.46875);
    EXPECT_NEAR(value_of(table, "long", "mean"), 7.375 + 0.4375, 0.03);
    EXPECT_EQ(result.summary["buildings"], (Tree{{"surely", 2}, {"possibly", 1}, {"surely not", 1}}));
  }
}

TEST(Verdicts, TakeTheLowestPlaceForALimitFromBelow) {
  // The lowest on the long one is 5.875 + b − 0.875|a|.
  const Columns table = still_air().set("study.regions={below: 5.375}").study().tables.at("buildings");
  EXPECT_THAT(table.at("verdict").text, ElementsAre("surely not", "possibly", "surely", "surely not"));
  EXPECT_NEAR(value_of(table, "long", "chance"), 0.46875, 0.03);
}

TEST(Verdicts, ClearNoBuildingThatGoesOnPastAnOpenSide) {
  const Job job = still_air().set("solids.east.box.upper=[20, 5, 2]");
  EXPECT_EQ(job.study().tables.at("buildings").at("verdict").text[2], "surely not");  // a wall is a mirror
  const JobResult open = Job(job).set("boundaries={x: outflow, y: wall, z: wall}").study();
  EXPECT_EQ(open.tables.at("buildings").at("verdict").text[2], "unknown");
  EXPECT_EQ(value_of(open.tables.at("buildings"), "east", "is_cut_off"), 1);
  EXPECT_THAT(to_html(open),
              AllOf(HasSubstr("too little of 1 building (east)"), HasSubstr("uniform from -1 to 1"),
                    HasSubstr("x = 0 to 20 and y = 0 to 8.")));
  const Job tall = Job(job).set("boundaries=outflow").set("solids.east.box.upper=[15, 9, 6]");
  EXPECT_THAT(to_html(tall.study()), HasSubstr("x = 0 to 16 and y = 0 to 9, and rise above z = 6."));
}

TEST(Verdicts, CountOnlyTheRunsInWhichABuildingStands) {
  const Columns table = still_air()
                            .set("parameters.with_c=0")
                            .set("study.uncertain.with_c.choice={values: [0, 1], weights: [3, 1]}")
                            .set("study.frequency=1e-4")
                            .study()
                            .tables.at("buildings");
  EXPECT_NEAR(value_of(table, "maybe", "chance"), 0.25, 0.01);
  EXPECT_NEAR(value_of(table, "maybe", "frequency"), 0.25e-4, 1e-6);
}

TEST(Verdicts, ComeWithDistancesAndNamesOnTheMap) {
  const Scratch folder;
  // The first lies beside the grid, and most of the last does.
  folder.write("town.geojson", geojson({rectangle({20.2, 2}, {24, 6}, R"("name": "beyond")"),
                                        rectangle({14, 8}, {16, 12}, R"("name": "shed")"),
                                        rectangle({-30, 9}, {2, 60}, R"("name": "terrace")")}));
  Job job = open_yard(folder).set("solids={town: {file: town.geojson, height: 3, coordinates: cartesian}}");
  job.set("parameters={energy: 4.0e6}").set("initial.bursts.0.energy=energy").set("time.end=0.01");
  job.set(
      "study={uncertain: {energy: {uniform: {lower: 3.9e6, upper: 4.1e6}}}, runs: 6, validation_runs: 0, "
      "quantity: peak_overpressure, regions: {above: 34500, draws: 200}, grid_error: false}");
  const JobResult result = job.study();
  const Columns& table = result.tables.at("buildings");
  EXPECT_THAT(table.at("building").text, ElementsAre("shed", "terrace"));
  EXPECT_NEAR(value_of(table, "shed", "distance"), 4, 0.01);
  EXPECT_NEAR(value_of(table, "terrace", "distance"), 8, 0.01);
  EXPECT_THAT(to_html(result), HasSubstr("Distance (m)"));
  EXPECT_THAT(to_html(job.check()), AllOf(HasSubstr(">shed</text>"), HasSubstr(">terrace</text>")));
}

TEST(Reports, SayThatAVesselOfFuelBurstsWithoutAFire) {
  const Scratch folder;
  Job job =
      open_yard(folder)
          .set("initial.bursts=[{vessel: {gas: hydrogen, pressure: 7.0e7, volume: 0.05}, at: [10, 10, 0]}]")
          .set("time.end=0.01");
  const JobResult cold = job.run();
  const JobResult engulfed = job.set("initial.bursts.0.vessel.in_fire=true").run();
  EXPECT_EQ(cold.summary["bursts"][0]["energy_in_fire"], engulfed.summary["bursts"][0]["energy"]);
  EXPECT_THAT(to_html(cold), AllOf(HasSubstr("without a fire"), HasSubstr("vessel 1 (hydrogen)")));
  EXPECT_THAT(to_html(engulfed),
              AllOf(::testing::Not(HasSubstr("without a fire")), HasSubstr("(hydrogen, in a fire)")));
}

Job sheltered_shed(const Scratch& folder) {
  return open_yard(folder)
      .set("parameters={with_wall: 0, energy: 4.0e6}")
      .set("initial.bursts.0.energy=energy")
      .set(
          "solids={wall: {box: {lower: [13, 6, 0], upper: [13, 14, 4]}, enabled: with_wall}, shed: {box: "
          "{lower: [15, 9, 0], upper: [17, 11, 2]}}, hut: {box: {lower: [3, 9, 0], upper: [5, 11, 2]}}}")
      .set("probes={behind: [14, 10, 1]}");
}

Job study_of_shed(const Scratch& folder) {
  return sheltered_shed(folder)
      .set("grid.spacing=1")
      .set(
          "study={uncertain: {energy: {uniform: {lower: 2.0e6, upper: 6.0e6}}}, runs: 12, validation_runs: "
          "4, grid_error: false}");
}

TEST(Verdicts, OnAHarmAreThoseOnTheLoadAtWhichItReachesItsLimit) {
  const Scratch folder;
  const double middle = value_of(sheltered_shed(folder).set("grid.spacing=1").run().tables.at("buildings"),
                                 "shed", "peak_overpressure");
  const JobResult result =
      study_of_shed(folder)
          .set(fmt::format("harm.glass.probit=5 + 3*log(peak_overpressure/{})", middle))
          .set("study.limits.glass={quantity: glass, above: 0.5}")
          .set(fmt::format("study.limits.load={{quantity: peak_overpressure, above: {}}}", middle))
          .study();
  for (const char* const table : {"glass/buildings", "load/buildings"})
    EXPECT_NEAR(value_of(result.tables.at(table), "shed", "chance"), 0.5, 0.05) << table;
  for (const char* const size : {"inner_cells", "outer_cells"})
    EXPECT_NEAR(
        result.summary["limits"]["glass"][size].number() / result.summary["limits"]["load"][size].number(), 1,
        0.1);
  EXPECT_THAT(error_of([&] {
                return study_of_shed(folder)
                    .set("harm.a.probit=lung_hse")
                    .set("study.quantity=a")
                    .set("study.regions.above=50")
                    .check();
              }),
              HasSubstr("between 0 and 1"));
}

TEST(Comparisons, ShowWhatAWallIsWorth) {
  const Scratch folder;
  const JobResult open = sheltered_shed(folder).run();
  const JobResult walled = sheltered_shed(folder).set("parameters.with_wall=1").run();
  save(open, folder / "open");
  save(walled, folder / "walled");
  for (const JobResult& both : {compare(open, walled), compare(folder / "open", folder / "walled")}) {
    const Columns& table = both.tables.at("buildings");
    EXPECT_THAT(table.at("building").text, ElementsAre("shed", "hut", "wall"));
    const auto force_in = [](const JobResult& run) {
      return run.summary["solids"]["shed"]["peak_force"].number();
    };
    EXPECT_EQ(value_of(table, "shed", "peak_force_ratio"), force_in(walled) / force_in(open));
    EXPECT_TRUE(std::isnan(value_of(table, "wall", "impulse_first")));
    const auto peak_in = [](const JobResult& run) {
      return run.fields.at("peak_overpressure").values[28 + 40 * 20];
    };
    EXPECT_EQ(both.fields.at("ratio").values[28 + 40 * 20], peak_in(walled) / peak_in(open));
    EXPECT_LT(both.tables.at("probes").at("peak_overpressure_ratio").numbers[0], 0.5);
    EXPECT_THAT(to_html(both), AllOf(::testing::ContainsRegex("lower on [12] buildings? .shed"),
                                     HasSubstr("Second over first")));
  }
}

TEST(Comparisons, TakeOtherGridsAndPassOnGraveWarnings) {
  const Scratch folder;
  const JobResult both = compare(sheltered_shed(folder).set("time.max_steps=5").run(),
                                 sheltered_shed(folder).set("grid.spacing=1").run());
  EXPECT_EQ(both.fields.at("ratio").grid.cells, (Index3{40, 40, 1}));
  EXPECT_THAT(to_json(both.summary["grave_warnings"]), HasSubstr("in the first, max_steps"));
  EXPECT_THAT(to_json(both.summary["warnings"]), HasSubstr("the two grids differ"));
}

TEST(Comparisons, OfStudiesSetTheirVerdictsSideBySide) {
  const Scratch folder;
  const Job job = study_of_shed(folder).set("study.limits.glass={quantity: peak_overpressure, above: 30000}");
  save(job.study(), folder / "open");
  save(Job(job).set("parameters.with_wall=1").study(), folder / "walled");
  const JobResult both = compare(folder / "open", folder / "walled");
  const Columns& table = both.tables.at("glass/buildings");
  EXPECT_THAT(table.at("verdict_first").text, ElementsAre("surely", "surely", "absent"));
  EXPECT_THAT(table.at("verdict_second").text, ElementsAre("surely not", "surely", "surely"));
  EXPECT_THAT(to_text(both), HasSubstr("the verdict is better on 1 building (shed)"));
  save(both, folder / "both");
  EXPECT_THAT(io::read_text(folder / "both/glass/buildings.csv"), HasSubstr("chance_first,chance_second"));

  const JobResult other = Job(job).set("study.limits.glass.above=9000").study();
  EXPECT_THAT(error_of([&] { return compare(folder / "open", other); }),
              HasSubstr("above 30000 in the first study"));
}

TEST(Comparisons, NameWhatCannotBeCompared) {
  const Scratch folder;
  const Job job = sheltered_shed(folder).set("time.end=0.005");
  save(job.run(), folder / "a");
  const auto error_against = [&](const Compared& other) {
    return error_of([&] { return compare(folder / "a", other); });
  };
  EXPECT_THAT(error_against(folder / "none"), HasSubstr("has no summary.json"));
  const JobResult study = still_air().study();
  EXPECT_THAT(error_against(study), HasSubstr("results of run and study"));
  const JobResult higher = Job(job).set("output.contours.height=2").run();
  EXPECT_THAT(error_against(higher), HasSubstr("the same height"));
  const JobResult elsewhere = open_yard(folder)
                                  .set("grid={spacing: 1, lower: [50, 0, 0], upper: [70, 20, 6]}")
                                  .set("initial.bursts.0.at=[60, 10, 0]")
                                  .run();
  EXPECT_THAT(error_against(elsewhere), HasSubstr("do not overlap"));
  save(job.run(), folder / "b");
  std::filesystem::resize_file(folder / "b/plan.h5", 3000);
  EXPECT_THAT(error_against(folder / "b"), HasSubstr("plan.h5"));
  folder.write("b/summary.json", "{\"command\": ");
  EXPECT_THAT(error_against(folder / "b"), HasSubstr("summary.json: it is not valid JSON"));
}

TEST(Reports, OfASiteOpenWithItsBuildingsInTheUnitsAskedFor) {
  const Scratch folder;
  const Job job = sheltered_shed(folder).set("output.contours.levels=[68947.57]");
  const JobResult result = job.run();
  const std::string page = to_html(result);
  const double peak = value_of(result.tables.at("buildings"), "shed", "peak_overpressure");
  EXPECT_THAT(page,
              AllOf(HasSubstr("</h1>\n<p class=\"answer\">The peak overpressure reaches 68.9 kPa on "),
                    HasSubstr(fmt::format("<td>{:.3g}</td>", peak / 1000)), HasSubstr("Arrival (ms)"),
                    HasSubstr(">from 68.95</text>"), HasSubstr(">shed</text>"), HasSubstr("class=\"north\""),
                    HasSubstr(">2 m</text>"), HasSubstr("on the walls and roofs, seen from the ")));
  EXPECT_THAT(to_html(Job(job).set("output.pressure_unit=psi").run()),
              AllOf(HasSubstr("reaches 10 psi"), HasSubstr(fmt::format("<td>{:.3g}</td>", peak / 6894.757)),
                    HasSubstr("Impulse (psi ms)")));
  EXPECT_THAT(to_html(Job(job).set("time.max_steps=2").run()), HasSubstr("</h1>\n<div class=\"grave\""));
}

}  // namespace
}  // namespace brink::testing
