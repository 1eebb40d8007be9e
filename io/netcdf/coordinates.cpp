#include "io/netcdf/coordinates.hpp"

#include <netcdf.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "io/netcdf/units.hpp"
#include "platform/contains.hpp"
#include "platform/require.hpp"

namespace brink::io::netcdf {
namespace {

bool is_one_of(const std::string& word, const Words& words) {
  return contains(words, lowercase(word));
}

/// Also as models name the axes of staggered grids: xu, y_v, nx, west_east_stag.
Direction direction_of_axis(const std::string& written) {
  using enum Direction;
  if (const Direction plain = io::direction_of(written); plain != unknown) return plain;
  const std::string name = lowercase(written);
  const auto begins = [&](const Words& stems) {
    return std::ranges::any_of(stems, [&](const std::string& stem) { return name.starts_with(stem); });
  };
  const auto has_letter = [&](const std::string& letter) {
    const std::string stem = name.substr(0, name.find('_'));
    return (stem.starts_with(letter) && stem.size() <= 2 && stem != "yr") || name == "n" + letter;
  };
  if (is_one_of(name, {"t", "time"})) return time;
  if (has_letter("x") || begins({"west_east", "rlon"})) return x;
  if (has_letter("y") || begins({"south_north", "rlat", "eta_"})) return y;
  const Words vertical{"depth", "height", "lev",        "plev",  "alt",
                       "elev",  "layer",  "bottom_top", "s_rho", "s_w"};
  return has_letter("z") || begins(vertical) ? z : unknown;
}

/// By CF's units and their usual misspellings, or by the names of an angle or of a curvilinear coordinate.
Direction direction_on_globe(const Variable& variable) {
  std::string units = lowercase(variable.text("units"));
  std::erase_if(units, [](char c) { return c == ' ' || c == '_'; });
  const std::string names = lowercase(variable.name + ' ' + variable.text("long_name"));
  const bool is_named = (is_one_of(units, {"degree", "degrees", "deg", "rad", "radian", "radians"}) ||
                         (units.empty() && variable.dimensions.size() > 1)) &&
                        !names.starts_with("rl") && names.find("rotated") == std::string::npos &&
                        !variable.text("standard_name").starts_with("grid_");
  const auto is = [&](const std::string& word, const std::string& way) {
    const std::string stem = word.substr(0, 3);
    const std::string name = lowercase(variable.name);
    return is_one_of(units, {"degrees" + way, "degree" + way, "degrees" + way.substr(0, 1),
                             "degree" + way.substr(0, 1)}) ||
           variable.text("standard_name") == word ||
           (is_named &&
            (names.find(word) != std::string::npos || name.starts_with(stem) || name.ends_with(stem)));
  };
  if (is("longitude", "east")) return Direction::longitude;
  return is("latitude", "north") ? Direction::latitude : Direction::unknown;
}

Direction stated_direction(const Variable& variable) {
  using enum Direction;
  const std::string units = variable.text("units");
  const std::string standard = variable.text("standard_name");
  const std::string letter = variable.text("axis");
  if (const Direction on_globe = direction_on_globe(variable); on_globe != unknown) return on_globe;
  if (standard == "projection_x_coordinate" || standard == "grid_longitude") return x;
  if (standard == "projection_y_coordinate" || standard == "grid_latitude") return y;
  if (const Direction named = io::direction_of(variable.name); named == longitude || named == latitude)
    return named;
  if (is_one_of(letter, {"t"}) || standard == "time" || lowercase(units).find(" since ") != std::string::npos)
    return time;
  if (!variable.text("positive").empty() ||
      is_one_of(standard, {"depth", "height", "altitude", "air_pressure"}))
    return z;
  return letter.empty() ? unknown : direction_of_axis(letter);
}

/// For an axis that is named after one on the globe, but is not in degrees.
Direction off_the_globe(Direction direction) {
  if (direction == Direction::longitude) return Direction::x;
  return direction == Direction::latitude ? Direction::y : direction;
}

Coordinate own_coordinate(const File& file, const Variable& field, int place) {
  const Dimension& dimension = field.dimensions[place];
  require(dimension.length > 0, "{}: the axis {} is empty", field.origin, dimension.name);
  require(dimension.length <= 100'000'000, "{}: the axis {} is too long", field.origin, dimension.name);
  const Variable* const variable = file.find(dimension.name, field.folder);
  std::optional<Coordinate> stored = variable != nullptr ? Coordinate::of(*variable, field) : std::nullopt;
  if (!stored || stored->along.size() != 1 || variable->dimensions[0].id != dimension.id) {
    return {.name = dimension.name,
            .along = {place},
            .direction = off_the_globe(direction_of_axis(dimension.name))};
  }
  stored->along = {place};
  if (const std::string bounds = variable->text("bounds"); !bounds.empty())
    stored->bounds = file.find(bounds, field.folder);
  return *stored;
}

}  // namespace

Direction direction_of(const Variable& variable) {
  if (!variable.is_numeric()) return Direction::unknown;
  const Direction stated = stated_direction(variable);
  return stated != Direction::unknown ? stated : direction_of_axis(variable.name);
}

std::optional<Coordinate> Coordinate::of(const Variable& variable, const Variable& field) {
  Coordinate coordinate{.name = variable.name,
                        .variable = &variable,
                        .units = variable.text("units"),
                        .direction = direction_of(variable)};
  for (const Dimension& dimension : variable.dimensions) {
    if (variable.type == NC_CHAR && &dimension == &variable.dimensions.back()) break;  // a label's letters
    const auto shared = std::ranges::find(field.dimensions, dimension.id, &Dimension::id);
    if (shared == field.dimensions.end()) return std::nullopt;
    coordinate.along.push_back(static_cast<int>(shared - field.dimensions.begin()));
  }
  const std::string& units = coordinate.units;
  if (off_the_globe(coordinate.direction) == coordinate.direction || lowercase(units).starts_with("deg"))
    return coordinate;
  if (unit_factor(units, "m")) coordinate.direction = off_the_globe(coordinate.direction);
  // To UDUNITS a radian is the number 1, but "1" is no angle.
  if (units != "1") coordinate.to_degrees = unit_factor(units, "degree").value_or(1);
  return coordinate;
}

bool Coordinate::is_category() const {
  const Words names{"member",      "members",     "ens",    "ensemble", "ensemble_member",
                    "realization", "realisation", "number", "run",      "case",
                    "scenario",    "model",       "sample", "draw",     "band",
                    "quantile",    "step",        "month",  "year",     "season"};
  return has_labels() || is_one_of(name, names) ||
         (variable != nullptr && variable->text("standard_name") == "realization");
}

std::vector<double> Coordinate::at(const Slab& slab) const {
  if (variable != nullptr && !has_labels()) {
    std::vector<double> values = slab.read(*variable, along);
    for (double& value : values) value *= to_degrees;
    return values;
  }
  std::vector<double> counts{0};
  for (const int d : slab.order) {
    std::vector<double> longer;
    for (const Index position : slab.positions[d]) {
      for (const double count : counts)
        longer.push_back(contains(along, d) ? static_cast<double>(position) : count);
    }
    counts = std::move(longer);
  }
  return counts;
}

Coordinates::Coordinates(const File& file, const Variable& variable) : field(&variable) {
  for (int place = 0; place < std::ssize(variable.dimensions); ++place)
    own.push_back(own_coordinate(file, variable, place));
  std::istringstream names(variable.text("coordinates"));
  for (std::string name; names >> name;) {
    const Variable* const named = file.find(name, variable.folder);
    if (named == nullptr || std::ranges::count(own, named, &Coordinate::variable) > 0) continue;
    if (const std::optional<Coordinate> coordinate = Coordinate::of(*named, variable)) {
      auxiliary.push_back(*coordinate);
    } else if (const int axis = usual_axis(direction_of(*named)); axis == 0 || axis == 1) {
      unmatched.push_back(name);
    }
  }
}

const Coordinate* Coordinates::find(const std::string& name) const {
  // An auxiliary one may share its name with a dimension that only counts.
  for (const std::vector<Coordinate>* list : {&auxiliary, &own}) {
    if (const auto found = std::ranges::find(*list, name, &Coordinate::name); found != list->end())
      return &*found;
  }
  return nullptr;
}

std::vector<double> Coordinates::entries(const Coordinate& coordinate) const {
  Slab whole{.positions = std::vector<std::vector<Index>>(own.size()),
             .order = {coordinate.along.rbegin(), coordinate.along.rend()}};
  for (const int d : coordinate.along) whole.positions[d] = all_positions(field->dimensions[d].length);
  return coordinate.at(whole);
}

std::string Coordinates::describe(const Coordinate& coordinate) const {
  if (coordinate.has_labels())
    return fmt::format("{} ({})", coordinate.name, abridge(coordinate.variable->labels(), 8));
  const std::vector<double> values = entries(coordinate);
  return fmt::format("{} ({} entries, {:g} to {:g})", coordinate.name, values.size(), values.front(),
                     values.back());
}

}  // namespace brink::io::netcdf
