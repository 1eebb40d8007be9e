#include "brink/results.hpp"
#include "io/grid/hdf5.hpp"
#include "jobs/flow/run_plan.hpp"
#include "platform/require.hpp"

namespace brink {

void save_state(const JobResult& run, const std::filesystem::path& file) {
  require(run.summary["command"] == "run", "only the result of a run has a state");
  require(run.summary["ranks"] == 1 && run.fields.contains("energy"),
          "this result does not hold all of its run's cells; use the final.h5 that the run saves");
  const Tree& settings = run.summary["settings"];
  const Tree& given = settings["grid"];
  Grid grid{.dimensions = static_cast<int>(given["lower"].size()),
            .cells = run.fields.at("energy").block.cells};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    grid.lower.at(axis) = given["lower"][axis].number();
    grid.upper[axis] = given["upper"][axis].number();
  }
  io::Words names = jobs::conserved_names(grid.dimensions);
  for (const auto& field : run.fields) {
    if (jobs::is_carried_name(field.first)) names.push_back(field.first);
  }
  io::Arrays conserved;
  for (const std::string& name : names) {
    require(std::ssize(run.fields.at(name).values) == grid.size(),
            "the result's field '{}' does not have the cells of its run", name);
    conserved.push_back({.name = name, .values = run.fields.at(name).values});
  }
  io::write_hdf5(file, grid, conserved,
                 {.attributes = {{.name = "time", .value = run.summary["time"].number()},
                                 {.name = "step", .value = run.summary["steps"].integer()},
                                 {.name = "gamma", .value = settings["gas"]["gamma"].number()},
                                 {.name = "geometry", .value = given["geometry"].text()},
                                 {.name = "case", .value = to_json(settings)}}});
}

}  // namespace brink
