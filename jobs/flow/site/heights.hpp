// What a map's properties say of how high a footprint lies.
#pragma once

#include <optional>
#include <string>

#include "io/geo/features.hpp"
#include "jobs/flow/site/map_frame.hpp"

namespace brink::jobs {

/// The metres in text such as 12, "12,5 m", "40 ft" or 39'4", where a bare number counts in `unit`.
std::optional<double> metres_in(const std::string& text, double unit);

/// The name of a property that the map has, in small letters. Fails at the entry otherwise.
std::string property_named(const io::Entry& entry, const io::MapSurvey& survey);

/// By OpenStreetMap's tags, or Overture's.
bool is_underground(const io::Feature& feature);
bool is_building_part(const io::Feature& feature);

/// A solid's keys for heights. All lengths are from the ground, and before its `scale`.
class HeightRules {
 public:
  struct Span {
    double base = 0;
    std::optional<double> top;
    bool is_guessed = false;  ///< whether the top is the default one
  };

  /// `parameters` are the names that the case declares.
  HeightRules(const MapFile& map, const io::Words& parameters, bool is_flat);

  /// A part without a height of its own takes that of its outline. Throws InputError for a faulty value.
  [[nodiscard]] Span span_of(const io::Feature& feature, std::optional<double> inherited = {}) const;
  /// What to do about footprints that have no top.
  [[nodiscard]] std::string advice() const;
  bool operator==(const HeightRules&) const = default;

 private:
  /// One number for all footprints, or the first of some properties that each has.
  struct Source {
    std::optional<double> number;
    io::Words properties;

    bool operator==(const Source&) const = default;
  };

  static Source read_source(const io::Entry& entry, io::Rule rule, io::Words usual, const MapFile& map,
                            const io::Words& parameters);
  [[nodiscard]] std::optional<double> height_of(const io::Feature& feature) const;
  [[nodiscard]] std::optional<double> base_of(const io::Feature& feature) const;

  Source height_;
  Source base_;
  io::Words levels_;
  double level_height_ = 3;
  bool may_estimate_ = true;  ///< from the levels
  std::optional<double> default_height_;
  double unit_;
  bool is_flat_;
};

}  // namespace brink::jobs
