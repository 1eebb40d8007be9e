// Solves a shock tube, and then asks how far its shock gets if the driver's pressure is uncertain. The job
// and its results stay in memory: this program reads and writes no file.
#include <brink/job.hpp>

#include <algorithm>
#include <exception>
#include <iostream>

namespace {

constexpr const char* shock_tube = R"(
parameters: {driver: 1}
grid: {cells: [200], lower: [0], upper: [1]}
boundaries: outflow
initial: {riemann: {left: {rho: 1, p: driver}, right: {rho: 0.125, p: 0.1}}}
scheme: {variables: characteristic}
time: {end: 0.2}
)";

class ShowWarnings final : public brink::Observer {
 public:
  void on_warning(const std::string& message) override { std::cerr << "warning: " << message << '\n'; }
};

}  // namespace

int main() try {
  ShowWarnings observer;
  const brink::JobOptions options{.observer = &observer};

  const brink::JobResult flow = brink::Job::from_text(shock_tube).run(options);
  const brink::Field& pressure = flow.fields.at("p");
  const auto behind = std::ranges::count_if(pressure.values, [](double p) { return p >= 0.2; });
  std::cout << "after " << flow.summary["steps"].integer() << " steps, the shock has passed " << behind
            << " cells\n";

  // A summary's settings are themselves a job.
  brink::Tree settings = flow.summary["settings"];
  settings["study"] = {{"uncertain", {{"driver", {{"uniform", {{"lower", 0.8}, {"upper", 1.2}}}}}}},
                       {"runs", 48},
                       {"quantity", "p"},
                       {"regions", {{"above", 0.2}}}};
  const brink::JobResult study = brink::Job::from_tree(settings).study(options);
  std::cout << "it surely passes " << study.summary["inner_cells"].integer() << " cells, and possibly "
            << study.summary["outer_cells"].integer() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
