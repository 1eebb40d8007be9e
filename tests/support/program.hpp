#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "brink/execution.hpp"
#include "io/csv.hpp"
#include "scratch.hpp"

namespace brink::testing {

/// Runs the built program as a user would, with its results in a folder of their own.
class Outcome {
 public:
  explicit Outcome(const std::string& arguments, Device device = Device::cpu,
                   const std::string& launcher = "") {
    const io::Path program = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "brink";
    const std::string command =
        fmt::format("{} '{}' {} --device {} -o '{}' >'{}' 2>'{}'", launcher, program.string(), arguments,
                    device == Device::gpu ? "gpu" : "cpu", file("").string(), (folder_ / "stdout").string(),
                    (folder_ / "stderr").string());
    const int result = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
    status_ = WIFEXITED(result) ? WEXITSTATUS(result) : -1;
  }

  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] std::string output() const { return io::read_text(folder_ / "stdout"); }
  [[nodiscard]] std::string errors() const { return io::read_text(folder_ / "stderr"); }
  [[nodiscard]] io::Path file(const std::string& name) const { return folder_ / "results" / name; }
  [[nodiscard]] bool wrote(const std::string& name) const { return std::filesystem::exists(file(name)); }
  [[nodiscard]] nlohmann::json summary() const {
    return nlohmann::json::parse(io::read_text(file("summary.json")));
  }

 private:
  Scratch folder_;
  int status_;
};

inline std::vector<double> column_of(const io::Path& path, const std::string& name) {
  return io::CsvFile(path).select({name}).values;
}

}  // namespace brink::testing
