#include "io/plot/labels.hpp"

#include "io/plot/svg.hpp"

namespace brink::io::svg {
namespace {

constexpr double label_size = 11;
constexpr std::size_t most_letters = 20;

bool starts_a_letter(unsigned char byte) {
  return (byte & 0xC0) != 0x80;
}

/// On the generous side, since the reader's browser chooses the font.
double width_of(std::string_view text) {
  double ems = 0;
  for (const unsigned char byte : text) {
    const bool is_wide =
        byte >= 0xE0 || std::string_view("mwMW@%").find(static_cast<char>(byte)) != std::string_view::npos;
    const double usual = byte >= 'A' && byte <= 'Z' ? 0.8 : 0.65;
    if (starts_a_letter(byte)) ems += is_wide ? 1.05 : usual;
  }
  return ems * label_size;
}

MapPoint half_size_of(std::string_view text) {
  return {width_of(text) / 2, 0.65 * label_size};
}

}  // namespace

std::string shortened(std::string_view text, std::size_t letters) {
  std::vector<std::size_t> starts;
  for (std::size_t n = 0; n < text.size() && starts.size() <= letters; ++n) {
    if (starts_a_letter(text[n])) starts.push_back(n);
  }
  if (starts.size() <= letters) return std::string(text);
  // Names from a register often differ only in their ends.
  std::size_t tail = text.size();
  for (std::size_t left = letters / 2; left > 0;) left -= starts_a_letter(text[--tail]) ? 1 : 0;
  return fmt::format("{}…{}", text.substr(0, starts[letters - letters / 2 - 1]), text.substr(tail));
}

std::string Labels::beside(const MapPoint& place, std::string_view text) {
  return first_free(place, text, {{1, -0.6}, {-1, -0.6}, {1, 0.6}, {-1, 0.6}, {0, -1}, {0, 1}}, 6);
}

std::string Labels::over(const MapPoint& place, std::string_view text) {
  if (!is_in_frame(place)) return {};
  const MapPoint half = half_size_of(shortened(text, most_letters));
  MapPoint slid{};
  for (int axis = 0; axis < 2; ++axis) {
    const double margin = half[axis] + 0.1;
    slid[axis] = std::min(std::max(place[axis], frame_.lower[axis] + margin), frame_.upper[axis] - margin);
  }
  const std::string label = first_free(slid, text, {{0, 0}}, 0);
  return label.empty()
             ? first_free(place, text, {{0, -1}, {0, 1}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}}, 14, true)
             : label;
}

std::string Labels::first_free(const MapPoint& place, std::string_view text,
                               std::initializer_list<MapPoint> ways, double gap, bool has_leader) {
  const std::string shown = shortened(text, most_letters);
  const MapPoint half = half_size_of(shown);
  for (const MapPoint& way : ways) {
    const MapPoint middle{place[0] + way[0] * (half[0] + gap), place[1] + way[1] * (half[1] + gap)};
    const Extent box{{middle[0] - half[0], middle[1] - half[1]}, {middle[0] + half[0], middle[1] + half[1]}};
    if (!is_in_frame(box.lower) || !is_in_frame(box.upper) ||
        std::ranges::any_of(taken_, [&](const Extent& other) { return other.meets(box); }))
      continue;
    keep_clear(box);
    const char* const anchor = way[0] > 0 ? "start" : "end";
    const std::string leader =
        has_leader ? path(segment(place[0], place[1], place[0] + way[0] * gap, place[1] + way[1] * gap),
                          "#000", 0.8) +
                         dot(place[0], place[1], 1.5, "#000")
                   : "";
    return leader +
           fmt::format(R"(<g class="label" font-size="{}">{}</g>)", label_size,
                       svg::text(place[0] + way[0] * gap, middle[1], way[0] == 0 ? "middle" : anchor, shown));
  }
  return {};
}

}  // namespace brink::io::svg
