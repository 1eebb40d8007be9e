#pragma once

#include <string>

namespace brink::io::netcdf {

struct Date {
  int year = 0;
  int month = 1;
  int day = 1;
};

/// One of the CF conventions' calendars, as climate models use them.
class Calendar {
 public:
  /// The standard one if the name is empty. Throws InputError for an unknown one.
  explicit Calendar(const std::string& name);

  [[nodiscard]] std::string name() const;
  /// That one is Julian until October 1582, and Gregorian from then on.
  [[nodiscard]] bool is_standard() const { return kind_ == Kind::standard; }
  /// In the two historical ones, the year 1 follows 1 BC.
  [[nodiscard]] bool has_year_zero() const { return kind_ != Kind::standard && kind_ != Kind::julian; }
  [[nodiscard]] bool has(const Date& date) const;
  [[nodiscard]] int days_in_month(const Date& date) const;
  /// Days from a fixed one, in any calendar but the standard.
  [[nodiscard]] double number_of(const Date& date) const;

  enum class Kind { standard, gregorian, julian, no_leap, all_leap, thirty_days };

 private:
  [[nodiscard]] double days_before(int year) const;

  Kind kind_;
};

}  // namespace brink::io::netcdf
