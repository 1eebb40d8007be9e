// The cells and the end that a burst gets by default, and the warnings when a given end is too early.
#include "jobs/flow/grid_choice.hpp"

#include <fmt/format.h>

#include "brink/job.hpp"
#include "devices.hpp"
#include "errors.hpp"
#include "jobs/input.hpp"
#include "observers.hpp"

namespace brink::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* plan = R"(
ambient: {rho: 1.225, p: 101325}
grid: {lower: [-12, -12], upper: [12, 12]}
boundaries: open
solids: {block: {box: {lower: [8, -3], upper: [10, 3]}}}
parameters: {energy: 1.0e6}
initial: {bursts: [{energy: energy, mass: 1, radius: 0.1, at: [0, 0]}]}
probes: {window: [8, 0], behind: [10, 0]}
output: {formats: []}
)";

Job coarse_plan() {
  return Job::from_text(plan).set("grid.spacing=0.25");
}

Job study_of(Job job, const std::string& question) {
  return job.set(
      "study={uncertain: {energy: {lognormal: {median: 1.0e6, log_sd: 0.2}}}, runs: 10, "
      "validation_runs: 0, grid_error: false, regions: {draws: 100}, " +
      question + "}");
}

std::vector<std::string> grave_ones_of(const JobResult& result) {
  std::vector<std::string> warnings;
  for (const Tree& warning : result.summary["grave_warnings"].items()) warnings.push_back(warning.text());
  return warnings;
}

struct Notes final : Observer {
  std::vector<std::string> notes;

  void on_note(const std::string& message) override { notes.push_back(message); }
};

BRINK_TEST_ON_EACH_DEVICE(BurstDefaults);

