#include "platform/device/host_memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <memory>
#include <optional>
#include <string>

namespace brink {
namespace {

using std::filesystem::path;

/// The number after that word, or else the file's first.
std::optional<double> figure_in(const path& file, const std::string& label = {}) {
  std::ifstream text(file);
  for (std::string word; word != label;) {
    if (!(text >> word)) return std::nullopt;
  }
  double value = 0;
  return text >> value ? std::optional(value) : std::nullopt;
}

/// The files of one version of Linux's control groups.
struct GroupFiles {
  const char* folder;
  const char* limit;
  const char* usage;
  std::string statistic_prefix;
};

/// Every group above this one limits it too. In a container, only some of them are mounted.
double free_in_groups(const path& root, const GroupFiles& files, path group) {
  double least = INFINITY;
  for (;; group = group.parent_path()) {
    const path folder = root / files.folder / group;
    if (const std::optional<double> limit = figure_in(folder / files.limit)) {
      double free = *limit - figure_in(folder / files.usage).value_or(0);
      for (const char* const cache : {"active_file", "inactive_file"})  // the kernel would give these up
        free += figure_in(folder / "memory.stat", files.statistic_prefix + cache).value_or(0);
      least = std::clamp(free, 0.0, least);
    }
    if (group.empty()) return least;
  }
}

double free_in_control_groups(const path& root) {
  double least = INFINITY;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                               std::getline(groups, controllers, ':') &&
                                               std::getline(groups, group);) {
    if (!controllers.empty() && controllers.find("memory") == std::string::npos) continue;
    const GroupFiles files =
        controllers.empty()
            ? GroupFiles{"sys/fs/cgroup", "memory.max", "memory.current", ""}
            : GroupFiles{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
    least = std::min(least, free_in_groups(root, files, path(group).relative_path()));
  }
  return least;
}

template <class Resource>
double free_under(Resource resource, const path& root, const char* used) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return INFINITY;
  return std::max(0.0, static_cast<double>(limit.rlim_cur) -
                           1024 * figure_in(root / "proc/self/status", used).value_or(0));
}

}  // namespace

HostMemory HostMemory::now(const path& root) {
  // MemAvailable includes the page cache that the kernel would give up.
  const std::optional<double> kibibytes = figure_in(root / "proc/meminfo", "MemAvailable:");
  return {
      .machine = kibibytes ? 1024 * *kibibytes
                           : static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                                 static_cast<double>(sysconf(_SC_PAGESIZE)),
      .control_group = free_in_control_groups(root),
      .process = std::min(free_under(RLIMIT_AS, root, "VmSize:"), free_under(RLIMIT_DATA, root, "VmData:"))};
}

std::vector<double> many_zeros(std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  std::vector<double> values;
  values.reserve(count);
  void* first = values.data();
  std::size_t bytes = count * sizeof(double);
  if (bytes >= 16 * huge_page && std::align(huge_page, huge_page, first, bytes) != nullptr) {
    // Both are only advice, so failure is harmless.
    madvise(first, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#ifdef MADV_POPULATE_WRITE
#pragma omp parallel for
    for (std::size_t page = 0; page < bytes / huge_page; ++page)
      madvise(static_cast<char*>(first) + page * huge_page, huge_page, MADV_POPULATE_WRITE);
#endif
  }
  values.resize(count);
  return values;
}

}  // namespace brink
