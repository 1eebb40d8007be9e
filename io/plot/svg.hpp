// The little of SVG that the report's pictures share.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/markup.hpp"

namespace brink::io::svg {

/// Maps an interval of data onto an interval of the picture.
struct Scale {
  double lower;
  double upper;
  double from;
  double to;

  double operator()(double value) const {
    return upper > lower ? from + (value - lower) / (upper - lower) * (to - from) : (from + to) / 2;
  }
};

inline const char* colour(std::size_t number) {
  // Okabe and Ito's palette, which stays distinct under colour blindness, and then enough for every scheme.
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                               "#56b4e9", "#000",    "#f0e442", "#999",    "#7a4fbf",
                               "#8c564b", "#17becf", "#6b8e23", "#b00030", "#003f5c"};
  return colours[number % colours.size()];
}

inline std::string picture(double width, double height, std::string_view content) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">{2}</svg>)",
      width, height, content);
}

/// The anchor is start, middle or end.
inline std::string text(double x, double y, std::string_view anchor, std::string_view words) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" dominant-baseline="middle">{}</text>)",
                     x, y, anchor, escape_markup(words));
}

inline std::string path(std::string_view commands, std::string_view colour, double width) {
  return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="square"/>)",
                     commands, colour, width);
}

inline std::string segment(double x0, double y0, double x1, double y1) {
  return fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", x0, y0, x1, y1);
}

inline std::string dot(double x, double y, double radius, std::string_view colour) {
  return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"/>)", x, y, radius, colour);
}

inline std::string bitmap(double x, double y, double width, double height, const std::string& url,
                          bool is_smooth = false) {
  return fmt::format(
      R"(<image x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" )"
      R"({}href="{}"/>)",
      x, y, width, height, is_smooth ? "" : R"(style="image-rendering:pixelated" )", url);
}

/// The step of 1, 2 or 5 times a power of ten that is next above this one.
inline double round_step(double rough) {
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  constexpr std::array multiples{1, 2, 5, 10};
  return decade * *std::ranges::lower_bound(multiples, std::min(rough / decade, 10.0));
}

/// Round values within a scale, at least so far apart in the picture.
inline std::vector<double> ticks_of(const Scale& scale, double gap) {
  const double span = scale.upper - scale.lower;
  if (!std::isfinite(span) || span <= 1e-9 * std::abs(scale.lower)) return {scale.lower};
  const double step = round_step(span * gap / std::abs(scale.to - scale.from));
  const double first = std::ceil(scale.lower / step - 1e-9);
  std::vector<double> ticks;
  for (int n = 0; first + n <= scale.upper / step + 1e-9; ++n) ticks.push_back(step * (first + n));
  return ticks.size() > 1 ? ticks : std::vector{scale.lower, scale.upper};
}

/// A map's frame, with the ticks and the name of its first axis, and of its second if that has a name. They
/// take 50 below the frame and all that is to its left.
inline std::string axes(const Scale& x, const Scale& y, std::span<const std::string> names) {
  std::string lines = fmt::format("M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z", x.from, y.from, x.to, y.to, x.from);
  std::string labels = text((x.from + x.to) / 2, y.from + 36, "middle", names[0]);
  for (const double tick : ticks_of(x, 60)) {
    lines += segment(x(tick), y.from, x(tick), y.from + 5);
    labels += text(x(tick), y.from + 16, "middle", fmt::format("{:.8g}", tick));
  }
  if (names.size() == 1) return path(lines, "#888", 1) + labels;
  for (const double tick : ticks_of(y, 30)) {
    lines += segment(x.from - 5, y(tick), x.from, y(tick));
    labels += text(x.from - 8, y(tick), "end", fmt::format("{:.8g}", tick));
  }
  return path(lines, "#888", 1) + labels +
         fmt::format(R"svg(<g transform="translate({:.1f} {:.1f}) rotate(-90)">{}</g>)svg", 8.0,
                     (y.from + y.to) / 2, text(0, 0, "middle", names[1]));
}

inline std::string legend_entry(double x, double y, std::string_view colour, std::string_view label) {
  return path(segment(x, y, x + 18, y), colour, 3) + text(x + 26, y, "start", label);
}

inline std::string swatch(double x, double y, std::string_view colour, std::string_view label) {
  return fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="18" height="18" fill="{}" stroke="#888"/>)", x,
                     y - 9, colour) +
         text(x + 26, y, "start", label);
}

inline std::string legend_dot(double x, double y, std::string_view colour, std::string_view label) {
  return dot(x + 9, y, 3.5, colour) + text(x + 26, y, "start", label);
}

}  // namespace brink::io::svg
