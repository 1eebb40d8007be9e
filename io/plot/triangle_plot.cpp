#include <algorithm>

#include "io/plot/pictures.hpp"
#include "io/plot/svg.hpp"

namespace brink::io {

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
