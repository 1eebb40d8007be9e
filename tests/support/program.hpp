#pragma once

#include <fmt/format.h>

#include <chrono>
#include <csignal>
#include <string>

#include "brink/execution.hpp"
#include "io/decoding.hpp"
#include "io/grid/hdf5.hpp"
#include "io/table/input_table.hpp"
#include "scratch.hpp"
#include "trees.hpp"

namespace brink::testing {

inline std::string program() {
  return fmt::format("'{}'",
                     (std::filesystem::read_symlink("/proc/self/exe").parent_path() / "brink").string());
}

inline std::string on_ranks(int count) {
  return count == 1 ? ""
                    : fmt::format("mpirun --allow-run-as-root --oversubscribe --bind-to none -n {}", count);
}

struct Launch {
  std::string launcher;
  io::Path results;  ///< empty for a folder of its own
  /// A signal to send, some time after a file of the results appears. Under a launcher, only one rank gets
  /// it.
  int signal = 0;
  std::string after_file;
  std::chrono::milliseconds delay{};
};

/// Runs the built program as a user would.
class Outcome {
 public:
  explicit Outcome(const std::string& arguments, Device device = Device::cpu, const Launch& launch = {});

  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] double peak_bytes() const { return peak_bytes_; }
  [[nodiscard]] std::string output() const { return io::read_text(folder_ / "stdout"); }
  [[nodiscard]] std::string errors() const { return io::read_text(folder_ / "stderr"); }
  [[nodiscard]] io::Path file(const std::string& name) const { return results_ / name; }
  [[nodiscard]] bool wrote(const std::string& name) const { return std::filesystem::exists(file(name)); }
  [[nodiscard]] Tree summary() const { return read_json(file("summary.json")); }
  [[nodiscard]] Field final_field(const std::string& name) const {
    return io::read_hdf5_field(file("final.h5"), name);
  }

 private:
  Scratch folder_;
  io::Path results_;
  int status_;
  double peak_bytes_;
};

inline std::vector<double> column_of(const io::Path& path, const std::string& name) {
  return io::InputTable(path).select({name}).values;
}

}  // namespace brink::testing
