#pragma once

#include <string>

#include "brink/tree.hpp"

namespace brink::results {

/// As JSON for a person to read, in which a block takes one line if it fits.
std::string settings_text(const Tree& settings);

}  // namespace brink::results
