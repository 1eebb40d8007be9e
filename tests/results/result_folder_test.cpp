#include <map>

#include "errors.hpp"
#include "io/decoding.hpp"
#include "io/grid/hdf5.hpp"
#include "io/grid/vtk.hpp"
#include "io/grid/vtk_index.hpp"
#include "io/table/input_table.hpp"
#include "jobs.hpp"
#include "observers.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

using ::testing::ElementsAre;

io::Words names_in_folder(const io::Path& folder) {
  io::Words names;
  for (const io::Path& path : io::matching_files(folder / "*")) names.push_back(path.filename().string());
  return names;
}

/// NaN equals NaN here.
void expect_same_numbers(const std::vector<double>& saved, const std::vector<double>& held,
                         const std::string& name) {
  EXPECT_THAT(saved, ::testing::Pointwise(::testing::NanSensitiveDoubleNear(0), held)) << name;
}

void expect_files_to_match(const JobResult& result, const io::Path& folder) {
  for (const auto& [table, columns] : result.tables) {
    const io::InputTable file(folder / (table + ".csv"));
    for (const auto& [name, column] : columns) {
      if (column.text.empty() && name != "score")
        expect_same_numbers(file.select({name}).values, column.numbers, name);
    }
  }
  for (const auto& [name, field] : result.fields) {
    const bool is_predicted = name.starts_with("z_") || name.starts_with("rho_") || name.starts_with("theta");
    const io::Raster saved =
        io::read_vtk_image(folder / (is_predicted ? "predictions.vti" : "regions.vti"), name);
    expect_same_numbers(saved.values, field.values, name);
  }
}

TEST(SavedResults, HoldWhatTheResultDoes) {
  const std::map<std::string, io::Words> tables{{"converge", {"convergence"}},
                                                {"emulate", {"predictions", "designs"}},
                                                {"regions", {"regions"}},
                                                {"coverage", {}},
                                                {"study", {"design", "regions", "predictions"}}};
  for (const SmallJob& job : small_jobs()) {
    SCOPED_TRACE(job.command);
    const Scratch folder;
    const JobResult result = job.call({});
    save(result, folder / "");
    EXPECT_EQ(result.tables.names(), tables.at(job.command));
    EXPECT_EQ(result.fields.empty(), job.command == "converge" || job.command == "coverage");
    expect_files_to_match(result, folder / "");
    EXPECT_EQ(to_json(untimed(read_json(folder / "summary.json"))), to_json(untimed(result.summary)));
    EXPECT_EQ(io::read_text(folder / "report.html"), to_html(result));
  }
}

TEST(SavedRuns, AreTheSameAfterwardsAsAlongTheWay) {
  const Scratch folder;
  ResultFolder streamed(folder / "streamed");
  const JobResult result = wave_job().run({.folder = &streamed});
  streamed.save(result);
  save(result, folder / "afterwards");
  EXPECT_THAT(names_in_folder(folder / "afterwards"),
              ElementsAre("fields.pvd", "fields_0000.vti", "final.h5", "history.csv", "probes.csv",
                          "report.html", "summary.json"));
  for (const char* name : {"fields.pvd", "fields_0000.vti", "history.csv", "probes.csv", "report.html"})
    EXPECT_EQ(io::read_text(folder / "afterwards" / name), io::read_text(folder / "streamed" / name)) << name;

  const JobResult whole = wave_job().set("time.end=0.2").run();
  const JobResult rest = wave_job().set("time.end=0.2").run({}, {.restart = folder / "afterwards/final.h5"});
  for (const char* name : {"energy", "peak_rho"})
    EXPECT_LT(largest_difference(rest.fields.at(name).values, whole.fields.at(name).values), 1e-13) << name;
}

TEST(SavedRuns, KeepTheHistoryThatTheyRestartedFrom) {
  const Scratch folder;
  const Job job = wave_job().set("output.every_steps=5");
  ResultFolder out(folder / "");
  out.save(Job(job).set("time.max_steps=10").run({.folder = &out}));
  save(job.run({}, {.restart = folder / "snapshot_0002.h5"}), folder / "");
  EXPECT_THAT(io::matching_files(folder / "snapshot_*"),
              ElementsAre(folder / "snapshot_0000.h5", folder / "snapshot_0001.h5",
                          folder / "snapshot_0002.h5", folder / "snapshot_0004.h5"));
  EXPECT_EQ(io::read_vtk_series(folder / "fields.pvd").size(), 4U);
  EXPECT_EQ(io::InputTable(folder / "probes.csv").select({"time"}).rows(), 21);
}

