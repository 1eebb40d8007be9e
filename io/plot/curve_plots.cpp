#include <algorithm>
#include <cmath>
#include <map>

#include "io/plot/pictures.hpp"
#include "io/plot/svg.hpp"
#include "platform/require.hpp"

namespace brink::io {

namespace {

constexpr double left = 80;
constexpr double right = 520;
constexpr double top = 30;
constexpr double bottom = 330;

/// It runs from its first tick to its last.
struct PlotAxis {
  std::string label;
  std::map<double, std::string> ticks;

  [[nodiscard]] svg::Scale onto(double from, double to) const {
    return {.lower = ticks.begin()->first, .upper = ticks.rbegin()->first, .from = from, .to = to};
  }
};

using Coordinate = std::vector<double> Curve::*;

/// The lowest and the highest.
std::pair<double, double> extent_of(const std::vector<Curve>& curves, Coordinate values) {
  std::pair extent(HUGE_VAL, -HUGE_VAL);
  for (const Curve& curve : curves) {
    for (const double value : curve.*values)
      extent = {std::min(extent.first, value), std::max(extent.second, value)};
  }
  return extent;
}

PlotAxis with_round_ticks(const std::string& label, const std::vector<Curve>& curves, Coordinate values) {
  const auto [lowest, highest] = extent_of(curves, values);
  if (!std::isfinite(highest - lowest)) return {.label = label, .ticks = {{0, "0"}, {1, "1"}}};
  const double rough = (highest > lowest ? highest - lowest : std::max(std::abs(highest), 1.0)) / 6;
  const double step = svg::round_step(rough);
  const double first = std::floor(lowest / step);
  PlotAxis axis{.label = label};
  for (int number = 0; number <= std::max(1.0, std::ceil(highest / step - first)); ++number) {
    const double tick = step * (first + number);
    axis.ticks[tick] = fmt::format("{:.5g}", tick);
  }
  return axis;
}

/// Of logarithms.
PlotAxis with_decades(const std::string& label, const std::vector<Curve>& curves, Coordinate values) {
  PlotAxis axis{.label = label};
  const auto [lowest, highest] = extent_of(curves, values);
  for (auto decade = static_cast<int>(std::floor(lowest)); decade <= std::ceil(highest); ++decade)
    axis.ticks[decade] = fmt::format("1e{}", decade);
  return axis;
}

std::string plot(const std::vector<Curve>& curves, const PlotAxis& across, const PlotAxis& up,
                 bool marks_all_points) {
  const svg::Scale x = across.onto(left, right);
  const svg::Scale y = up.onto(bottom, top);
  std::string content = svg::text((left + right) / 2, bottom + 38, "middle", across.label) +
                        svg::text(0, 10, "start", up.label);
  for (const auto& [tick, name] : across.ticks) {
    content += svg::path(svg::segment(x(tick), top, x(tick), bottom), "#ddd", 1) +
               svg::text(x(tick), bottom + 16, "middle", name);
  }
  for (const auto& [tick, name] : up.ticks) {
    content += svg::path(svg::segment(left, y(tick), right, y(tick)), "#ddd", 1) +
               svg::text(left - 8, y(tick), "end", name);
  }
  for (std::size_t c = 0; c < curves.size(); ++c) {
    const Curve& curve = curves[c];
    std::string line;
    for (std::size_t i = 0; i < curve.x.size(); ++i) {
      if (curve.is_joined)
        line += fmt::format("{}{:.1f} {:.1f}", i == 0 ? 'M' : 'L', x(curve.x[i]), y(curve.y[i]));
      if (marks_all_points || !curve.is_joined)
        content += svg::dot(x(curve.x[i]), y(curve.y[i]), curve.x.size() > 100 ? 1.8 : 3.5, svg::colour(c));
      if (!curve.notes.empty())
        content += svg::text(x(curve.x[i]) + 4, y(curve.y[i]) + 9, "start", curve.notes[i]);
    }
    const double row = top + 22 * static_cast<double>(c);
    content += curve.is_joined ? svg::path(line, svg::colour(c), 2) +
                                     svg::legend_entry(right + 20, row, svg::colour(c), curve.label)
                               : svg::legend_dot(right + 20, row, svg::colour(c), curve.label);
  }
  return svg::picture(right + 200, bottom + 55, content);
}

}  // namespace

std::string line_plot(const std::vector<Curve>& curves, const std::string& x_label,
                      const std::string& y_label) {
  return plot(curves, with_round_ticks(x_label, curves, &Curve::x),
              with_round_ticks(y_label, curves, &Curve::y), false);
}

std::string log_plot(const std::vector<Curve>& curves, const std::string& x_label,
                     const std::string& y_label) {
  PlotAxis across{.label = x_label};
  std::vector<Curve> logarithms;
  for (const Curve& curve : curves) {
    Curve& kept = logarithms.emplace_back(Curve{.label = curve.label, .is_joined = curve.is_joined});
    for (std::size_t i = 0; i < curve.x.size(); ++i) {
      if (!is_positive(curve.x[i]) || !is_positive(curve.y[i])) continue;
      kept.x.push_back(std::log10(curve.x[i]));
      kept.y.push_back(std::log10(curve.y[i]));
      if (!curve.notes.empty()) kept.notes.push_back(curve.notes[i]);
      across.ticks[kept.x.back()] = fmt::format("{}", curve.x[i]);
    }
  }
  if (across.ticks.empty()) return svg::picture(200, 30, svg::text(0, 20, "start", "Nothing is above zero."));

  constexpr std::size_t most_own_ticks = 8;
  const bool has_own_ticks = across.ticks.size() <= most_own_ticks;
  return plot(logarithms, has_own_ticks ? across : with_decades(x_label, logarithms, &Curve::x),
              with_decades(y_label, logarithms, &Curve::y), has_own_ticks);
}

}  // namespace brink::io
