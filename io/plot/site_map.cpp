#include "io/plot/site_map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "io/grid/plane.hpp"
#include "io/plot/bands.hpp"
#include "io/plot/labels.hpp"
#include "io/plot/png.hpp"
#include "io/plot/svg.hpp"

namespace brink::io {
namespace {

using MarkKind = SiteMap::Mark::Kind;

constexpr Rgb without_value{200, 200, 200};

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

std::string swatch(double x, double y, const Rgb& colour, std::string_view label) {
  return svg::swatch(x, y, css_of(colour), svg::shortened(label, 24));
}

/// A pale edge keeps it legible on any band.
std::string haloed(const std::string& content) {
  return R"(<g stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke">)" + content +
         "</g>";
}

std::string symbol(MarkKind kind, double x, double y) {
  if (kind == MarkKind::probe) return svg::dot(x, y, 3.5, "#0050b2");
  return fmt::format(
      R"(<path d="M{:.1f} {:.1f}m0 -9l2.5 6.5 6.5 2.5-6.5 2.5-2.5 6.5-2.5-6.5-6.5-2.5 6.5-2.5z"/>)", x, y);
}

std::vector<double> levels_of(const SiteMap& map) {
  if (map.zones.empty() && !map.levels.empty()) return map.levels;
  if (map.zones.empty()) {
    std::vector<double> values = map.values;
    for (const SiteMap::Outline& outline : map.outlines) values.push_back(outline.value);
    return round_levels(std::move(values));
  }
  std::vector<double> halfway(map.zones.size() - 1);
  std::iota(halfway.begin(), halfway.end(), 0.5);
  return halfway;
}

class MapPicture {
 public:
  explicit MapPicture(const SiteMap& map) : map_(&map), levels_(levels_of(map)) {
    const Grid& grid = map.pixels;
    const double true_aspect = (grid.upper[1] - grid.lower[1]) / (grid.upper[0] - grid.lower[0]);
    const double aspect = grid.dimensions == 1 ? 0.1 : std::clamp(true_aspect, 0.1, 4.0);
    const double start = map.shades.empty() ? 90 : 0;
    const double size = 640 - start;
    x_ = {grid.lower[0], grid.upper[0], start, start + size / std::max(aspect, 1.0)};
    y_ = {grid.lower[1], grid.upper[1], margin + size * std::min(aspect, 1.0), margin};
    for (std::size_t band = 0; band <= levels_.size(); ++band)
      colours_.push_back(band_colour(band, levels_.size(), map.diverges));
  }

  [[nodiscard]] std::string svg() const {
    std::string content = (map_->length_unit ? smooth_bitmap() : bitmap()) + outlines() + marks();
    if (map_->shades.empty())
      content += svg::axes(x_, y_, std::span(map_->axes).first(map_->pixels.dimensions));
    double row = margin + 9;
    content += legend(row);
    if (map_->length_unit) content += scale_and_north(*map_->length_unit, row);
    return svg::picture(x_.to + 215, std::max(y_.from + (map_->shades.empty() ? 50 : 6), row + 6), content);
  }

 private:
  static constexpr double margin = 24;

  [[nodiscard]] Rgb colour_of(double value) const {
    return std::isfinite(value) ? colours_[std::ranges::upper_bound(levels_, value) - levels_.begin()]
                                : without_value;
  }

  [[nodiscard]] Rgb pixel_colour(Index pixel) const {
    const double value = map_->values.empty() ? 0 : map_->values[pixel];
    Rgb colour = colour_of(value);
    if (!map_->shades.empty()) {
      const double light = map_->shades[pixel];
      for (std::uint8_t& part : colour)
        part = std::isnan(light) ? 255 : static_cast<std::uint8_t>(light * part);
    }
    if (map_->solids.empty() || map_->solids[pixel] == 0) return colour;
    const Rgb solid = solid_colour(map_->solids[pixel] - 1);
    if (!map_->has_clear_solids || !std::isfinite(value)) return solid;
    std::ranges::transform(colour, solid, colour.begin(),
                           [](int own, int other) { return (3 * own + 2 * other) / 5; });
    return colour;
  }

  template <class ColourAt>
  [[nodiscard]] std::string bitmap_of(const Grid& pixels, const ColourAt& colour_at) const {
    std::vector<std::uint8_t> bytes(3 * pixels.size());
#pragma omp parallel for
    for (Index n = 0; n < pixels.size(); ++n) std::ranges::copy(colour_at(n), &bytes[3 * n]);
    return svg::bitmap(x_.from, y_.to, x_.to - x_.from, y_.from - y_.to,
                       png_url(static_cast<int>(pixels.cells[0]), static_cast<int>(pixels.cells[1]), bytes),
                       map_->length_unit || !map_->shades.empty());
  }

  [[nodiscard]] std::string bitmap() const {
    return bitmap_of(map_->pixels, [&](Index n) { return pixel_colour(n); });
  }

  /// The values reach a cell into the solids, whose true outlines then cover them.
  [[nodiscard]] std::string smooth_bitmap() const {
    if (map_->values.empty()) return {};
    const std::vector<double> values = extended(map_->pixels, map_->values, 1);
    Grid fine = map_->pixels;
    fine.cells = {std::lround(2 * (x_.to - x_.from)), std::lround(2 * (y_.from - y_.to)), 1};
    return bitmap_of(fine, [&](Index n) {
      const Point centre = fine.centre(fine.whole().cell(n));
      return colour_of(value_at(map_->pixels, values, {centre[0], centre[1]}));
    });
  }

