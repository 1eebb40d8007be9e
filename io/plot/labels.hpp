#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/polygon.hpp"

namespace brink::io::svg {

/// At most so many letters of UTF-8, of which one in the middle is then an ellipsis.
std::string shortened(std::string_view text, std::size_t letters);

/// Places the labels of a picture, of which the earlier have their way. One that finds no room is left out.
class Labels {
 public:
  explicit Labels(const Extent& frame) : frame_(frame) {}

  void keep_clear(const Extent& box) { taken_.push_back(box); }
  /// These give SVG, or nothing.
  std::string beside(const MapPoint& place, std::string_view text);
  /// It slides to stay within the frame. If that place is taken, a line leads from there to another.
  std::string over(const MapPoint& place, std::string_view text);

 private:
  [[nodiscard]] bool is_in_frame(const MapPoint& place) const { return frame_.meets({place, place}); }
  std::string first_free(const MapPoint& place, std::string_view text, std::initializer_list<MapPoint> ways,
                         double gap, bool has_leader = false);

  Extent frame_;
  std::vector<Extent> taken_;
};

}  // namespace brink::io::svg
