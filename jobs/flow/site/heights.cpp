#include "jobs/flow/site/heights.hpp"

#include <regex>

#include "platform/contains.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

constexpr double canopy_thickness = 0.3;

/// Shapefiles cut names to ten letters, and GDAL may replace a colon.
io::Words spellings_of(const std::string& tag) {
  std::string plain = tag;
  std::ranges::replace(plain, ':', '_');
  return {tag, plain, tag.substr(0, 10), plain.substr(0, 10)};
}

io::Words with(io::Words names, const io::Words& more) {
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

/// In small letters; empty if there is none.
std::string value_of(const io::Feature& feature, const io::Words& names) {
  for (const std::string& name : names) {
    if (const auto found = feature.properties.find(name); found != feature.properties.end())
      return io::lowercase(found->second);
  }
  return {};
}

/// Maps write a missing value as a word, or as a code such as 0, -1 or 9999.
std::optional<double> positive_value(const io::Feature& feature, const io::Words& names, double unit) {
  const std::string text = value_of(feature, names);
  if (contains(io::Words{"", "null", "none", "nan", "na", "n/a", "unknown", "-", "?", "9999", "99999"}, text))
    return {};
  const std::optional<double> value = metres_in(text, unit);
  if (!value) {
    const auto name =
        std::ranges::find_if(names, [&](const auto& one) { return feature.properties.contains(one); });
    throw InputError(
        fmt::format("its '{}' is '{:.60}', which is not a number such as 12, 12 m or 40 ft", *name, text));
  }
  return *value > 0 ? value : std::nullopt;
}

bool is_canopy(const io::Feature& feature) {
  return contains(io::Words{"roof", "carport", "canopy"}, value_of(feature, {"building", "class"})) ||
         value_of(feature, {"man_made"}) == "canopy";
}

}  // namespace

std::optional<double> metres_in(const std::string& text, double unit) {
  if (const std::optional<double> plain = io::parse_plain<double>(text))
    return std::isfinite(*plain) ? std::optional(*plain * unit) : std::nullopt;
  // A comma before three digits could be either mark.
  static const std::regex form(
      R"re((-?\d+(?:\.\d*|,\d\d?)?)(?: |\xC2\xA0)*(?:(m\.?|met(?:er|re)s?)|('|’|′|ft\.?|feet|foot))re"
      R"re([ -]*(?:(\d+(?:\.\d+)?) *(?:"|''|”|″|in\.?|inch(?:es)?)?)?)?)re",
      std::regex::icase);
  std::smatch parts;
  if (text.size() > 60 || !std::regex_match(text, parts, form)) return {};
  const auto number = [&](int part) {
    std::string digits = parts[part];
    std::ranges::replace(digits, ',', '.');
    return io::parse_plain<double>(digits).value_or(0);
  };
  if (parts[3].matched) return metres_in_foot * (number(1) + number(4) / 12);
  return number(1) * (parts[2].matched ? 1 : unit);
}

std::string property_named(const io::Entry& entry, const io::MapSurvey& survey) {
  std::string name = io::lowercase(entry.text());
  if (contains(survey.properties, name)) return name;
  entry.fail(fmt::format("the map has no property '{}'{}", entry.text(),
                         survey.properties.empty() ? "" : "; " + io::suggest(name, survey.properties)));
}

bool is_underground(const io::Feature& feature) {
  return value_of(feature, {"location"}) == "underground" ||
         value_of(feature, {"parking"}) == "underground" ||
         contains(io::Words{"1", "true"}, value_of(feature, {"is_underground"})) ||
         io::parse_plain<double>(value_of(feature, {"layer"})).value_or(0) < 0;
}

bool is_building_part(const io::Feature& feature) {
  static const io::Words tag = spellings_of("building:part");
  const std::string value = value_of(feature, tag);
  return !value.empty() && value != "no" && !io::parse_plain<double>(value);
}

