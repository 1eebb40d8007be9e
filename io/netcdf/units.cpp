#include "io/netcdf/units.hpp"

#include <udunits2.h>

#include <memory>
#include <mutex>
#include <regex>

#include "io/netcdf/calendar.hpp"
#include "io/spelling.hpp"
#include "platform/require.hpp"

namespace brink::io::netcdf {
namespace {

constexpr double seconds_a_day = 86400;

ut_system* unit_system() {
  ut_set_error_message_handler(ut_ignore);
  static ut_system* const system = ut_read_xml(nullptr);
  if (system == nullptr)
    throw std::runtime_error("UDUNITS-2 cannot find its list of units; install it, or set UDUNITS2_XML_PATH");
  return system;
}

std::optional<double> convert(double value, const std::string& from, const std::string& to) {
  static std::mutex one_at_a_time;  // the library's parser has global state
  const std::scoped_lock lock(one_at_a_time);
  using Unit = std::unique_ptr<ut_unit, decltype(&ut_free)>;
  const Unit source(ut_parse(unit_system(), from.c_str(), UT_UTF8), ut_free);
  const Unit target(ut_parse(unit_system(), to.c_str(), UT_UTF8), ut_free);
  const std::unique_ptr<cv_converter, decltype(&cv_free)> converter(
      ut_get_converter(source.get(), target.get()), cv_free);
  return converter ? std::optional(cv_convert_double(converter.get(), value)) : std::nullopt;
}

int whole_number(const std::ssub_match& digits, int fallback = 0) {
  return parse_plain<int>(digits.str()).value_or(fallback);
}

/// Of a time such as "06:30:00+02:00", from midnight in UTC.
double seconds_of_day(const std::string& time, const std::string& date) {
  static const std::regex form(
      R"((\d\d?)(?::(\d\d)(?::(\d\d(?:\.\d+)?))?)? ?(?:Z|UTC|([+-])(\d\d)(?::?(\d\d))?)?)");
  std::smatch part;
  const bool is_time = std::regex_match(time, part, form) && whole_number(part[1]) <= 24 &&
                       whole_number(part[2]) < 60 && part[3].str() < "61";
  require(is_time, "'{}' has no valid time of day; write one such as 2020-01-31T06:00", date);
  const int zone = (part[4] == "-" ? -1 : 1) * (60 * whole_number(part[5]) + whole_number(part[6]));
  return 60 * (60 * whole_number(part[1]) + whole_number(part[2]) - zone) +
         parse_plain<double>(part[3].str()).value_or(0);
}

}  // namespace

std::optional<double> unit_factor(const std::string& from, const std::string& to) {
  if (from.empty()) return std::nullopt;
  const std::optional<double> one = convert(1, from, to);
  const std::optional<double> two = convert(2, from, to);
  // UDUNITS also converts a unit to its reciprocal.
  return one && two && *two > *one ? one : std::nullopt;
}

std::optional<TimeSpan> time_span(const std::string& text, const std::string& units,
                                  const std::string& calendar) {
  static const std::regex date_form(R"((\d{4})-(\d\d?)(?:-(\d\d?)(?:[T ](.+))?)?)");
  static const std::regex units_form(R"( *(\S+) +since +(-?\d{1,6})(?:-(\d\d?)(?:-(\d\d?))?)?((?:[T ].*)?))",
                                     std::regex::icase);
  std::smatch typed;
  std::smatch origin;
  if (text.size() > 60 || !std::regex_match(text, typed, date_form)) return std::nullopt;
  const bool has_origin = units.size() < 200 && std::regex_match(units, origin, units_form);
  const std::optional<double> second = has_origin ? unit_factor("s", origin[1]) : std::nullopt;
  require(second.has_value(), "a date needs units such as 'days since 2000-01-01', and these are '{}'",
          units);
  require(second.value_or(0) * seconds_a_day > 0.1,
          "'{}' fix no date, because months and years differ in length; select a number, or use index",
          units);

  const Calendar days(calendar);
  const Date date{
      .year = whole_number(typed[1]), .month = whole_number(typed[2]), .day = whole_number(typed[3], 1)};
  require(days.has(date), "{} is not a date in the {} calendar", text, days.name());
  const double seconds = typed[4].matched ? seconds_of_day(typed[4], text) : 0;
  const Date first{.year = whole_number(origin[2]),
                   .month = whole_number(origin[3], 1),
                   .day = whole_number(origin[4], 1)};
  // The Julian days of astronomy begin in 4713 BC, which is -4713 only without a year 0.
  require(
      first.year > 0 || days.has_year_zero() || (days.is_standard() && first.year == -4713),
      "'{}' fix no date, because the {} calendar has no year 0, and programs count the years before 1 "
      "differently; select a number, use index, or give the axis its calendar, such as proleptic_gregorian",
      units, days.name());
  std::optional<double> start;
  if (days.is_standard()) {
    start = convert(seconds, fmt::format("s since {}-{}-{}", date.year, date.month, date.day), units);
  } else {
    // UDUNITS has no other calendar, so it gets only the origin's time of day and zone.
    require(days.has(first), "'{}' begin at no date of the {} calendar", units, days.name());
    start = convert(seconds + seconds_a_day * (days.number_of(date) - days.number_of(first)),
                    "s since 2000-01-01", origin[1].str() + " since 2000-01-01" + origin[5].str());
  }
  require(start.has_value(), "the units '{}' cannot be read", units);
  const int whole_days = typed[3].matched ? 1 : days.days_in_month(date);
  return TimeSpan{.start = start.value_or(0),
                  .length = typed[4].matched ? 0 : whole_days * seconds_a_day * second.value_or(0),
                  .second = second.value_or(0)};
}

}  // namespace brink::io::netcdf
