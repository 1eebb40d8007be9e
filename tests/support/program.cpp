#include "program.hpp"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

namespace brink::testing {
namespace {

pid_t a_child_of(pid_t parent) {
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

pid_t spawn(std::string command) {
  std::string shell = "sh";
  std::string flag = "-c";
  const std::array<char*, 4> words{shell.data(), flag.data(), command.data(), nullptr};
  pid_t process = 0;
  if (posix_spawnp(&process, "sh", nullptr, nullptr, words.data(), environ) != 0) {
    throw std::runtime_error("cannot start a shell");
  }
  return process;
}

}  // namespace

Outcome::Outcome(const std::string& arguments, Device device, const Launch& launch)
    : results_(launch.results.empty() ? folder_ / "results" : launch.results) {
  const pid_t process =
      spawn(fmt::format("exec {} {} {} --device {} -o '{}' </dev/null >'{}' 2>'{}'", launch.launcher,
                        program(), arguments, device == Device::gpu ? "gpu" : "cpu", results_.string(),
                        (folder_ / "stdout").string(), (folder_ / "stderr").string()));
  int result = 0;
  bool must_signal = launch.signal != 0;
  rusage usage{};
  while (wait4(process, &result, must_signal ? WNOHANG : 0, &usage) == 0) {
    must_signal = !wrote(launch.after_file);
    std::this_thread::sleep_for(must_signal ? std::chrono::milliseconds(1) : launch.delay);
    if (!must_signal) kill(launch.launcher.empty() ? process : a_child_of(process), launch.signal);
  }
  status_ = WIFEXITED(result) ? WEXITSTATUS(result) : -1;
  peak_bytes_ = 1024 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace brink::testing
