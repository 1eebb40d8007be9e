#include <fmt/format.h>

#include "errors.hpp"
#include "io/sha256.hpp"
#include "io/table/csv_writer.hpp"
#include "jobs.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

TEST(Reports, OpenWithTheAnswerThenTheWarningsThenTheLimits) {
  std::vector<SmallJob> all = small_jobs();
  all.push_back({"run", {}, [](const JobOptions& options) { return wave_job().run(options); }});
  for (const SmallJob& job : all) {
    JobResult result = job.call({});
    result.warnings = {"<beware>"};
    const std::string page = to_html(result);
    std::size_t earlier = 0;
    for (const std::string& part :
         std::vector<std::string>{"</h1>\n<p class=\"answer\">", "&lt;beware&gt;", "What this does not cover",
                                  "<svg", "Brink " + version(), "brink " + job.command + " job.yaml"}) {
      const std::size_t at = page.find(part);
      EXPECT_TRUE(at != std::string::npos && at > earlier) << job.command << ": " << part;
      earlier = at;
    }
  }
}

TEST(Reports, SayNotToActAfterAGraveWarningAlone) {
  const Job sound = wave_job().set("study.grid_error=false");
  const Job too_smooth =
      on_wells(regions_of_wells)
          .set("covariance={model: exponential, variance: 1e-4, range: 1, noise_variance: 0}");
  const std::vector<std::pair<JobResult, std::string>> grave{
      {Job(sound).set("study.runs=6").study(), "too few"},
      {Job(sound).set("time.max_steps=3").study(), "unfinished flow"},
      {Job(sound).set("time.max_steps=3").run(), "max_steps stopped"},
      {Job(sound).set("time.max_steps=3").converge({}, {.cells = {16, 32}}), "max_steps stopped"},
      {wave_job().set("grid.cells=[3]").study(), "leave out the grid's error"},
      {too_smooth.regions(), "too bold"}};
  for (const auto& [result, cause] : grave) {
    EXPECT_THAT(to_json(result.summary["grave_warnings"]), HasSubstr(cause));
    EXPECT_THAT(to_html(result), HasSubstr("Do not act")) << cause;
    EXPECT_THAT(to_text(result), HasSubstr("Do not act")) << cause;
  }
  for (const JobResult& result : {Job(sound).set("study.predict=[{amplitude: 0.4}]").study(),
                                  Job(too_smooth).set("regions.errors=robust").regions()}) {
    EXPECT_FALSE(result.warnings.empty());
    EXPECT_THAT(to_html(result) + to_text(result), ::testing::Not(HasSubstr("Do not act")));
  }
}

TEST(Reports, GiveTheUnitsThatACaseStates) {
  EXPECT_THAT(to_html(wave_job().run()), HasSubstr(">x (case units)<"));
  EXPECT_THAT(to_html(wave_job().set("units=si").study()),
              AllOf(HasSubstr(">x (m)<"), HasSubstr("rho is at or above 1.1 kg/m³")));
}

TEST(Reports, OfAnEmulatorScoreItOnValuesThatItHasNotSeen) {
  const JobResult result =
      on_wells(emulator_of_wells).set("sites={file: more}").attach("more", wells(90)).emulate();
  const Tree& score = result.summary["scores"]["z"];
  EXPECT_THAT(to_html(result),
              HasSubstr(fmt::format("error of {:.3g}, and their 95% intervals cover {:.1f}% of 90 known",
                                    score["rmse"].number(), 100 * score["coverage"].number())));
  EXPECT_THAT(to_html(on_wells(emulator_of_wells).emulate()),
              HasSubstr("of 60 training rows that were left out"));
}

TEST(Reports, OfAStudyJudgeEachProbe) {
  // At the end, rho is 1 + amplitude sin(2π(x − 0.1)), and the amplitude is from 0.1 to 0.3.
  const JobResult result = wave_job()
                               .set("probes={crest: [0.35], flank: [0.16], trough: [0.85]}")
                               .set("study.regions.above=1.08")
                               .set("study.grid_error=false")
                               .study();
  EXPECT_THAT(to_html(result),
              HasSubstr("The limit is passed surely at crest; possibly at flank; surely not at trough."));
  EXPECT_EQ(result.summary["probes"]["flank"], "possibly");
}

