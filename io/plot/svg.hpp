// The little of SVG that the report's pictures share.
#pragma once

#include <fmt/format.h>

#include <array>
#include <span>
#include <string>
#include <string_view>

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

inline std::string bitmap(double x, double y, double width, double height, const std::string& url) {
  return fmt::format(
      R"(<image x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" )"
      R"(style="image-rendering:pixelated" href="{}"/>)",
      x, y, width, height, url);
}

/// The ends and the name of a map's first axis, and of its second if that has a name.
inline std::string axis_labels(const Scale& x, const Scale& y, std::span<const std::string> names) {
  const auto number = [](double value) { return fmt::format("{:.6g}", value); };
  std::string labels = text(x.from, y.from + 16, "start", number(x.lower)) +
                       text((x.from + x.to) / 2, y.from + 16, "middle", names[0]) +
                       text(x.to, y.from + 16, "end", number(x.upper));
  if (names.size() == 1) return labels;
  return labels + text(x.from - 8, y.from - 4, "end", number(y.lower)) +
         text(x.from - 8, (y.from + y.to) / 2, "end", names[1]) +
         text(x.from - 8, y.to + 4, "end", number(y.upper));
}

inline std::string legend_entry(double x, double y, std::string_view colour, std::string_view label) {
  return path(segment(x, y, x + 18, y), colour, 3) + text(x + 26, y, "start", label);
}

}  // namespace brink::io::svg
