#pragma once

#include <gmock/gmock.h>

#include <string>

#include "brink/errors.hpp"

namespace brink::testing {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// The message of the error that the work throws.
template <class Error = InputError, class Work>
std::string error_of(const Work& work) {
  try {
    static_cast<void>(work());
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace brink::testing
