// The jobs that `brink new` writes.
#include <fmt/format.h>

#include <cmath>

#include "brink/job.hpp"
#include "io/files.hpp"
#include "io/spelling.hpp"
#include "platform/math/random.hpp"
#include "platform/require.hpp"

namespace brink {
namespace {

constexpr const char* starting_site =
    R"(units: si                               # metres, seconds and pascals
ambient: {rho: 1.225, p: 101325}        # the still air
grid:
  spacing: 0.3                          # wide, so that it is quick; leave this out for peaks within 10%
  lower: [-6, -6, 0]
  upper: [18, 6, 6]
boundaries: {x: open, y: open, z_lower: wall, z_upper: open}   # the ground is a wall
solids:                                 # each is a box, a sphere, an expression, a CAD file or a map
  store: {box: {lower: [4.2, -1.8, 0], upper: [6.6, 1.8, 2.4]}}
  office: {box: {lower: [13.2, -2.4, 0], upper: [15.6, 2.4, 2.4]}}
initial:
  bursts: [{vessel: {gas: air, volume: 0.16, pressure: pressure}, at: [0, 0, 0]}]
probes:
  office_window: [13.2, 0, 1.2]         # the loads here are listed
)";

constexpr const char* starting_run =
    R"(# A vessel bursts on the ground near a store and an office. What loads reach them?
parameters: {pressure: 1.0e7}           # names for numbers, which --set can change
)";

constexpr const char* starting_study =
    R"(# A vessel bursts at an uncertain pressure. Which buildings could take 5 psi?
parameters: {pressure: 1.0e7}           # a study varies some of these
)";

constexpr const char* starting_study_block = R"(study:
  uncertain:
    pressure: {lognormal: {median: 1.0e7, log_sd: 0.1}}   # about ± 10%; or uniform, or normal
  runs: 10                              # to learn from: at least 10 for each uncertain input, and better 30
  validation_runs: 10                   # further ones, to check the answer
  sites: surfaces                       # the ground, the walls and the roofs
  limits:
    five_psi: {quantity: peak_overpressure, above: 34500}
  scalars:
    office_window: probes.office_window.peak_overpressure
)";

constexpr const char* starting_emulator =
    R"(# Predicts a costly result at new inputs, from runs that were made already.
train:
  file: {}   # a row for each run; these are made up
  inputs: [speed, angle]
  outputs: [lift]
sites:
  file: {}   # the inputs to predict at; where it has the output too, the prediction is scored
emulator:
  method: auto   # one exact Gaussian process, or a small local one for each site, whichever predicts better
)";

constexpr const char* starting_regions =
    R"(# Where is the zinc in the soil surely above the limit, and where might it be?
observations:
  file: {}   # a row for each sample; these are made up
  inputs: [east, north]   # the coordinates
  outputs: [zinc]
sites:                    # the grid to answer on; it may also be a file of places
  cells: [50, 40]
  lower: [0, 0]
  upper: [1000, 800]
  # inside: plot.geojson  # keeps the sites within a map's polygons
covariance:               # how alike nearby places are; what is left out is fitted
  smoothness: 2.5         # from 0.5 for a rough field upwards
regions:
  above: 500              # or below
  confidence: 0.9
  # allow_wrong: 0.01     # narrows the band, by letting 1% of the sites be wrong
  # next: 10              # says where to sample next
)";

std::string lift_table(Index rows, std::uint64_t seed) {
  const Random random{.seed = seed, .use = RandomUse::benchmark_data};
  std::string text = "speed,angle,lift\n";
  for (Index row = 0; row < rows; ++row) {
    const double speed = std::round(200 + 400 * random.uniform(row, 0)) / 10;
    const double angle = std::round(200 * random.uniform(row, 1)) / 10;
    const double stall = 1 + std::exp(angle - 15);
    text +=
        fmt::format("{},{},{:.1f}\n", speed, angle, 0.06 * speed * speed * (angle + 2) * (0.6 + 0.4 / stall));
  }
  return text;
}

std::string zinc_table() {
  const Random random{.seed = 3, .use = RandomUse::benchmark_data};
  constexpr Index rows = 150;
  const std::vector<double> noise = random.normal_column(rows, 2);
  std::string text = "east,north,zinc\n";
  for (Index row = 0; row < rows; ++row) {
    const double east = std::round(1000 * random.uniform(row, 0));
    const double north = std::round(800 * random.uniform(row, 1));
    const double spill = std::exp(-square((east - 600) / 280) - square((north - 0.6 * east) / 220));
    text += fmt::format("{},{},{:.0f}\n", east, north, 200 + 600 * spill + 15 * noise[row]);
  }
  return text;
}

struct NewFile {
  io::Path path;
  std::string text;
};

/// The job comes first.
std::vector<NewFile> starter_files(const std::string& kind, const io::Path& file) {
  const auto beside = [&](const char* ending) {
    return file.parent_path() / (file.stem().string() + ending);
  };
  const auto quoted = [](const io::Path& data) { return to_json(data.filename().string()); };
  if (kind == "run") return {{file, std::string(starting_run) + starting_site}};
  if (kind == "study") return {{file, std::string(starting_study) + starting_site + starting_study_block}};
  if (kind == "emulate") {
    const io::Path runs = beside("_runs.csv");
    const io::Path sites = beside("_sites.csv");
    return {{file, fmt::format(fmt::runtime(starting_emulator), quoted(runs), quoted(sites))},
            {runs, lift_table(80, 1)},
            {sites, lift_table(100, 2)}};
  }
  require(kind == "regions", "there is no kind of job '{}'; {}", kind, io::suggest(kind, starter_kinds()));
  const io::Path samples = beside("_samples.csv");
  return {{file, fmt::format(fmt::runtime(starting_regions), quoted(samples))}, {samples, zinc_table()}};
}

}  // namespace

std::vector<std::string> starter_kinds() {
  return {"run", "study", "emulate", "regions"};
}

std::vector<std::filesystem::path> write_starter(const std::string& kind, const std::filesystem::path& file) {
  require(file.has_stem(), "'{}' is not a file's name; write one such as {}.yaml", file.string(), kind);
  const std::vector<NewFile> files = starter_files(kind, file);
  for (const NewFile& one : files) {
    require(!std::filesystem::exists(std::filesystem::symlink_status(one.path)),
            "{} exists already, so nothing was written; choose another name", one.path.string());
  }
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path());
  std::vector<io::Path> written;
  for (const NewFile& one : files) {
    io::write_text(one.path, one.text);
    written.push_back(one.path);
  }
  return written;
}

}  // namespace brink
