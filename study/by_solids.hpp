#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "brink/solid.hpp"

namespace brink::study {

/// Does the work once for members whose solids are the same objects, as long as there are few such sets.
template <class Result>
class BySolids {
 public:
  template <class Work>
  Result result(const std::vector<Solid>& solids, const Work& work) {
    for (const auto& [own, known] : done_) {
      if (std::ranges::equal(own, solids, {}, &Solid::shape, &Solid::shape)) return known;
    }
    constexpr std::size_t most_kept = 16;
    return done_.size() < most_kept ? done_.emplace_back(solids, work()).second : work();
  }

 private:
  std::vector<std::pair<std::vector<Solid>, Result>> done_;
};

}  // namespace brink::study
