#pragma once

#include <string>

namespace brink {

/// For a warning after which the stated confidence cannot be relied on.
template <class Result>
void warn_gravely(Result& result, const std::string& message) {
  result.warnings.push_back(message);
  result.grave_warnings.push_back(message);
}

}  // namespace brink
