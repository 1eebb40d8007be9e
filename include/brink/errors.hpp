#pragma once

#include <stdexcept>

namespace brink {

/// The settings or data cannot be used. The message names the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A grid that is too large for the memory, or too small for the ranks.
class CapacityError : public InputError {
 public:
  using InputError::InputError;
};

/// Valid input on which the computation broke down, such as a flow that blew up.
class NumericalError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller asked the computation to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the job was cancelled") {}
};

}  // namespace brink