// Nothing moves, and the limit is passed where x + 2z ≤ a. On the ground z is 0.25, so the edge lies at x
// from 2.2 to 4.8, and each metre along x has 2 m². On the bank, which is half the site, z is 1.25, and the
// edge lies at x from 0.2 to 2.8.
TEST(Reports, GiveASitesAreasOnTheGround) {
  const JobResult result = Job::from_text(R"(parameters: {a: 4}
units: si
grid: {cells: [8, 4, 4], lower: [0, 0, 0], upper: [8, 4, 2]}
boundaries: wall
solids: {bank: {box: {lower: [0, 0, 0], upper: [8, 2, 1]}}}
initial: {rho: 20 + a - x - 2*z, p: 1}
time: {end: 0}
study:
  uncertain: {a: {uniform: {lower: 2.7, upper: 5.3}}}
  runs: 12
  quantity: rho
  regions: {above: 20, confidence: 0.95}
  grid_error: false
)")
                               .study();
  EXPECT_EQ(result.summary["ground"], (Tree{{"area", 32.0}, {"inner_area", 4.0}, {"outer_area", 16.0}}));
  const char* const sentence =
      "On the ground and the roofs, the limit is passed surely over 4 m², possibly over 12 m² more, and "
      "surely not over the other 16 m².";
  EXPECT_THAT(to_text(result), HasSubstr(sentence));
  EXPECT_THAT(to_html(result), HasSubstr(sentence));
}

TEST(Reports, GiveAreasOnlyOfAMap) {
  const JobResult plane = on_wells(regions_of_wells).regions();
  EXPECT_THAT(to_text(plane), HasSubstr(fmt::format("By area, the limit is passed surely over {:.3g},",
                                                    plane.summary["inner_cells"].number() / 120)));
  for (const JobResult& other :
       {wave_job().study(), on_wells(regions_of_wells).set("sites={file: wells.csv}").regions()})
    EXPECT_THAT(to_text(other), ::testing::Not(HasSubstr("surely over")));
}

TEST(Summaries, IdentifyTheirInputs) {
  const Scratch folder;
  // Its checksum is that of FIPS 180-2's third example.
  const io::Path large = folder.write("a.stl", std::string(1'000'000, 'a'));
  EXPECT_EQ(io::Sha256::of_file(large).finish(),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");

  io::write_csv(folder / "wells.csv", wells(30'000));  // of over one part
  const io::Path file = folder.write("job.yaml", emulator_of_wells);
  const Tree inputs = Job::from_file(file).check().summary["inputs"];
  ASSERT_EQ(inputs.size(), 2);
  EXPECT_EQ(inputs[0]["name"], file.string());
  io::Sha256 whole;
  whole.add(io::read_bytes(folder / "wells.csv"));
  EXPECT_GT(inputs[1]["bytes"].integer(), 1 << 20);
  EXPECT_EQ(inputs[1]["sha256"], whole.finish());

  const auto checksum_of = [](const Table& data) {
    return Job::from_text(emulator_of_wells).attach("wells.csv", data).check().summary["inputs"][0]["sha256"];
  };
  Table changed = wells();
  changed.values.back() = std::nextafter(changed.values.back(), 9);
  EXPECT_EQ(checksum_of(wells()), checksum_of(wells()));
  EXPECT_NE(checksum_of(wells()), checksum_of(changed));
}

TEST(Summaries, HoldAllThatMakesTheResultAgain) {
  const JobResult first = wave_job().converge({}, {.cells = {32, 16}, .orders = {7}, .field = "p"});
  EXPECT_THAT(to_html(first), HasSubstr("--cells 16,32 --orders 7 --precisions fp64 --field p"));

  for (const char* const yaml : {emulator_of_wells, regions_of_wells}) {
    const auto call = [&](const Job& job) {
      return yaml == emulator_of_wells ? job.emulate() : job.regions();
    };
    const JobResult original = call(on_wells(yaml));
    const JobResult again = call(on_wells(to_json(original.summary["settings"]).c_str()));
    for (const auto& [name, column] : original.tables.begin()->second)
      EXPECT_EQ(again.tables.begin()->second.at(name).numbers, column.numbers) << name;
  }
}

TEST(Summaries, KeepTheExpressionsThatTheirCommandVaries) {
  const Job job = wave_job()
                      .set("parameters={amplitude: 0.2, heat: amplitude/10, period: 0.1}")
                      .set("initial.deposit={energy: heat, at: [0.5], radius: 3*h}")
                      .set("exact={rho: 1}")
                      .set("time={end: period, dt: h/order}");
  const JobResult study = job.study();
  EXPECT_EQ(Job::from_tree(study.summary["settings"]).study().fields.at("mean").values,
            study.fields.at("mean").values);
  EXPECT_EQ(job.check().summary["settings"], study.summary["settings"]);
  EXPECT_EQ(study.summary["settings"]["time"], (Tree{{"end", 0.1}, {"dt", 1.0 / 32 / 5}}));

  const ConvergeOptions options{.cells = {16, 64}, .orders = {7}};
  const JobResult orders = job.converge({}, options);
  EXPECT_EQ(Job::from_tree(orders.summary["settings"]).converge({}, options).summary["series"],
            orders.summary["series"]);
}

}  // namespace
}  // namespace brink::testing
