// The schema is learnt by watching the real readers at work on jobs that use every block.
#include <fmt/ranges.h>

#include "brink/job.hpp"
#include "jobs/emulate/emulator_job.hpp"
#include "jobs/flow/case_file.hpp"
#include "jobs/regions/coverage_job.hpp"
#include "jobs/study/collected.hpp"
#include "platform/contains.hpp"

namespace brink {
namespace jobs {
namespace {

constexpr const char* any_state = "{rho: 1, u: 0, v: 0, w: 0, p: 1}";
constexpr const char* table_keys =
    "file: table, missing: [-1], encoding: utf-8, separator: comma, decimal: point, header_line: 1, "
    "comments: true";
constexpr const char* raster_keys =
    "file: field, variable: f, index: {}, window: {lower: [0, 0], upper: [1, 1]}";

std::string full_case() {
  return fmt::format(R"(parameters: {{a: 1, b: 1, c: 1}}
define: {{d: x}}
units: si
grid: {{cells: [4, 4, 4], lower: [0, 0, 0], upper: [1, 1, 1]}}
ambient: {0}
solids:
  a: {{box: {{lower: [0, 0, 0], upper: [0.3, 0.3, 0.3]}}, fails_at: 1}}
  b: {{sphere: {{centre: [1, 1, 1], radius: 0.3}}}}
  c: {{where: x - y > 0.7, enabled: 1}}
initial: {{bursts: [{{energy: 1, mass: 0, at: [0.5, 0.5, 0.5]}}]}}
sources: {{gravity: [0, 0, 0], rho: 0, momentum_x: 0, momentum_y: 0, momentum_z: 0, energy: 0}}
exact: {{rho: 1, p: 1}}
time: {{end: 1, cfl: 0.5, max_steps: 1}}
output: {{formats: [vtk], fields: [p], integrals: {{a: p}}, every_time: 1, every_steps: 1, pressure_unit: psi,
  contours: {{levels: [1], height: 0, quantity: impulse}}, panels: {{solid: a, size: 1}}}}
probes: {{a: [0.5, 0.5, 0.5], b: {{at: [0.5, 0.5, 0.5], facing: [1, 0, 0]}}}}
study:
  uncertain:
    a: {{uniform: {{lower: 0, upper: 1}}}}
    b: {{normal: {{mean: 0, sd: 1, lower: 0, upper: 1}}}}
    c: {{lognormal: {{median: 1, log_sd: 1, lower: 0.1, upper: 2}}}}
  limits: {{a: {{quantity: p + 1, above: 1}}, b: {{quantity: p, below: 1}}}}
  scalars: {{a: steps, b: {{quantity: steps, above: 1}}, c: {{quantity: steps, below: 1}}}}
  predict: [{{a: 0.5, b: 0.5, c: 1}}]
)",
                     any_state);
}

std::vector<std::string> sample_cases() {
  const std::string grid = "grid: {cells: [4, 4, 4], lower: [0, 0, 0], upper: [1, 1, 1]}\n";
  std::vector<std::string> cases{
      full_case(),
      grid + fmt::format("initial: {{riemann: {{left: {0}, right: {0}}}}}\nexact: riemann\ntime: {{dt: 1}}",
                         any_state),
      grid +
          "initial: {file: absent, deposit: {energy: 1, at: [0, 0, 0], radius: 1}}\nsolids: {a: {file: "
          "absent.obj, up: y}}",
      grid +
          "solids: {a: {file: absent.gpkg, layer: a, coordinates: lonlat, height_unit: m, origin: [0, 0]}}",
      grid + "crs: absent",
      grid + "gases: {a: {gamma: 2, gas_constant: 1}}\ntracers: [b]",
      grid +
          "harm: {e: {probit: 1 + impulse}, f: {curve: {pressure: 1, impulse: 1, constant: 1}}, g: {curve: "
          "[[1, 1]]}}",
      grid + R"(ambient: {rho: 1, p: 1.0e5}
initial:
  bursts:
    - {explosive: tnt, mass: 1, at: [0, 0, 0]}
    - {vessel: {gas: methane, pressure: 1.0e6, volume: 1}, at: [0, 0, 0]}
    - {vessel: {gas: methane, pressure: 1.0e6, volume: 1}, in_fire: true, at: [0, 0, 0]}
  clouds:
    - {box: {lower: [0.5, 0.5, 0.5], upper: [1, 1, 1]}, fuel: methane, ignition: [1, 1, 1], flame_speed: 1}
    - {sphere: {centre: [1, 1, 1], radius: 1}, fuel: methane, ignition: [1, 1, 1], flame_speed: 1})",
      grid + "parameters: {a: 1}\nstudy: {uncertain: {a: {samples: {file: absent, column: a}}}}",
      grid +
          R"(parameters: {a: 1, b: 1, c: 1, d: 1}
study:
  uncertain: {a: {choice: {values: [0, 1], weights: [1, 1]}}, b: {choice: [0, 1]}, c: {samples: [0, 1]}, d: {samples: [0, 1]}}
  correlations: [[c, d, 0]]
  frequency: 1
  scalars: {a: steps})",
      "grid: {spacing: 0.25, lower: [0], upper: [1]}",
      grid +
          "parameters: {a: 1}\nstudy: {uncertain: {a: {uniform: {lower: 0, upper: 1}}}, quantity: p + 1, "
          "regions: {above: 1}}"};
  const std::string state = fmt::format("{{state: {}}}", any_state);
  for (const std::string& side :
       io::Words{"wall", state, "{pressure: 1}", "{where: x, then: wall, else: wall}"}) {
    cases.push_back(fmt::format("{}boundaries: {}", grid, side));
    io::Words sides;
    for (const char* const axis : axis_names)
      sides.push_back(fmt::format("{0}: {1}, {0}_lower: {1}, {0}_upper: {1}", axis, side));
    cases.push_back(fmt::format("{}boundaries: {{{}}}", grid, fmt::join(sides, ", ")));
  }
  return cases;
}

