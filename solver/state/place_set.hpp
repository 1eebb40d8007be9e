// Few faces and cells are special: those at walls, and those where the flow is rough. Their values are found
// apart and kept in a list, in which a stage looks them up.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "solver/state/numbers.hpp"

namespace brink::solver {

/// Some of a layout's places, each with a number. A face has the place of the cell above it, plus the
/// layout's size for each axis before its own.
struct PlaceSet {
  static constexpr int absent = -1;
  static constexpr int word_size = 32;

  /// The members among that many successive places, whose numbers are successive too.
  struct alignas(8) Word {
    std::uint32_t members = 0;
    int first_number = 0;

    [[nodiscard]] BRINK_PORTABLE int number_of(unsigned bit) const {
      if ((members >> bit & 1) == 0) return absent;
      const std::uint32_t before = members & ((1U << bit) - 1);
#ifdef __CUDA_ARCH__
      return first_number + __popc(before);
#else
      return first_number + std::popcount(before);
#endif
    }
  };

  Word* words = nullptr;  ///< null if it is empty

  static Index words_for(Index places) { return places / word_size + 1; }

  [[nodiscard]] BRINK_PORTABLE Word& word_of(Index place) const {
    return words[static_cast<std::size_t>(place) / word_size];
  }
  [[nodiscard]] BRINK_PORTABLE int number_of(Index place) const {
    return word_of(place).number_of(static_cast<unsigned>(place) % word_size);
  }

  /// Calls take(offset, number, length) for each run of members among `count` places from the first.
  template <class Take>
  void for_each_run_among(Index first, Index count, const Take& take) const {
    for (Index start = first - first % word_size; start < first + count; start += word_size) {
      auto [members, number] = word_of(start);
      while (members != 0) {
        const int bit = std::countr_zero(members);
        const int length = std::countr_one(members >> bit);
        const Index from = std::max(start + bit, first);
        const Index to = std::min(start + bit + length, first + count);
        if (from < to) take(from - first, number + (from - start - bit), static_cast<int>(to - from));
        number += length;
        members &= members + (1U << bit);
      }
    }
  }
};

/// A value for each variable at each member of a set. A face's are in its own frame.
struct Listed {
  PlaceSet places;
  Numbers values;
  Index capacity = 0;

  [[nodiscard]] BRINK_PORTABLE bool exist() const { return places.words != nullptr; }
  template <class Real>
  [[nodiscard]] BRINK_PORTABLE Real& at(int slot, Index number) const {
    return values.as<Real>()[slot * capacity + number];
  }
};

}  // namespace brink::solver