HeightRules::Source HeightRules::read_source(const io::Entry& entry, io::Rule rule, io::Words usual,
                                             const MapFile& map, const io::Words& parameters) {
  if (!entry.present()) return {.properties = std::move(usual)};
  const std::string text = entry.text();
  const bool is_property = contains(map.survey.properties, io::lowercase(text));
  if (is_property && contains(parameters, text))
    entry.fail(fmt::format("'{}' is both a parameter and a property of the map; rename the parameter", text));
  if (!is_property && entry.number_if_any()) return {.number = entry.number(rule)};
  // A map need not have the usual property, as it need not without the key.
  if (contains(usual, text)) return {.properties = {text}};
  return {.properties = {property_named(entry, map.survey)}};
}

HeightRules::HeightRules(const MapFile& map, const io::Words& parameters, bool is_flat)
    : unit_(map.height_unit.value_or(1)), is_flat_(is_flat) {
  const io::Entry& solid = map.solid;
  if (!is_flat) {
    height_ = read_source(solid["height"], io::positive, {"height"}, map, parameters);
  } else if (solid["height"].present()) {
    solid["height"].number_if_any();  // it only goes into the resolved settings
  }
  base_ = read_source(solid["base"], io::not_negative, {"min_height"}, map, parameters);
  levels_ = solid["levels"].present() ? io::Words{property_named(solid["levels"], map.survey)}
                                      : with(spellings_of("building:levels"), {"levels", "num_floors"});
  if (solid["level_height"].present()) level_height_ = solid["level_height"].number(io::positive);
  if (solid["default_height"].present()) default_height_ = solid["default_height"].number(io::positive);
  may_estimate_ = !solid["height"].present() || default_height_ || solid["levels"].present() ||
                  solid["level_height"].present();
}

std::optional<double> HeightRules::height_of(const io::Feature& feature) const {
  if (is_flat_) return {};
  if (height_.number) return height_.number;
  if (const std::optional<double> height = positive_value(feature, height_.properties, unit_)) return height;
  const std::optional<double> levels = may_estimate_ ? positive_value(feature, levels_, 1) : std::nullopt;
  return levels ? std::optional(*levels * level_height_) : std::nullopt;
}

std::optional<double> HeightRules::base_of(const io::Feature& feature) const {
  if (base_.number) return base_.number;
  if (const std::optional<double> base = positive_value(feature, base_.properties, unit_)) return base;
  static const io::Words lowest_level = with(spellings_of("building:min_level"), {"min_floor"});
  const std::optional<double> level = metres_in(value_of(feature, lowest_level), 1);
  return level > 0 ? std::optional(level.value_or(0) * level_height_) : std::nullopt;
}

HeightRules::Span HeightRules::span_of(const io::Feature& feature, std::optional<double> inherited) const {
  const std::optional<double> base = base_of(feature);
  if (is_flat_) return {.base = base.value_or(is_canopy(feature) ? 1 : 0), .top = HUGE_VAL};
  Span span{.base = base.value_or(0), .top = height_of(feature)};
  const bool is_measured = !height_.number && positive_value(feature, height_.properties, unit_);
  if (!span.top) span.top = inherited;
  span.is_guessed = !span.top;
  if (!span.top) span.top = default_height_;
  if (!span.top) return span;
  double& top = *span.top;
  if (top <= span.base && !is_measured) top += span.base;  // an estimate then gives its own thickness
  require(top >= span.base, "its base, at {:g}, is above its height of {:g}", span.base, top);
  if (top == span.base || (!base && is_canopy(feature)))
    span.base = top - std::min(canopy_thickness, top / 2);
  return span;
}

std::string HeightRules::advice() const {
  return may_estimate_
             ? "give a 'default_height', or name the property that holds it as 'height'"
             : "give a 'default_height'; those that have a number of levels then take their height from it";
}

}  // namespace brink::jobs
