#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "io/plot/bands.hpp"
#include "io/plot/pictures.hpp"
#include "io/plot/png.hpp"
#include "io/plot/svg.hpp"
#include "platform/contains.hpp"
#include "platform/polygon.hpp"

namespace brink::io {
namespace {

constexpr const char* inner_colour = "#780a32";
constexpr const char* outer_colour = "#f49c4b";
constexpr const char* next_colour = "#0050b2";
constexpr Rgb no_site{190, 190, 190};
constexpr double map_left = 80;
constexpr double map_top = 12;
constexpr double longest_side = 520;

/// Pale, so that the outlines stand out at every value.
void append_shade(std::vector<std::uint8_t>& pixels, double fraction) {
  constexpr std::array lowest{252.0, 252.0, 240.0};
  constexpr std::array highest{70.0, 140.0, 120.0};
  for (int channel = 0; channel < 3; ++channel) {
    pixels.push_back(std::isnan(fraction)
                         ? no_site[channel]
                         : static_cast<std::uint8_t>(std::lerp(lowest[channel], highest[channel], fraction)));
  }
}

/// From 0 for surely not to 2 for surely, as on a site's maps.
Rgb zone_colour(double zone) {
  return band_colour(static_cast<std::size_t>(zone), 2, false);
}

/// By Outcome.
constexpr std::array outcome_labels{"read short of the limit", "a bound that leaves it open",
                                    "read past the limit"};

/// Its shape tells the side too, on any colour and in grey print.
std::string sample_symbol(Outcome outcome, double x, double y, double size) {
  if (outcome != Outcome::past_limit)
    return svg::dot(x, y, 1.4 * size, "#000") +
           svg::dot(x, y, size, outcome == Outcome::open ? "#56b4e9" : "#fff");
  return fmt::format(
      R"(<path d="M{:.1f} {:.1f}l{:.1f} {:.1f}h{:.1f}z" stroke="#fff" stroke-width="{:.1f}"/>)", x,
      y - 2.2 * size, 2 * size, 3.6 * size, -4 * size, size / 3);
}

std::string next_symbol(double x, double y, std::string_view order) {
  const double radius = order.empty() ? 4 : 7.5;
  return svg::dot(x, y, radius + 1, "#fff") + svg::dot(x, y, radius, next_colour) +
         fmt::format(R"(<g style="fill:#fff" font-size="9">{}</g>)",
                     order.empty() ? "" : svg::text(x, y + 1, "middle", order));
}

class Painter {
 public:
  explicit Painter(const RegionMap& map) : map_(&map), x_(extent(0)), y_(extent(1)) {
    const bool is_line = map.sites.columns() == 1 || y_.upper == y_.lower || x_.upper == x_.lower;
    const double aspect =
        is_line ? 0.15 : std::clamp((y_.upper - y_.lower) / (x_.upper - x_.lower), 0.15, 4.0);
    x_.from = map_left;
    x_.to = map_left + longest_side / std::max(aspect, 1.0);
    y_.to = map_top;
    y_.from = map_top + longest_side * std::min(aspect, 1.0);
  }

  [[nodiscard]] std::string paint() const {
    const std::optional<Grid>& grid = map_->grid;
    std::string content = grid ? shading(*grid) : scattered_sites();
    if (grid && has_outlines())
      content += outline(*grid, map_->outer, outer_colour, 4) + outline(*grid, map_->inner, inner_colour, 2) +
                 outline(*grid, map_->likely, "#000", 0.8);
    const Index markers = map_->markers.rows();
    for (Index row = 0; row < markers; row += 1 + markers / 20000) {
      if (const auto at = place_of(map_->markers, row))
        content += sample_symbol(map_->outcomes[row], (*at)[0], (*at)[1], markers > 1500 ? 0.9 : 2.2);
    }
    for (Index row = map_->next.rows() - 1; row >= 0; --row) {
      if (const auto at = place_of(map_->next, row))
        content +=
            next_symbol((*at)[0], (*at)[1], row < RegionMap::most_numbered ? std::to_string(row + 1) : "");
    }
    return svg::picture(x_.to + 230, std::max(y_.from + 50, shows_values() ? 340.0 : 200.0),
                        content + svg::axes(x_, y_, map_->axes) + legend());
  }

 private:
  [[nodiscard]] bool shows_values() const { return map_->grid && map_->shows_values; }
  [[nodiscard]] bool has_outlines() const { return shows_values() && !map_->inner.empty(); }
  [[nodiscard]] double zone(Index n) const { return map_->inner[n] + map_->outer[n]; }
  [[nodiscard]] bool is_site(Index n) const { return !std::isnan(map_->values[n]); }

  [[nodiscard]] std::string legend() const {
    const double x = x_.to + 20;
    double row = map_top + (shows_values() ? 170 : -14);  // below any colour bar
    std::string entries;
    if (has_outlines()) {
      entries += svg::legend_entry(x, row += 22, inner_colour, "surely (inner region)");
      entries += svg::legend_entry(x, row += 22, outer_colour, "possibly (outer region)");
      entries += svg::legend_entry(x, row += 22, "#000", "more likely than not");
    } else if (!shows_values()) {
      entries += svg::swatch(x, row += 22, css_of(zone_colour(2)), "surely (inner region)");
      entries += svg::swatch(x, row += 22, css_of(zone_colour(1)), "possibly (outer region)");
      entries += svg::swatch(x, row += 22, map_->grid ? css_of(zone_colour(0)) : "#ddd", "surely not");
    }
    if (map_->grid && std::ranges::any_of(map_->values, [](double value) { return std::isnan(value); }))
      entries += svg::swatch(x, row += 22, css_of(no_site), "not a site");
    for (const Outcome outcome : {Outcome::past_limit, Outcome::short_of_limit, Outcome::open}) {
      if (!contains(map_->outcomes, outcome)) continue;
      row += 22;
      entries += sample_symbol(outcome, x + 9, row, 3) +
                 svg::text(x + 26, row, "start", outcome_labels[static_cast<int>(outcome)]);
    }
    if (map_->next.rows() > 0) entries += svg::legend_dot(x, row + 22, next_colour, "measure next");
    return entries;
  }

