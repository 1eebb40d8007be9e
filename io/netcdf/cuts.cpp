#include "io/netcdf/cuts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/netcdf/packing.hpp"
#include "io/netcdf/units.hpp"
#include "platform/require.hpp"

namespace brink::io::netcdf {
namespace {

/// Finds what `select` names among one coordinate's entries.
class EntryFinder {
 public:
  EntryFinder(const Coordinates& all, const Coordinate& coordinate, const Warn& warn)
      : all_(&all), coordinate_(&coordinate), warn_(&warn), entries_(all.entries(coordinate)) {}

  [[nodiscard]] Index find(const Slice::Value& wanted) const {
    if (coordinate_->has_labels()) return find_label(wanted);
    if (wanted.number) return find_number(*wanted.number);
    const Variable* const variable = coordinate_->variable;
    const std::optional<TimeSpan> span =
        time_span(wanted.text, coordinate_->units, variable != nullptr ? variable->text("calendar") : "");
    require(span.has_value(),
            "'{}' is neither a number nor a date such as 2020-01-31, so it is no value of {}", wanted.text,
            all_->describe(*coordinate_));
    return find_date(wanted.text, span.value_or(TimeSpan{}));
  }

 private:
  [[nodiscard]] Index find_label(const Slice::Value& wanted) const {
    const Words labels = coordinate_->variable->labels();
    auto found = std::ranges::find(labels, wanted.text);
    if (found == labels.end() && wanted.number)
      found = std::ranges::find(labels, wanted.number, parse_plain<double>);
    if (found == labels.end()) {
      throw InputError(fmt::format("'{}' is not a value of {}; {}", wanted.text, coordinate_->name,
                                   suggest(wanted.text, labels)));
    }
    return alone(found - labels.begin(), std::ranges::count(labels, *found), wanted.text);
  }

  [[nodiscard]] Index find_number(double wanted) const {
    if (coordinate_->direction == Direction::longitude) {
      const auto [west, east] = std::ranges::minmax(entries_);
      if (wanted < west - 1 || wanted > east + 1)
        wanted += 360 * std::round(((west + east) / 2 - wanted) / 360);
    }
    const Index position = nearest_to(wanted);
    const double entry = entries_[position];
    double gap = HUGE_VAL;
    for (const double other : entries_) gap = other != entry ? std::fmin(gap, std::abs(other - entry)) : gap;
    // Seven digits are what programs print of a float.
    const double slack = std::min(6e-7 * std::abs(wanted), 0.01 * gap) + (std::isinf(gap) ? 0 : 1e-9 * gap);
    require(
        std::abs(entry - wanted) <= slack || is_stored_as(wanted, entry),
        "{} is not a value of {}; the nearest is {}{}", wanted, all_->describe(*coordinate_), entry,
        coordinate_->direction == Direction::time ? ", and select also takes a date such as 2020-01-31" : "");
    if (coordinate_->units.find(" since ") != std::string::npos && wanted >= 1850 && wanted <= 2200 &&
        wanted == std::round(wanted)) {
      (*warn_)(fmt::format(
          "{0}: {1} is taken as {1} {2}, not as a year; select also takes a date such as {1}-01-31",
          coordinate_->name, wanted, coordinate_->units));
    }
    return alone(position, std::ranges::count(entries_, entry), fmt::format("{}", wanted));
  }

  /// A day or a month stands for the one entry in it, or else for its first moment.
  [[nodiscard]] Index find_date(const std::string& text, const TimeSpan& span) const {
    const Index position = nearest_to(span.start);
    const double entry = entries_[position];
    const bool is_at_start =
        std::abs(entry - span.start) <= span.second / 2 || is_stored_as(span.start, entry);
    const auto is_within = [&](double time) {
      const double since_start = time - span.start + span.second / 2;
      return since_start >= 0 && since_start < span.length;
    };
    const Index count = std::ranges::count_if(entries_, is_within);
    if (!is_at_start) {
      require(count > 0, "{} is {} {}, which is not a value of {}; the nearest is {}", text, span.start,
              coordinate_->units, all_->describe(*coordinate_), entry);
      return alone(std::ranges::find_if(entries_, is_within) - entries_.begin(), count, text);
    }
    warn_if_it_ends_then(position, text, span);
    if (count > 1) {
      (*warn_)(
          fmt::format("{} has {} entries in {}, and the first, at midnight, was taken; select can also give "
                      "a day and a time, as in 2020-01-31T06:00",
                      coordinate_->name, count, text));
    }
    return alone(position, std::ranges::count(entries_, entry), text);
  }

