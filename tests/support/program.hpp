#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <fstream>
#include <string>
#include <thread>

#include "brink/execution.hpp"
#include "io/csv.hpp"
#include "io/hdf5.hpp"
#include "scratch.hpp"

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
  explicit Outcome(const std::string& arguments, Device device = Device::cpu, const Launch& launch = {})
      : results_(launch.results.empty() ? folder_ / "results" : launch.results) {
    const pid_t process =
        spawn(fmt::format("exec {} {} {} --device {} -o '{}' </dev/null >'{}' 2>'{}'", launch.launcher,
                          program(), arguments, device == Device::gpu ? "gpu" : "cpu", results_.string(),
                          (folder_ / "stdout").string(), (folder_ / "stderr").string()));
    int result = 0;
    bool must_signal = launch.signal != 0;
    while (waitpid(process, &result, must_signal ? WNOHANG : 0) == 0) {
      must_signal = !wrote(launch.after_file);
      std::this_thread::sleep_for(must_signal ? std::chrono::milliseconds(1) : launch.delay);
      if (!must_signal) kill(launch.launcher.empty() ? process : a_child_of(process), launch.signal);
    }
    status_ = WIFEXITED(result) ? WEXITSTATUS(result) : -1;
  }

  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] std::string output() const { return io::read_text(folder_ / "stdout"); }
  [[nodiscard]] std::string errors() const { return io::read_text(folder_ / "stderr"); }
  [[nodiscard]] io::Path file(const std::string& name) const { return results_ / name; }
  [[nodiscard]] bool wrote(const std::string& name) const { return std::filesystem::exists(file(name)); }
  [[nodiscard]] nlohmann::json summary() const {
    return nlohmann::json::parse(io::read_text(file("summary.json")));
  }
  [[nodiscard]] Field final_field(const std::string& name) const {
    return io::read_hdf5_field(file("final.h5"), name);
  }

 private:
  static pid_t a_child_of(pid_t parent) {
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      pid_t process = 0;
      std::string name;
      char state = 0;
      pid_t its_parent = 0;
      std::ifstream(entry.path() / "stat") >> process >> name >> state >> its_parent;
      if (its_parent == parent) return process;
    }
    return parent;
  }

  static pid_t spawn(std::string command) {
    std::string shell = "sh";
    std::string flag = "-c";
    const std::array<char*, 4> words{shell.data(), flag.data(), command.data(), nullptr};
    pid_t process = 0;
    if (posix_spawnp(&process, "sh", nullptr, nullptr, words.data(), environ) != 0) {
      throw std::runtime_error("cannot start a shell");
    }
    return process;
  }

  Scratch folder_;
  io::Path results_;
  int status_;
};

inline std::vector<double> column_of(const io::Path& path, const std::string& name) {
  return io::CsvFile(path).select({name}).values;
}

}  // namespace brink::testing
