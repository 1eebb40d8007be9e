#include "io/plot/site_map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "io/plot/png.hpp"
#include "io/plot/svg.hpp"

namespace brink::io {
namespace {

using Rgb = std::array<std::uint8_t, 3>;

constexpr std::size_t most_levels = 9;

/// The round values at which one band gives way to the next, rising.
std::vector<double> levels_for(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return {};
  std::ranges::sort(values);
  const double highest = values.back();
  std::vector<double> levels;
  if (highest > 20 * values.front() && values.front() >= 0) {
    // A blast's few hottest cells would otherwise take all the bands, as would the gas that it has hardly
    // reached.
    const double lowest = std::max(values[values.size() / 100], 1e-3 * values[values.size() * 99 / 100]);
    for (auto power = static_cast<int>(std::floor(std::log10(std::max(lowest, 1e-12 * highest))));
         std::pow(10, power) < highest; ++power) {
      for (const int multiple : {1, 2, 5}) {
        const double level = multiple * std::pow(10, power);
        if (level > lowest && level < highest && levels.size() < most_levels) levels.push_back(level);
      }
    }
    return levels;
  }
  const double rough = (highest - values.front()) / most_levels;
  if (rough <= 1e-12 * std::abs(highest)) return {highest - rough * most_levels};
  const double step = svg::round_step(rough);
  for (auto n = static_cast<Index>(std::floor(values.front() / step)) + 1;
       static_cast<double>(n) * step < highest; ++n)
    levels.push_back(static_cast<double>(n) * step);
  return levels;
}

/// From pale yellow through orange to deep red, ever darker.
Rgb band_colour(std::size_t band, std::size_t levels) {
  constexpr std::array<Rgb, 4> stops{{{255, 255, 235}, {253, 212, 110}, {235, 100, 40}, {120, 10, 50}}};
  const double position =
      2.999 * static_cast<double>(band) / static_cast<double>(std::max<std::size_t>(levels, 1));
  const auto stop = static_cast<std::size_t>(position);
  Rgb colour;
  for (std::size_t c = 0; c < colour.size(); ++c)
    colour[c] = static_cast<std::uint8_t>(
        std::lerp(stops[stop][c], stops[stop + 1][c], position - std::floor(position)));
  return colour;
}

Rgb solid_colour(std::size_t number) {
  constexpr std::array<Rgb, 8> colours{{{110, 130, 160},
                                        {90, 160, 130},
                                        {160, 130, 190},
                                        {130, 180, 220},
                                        {150, 150, 150},
                                        {170, 180, 110},
                                        {70, 90, 110},
                                        {200, 170, 170}}};
  return colours[number % colours.size()];
}

Rgb pixel_colour(const SiteMap& map, const std::vector<double>& levels, Index pixel) {
  const double value = map.values.empty() ? 0 : map.values[pixel];
  Rgb colour = std::isfinite(value)
                   ? band_colour(std::ranges::upper_bound(levels, value) - levels.begin(), levels.size())
                   : Rgb{190, 190, 190};
  if (map.solids[pixel] == 0) return colour;
  const Rgb solid = solid_colour(map.solids[pixel] - 1);
  if (!map.has_clear_solids || !std::isfinite(value)) return solid;
  std::ranges::transform(colour, solid, colour.begin(),
                         [](int own, int other) { return (3 * own + 2 * other) / 5; });
  return colour;
}

std::string swatch(double x, double y, const Rgb& colour, std::string_view label) {
  return fmt::format(
             R"svg(<rect x="{:.1f}" y="{:.1f}" width="18" height="18" fill="rgb({},{},{})" stroke="#888"/>)svg",
             x, y - 9, colour[0], colour[1], colour[2]) +
         svg::text(x + 26, y, "start", label);
}

/// A pale edge keeps it legible on any band.
std::string haloed(const std::string& content) {
  return R"(<g stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke">)" + content +
         "</g>";
}

std::string draw_mark(const SiteMap::Mark& mark, double x, double y, bool is_near_right) {
  if (mark.is_burst) {
    return fmt::format(
        R"(<path d="M{:.1f} {:.1f}m0 -9l2.5 6.5 6.5 2.5-6.5 2.5-2.5 6.5-2.5-6.5-6.5-2.5 6.5-2.5z"/>)", x, y);
  }
  return svg::dot(x, y, 3.5, "#0050b2") +
         svg::text(x + (is_near_right ? -7 : 7), y - 8, is_near_right ? "end" : "start", mark.label);
}

}  // namespace

std::string draw(const SiteMap& map) {
  const Grid& grid = map.pixels;
  std::vector<double> levels =
      map.zones.empty() ? levels_for(map.values) : std::vector<double>(map.zones.size() - 1);
  if (!map.zones.empty()) std::iota(levels.begin(), levels.end(), 1);
  std::vector<std::uint8_t> pixels;
  for (Index n = 0; n < grid.size(); ++n) {
    const Rgb colour = pixel_colour(map, levels, n);
    pixels.insert(pixels.end(), colour.begin(), colour.end());
  }

  constexpr double margin = 24;
  const double true_aspect = (grid.upper[1] - grid.lower[1]) / (grid.upper[0] - grid.lower[0]);
  const double aspect = grid.dimensions == 1 ? 0.1 : std::clamp(true_aspect, 0.1, 4.0);
  const svg::Scale x{grid.lower[0], grid.upper[0], 80, 80 + 560 / std::max(aspect, 1.0)};
  const svg::Scale y{grid.lower[1], grid.upper[1], margin + 560 * std::min(aspect, 1.0), margin};
  std::string content =
      svg::bitmap(x.from, y.to, x.to - x.from, y.from - y.to,
                  png_url(static_cast<int>(grid.cells[0]), static_cast<int>(grid.cells[1]), pixels)) +
      svg::axes(x, y, std::span(map.axes).first(grid.dimensions));
  for (const SiteMap::Mark& mark : map.marks)
    content += haloed(draw_mark(mark, x(mark.x), grid.dimensions == 1 ? (y.from + y.to) / 2 : y(mark.y),
                                x(mark.x) > x.to - 80));

  double row = margin + 9;
  const auto next_row = [&] { return std::exchange(row, row + 18); };
  if (!map.values.empty()) content += svg::text(x.to + 20, next_row() - 2, "start", map.quantity);
  for (std::size_t band = levels.size() + 1; band-- > 0 && !levels.empty();) {
    const std::string range = band == 0 ? "less" : fmt::format("from {:.7g}", levels[band - 1]);
    const std::string& label = map.zones.empty() ? range : map.zones[band];
    content += swatch(x.to + 20, next_row(), band_colour(band, levels.size()), label);
  }
  row += 8;
  for (std::size_t n = 0; n < map.solid_names.size() && n < 16; ++n)
    content += swatch(x.to + 20, next_row(), solid_colour(n), map.solid_names[n]);
  if (std::ranges::any_of(map.marks, &SiteMap::Mark::is_burst)) {
    const double at = next_row() + 6;
    content +=
        draw_mark({.is_burst = true}, x.to + 29, at, false) + svg::text(x.to + 46, at, "start", "burst");
  }
  if (!std::ranges::all_of(map.marks, &SiteMap::Mark::is_burst)) {
    const double at = next_row() + 6;
    content += draw_mark({}, x.to + 29, at, false) + svg::text(x.to + 46, at, "start", "probe");
  }
  return svg::picture(x.to + 230, std::max(y.from + 50, row + 6), content);
}

}  // namespace brink::io