  /// Some models stamp a month's mean with the first moment of the next.
  void warn_if_it_ends_then(Index position, const std::string& text, const TimeSpan& span) const {
    const Variable* const bounds = coordinate_->bounds;
    if (bounds == nullptr || bounds->dimensions.size() != 2 || bounds->dimensions[1].length != 2) return;
    const std::vector<double> ends = bounds->read(
        std::array<std::size_t, 2>{static_cast<std::size_t>(position), 0}, std::array<std::size_t, 2>{1, 2});
    if (ends[0] == ends[1] || std::max(ends[0], ends[1]) > span.start + span.second) return;
    (*warn_)(
        fmt::format("by {}, the entry stamped {} is of the period that ends then; the next entry is of the "
                    "one that begins then",
                    bounds->name, text));
  }

  [[nodiscard]] Index nearest_to(double wanted) const {
    const auto distance = [&](double entry) { return std::fmin(std::abs(entry - wanted), HUGE_VAL); };
    return std::ranges::min_element(entries_, {}, distance) - entries_.begin();
  }

  [[nodiscard]] bool is_stored_as(double wanted, double entry) const {
    return coordinate_->variable != nullptr && Packing(*coordinate_->variable).is_single() &&
           static_cast<float>(wanted) == entry;
  }

  [[nodiscard]] Index alone(Index position, Index matches, const std::string& wanted) const {
    require(matches == 1, "{} matches {} entries of {}; be more exact, or use index", wanted, matches,
            coordinate_->name);
    return position;
  }

  const Coordinates* all_;
  const Coordinate* coordinate_;
  const Warn* warn_;
  std::vector<double> entries_;
};

const Coordinate& axis_named(const Coordinates& coordinates, const std::string& name) {
  const Coordinate* found = coordinates.find(name);
  if (const auto own = std::ranges::find(coordinates.own, name, &Coordinate::name);
      own != coordinates.own.end())
    found = &*own;
  if (found != nullptr && found->along.size() <= 1) return *found;
  Words names;
  for (const std::vector<Coordinate>* list : {&coordinates.own, &coordinates.auxiliary}) {
    for (const Coordinate& coordinate : *list) {
      if (coordinate.along.size() <= 1) names.push_back(coordinate.name);
    }
  }
  throw InputError(
      fmt::format("{} has no axis '{}'; {}", coordinates.field->path(), name, suggest(name, names)));
}

}  // namespace

Slab cut(const Coordinates& coordinates, const Slice& slice, const Warn& warn) {
  const std::vector<Dimension>& dimensions = coordinates.field->dimensions;
  Slab slab{.positions = std::vector<std::vector<Index>>(dimensions.size())};
  const auto cut_at = [&](const Coordinate& axis, Index position) {
    const Index length = axis.along.empty() ? 1 : static_cast<Index>(dimensions[axis.along[0]].length);
    if (position >= length)
      throw InputError(fmt::format("index {} is past the end of {}", position, coordinates.describe(axis)));
    for (const int d : axis.along) {
      require(slab.positions[d].empty(), "index and select cut {} twice", dimensions[d].name);
      slab.positions[d] = {position};
    }
  };
  for (const auto& [name, position] : slice.index) cut_at(axis_named(coordinates, name), position);
  for (const auto& [name, value] : slice.select) {
    const Coordinate& axis = axis_named(coordinates, name);
    cut_at(axis, EntryFinder(coordinates, axis, warn).find(value));
  }
  for (int d = static_cast<int>(dimensions.size()) - 1; d >= 0; --d) {
    if (slab.positions[d].empty()) slab.positions[d] = all_positions(dimensions[d].length);
    if (slab.positions[d].size() > 1) slab.order.push_back(d);
  }
  require(!slab.order.empty(), "only one value of {} is left; a field needs 1 to 3 axes",
          coordinates.field->path());
  return slab;
}

}  // namespace brink::io::netcdf
