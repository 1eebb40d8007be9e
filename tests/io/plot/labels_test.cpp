#include "io/plot/labels.hpp"

#include <gtest/gtest.h>

#include <regex>

#include "numbers.hpp"

namespace brink::testing {
namespace {

TEST(Labels, NeverCollideOrLeaveTheirFrame) {
  const Extent frame{{0, 0}, {300, 200}};
  io::svg::Labels labels(frame);
  const Table places = random_points(400, 3, 7);
  const std::regex text(R"re(x="(\S+)" y="(\S+)" text-anchor="(\w+)")re");
  std::vector<Extent> boxes;
  for (Index n = 0; n < places.rows(); ++n) {
    const std::string name(1 + static_cast<std::size_t>(12 * places.at(n, 2)), '0');
    const MapPoint place{300 * places.at(n, 0), 200 * places.at(n, 1)};
    const std::string svg = n % 2 == 0 ? labels.beside(place, name) : labels.over(place, name);
    std::smatch found;
    if (!std::regex_search(svg, found, text)) continue;
    // A digit of DejaVu Sans, which is among the widest fonts, has 0.636 em.
    const double width = 0.636 * 11 * static_cast<double>(name.size());
    const double left = std::stod(found[1]) - (found[3] == "start" ? 0 : width / (found[3] == "end" ? 1 : 2));
    const Extent box{{left, std::stod(found[2]) - 6}, {left + width, std::stod(found[2]) + 6}};
    EXPECT_TRUE(frame.meets({box.lower, box.lower}) && frame.meets({box.upper, box.upper}));
    for (const Extent& other : boxes) EXPECT_FALSE(box.meets(other));
    boxes.push_back(box);
  }
  EXPECT_GT(boxes.size(), 40U);
}

TEST(Labels, FindRoomAtAnEdgeAndBesideAnother) {
  io::svg::Labels labels({{0, 0}, {300, 200}});
  EXPECT_NE(labels.over({1, 100}, "at the edge"), "");
  EXPECT_EQ(labels.over({150, 100}, "first").find("<path"), std::string::npos);
  EXPECT_NE(labels.over({152, 100}, "second").find("<path"), std::string::npos);
  EXPECT_EQ(labels.over({-5, 20}, "outside"), "");
}

TEST(Labels, AreShortenedBetweenWholeLetters) {
  EXPECT_EQ(io::svg::shortened("Ééééééé中文", 6), "Éé…é中文");
  EXPECT_EQ(io::svg::shortened("Ééé", 3), "Ééé");
}

}  // namespace
}  // namespace brink::testing