  [[nodiscard]] std::string colour_bar(double lowest, double highest) const {
    constexpr int steps = 64;
    std::vector<std::uint8_t> pixels;
    for (int step = 0; step < steps; ++step) append_shade(pixels, step / (steps - 1.0));
    const svg::Scale bar{.lower = lowest, .upper = highest, .from = map_top + 166, .to = map_top + 26};
    std::string content = svg::text(x_.to + 20, map_top + 6, "start", map_->quantity) +
                          svg::bitmap(x_.to + 20, bar.to, 18, bar.from - bar.to, png_url(1, steps, pixels));
    for (const double tick : svg::ticks_of(bar, 20)) {
      content += svg::path(svg::segment(x_.to + 38, bar(tick), x_.to + 42, bar(tick)), "#888", 1) +
                 svg::text(x_.to + 46, bar(tick), "start", fmt::format("{:.6g}", tick));
    }
    return content;
  }

  [[nodiscard]] svg::Scale extent(int axis) const {
    if (const auto& grid = map_->grid) return {.lower = grid->lower[axis], .upper = grid->upper[axis]};
    if (axis >= map_->sites.columns()) return {};
    const auto [lowest, highest] = std::ranges::minmax(map_->sites.column(axis));
    return {.lower = lowest, .upper = highest};
  }

  static Index cell(const Grid& grid, Index i, Index j) {
    return grid.whole().number({i, j, grid.cells[2] / 2});
  }

  /// append(pixels, cell) gives each cell its colour.
  template <class Append>
  [[nodiscard]] std::string bitmap(const Grid& grid, const Append& append) const {
    std::vector<std::uint8_t> pixels;
    for (Index j = 0; j < grid.cells[1]; ++j) {
      for (Index i = 0; i < grid.cells[0]; ++i) append(pixels, cell(grid, i, j));
    }
    return svg::bitmap(map_left, map_top, x_.to - map_left, y_.from - map_top,
                       png_url(static_cast<int>(grid.cells[0]), static_cast<int>(grid.cells[1]), pixels));
  }

  [[nodiscard]] std::string shading(const Grid& grid) const {
    if (!shows_values()) {
      return bitmap(grid, [&](std::vector<std::uint8_t>& pixels, Index n) {
        const Rgb colour = is_site(n) ? zone_colour(zone(n)) : no_site;
        pixels.insert(pixels.end(), colour.begin(), colour.end());
      });
    }
    const double lowest = std::reduce(map_->values.begin(), map_->values.end(), HUGE_VAL,
                                      [](double a, double b) { return std::fmin(a, b); });
    const double highest = std::reduce(map_->values.begin(), map_->values.end(), -HUGE_VAL,
                                       [](double a, double b) { return std::fmax(a, b); });
    const svg::Scale fraction{.lower = lowest, .upper = highest, .from = 0, .to = 1};
    return bitmap(grid, [&](std::vector<std::uint8_t>& pixels,
                            Index n) { append_shade(pixels, fraction(map_->values[n])); }) +
           colour_bar(lowest, highest);
  }

  [[nodiscard]] std::string outline(const Grid& grid, const std::vector<double>& region, const char* colour,
                                    double width) const {
    const auto inside = [&](Index i, Index j) {
      return i >= 0 && j >= 0 && i < grid.cells[0] && j < grid.cells[1] && region[cell(grid, i, j)] != 0;
    };
    const auto x = [&](Index i) { return x_(grid.lower[0] + static_cast<double>(i) * grid.spacing(0)); };
    const auto y = [&](Index j) { return y_(grid.lower[1] + static_cast<double>(j) * grid.spacing(1)); };
    std::string edges;
    for (Index j = 0; j <= grid.cells[1]; ++j) {
      for (Index i = 0; i <= grid.cells[0]; ++i) {
        if (inside(i, j) != inside(i - 1, j)) edges += svg::segment(x(i), y(j), x(i), y(j + 1));
        if (inside(i, j) != inside(i, j - 1)) edges += svg::segment(x(i), y(j), x(i + 1), y(j));
      }
    }
    return svg::path(edges, colour, width);
  }

  [[nodiscard]] std::string scattered_sites() const {
    std::string dots;
    for (Index row = 0; row < map_->sites.rows(); row += 1 + map_->sites.rows() / 50000) {
      if (const auto at = place_of(map_->sites, row))
        dots += svg::dot((*at)[0], (*at)[1], 3, zone(row) > 0 ? css_of(zone_colour(zone(row))) : "#ddd");
    }
    return dots;
  }

  /// Empty for a point outside the frame.
  [[nodiscard]] std::optional<MapPoint> place_of(const Table& points, Index row) const {
    const double x = x_(points.at(row, 0));
    const double y = points.columns() > 1 ? y_(points.at(row, 1)) : (y_.from + y_.to) / 2;
    if (x < x_.from || x > x_.to || y > y_.from || y < y_.to) return {};
    return MapPoint{x, y};
  }

  const RegionMap* map_;
  svg::Scale x_;
  svg::Scale y_;
};

}  // namespace

std::string draw(const RegionMap& map) {
  return Painter(map).paint();
}

}  // namespace brink::io
