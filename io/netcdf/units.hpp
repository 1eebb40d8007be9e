// Units and dates, through UDUNITS-2.
#pragma once

#include <optional>
#include <string>

namespace brink::io::netcdf {

/// What a number in the first unit is multiplied by to be in the second; empty if it cannot be.
std::optional<double> unit_factor(const std::string& from, const std::string& to);

/// On an axis of time, in its units.
struct TimeSpan {
  double start = 0;
  double length = 0;  ///< of the day or the month, or 0 if a time of day was given
  double second = 0;
};

/// Empty unless the text is an ISO date, such as 2020-01, 2020-01-31 or 2020-01-31T06:00. The units are such
/// as "days since 2014-01-01", in a calendar of the CF conventions. Throws InputError if it has no such date.
std::optional<TimeSpan> time_span(const std::string& text, const std::string& units,
                                  const std::string& calendar);

}  // namespace brink::io::netcdf
