#pragma once

#include <stdexcept>

namespace brink {

/// The settings or data cannot be used. The message names the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Valid input on which the computation broke down, such as a flow that blew up.
class NumericalError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace brink
