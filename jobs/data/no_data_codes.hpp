#pragma once

#include <span>
#include <string>

#include "io/warn.hpp"

namespace brink::jobs {

/// Warns of a usual code for "no data", such as -9999, that lies apart from the other values.
void warn_of_no_data_codes(std::span<const double> values, const std::string& where, const Warn& warn);

}  // namespace brink::jobs