TEST(SavedRuns, ThatWereStoppedCanGoOn) {
  const Scratch folder;
  StopsAt observer("solving");
  const Job job = wave_job().set("time.end=1e9").set("output.formats=[]");
  ResultFolder out(folder / "");
  const JobResult stopped = job.run({.observer = &observer});
  out.save(stopped);
  EXPECT_EQ(io::Hdf5File(out.last_snapshot()).number("step"), stopped.summary["steps"].number());
}

TEST(ResultFolders, GiveEarlierResultsBackUnlessSaved) {
  const Scratch folder;
  save(on_wells(regions_of_wells).regions(), folder / "");
  const std::string earlier = io::read_text(folder / "summary.json");
  const io::Words names = names_in_folder(folder / "");
  {
    ResultFolder out(folder / "");
    StopsAt observer("kriging");
    EXPECT_THROW(on_wells(regions_of_wells).regions({.observer = &observer, .folder = &out}), Cancelled);
    on_wells(regions_of_wells).set("regions.above=1").regions({.folder = &out});
  }
  EXPECT_EQ(io::read_text(folder / "summary.json"), earlier);
  EXPECT_EQ(names_in_folder(folder / ""), names);

  EXPECT_THAT(error_of([&] { save(wave_job().run({.keep_arrays = false}), folder / ""); }),
              HasSubstr("fields were not kept"));
  EXPECT_THAT(error_of([&] { save({}, folder / ""); }), HasSubstr("no job has made it"));
  EXPECT_EQ(names_in_folder(folder / ""), names);
}

TEST(ResultFolders, KeepAStudysMembersForTheNext) {
  const Scratch folder;
  ResultFolder out(folder / "");
  for (const int reused : {0, 16}) {
    const JobResult result = wave_job().study({.folder = &out});
    out.save(result);
    EXPECT_EQ(result.summary["members"]["reused"], reused);
    EXPECT_THAT(io::read_text(folder / "design.csv"), HasSubstr(",members/"));
  }
}

TEST(ResultFolders, WarnOfTheUsersFilesThatTheyRename) {
  const Scratch folder;
  folder.write("convergence.csv", "mine");
  StopsAt observer;
  ResultFolder(folder / "", &observer).save(wave_job().converge({}, {.cells = {8, 16}}));
  EXPECT_THAT(observer.warnings, ElementsAre(HasSubstr("convergence.csv was there already")));
  EXPECT_EQ(read_json(folder / "summary.json")["warnings"], Tree(observer.warnings));
  EXPECT_THAT(io::read_text(folder / "report.html"), HasSubstr("convergence.csv was there already"));
  EXPECT_EQ(io::read_text(folder / "convergence.csv.kept1"), "mine");
}

TEST(SavedRuns, LoseNoSnapshotToASecondSave) {
  const Scratch folder;
  ResultFolder out(folder / "out");
  const JobResult result = wave_job().set("output.every_steps", 5).run({.folder = &out});
  const auto save_through_another = [&] { save(result, folder / "out/"); };
  EXPECT_THAT(error_of(save_through_another), HasSubstr("only that ResultFolder can save it there"));
  out.save(result);
  out.save(result);
  EXPECT_THAT(error_of(save_through_another), HasSubstr("only that ResultFolder can save it there"));
  EXPECT_EQ(io::matching_files(folder / "out/snapshot_*").size(), 5U);
}

TEST(SavedRuns, MustStillHaveTheirOwnFields) {
  const Scratch folder;
  JobResult result = wave_job().run();
  result.fields = wave_job().set("grid.cells.0", 8).run().fields;
  EXPECT_THAT(error_of([&] { save(result, folder / "out"); }),
              HasSubstr("does not have the cells of its run"));
  EXPECT_FALSE(exists(folder / "out"));
}

}  // namespace
}  // namespace brink::testing
