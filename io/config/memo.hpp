#pragma once

#include <algorithm>
#include <any>
#include <list>
#include <utility>

namespace brink::io {

/// What the readings of one job have made from its files, so that each is made once. One thread at a time may
/// use it.
class Memo {
 public:
  /// The result of recipe.make(). Its `triangles`, if it has any, count towards a limit on what is kept.
  template <class Recipe>
  auto made(const Recipe& recipe) {
    using Made = std::pair<Recipe, decltype(recipe.make())>;
    const auto found = std::ranges::find_if(latest_, [&](const Kept& kept) {
      const Made* const made = std::any_cast<Made>(&kept.made);
      return made != nullptr && made->first == recipe;
    });
    if (found != latest_.end()) {
      latest_.splice(latest_.begin(), latest_, found);
      return std::any_cast<const Made&>(latest_.front().made).second;
    }
    auto result = recipe.make();
    latest_.push_front({.made = Made(recipe, result)});
    if constexpr (requires { result.triangles; })
      latest_.front().triangles = static_cast<double>(result.triangles);
    forget_the_oldest();
    return result;
  }

 private:
  struct Kept {
    std::any made;
    double triangles = 0;
  };

  /// A solid that moves with a study's inputs is made anew for each member.
  void forget_the_oldest() {
    constexpr std::size_t most_kept = 256;
    constexpr double most_triangles = 1e7;
    double triangles = 0;
    std::size_t count = 0;
    std::erase_if(latest_, [&](const Kept& kept) {
      triangles += kept.triangles;
      ++count;
      return count > most_kept || (count > 1 && triangles > most_triangles);
    });
  }

  std::list<Kept> latest_;
};

}  // namespace brink::io