TEST_P(BurstDefaults, AreAResolutionOf40AndAreAnnounced) {
  Notes heard;
  const JobResult result =
      Job::from_text(plan).set("parameters.energy=2.0e7").run({.device = device(), .observer = &heard});
  // The pulse's length is √(2e7/101325), or 14.05.
  EXPECT_EQ(result.fields.at("impulse").grid.cells, (Index3{69, 69, 1}));
  EXPECT_THAT(heard.notes,
              ElementsAre(AllOf(HasSubstr("69 x 69 cells"), HasSubstr("resolution of 40"),
                                HasSubstr("no load can still rise"), HasSubstr("takes roughly"))));
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST(BurstDefaultsWithLittleMemory, AreTheFinestCellsThatFit) {
  const io::Document document{.root = io::parse_yaml(plan, "plan")};
  const io::Document chosen = jobs::with_cells(document, [](const jobs::Case& trial) {
    if (trial.problem.grid.size() > 10'000) throw CapacityError("no room");
  });
  io::JobReader job(chosen);
  const Index cells = jobs::read_case(job).problem.grid.size();
  EXPECT_LE(cells, 10'000);
  EXPECT_GT(cells, 6'000);
}

TEST_P(BurstDefaults, EndOnlyOnceNoLoadCanRise) {
  // Echoes linger in a court.
  const Job job = coarse_plan()
                      .set("solids.left={box: {lower: [-9, -7], upper: [-7, 6]}}")
                      .set("solids.top={box: {lower: [-5, 7], upper: [9, 8]}}");
  const JobResult settled = job.run({.device = device()});
  EXPECT_THAT(settled.warnings, IsEmpty());
  const JobResult longer =
      Job(job).set("time.end", 4 * settled.summary["time"].number()).run({.device = device()});
  for (const char* const load : {"peak_overpressure", "impulse"}) {
    const std::vector<double>& then = settled.fields.at(load).values;
    const std::vector<double>& later = longer.fields.at(load).values;
    double most = 0;
    for (std::size_t n = 0; n < then.size(); ++n) most = std::fmax(most, later[n] / then[n]);
    EXPECT_LT(most, 1.02) << load;
  }
}

TEST_P(BurstDefaults, ServeConvergeAndStudies) {
  const Tree window = Job::from_text(plan)
                          .converge({.device = device()}, {.cells = {24, 48, 96}})
                          .summary["series"][0]["probes"]["window"];
  // A plane shock of the 26 kPa that a fine radial grid has at 8 m reflects as 57 kPa.
  for (const Tree& peak : window["peak_overpressure"]["values"].items())
    EXPECT_NEAR(peak.number() / 57e3, 1, 0.05);
  const JobResult study =
      study_of(coarse_plan(), "limits: {glass: {quantity: peak_overpressure, above: 6900}}")
          .study({.device = device()});
  EXPECT_THAT(grave_ones_of(study), IsEmpty());
  EXPECT_EQ(study.summary["limits"]["glass"]["probes"]["window"], "surely");
}

BRINK_TEST_ON_EACH_DEVICE(AnEarlyEnd);

TEST_P(AnEarlyEnd, IsGraveForEachProbeAndSolidThatItAffects) {
  const JobResult result =
      coarse_plan().set("time.end=0.012").set("probes.near=[1, 0]").run({.device = device()});
  EXPECT_THAT(grave_ones_of(result), Contains(AllOf(HasSubstr("window, behind"), HasSubstr("block"),
                                                    ::testing::Not(HasSubstr("near")))));
  EXPECT_EQ(result.summary["probes"]["window"]["may_rise"], true);
  EXPECT_EQ(result.summary["probes"]["near"]["may_rise"], false);
  EXPECT_THAT(coarse_plan().set("time.end=0.08").run({.device = device()}).warnings, IsEmpty());
}

// Without the shed, the members end within their radial start.
TEST_P(AnEarlyEnd, IsGraveForEachLimitAndScalar) {
  for (const char* const shed : {"false", "true"}) {
    const Job job =
        coarse_plan()
            .set("time.end=0.012")
            .set(fmt::format("solids.shed={{box: {{lower: [-4, -1], upper: [-3, 1]}}, enabled: {}}}", shed));
    const JobResult result = study_of(job, R"(
limits: {plain: {quantity: peak_overpressure, above: 6900}, scaled: {quantity: peak_overpressure/1000, above: 6.9},
         product: {quantity: (peak_overpressure/6900)*(impulse/60), above: 1}},
scalars: {pane: probes.window.peak_overpressure})")
                                 .study({.device = device()});
    for (const char* const name : {"plain", "scaled", "product", "pane"})
      EXPECT_THAT(grave_ones_of(result), Contains(AllOf(HasSubstr(name), HasSubstr("still rise")))) << shed;
  }
}

TEST_P(AnEarlyEnd, IsGraveInARoomThatIsStillBeingHeated) {
  const JobResult result = Job::from_text(R"(
ambient: {rho: 1.225, p: 101325}
grid: {cells: [16, 16], lower: [0, 0], upper: [4.6, 4.6]}
boundaries: wall
sources: {energy: "(x - 2.3)^2 + (y - 2.3)^2 < (15*t)^2 ? 1.2e6/max(t, 0.01) : 0"}
time: {end: 0.07}
probes: {back: [0, 2.3]}
)")
                               .run({.device = device()});
  EXPECT_THAT(grave_ones_of(result), Contains(AllOf(HasSubstr("back"), HasSubstr("still rise"))));
}

TEST(TheRadialStart, ShowsProgressAndCanBeStopped) {
  StopsAt observer("following the bursts");
  const Job job = Job::from_text(R"(
ambient: {rho: 1.225, p: 101325}
grid: {cells: [1500], lower: [0], upper: [8], geometry: spherical}
boundaries: {x_upper: open}
initial: {bursts: [{energy: 1, mass: 0}]}
time: {end: 0.02}
)");
  EXPECT_THROW(job.run({.device = Device::cpu, .observer = &observer}), Cancelled);
}

}  // namespace
}  // namespace brink::testing
