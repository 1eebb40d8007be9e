// What was last made from files is kept, because a study reads its case once for each member.
#pragma once

#include <algorithm>
#include <list>
#include <mutex>
#include <utility>
#include <vector>

#include "brink/solids.hpp"
#include "io/geo/geo.hpp"

namespace brink::jobs {

/// A file as it is now, with its side files.
struct FileVersion {
  io::Path path;
  std::vector<std::pair<std::uintmax_t, std::filesystem::file_time_type>> stamps;

  static FileVersion of(const io::Path& path) {
    FileVersion version{.path = path};
    std::vector<io::Path> files = io::side_files_of(path);
    files.push_back(path);
    for (const io::Path& file : files) version.stamps.emplace_back(file_size(file), last_write_time(file));
    return version;
  }
  bool operator==(const FileVersion&) const = default;
};

/// The result of recipe.make(). Its `triangles`, if it has any, count towards a limit on what is kept.
template <class Recipe>
auto remembered(const Recipe& recipe) {
  using Kept = std::pair<Recipe, decltype(recipe.make())>;
  constexpr std::size_t most_kept = 64;
  static std::mutex mutex;
  static std::list<Kept> latest;
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find(latest, recipe, &Kept::first);
  if (found != latest.end()) {
    latest.splice(latest.begin(), latest, found);
  } else {
    latest.emplace_front(recipe, recipe.make());
  }
  Index triangles = 0;
  std::size_t count = 0;
  std::erase_if(latest, [&](const Kept& kept) {
    if constexpr (requires { kept.second.triangles; }) triangles += kept.second.triangles;
    ++count;
    return count > most_kept || (count > 1 && triangles > most_triangles);
  });
  return latest.front().second;
}

}  // namespace brink::jobs
