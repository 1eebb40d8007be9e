// What was last made from files is kept, because a study reads its case once for each member.
#pragma once

#include <algorithm>
#include <list>
#include <mutex>
#include <utility>

#include "brink/solids.hpp"
#include "io/geo/geo.hpp"
#include "jobs/flow/site/file_version.hpp"

namespace brink::jobs {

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