  [[nodiscard]] std::string outlines() const {
    if (map_->outlines.empty()) return {};
    std::string paths;
    for (const SiteMap::Outline& outline : map_->outlines) {
      std::string steps;
      for (const Polygon& polygon : outline.polygons) {
        for (Ring ring : polygon) {
          if ((signed_area(ring) > 0) != (ring == polygon.front())) std::ranges::reverse(ring);
          for (const MapPoint& corner : ring) {
            fmt::format_to(std::back_inserter(steps), "{}{} {}", &corner == ring.data() ? 'M' : ' ',
                           std::lround(10 * x_(corner[0])), std::lround(10 * y_(corner[1])));
          }
          steps += 'z';
        }
      }
      paths += fmt::format(R"(<path d="{}" {}/>)", steps,
                           outline.is_clear ? R"(fill="none" stroke-dasharray="40 30")"
                                            : fmt::format(R"(fill="{}")", css_of(colour_of(outline.value))));
    }
    const double width = x_.to - x_.from;
    const double height = y_.from - y_.to;
    return fmt::format(
        R"(<svg x="{}" y="{}" width="{}" height="{}" viewBox="{} {} {} {}" stroke="#333" stroke-width="{}" )"
        R"(stroke-linejoin="round" paint-order="stroke">{}</svg>)",
        x_.from, y_.to, width, height, 10 * x_.from, 10 * y_.to, 10 * width, 10 * height,
        map_->outlines.size() > 500 ? 4 : 14, paths);
  }

  [[nodiscard]] std::string marks() const {
    constexpr int most_names = 40;
    const auto place_of = [&](const SiteMap::Mark& mark) {
      return MapPoint{x_(mark.x), map_->pixels.dimensions == 1 ? (y_.from + y_.to) / 2 : y_(mark.y)};
    };
    svg::Labels labels({{x_.from, y_.to - margin}, {x_.to + 16, y_.from}});
    std::string content;
    for (const SiteMap::Mark& mark : map_->marks) {
      if (mark.kind == MarkKind::name) continue;
      const MapPoint place = place_of(mark);
      content += symbol(mark.kind, place[0], place[1]);
      labels.keep_clear(Extent{place, place}.widened(mark.kind == MarkKind::burst ? 8 : 4));
    }
    int names = 0;
    for (const SiteMap::Mark& mark : map_->marks) {
      if (mark.kind == MarkKind::probe) content += labels.beside(place_of(mark), mark.label);
      if (mark.kind != MarkKind::name || names == most_names) continue;
      const std::string label = labels.over(place_of(mark), mark.label);
      names += label.empty() ? 0 : 1;
      content += label;
    }
    return haloed(content);
  }

  [[nodiscard]] std::string legend(double& row) const {
    const double start = x_.to + 20;
    const auto next_row = [&] { return std::exchange(row, row + 18); };
    std::string content;
    if (!map_->quantity.empty())
      content += svg::text(start, next_row() - 2, "start", svg::shortened(map_->quantity, 28));
    for (std::size_t band = colours_.size(); band-- > 0 && !levels_.empty();) {
      const std::string range =
          band == 0 ? "less" : fmt::format("from {:.{}g}", levels_[band - 1], map_->levels.empty() ? 7 : 4);
      content += swatch(start, next_row(), colours_[band], map_->zones.empty() ? range : map_->zones[band]);
    }
    const auto lacks_value = [](const SiteMap::Outline& outline) { return std::isnan(outline.value); };
    if (map_->values.empty() && !levels_.empty() && std::ranges::any_of(map_->outlines, lacks_value))
      content += swatch(start, next_row(), without_value, "unknown");
    row += 8;
    for (std::size_t n = 0; n < map_->solid_names.size() && n < 16; ++n)
      content += swatch(start, next_row(), solid_colour(n), map_->solid_names[n]);
    if (!map_->outlines.empty() && !map_->values.empty())
      content += swatch(start, next_row(), without_value, "building");
    for (const auto& [kind, name] :
         {std::pair(MarkKind::burst, "source"), std::pair(MarkKind::probe, "probe")}) {
      if (std::ranges::find(map_->marks, kind, &SiteMap::Mark::kind) == map_->marks.end()) continue;
      const double at = next_row() + 6;
      content += symbol(kind, start + 9, at) + svg::text(start + 26, at, "start", name);
    }
    return content;
  }

  [[nodiscard]] std::string scale_and_north(const std::string& unit, double& row) const {
    const double start = x_.to + 20;
    const double length = svg::round_step((x_.upper - x_.lower) * 50 / (x_.to - x_.from));
    const double bar = x_(x_.lower + length) - x_.from;
    row += 66;
    return fmt::format(R"(<path class="north" d="M{:.1f} {:.1f}l7 22-7-6-7 6z"/>)", start + 9, row - 30) +
           svg::text(start + 9, row - 39, "middle", "N") +
           svg::path(fmt::format("M{:.1f} {:.1f}v5h{:.1f}v-5", start + 36, row - 14, bar), "#000", 1.5) +
           svg::text(start + 36 + bar / 2, row - 22, "middle", fmt::format("{:g} {}", length, unit));
  }

  const SiteMap* map_;
  std::vector<double> levels_;
  std::vector<Rgb> colours_;
  svg::Scale x_{};
  svg::Scale y_{};
};

}  // namespace

std::string draw(const SiteMap& map) {
  return MapPicture(map).svg();
}

}  // namespace brink::io
