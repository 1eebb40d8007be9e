#include "io/plot/bands.hpp"

#include "brink/table.hpp"
#include "io/plot/svg.hpp"

namespace brink::io {

std::vector<double> round_levels(std::vector<double> values) {
  constexpr std::size_t most_levels = 9;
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

std::string css_of(const Rgb& colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]);
}

Rgb band_colour(std::size_t band, std::size_t levels, bool diverges) {
  const std::vector<Rgb> stops =
      diverges
          ? std::vector<Rgb>{{20, 70, 150}, {110, 170, 215}, {250, 250, 250}, {240, 150, 110}, {160, 20, 40}}
          : std::vector<Rgb>{{255, 255, 235}, {253, 212, 110}, {235, 100, 40}, {120, 10, 50}};
  const double position = (static_cast<double>(stops.size()) - 1.001) * static_cast<double>(band) /
                          static_cast<double>(std::max<std::size_t>(levels, 1));
  const auto stop = static_cast<std::size_t>(position);
  Rgb colour;
  for (std::size_t c = 0; c < colour.size(); ++c)
    colour[c] = static_cast<std::uint8_t>(
        std::lerp(stops[stop][c], stops[stop + 1][c], position - std::floor(position)));
  return colour;
}

}  // namespace brink::io
