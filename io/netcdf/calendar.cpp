#include "io/netcdf/calendar.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/spelling.hpp"
#include "platform/require.hpp"

namespace brink::io::netcdf {
namespace {

constexpr auto calendar_names =
    std::to_array<Named<Calendar::Kind>>({{"standard", Calendar::Kind::standard},
                                          {"gregorian", Calendar::Kind::standard},
                                          {"proleptic_gregorian", Calendar::Kind::gregorian},
                                          {"julian", Calendar::Kind::julian},
                                          {"noleap", Calendar::Kind::no_leap},
                                          {"365_day", Calendar::Kind::no_leap},
                                          {"all_leap", Calendar::Kind::all_leap},
                                          {"366_day", Calendar::Kind::all_leap},
                                          {"360_day", Calendar::Kind::thirty_days}});

Calendar::Kind calendar_kind(const std::string& name) {
  const std::string word = name.empty() ? "standard" : lowercase(name);
  for (const auto& known : calendar_names) {
    if (word == known.name) return known.value;
  }
  throw InputError(fmt::format("the calendar '{}' is not known; select a number, or use index", name));
}

}  // namespace

Calendar::Calendar(const std::string& name) : kind_(calendar_kind(name)) {}

std::string Calendar::name() const {
  return name_of(calendar_names, kind_);
}

double Calendar::days_before(int year) const {
  const auto multiples = [&](double period) { return std::floor((year - 1) / period); };
  switch (kind_) {
    case Kind::thirty_days: return 360.0 * year;
    case Kind::no_leap: return 365.0 * year;
    case Kind::all_leap: return 366.0 * year;
    case Kind::julian: return 365.0 * year + multiples(4);
    default: return 365.0 * year + multiples(4) - multiples(100) + multiples(400);
  }
}

int Calendar::days_in_month(const Date& date) const {
  if (kind_ == Kind::thirty_days) return 30;
  constexpr std::array lengths{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  const bool is_leap = is_standard() && date.year < 1583
                           ? date.year % 4 == 0
                           : days_before(date.year + 1) - days_before(date.year) == 366;
  return lengths.at(date.month - 1) + (date.month == 2 && is_leap ? 1 : 0);
}

bool Calendar::has(const Date& date) const {
  return date.month >= 1 && date.month <= 12 && date.day >= 1 && date.day <= days_in_month(date);
}

double Calendar::number_of(const Date& date) const {
  double days = days_before(date.year) + date.day;
  for (int month = 1; month < date.month; ++month) days += days_in_month({.year = date.year, .month = month});
  return days;
}

}  // namespace brink::io::netcdf
