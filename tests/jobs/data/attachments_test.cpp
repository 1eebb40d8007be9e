#include <fmt/format.h>

#include "errors.hpp"
#include "io/table/csv_writer.hpp"
#include "jobs.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

TEST(AttachedTables, GiveWhatTheirFilesWould) {
  Table data = wells();
  data.at(7, 2) = NAN;
  const Table sites = wells(70).select_columns(std::vector<Index>{2, 1, 0});
  const Scratch folder;
  io::write_csv(folder / "wells.csv", data);
  io::write_csv(folder / "sites.csv", sites);
  const auto both = [&](const char* yaml) {
    const Job on_disk = Job::from_text(yaml, folder / "job.yaml").set("sites={file: sites.csv}");
    return std::pair(on_disk, Job::from_text(yaml)
                                  .set("sites={file: sites.csv}")
                                  .attach("wells.csv", data)
                                  .attach("sites.csv", sites));
  };

  const auto [regions_on_disk, regions_in_memory] = both(regions_of_wells);
  const JobResult found = regions_in_memory.regions();
  EXPECT_THAT(found.warnings, ::testing::Contains("wells.csv: skipped 1 of 60 rows for a missing value"));
  EXPECT_EQ(found.summary["settings"]["observations"]["file"], "wells.csv");
  EXPECT_EQ(found.tables.at("regions").at("confidence").numbers,
            regions_on_disk.regions().tables.at("regions").at("confidence").numbers);

  const auto [emulator_on_disk, emulator_in_memory] = both(emulator_of_wells);
  const JobResult predicted = emulator_in_memory.emulate();
  EXPECT_LT(predicted.summary["scores"]["z"]["rmse"].number(), 0.01);
  EXPECT_EQ(predicted.tables.at("predictions").at("z_sd").numbers,
            emulator_on_disk.emulate().tables.at("predictions").at("z_sd").numbers);
}

TEST(AttachedFields, CarryARunIntoRegions) {
  const JobResult flow = wave_job().set("time.end=0").run();
  const Job job = Job::from_text("observations: {file: flow, variable: rho}\nregions: {above: 1}")
                      .attach("flow", flow.fields);
  EXPECT_EQ(job.regions().summary["inner_area"], 0.5);
  EXPECT_EQ(Job(job).set("observations.window={lower: [0.25], upper: [1]}").regions().summary["inner_area"],
            0.25);
  EXPECT_THAT(error_of([&] { return Job(job).set("observations.variable=roh").regions(); }),
              HasSubstr("flow has no variable 'roh'; did you mean 'rho'?"));
  EXPECT_THAT(error_of([&] { return Job(job).set("sites={file: flow}").regions(); }),
              HasSubstr("flow holds several fields, so 'variable' must name one: rho"));
}

TEST(AttachedFields, TrainTheEmulatorOfWholeFields) {
  const auto flow = [](double amplitude) {
    return wave_job().set("parameters.amplitude", amplitude).run().fields;
  };
  Job job = Job::from_text("train: {files: run_*, variable: rho, parameters: [a]}\nsites: {at: [{a: 0.23}]}");
  for (int i = 0; i < 6; ++i)
    job.attach(fmt::format("run_{}", i), flow(0.1 + 0.04 * i), {{"a", 0.1 + 0.04 * i}});
  job.attach("other", flow(0.9), {{"a", 0.23}});
  const JobResult result = job.emulate();
  EXPECT_EQ(result.summary["runs"], 6);
  EXPECT_LT(largest_difference(result.fields.at("rho_mean").values, flow(0.23).at("rho").values), 1e-4);
  EXPECT_THAT(error_of([&] { return job.attach("run_6", flow(0.2)).emulate(); }),
              HasSubstr("run_6 has no parameter 'a'"));
}

TEST(Attachments, OfTheWrongShapeAreRefusedByName) {
  const auto refusal = [](const auto& data) { return error_of([&] { wave_job().attach("mine", data); }); };
  EXPECT_EQ(refusal(Table{{"x", "y"}, {1, 2, 3}}), "mine: 3 values do not fill rows of 2 columns");
  EXPECT_EQ(refusal(Table{{"x", "x"}, {1, 2}}), "mine: the name 'x' is repeated");
  EXPECT_EQ(refusal(Table{{"x"}, {}}), "mine: there are no data to attach");
  EXPECT_EQ(refusal(ByName<Field>{{"p", {.grid = {.cells = {3, 1, 1}}, .values = {1, 2}}}}),
            "mine: 'p' has 2 values, and its grid 3 cells");
  EXPECT_THAT(refusal(ByName<Field>{{"p", {.grid = {.cells = {1, 2, 1}}, .values = {1, 2}}}}),
              HasSubstr("the 1D grid of 'p' cannot have 2 cells"));
  Table data = wells();
  data.at(2, 0) = HUGE_VAL;
  EXPECT_THAT(error_of([&] { return on_wells(regions_of_wells).attach("wells.csv", data).regions(); }),
              HasSubstr("wells.csv:3: 'inf' in column 'x' is not a finite number"));
}

TEST(Coordinates, OfUnknownNamesAreNotSilentlyTakenAsLongitudeFirst) {
  Table data = wells();
  data.names = {"Breite", "Laenge", "z"};
  Job job = Job::from_text(regions_of_wells)
                .set("coordinates=lonlat")
                .set("sites.where=1")
                .attach("wells.csv", data);
  EXPECT_THAT(job.check().warnings, ::testing::Contains(HasSubstr("Breite is taken as the longitude")));
  EXPECT_THAT(job.set("observations.inputs=[Laenge, Breite]").check().warnings, ::testing::IsEmpty());
}

TEST(Attachments, ToACopyLeaveTheOriginalAlone) {
  const Job original = on_wells(emulator_of_wells);
  Job copy = original;
  copy.attach("wells.csv", wells(30));
  EXPECT_THAT(to_json(original.check().summary["inputs"]),
              ::testing::Ne(to_json(copy.check().summary["inputs"])));
}

TEST(AttachedFields, NeedOnlyAGridAndValues) {
  const Field ramp{.grid = {.cells = {4, 1, 1}}, .values = {0, NAN, 2, 3}};
  const JobResult result = Job::from_text("observations: {file: f, variable: v}\nregions: {above: 1}")
                               .attach("f", {{"v", ramp}})
                               .regions();
  EXPECT_EQ(result.fields.at("inner").values, (std::vector{0.0, 0.0, 1.0, 1.0}));
  EXPECT_TRUE(std::isnan(result.fields.at("mean").values[1]));
  EXPECT_EQ(result.tables.at("regions").at("x").numbers, (std::vector{0.125, 0.625, 0.875}));
}

}  // namespace
}  // namespace brink::testing
