#include "jobs/flow/units.hpp"

#include <fmt/format.h>

#include "io/spelling.hpp"
#include "platform/contains.hpp"

namespace brink::jobs {

std::string unit_of(const std::string& name, Units units) {
  const std::vector<std::pair<const char*, io::Words>> in_si{
      {"m", {"x", "y", "z"}},
      {"s", {"time", "time_of_peak", "arrival", "duration"}},
      {"m/s", {"u", "v", "w"}},
      {"kg/m³", {"rho", "peak_rho"}},
      {"K", {"temperature"}},
      {"Pa", {"p", "peak_p", "overpressure", "peak_overpressure", "peak_low", "peak_high", "peak_suction"}},
      {"Pa s", {"impulse", "impulse_low", "impulse_high", "negative_impulse"}}};
  for (const auto& [unit, names] : in_si) {
    if (units == Units::si && contains(names, name)) return unit;
  }
  return {};
}

std::string with_unit(const std::string& name, Units units) {
  const std::string unit = units == Units::si ? unit_of(name, units) : "case units";
  return fmt::format("{} ({})", name, unit.empty() ? "SI units" : unit);
}

}  // namespace brink::jobs
