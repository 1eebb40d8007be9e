#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "brink/errors.hpp"

namespace brink {

/// Throws InputError with the message unless the condition holds.
template <class... Arguments>
void require(bool condition, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  if (!condition) throw InputError(fmt::format(message, std::forward<Arguments>(arguments)...));
}

/// Finite and above zero.
inline bool is_positive(double value) {
  return value > 0 && std::isfinite(value);
}

inline bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

}  // namespace brink
