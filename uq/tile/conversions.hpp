// Loop bodies that move tiles between precisions.
#pragma once

#include <type_traits>

#include "platform/linalg/half.hpp"
#include "platform/linalg/matrix.hpp"

namespace brink::uq {

template <class T>
BRINK_PORTABLE double exact(T value) {
  if constexpr (std::is_same_v<T, Half>) {
    return value.widened();
  } else {
    return value;
  }
}

/// What FP16 cannot hold becomes its largest value, for the error check to find.
template <class T>
BRINK_PORTABLE T rounded(double value) {
  if constexpr (std::is_same_v<T, Half>) {
    const auto single = static_cast<float>(value);
    const float capped = single < Half::largest ? single : Half::largest;
    return Half(capped > -Half::largest ? capped : -Half::largest);
  } else {
    return static_cast<T>(value);
  }
}

template <class From, class To>
struct Convert {
  MatrixView<From> from;
  MatrixView<To> to;
  double factor;

  BRINK_PORTABLE void operator()(Index i, Index j) const {
    to(i, j) = rounded<To>(factor * exact(from(i, j)));
  }
};

/// The trailing half of a split is stored this much larger, which keeps it from underflowing.
inline constexpr double low_half_scale = 0x1p11;

/// Two FP16 numbers that together hold 22 bits of an entry.
template <class From>
struct Split {
  MatrixView<From> from;
  MatrixView<Half> high;
  MatrixView<Half> low;
  double factor;

  BRINK_PORTABLE void operator()(Index i, Index j) const {
    const double value = factor * from(i, j);
    const Half leading = rounded<Half>(value);
    high(i, j) = leading;
    low(i, j) = rounded<Half>(low_half_scale * (value - exact(leading)));
  }
};

}  // namespace brink::uq
