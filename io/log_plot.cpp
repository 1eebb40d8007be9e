#include <algorithm>
#include <cmath>
#include <set>

#include "io/pictures.hpp"
#include "io/svg.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

constexpr double left = 70;
constexpr double right = 560;
constexpr double top = 30;
constexpr double bottom = 400;

}  // namespace

std::string log_plot(const std::vector<Curve>& curves, const std::string& x_label,
                     const std::string& y_label) {
  std::set<double> xs;
  std::set<double> ys;
  for (const Curve& curve : curves) {
    std::ranges::copy_if(curve.x, std::inserter(xs, xs.end()), is_positive);
    std::ranges::copy_if(curve.y, std::inserter(ys, ys.end()), is_positive);
  }
  if (xs.empty() || ys.empty())
    return svg::picture(200, 30, svg::text(0, 20, "start", "Nothing is above zero."));

  const auto first_decade = static_cast<int>(std::floor(std::log10(*ys.begin())));
  const auto last_decade = static_cast<int>(std::ceil(std::log10(*ys.rbegin())));
  const svg::Scale x{.lower = std::log10(*xs.begin()),
                     .upper = std::log10(*xs.rbegin()),
                     .from = left + 20,
                     .to = right - 20};
  const svg::Scale y{.lower = 1.0 * first_decade, .upper = 1.0 * last_decade, .from = bottom, .to = top};

  std::string content =
      svg::text((left + right) / 2, bottom + 38, "middle", x_label) + svg::text(0, 10, "start", y_label);
  for (int decade = first_decade; decade <= last_decade; ++decade) {
    content += svg::path(svg::segment(left, y(decade), right, y(decade)), "#ddd", 1) +
               svg::text(left - 8, y(decade), "end", fmt::format("1e{}", decade));
  }
  for (const double tick : xs) {
    const double at = x(std::log10(tick));
    content += svg::path(svg::segment(at, top, at, bottom), "#ddd", 1) +
               svg::text(at, bottom + 16, "middle", fmt::format("{}", tick));
  }
  for (std::size_t c = 0; c < curves.size(); ++c) {
    const char* const colour = svg::colour(c);
    std::string line;
    for (std::size_t i = 0; i < curves[c].x.size(); ++i) {
      if (!is_positive(curves[c].x[i]) || !is_positive(curves[c].y[i])) continue;
      const double px = x(std::log10(curves[c].x[i]));
      const double py = y(std::log10(curves[c].y[i]));
      line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', px, py);
      content += svg::dot(px, py, 3.5, colour);
    }
    content += svg::path(line, colour, 2) +
               svg::legend_entry(right + 20, top + 22 * static_cast<double>(c), colour, curves[c].label);
  }
  return svg::picture(right + 200, bottom + 55, content);
}

}  // namespace brink::io
