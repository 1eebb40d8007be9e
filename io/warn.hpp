#pragma once

#include <functional>
#include <string>

namespace brink {

using Warn = std::function<void(const std::string& message)>;

}  // namespace brink