Attachments sample_data() {
  const Grid grid{.dimensions = 2, .cells = {3, 3, 1}};
  const Attachment field{
      .fields = {{"f", {.grid = grid, .block = grid.whole(), .values = {1, 2, 3, 2, 3, 4, 3, 4, 6}}}},
      .parameters = {{"a", 1}}};
  const Attachment table{.table = {{"x", {.numbers = {0, 1, 0, 1}}},
                                   {"y", {.numbers = {0, 0, 1, 1}}},
                                   {"f", {.numbers = {1, 2, 3, 5}}}}};
  Attachments all{{"table", std::make_shared<const Attachment>(table)}};
  for (const char* const name : {"field", "field2", "field3"})
    all[name] = std::make_shared<const Attachment>(field);
  return all;
}

class ReaderWatch {
 public:
  /// A sample need not be valid: a reader notes the keys that it reaches.
  void read(const std::string& yaml, const std::function<void(io::JobReader&)>& reader) {
    io::JobReader job(io::Document::parse(yaml, "sample"), &notes_);
    job.attempt([&] { reader(job); });
  }

  void read_cases() {
    for (const std::string& yaml : sample_cases()) read(yaml, [](io::JobReader& job) { read_case(job); });
    read("study: {members: {table: absent}}", [](io::JobReader& job) { allow_member_keys(job); });
  }

  void read_data_jobs() {
    const Attachments data = sample_data();
    const Warn quiet = [](const std::string&) {};
    const std::string table = fmt::format("{{{}, inputs: [x, y], outputs: [f]}}", table_keys);
    const std::string field = fmt::format("{{{}, axes: [], sample: 5, lines: 1}}", raster_keys);
    for (const std::string& sites :
         io::Words{"{cells: [2, 2], lower: [0, 0], upper: [1, 1], where: 1, within: 9}",
                   "{cells: [2, 2], lower: [0, 0], upper: [1, 1], inside: {file: absent, layer: a}}",
                   fmt::format("{{{}}}", table_keys), fmt::format("{{{}}}", raster_keys)}) {
      for (const std::string& source : {table, field}) {
        read(fmt::format(
                 "train: {}\nsites: {}\nemulator: {{theta: [1], input_scales: [1, 1], theta_bounds: [1, 2], "
                 "theta_prior: {{shape: 1, rate: 1}}, nugget: 0, variance: 1, interval_factors: [1]}}",
                 source, sites),
             [&](io::JobReader& job) { read_emulator_job(job, data, quiet); });
        read(fmt::format("observations: {}\nsites: {}\ntrend: [f2]\ncovariates: {{f2: {{{}}}}}\nregions: "
                         "{{below: 1, next: 1}}",
                         source, sites, raster_keys),
             [&](io::JobReader& job) { read_regions_job(job, data, quiet); });
      }
    }
    read("train: {files: field*, variable: f, parameters: [a]}\nsites: {at: [{a: 1}]}",
         [&](io::JobReader& job) { read_field_emulator_job(job, data, {}, quiet); });
    read(
        "synthetic: {observations: 5, trend: [0, 1]}\nregions: {above: 1}\n"
        "covariance: {model: matern, variance: 1, range: [1], smoothness: 1, noise_variance: 0, angle: 0}\n"
        "simulation: {tolerance: 1, tile_size: 8, process_grid: [1, 1]}",
        [&](io::JobReader& job) { read_synthetic_job(job, data, quiet); });
  }

  [[nodiscard]] const io::KeyNotes& notes() const { return notes_; }

 private:
  io::KeyNotes notes_;
};

/// A case's own gases and tracers are keys of its states. They and its harms are fields.
void admit_own_names(io::KeyNotes& notes) {  // NOLINT(misc-no-recursion)
  notes.takes_other_keys = contains(notes.keys, "rho") && contains(notes.keys, "p");
  notes.is_choice = notes.is_choice && !contains(notes.words, "peak_suction");
  for (auto& [key, child] : notes.children) admit_own_names(child);
}

}  // namespace
}  // namespace jobs

Tree job_schema() {
  jobs::ReaderWatch watch;
  watch.read_cases();
  watch.read_data_jobs();
  Tree schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "A job for Brink " + version()},
              {"type", "object"}};
  io::KeyNotes with_own_names = watch.notes();
  jobs::admit_own_names(with_own_names);
  schema.merge(with_own_names.schema());
  for (const char* const key : {"gases", "tracers", "harm"})
    schema["if"]["anyOf"].push_back({{"required", io::Words{key}}});
  for (const char* const key : {"ambient", "boundaries", "initial", "exact", "output", "study"})
    schema["else"]["properties"][key] = watch.notes().children.at(key).schema();
  return schema;
}

}  // namespace brink
