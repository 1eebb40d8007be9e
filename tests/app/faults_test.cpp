// What becomes of results, old and new, when something goes wrong.
#include <hdf5.h>

#include "devices.hpp"
#include "errors.hpp"
#include "numbers.hpp"
#include "program.hpp"
#include "series.hpp"

namespace brink::testing {
namespace {

using ::testing::Not;

constexpr const char* regions_job =
    "regions tests/data/reference/regions/synthetic_exp/job.yaml --set regions.draws=200 ";

void expect_one_message(const Outcome& outcome, int status, const std::string& cause) {
  EXPECT_EQ(outcome.status(), status);
  EXPECT_THAT(outcome.errors(), AllOf(::testing::StartsWith("brink: error: "), HasSubstr(cause)));
  EXPECT_EQ(std::ranges::count(outcome.errors(), '\n'), 1) << outcome.errors();
}

std::map<io::Path, std::string> contents_of(const io::Path& folder) {
  std::map<io::Path, std::string> contents;
  for (const io::Path& path : io::matching_files(folder / "*")) {
    std::ifstream file(path, std::ios::binary);
    if (!is_directory(path)) contents[path].assign(std::istreambuf_iterator<char>(file), {});
    contents[path] += '.';
  }
  return contents;
}

TEST(Outputs, ANewRunReplacesAllOfTheLastAndNothingOfTheUsers) {
  const Scratch folder;
  const io::Path out = folder / "out";
  std::filesystem::create_directory(out);
  folder.write("out/snapshot_0099.h5", "mine");
  folder.write("out/final.h5", "mine too");
  const std::string run = "run cases/sod.yaml --set grid.cells=[32] ";
  const Outcome first(run + "--set output.every_steps=2 --set 'probes={a: [0.5]}'", Device::cpu,
                      {.launcher = on_ranks(2), .results = out});
  EXPECT_THAT(first.errors(), HasSubstr("is not Brink's"));
  EXPECT_TRUE(first.wrote("fields_0003/piece_1.vti"));
  const Outcome second(run, Device::cpu, {.results = out});
  EXPECT_THAT(io::matching_files(out / "*"),
              ::testing::UnorderedElementsAre(
                  out / "fields.pvd", out / "fields_0000.vti", out / "final.h5", out / "final.h5.kept1",
                  out / "snapshot_0099.h5", out / "history.csv", out / "report.html", out / "summary.json"));
  EXPECT_EQ(io::read_text(out / "final.h5.kept1"), "mine too");
}

TEST(Outputs, ARestartKeepsItsHistoryAndDropsTheOldFuture) {
  const Scratch folder;
  const std::string run = "run cases/sod.yaml --set grid.cells=[32] --set output.every_steps=2 ";
  const Outcome first(run, Device::cpu, {.results = folder / "out"});
  ASSERT_TRUE(first.wrote("snapshot_0005.h5"));
  const Outcome second(run + "--set time.max_steps=6 --restart " + first.file("snapshot_0002.h5").string(),
                       Device::cpu, {.results = folder / "out"});
  EXPECT_EQ(io::matching_files(second.file("snapshot_*")).size(), 4U);
  EXPECT_EQ(io::matching_files(second.file("fields_*")).size(), 4U);
}

TEST(Outputs, ARestartFromResultsThatWereSetAsideKeepsThem) {
  const Scratch folder;
  const Launch same_folder{.results = folder / "out"};
  const std::string run = "run cases/sod.yaml --set grid.cells=[32] --set output.every_steps=2 ";
  const auto whole = density_series(Outcome(run, Device::cpu, same_folder).file("fields.pvd"));
  ASSERT_EQ(Outcome(run + "--set time.cfl=50", Device::cpu, same_folder).status(), 3);
  const io::Path snapshot = folder / "out/earlier-run-1/snapshot_0002.h5";
  const Outcome rest(run + "--restart " + snapshot.string(), Device::cpu, same_folder);
  ASSERT_TRUE(exists(snapshot)) << rest.errors();
  EXPECT_EQ(density_series(rest.file("fields.pvd")), whole);
  EXPECT_FALSE(Outcome(run, Device::cpu, same_folder).wrote("earlier-run-1"));
}

TEST(Faults, AFullDiskLeavesTheEarlierResults) {
  const Scratch folder;
  for (const std::string command : {regions_job, "run cases/sod.yaml "}) {
    const io::Path out = folder / command.substr(0, 3);
    ASSERT_EQ(Outcome(command, Device::cpu, {.results = out}).status(), 0);
    const auto before = contents_of(out);
    // A limit on the size of files stands in for the disk. It stops the first file, or else the largest.
    std::size_t largest = 0;
    for (const auto& file : before) largest = std::max(largest, file.second.size());
    for (const std::size_t limit : {std::size_t{2000}, largest - 500}) {
      const Outcome outcome(command, Device::cpu,
                            {.launcher = fmt::format("prlimit --fsize={}", limit), .results = out});
      expect_one_message(outcome, 1, "cannot write");
      EXPECT_TRUE(contents_of(out) == before) << command << limit;
    }
  }
}

TEST(Faults, AFailedSnapshotUnderMpiIsNoCrash) {
  for (const int ranks : {1, 2}) {
    // MPI's shared memory is a file too.
    const Outcome outcome(
        "run cases/sod.yaml --set output.formats=[hdf5]", Device::cpu,
        {.launcher = fmt::format("mpirun --allow-run-as-root --oversubscribe --bind-to none -n {} "
                                 "--mca btl self,tcp --mca btl_tcp_if_include lo prlimit --fsize=9000",
                                 ranks)});
    EXPECT_EQ(outcome.status(), 1);
    EXPECT_THAT(outcome.errors(),
                AllOf(HasSubstr("final.h5: File too large"), Not(HasSubstr("Segmentation"))));
  }
}

TEST(Faults, AFolderThatCannotBeMadeIsNamed) {
  const Scratch folder;
  expect_one_message(
      Outcome("run cases/sod.yaml", Device::cpu, {.results = folder.write("file", "") / "out"}), 1,
      "cannot write to");
}

TEST(Faults, DamagedForeignAndNewerFilesAreRefused) {
  const Scratch folder;
  const auto outcome_with = [&](const std::string& name) {
    return Outcome(
        "regions " +
        folder
            .write("job.yaml",
                   fmt::format("observations: {{file: {}, variable: rho}}\nregions: {{above: 1}}", name))
            .string());
  };
  for (const char* name : {"cut.h5", "cut.nc", "newer.h5"})
    std::filesystem::copy_file("tests/data/format_1/snapshot.h5", folder / name);
  for (const char* name : {"cut.h5", "cut.nc"}) {
    std::filesystem::resize_file(folder / name, 3000);
    expect_one_message(outcome_with(name), 2, "damaged");
  }
  H5Fclose(H5Fcreate((folder / "foreign.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
  expect_one_message(outcome_with("foreign.h5"), 2, "Brink did not write");

  const hid_t file = H5Fopen((folder / "newer.h5").c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t version = H5Aopen(file, "format_version", H5P_DEFAULT);
  H5Awrite(version, H5T_NATIVE_INT, std::array{99}.data());
  H5Aclose(version);
  H5Fclose(file);
  expect_one_message(outcome_with("newer.h5"), 2, "upgrade Brink");
}

using FaultsOnGpu = NeedsGpu;

TEST_F(FaultsOnGpu, TooLittleMemoryIsOneMessage) {
  expect_one_message(Outcome("run cases/wave_3d.yaml --set grid.cells=[2000,2000,2000]", Device::gpu), 2,
                     "TB of GPU memory");
}

TEST(Names, FromAUsersFileStayText) {
  const Scratch folder;
  folder.write("data.csv", "=x(),<b>&\n0,1\n1,3\n2,2\n3,5\n");
  const Outcome outcome(
      "regions " + folder
                       .write("job.yaml",
                              "observations: {file: data.csv}\nsites: {cells: [5], lower: [0], upper: "
                              "[3]}\nregions: {above: 2}\n"
                              "covariance: {model: exponential, variance: 1, range: 1, noise_variance: 0}")
                       .string());
  EXPECT_THAT(io::read_text(outcome.file("report.html")),
              AllOf(HasSubstr("&lt;b&gt;&amp;"), Not(HasSubstr("<b>&"))));
  EXPECT_THAT(io::read_text(outcome.file("regions.csv")), ::testing::StartsWith("'=x(),"));
}

// These files were written by the first release. They must never be made again.
TEST(FormatVersion1, ASnapshotOpensWholeAndGoesOn) {
  const std::string run = "run tests/data/format_1/case.yaml ";
  const std::string snapshot = "tests/data/format_1/snapshot.h5";
  const Outcome opened(
      fmt::format("{} --set time.end={} --restart {}", run, io::Hdf5File(snapshot).number("time"), snapshot));
  const Outcome restarted(run + "--set time.end=0.2 --restart " + snapshot);
  const Outcome from_a_copy(run + "--set time.end=0.2 --restart " + opened.file("final.h5").string());
  ASSERT_EQ(restarted.status(), 0) << restarted.errors();
  EXPECT_EQ(restarted.summary()["steps"], 20);
  EXPECT_THAT(restarted.errors(), ::testing::Not(HasSubstr("scheme.")));
  EXPECT_THAT(Outcome(run + "--set time.end=0.2 --set scheme.hybrid=true --restart " + snapshot).errors(),
              HasSubstr("scheme.hybrid was false and is now true"));
  for (const char* name : {"rho", "momentum_x", "energy", "peak_p"}) {
    EXPECT_EQ(opened.final_field(name).values, io::read_hdf5_field(snapshot, name).values) << name;
    EXPECT_EQ(restarted.final_field(name).values, from_a_copy.final_field(name).values) << name;
  }
}

// Its solver made whole cells solid for the fence and the slot, which hold gas now.
TEST(FormatVersion1, ASnapshotWithLoadsAndThinWallsOpensWholeAndGoesOn) {
  const std::string snapshot = "tests/data/format_1/with_loads/snapshot.h5";
  const std::string run = "run tests/data/format_1/with_loads/case.yaml --restart " + snapshot;
  const Outcome opened(run);
  ASSERT_EQ(opened.status(), 0) << opened.errors();
  for (const char* name : {"rho", "momentum_x", "energy", "peak_overpressure", "impulse"}) {
    const std::vector<double> stored = io::read_hdf5_field(snapshot, name).values;
    const std::vector<double> now = opened.final_field(name).values;
    for (std::size_t n = 0; n < stored.size(); ++n)
      EXPECT_TRUE(std::isnan(stored[n]) || now[n] == stored[n]) << name << n;
  }
  const Outcome longer(run + " --set time.end=1");
  ASSERT_EQ(longer.status(), 0) << longer.errors();
  EXPECT_EQ(longer.summary()["probes"]["behind"]["peak_overpressure"], 0.0);
  EXPECT_NEAR(longer.summary()["probes"]["front"]["peak_overpressure"].number(), 0.36353, 1e-4);
}

// The expected figures are h5py's.
TEST(FormatVersion1, MembersWithLoadsOpenWholeAndOutlastANewStudy) {
  const Scratch folder;
  std::filesystem::create_directory(folder / "out");
  std::filesystem::copy("tests/data/format_1/with_loads/members", folder / "out/members",
                        std::filesystem::copy_options::recursive);
  const Outcome study("study tests/data/format_1/with_loads/study.yaml", Device::cpu,
                      {.results = folder / "out"});
  EXPECT_EQ(study.summary()["members"]["run"], 4);

  const std::string members = "out/members/9b9a30f9affba8d4/";
  const Outcome regions(
      "regions " +
      folder
          .write("regions.yaml", fmt::format("observations: {{file: {}22e9fbe8ac163588.h5, variable: "
                                             "peak_overpressure}}\nregions: {{above: 0.2}}",
                                             members))
          .string());
  EXPECT_EQ(regions.summary()["outer_cells"], 169);
  for (const auto& [name, expected] : {std::pair("22e9fbe8ac163588", 197.81353444255615),
                                       {"44e41f3c6ce1429e", 176.1190222682418},
                                       {"4fb25c30baa6f324", 153.36859625211486},
                                       {"84dff4ffd3b97f85", 130.31349837923364}}) {
    double sum = 0;
    for (const double value :
         io::read_hdf5_field(folder / (members + name + ".h5"), "peak_overpressure").values)
      sum += std::isnan(value) ? 0 : value;
    EXPECT_NEAR(sum, expected, 1e-10);
  }
}

TEST(FormatVersion1, AMemberOpensButTheCorrectedSolverRunsItAgain) {
  const std::string file = "tests/data/format_1/case.yaml ";
  const Scratch folder;
  std::filesystem::create_directory(folder / "out");
  std::filesystem::copy("tests/data/format_1/members", folder / "out/members",
                        std::filesystem::copy_options::recursive);
  EXPECT_EQ(Outcome("study " + file, Device::cpu, {.results = folder / "out"}).summary()["members"]["reused"],
            0);
  EXPECT_EQ(io::matching_files(folder / "out/members/998d3cb6349b2349/*.h5").size(), 1U);
  const io::Path member = io::matching_files("tests/data/format_1/members/*/*.h5").at(0);
  const Outcome alone(fmt::format("run {} --set parameters.amplitude={}", file,
                                  io::Hdf5File(member).parameters().at("amplitude")));
  EXPECT_LT(
      largest_difference(io::read_hdf5_field(member, "peak_p").values, alone.final_field("peak_p").values),
      1e-12);
}

}  // namespace
}  // namespace brink::testing
