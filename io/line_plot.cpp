#include <algorithm>
#include <array>
#include <cmath>

#include "io/pictures.hpp"
#include "io/svg.hpp"

namespace brink::io {
namespace {

constexpr double left = 80;
constexpr double right = 520;
constexpr double top = 30;
constexpr double bottom = 330;

/// An axis over the values, with round ticks at both ends.
struct Axis {
  double step = 1;
  int last = 1;
  double origin = 0;  ///< a tick's value is origin + its number × step

  Axis(const std::vector<Curve>& curves, std::vector<double> Curve::* values) {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (const Curve& curve : curves) {
      for (const double value : curve.*values) {
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
      }
    }
    if (!std::isfinite(highest - lowest)) return;
    const double rough = (highest > lowest ? highest - lowest : std::max(std::abs(highest), 1.0)) / 6;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    constexpr std::array multiples{1, 2, 5, 10};
    step = decade * *std::ranges::lower_bound(multiples, std::min(rough / decade, 10.0));
    origin = step * std::floor(lowest / step);
    last = std::max(1, static_cast<int>(std::ceil((highest - origin) / step)));
  }

  [[nodiscard]] double tick(int number) const { return step * std::round(origin / step + number) + 0.0; }
};

}  // namespace

std::string line_plot(const std::vector<Curve>& curves, const std::string& x_label,
                      const std::string& y_label) {
  const Axis across(curves, &Curve::x);
  const Axis up(curves, &Curve::y);
  const svg::Scale x{.lower = across.tick(0), .upper = across.tick(across.last), .from = left, .to = right};
  const svg::Scale y{.lower = up.tick(0), .upper = up.tick(up.last), .from = bottom, .to = top};
  std::string content =
      svg::text((left + right) / 2, bottom + 38, "middle", x_label) + svg::text(0, 10, "start", y_label);
  for (int number = 0; number <= across.last; ++number) {
    const double at = x(across.tick(number));
    content += svg::path(svg::segment(at, top, at, bottom), "#ddd", 1) +
               svg::text(at, bottom + 16, "middle", fmt::format("{:.5g}", across.tick(number)));
  }
  for (int number = 0; number <= up.last; ++number) {
    const double at = y(up.tick(number));
    content += svg::path(svg::segment(left, at, right, at), "#ddd", 1) +
               svg::text(left - 8, at, "end", fmt::format("{:.5g}", up.tick(number)));
  }
  for (std::size_t c = 0; c < curves.size(); ++c) {
    const Curve& curve = curves[c];
    std::string line;
    for (std::size_t i = 0; i < curve.x.size(); ++i) {
      if (curve.is_joined) {
        line += fmt::format("{}{:.1f} {:.1f}", i == 0 ? 'M' : 'L', x(curve.x[i]), y(curve.y[i]));
      } else {
        content += svg::dot(x(curve.x[i]), y(curve.y[i]), curve.x.size() > 100 ? 1.8 : 3.5, svg::colour(c));
      }
    }
    content += svg::path(line, svg::colour(c), 2) +
               svg::legend_entry(right + 20, top + 22 * static_cast<double>(c), svg::colour(c), curve.label);
  }
  return svg::picture(right + 200, bottom + 55, content);
}

std::string draw_triangle(Index rows, std::span<const int> kinds, const std::vector<std::string>& labels) {
  constexpr double side = 360;
  const Index shown = std::min<Index>(rows, 120);
  const double step = side / static_cast<double>(shown);
  std::string content;
  for (Index i = 0; i < shown; ++i) {
    for (Index j = 0; j <= i; ++j) {
      const Index row = i * rows / shown;
      content += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)",
                             step * static_cast<double>(j), step * static_cast<double>(i), 0.92 * step,
                             0.92 * step, svg::colour(kinds[row * (row + 1) / 2 + j * rows / shown]));
    }
  }
  for (std::size_t k = 0; k < labels.size(); ++k)
    content += svg::legend_entry(side + 20, 12 + 22 * static_cast<double>(k), svg::colour(k), labels[k]);
  return svg::picture(side + 200, side, content);
}

}  // namespace brink::io
