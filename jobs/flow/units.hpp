// Brink computes in whatever units a case uses. A case that says which has them shown in its report.
#pragma once

#include <string>

namespace brink::jobs {

enum class Units { unstated, si };

/// "Pa" for "p". Empty unless the units are stated, and the quantity, axis or "time" has one.
std::string unit_of(const std::string& name, Units units);

/// For an axis or a colour bar: "p (Pa)", or "p (case units)".
std::string with_unit(const std::string& name, Units units);

}  // namespace brink::jobs
