#include "app/own_command.hpp"

#include <fcntl.h>
#include <omp.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace brink::app {
namespace {

/// Without a launcher's variables, or the process would try to join its parent's ranks.
std::vector<char*> environment_of_a_lone_process() {
  constexpr std::array prefixes{"OMPI_", "PMI", "SLURM_"};
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::ranges::none_of(
            prefixes, [&](const char* prefix) { return std::string_view(*entry).starts_with(prefix); }))
      kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

bool succeeds(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawn(&child, "/proc/self/exe", &actions, nullptr, arguments.data(),
                                environment_of_a_lone_process().data());
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  return error == 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

void run_in_own_process(const std::string& case_text, Device device) {
  std::string folder = std::filesystem::temp_directory_path() / "brink-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make the folder " + folder);
  std::ofstream(folder + "/case.yaml") << case_text;
  const bool has_run =
      succeeds({"brink", "run", folder + "/case.yaml", "--output", folder + "/results", "--quiet", "--device",
                device == Device::gpu ? "gpu" : "cpu", "--threads", std::to_string(omp_get_max_threads())});
  std::filesystem::remove_all(folder);
  if (!has_run) throw std::runtime_error("the benchmark's own command failed");
}

}  // namespace brink::app
