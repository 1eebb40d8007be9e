#include "results/datasets.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <variant>

#include "brink/job.hpp"
#include "io/netcdf/frame.hpp"
#include "platform/contains.hpp"
#include "results/regions/site_regions.hpp"

namespace brink {
namespace results {
namespace {

Dataset coordinates_under(const std::string& title, const io::Frame& frame) {
  return {.arrays = frame.coordinates.arrays,
          .attributes = {{"Conventions", "CF-1.8"}, {"title", title}, {"source", "Brink " + version()}}};
}

/// NetCDF allows no slash or control character in a name, and no punctuation at its start. A coordinate keeps
/// its name if a result would have the same.
void add_result(Dataset& dataset, std::string name, Dataset::Array array) {
  std::ranges::replace_if(name, [](unsigned char c) { return c == '/' || c < ' ' || c == 127; }, '_');
  if (const auto first = static_cast<unsigned char>(name.front()); first < 128 && std::isalnum(first) == 0)
    name.front() = '_';
  while (dataset.arrays.contains(name)) name += "_2";
  dataset.arrays.add(std::move(name), std::move(array));
}

std::string meaning_of(const std::string& array, const jobs::SiteRegions& found) {
  if (array == "mean" || array == "sd") {
    return fmt::format("{} of {}{}", array == "sd" ? "standard deviation" : "mean",
                       found.is_logarithm ? "the logarithm of " : "", found.variable);
  }
  if (array.starts_with("inner")) return "where surely " + condition_of(found);
  if (array.starts_with("outer")) return "where possibly " + condition_of(found);
  if (array == "probability") return "probability that " + condition_of(found);
  if (array == "frequency") return "yearly frequency with which " + condition_of(found);
  if (array == "frequency_high")
    return "upper bound of the yearly frequency with which " + condition_of(found);
  return array == "score" ? "score by which the regions are cut"
                          : "highest confidence at which the site is placed";
}

}  // namespace

Dataset dataset_of(const jobs::SiteRegions& found) {
  if (!found.sites.frame) return {};
  const io::Frame& frame = *found.sites.frame;
  Dataset dataset = coordinates_under("Where " + condition_of(found), frame);
  dataset.attributes["comment"] = guarantee_of(found) + " Nothing is said of cells whose mean is NaN.";
  for (const io::NamedArray& one : found.arrays()) {
    const std::string& name = one.name;
    const bool is_region = name.starts_with("inner") || name.starts_with("outer");
    Dataset::Array array = frame.array_of(one.values, found.sites.cells, is_region ? 0 : NAN);
    array.attributes["long_name"] = meaning_of(name, found);
    if (is_region) {
      array.attributes.merge({{"flag_values", Tree::list({0, 1})}, {"flag_meanings", "outside inside"}});
    } else {
      array.attributes["_FillValue"] = NAN;
      const std::string units = name == "mean" || name == "sd" ? found.units : "1";
      if (!units.empty()) array.attributes["units"] = found.is_logarithm ? "1" : units;
      if (name.starts_with("frequency")) array.attributes["units"] = "year-1";
    }
    add_result(dataset, name, std::move(array));
  }
  return dataset;
}

Dataset dataset_of(const jobs::PredictedSites& predicted) {
  if (!predicted.sites.frame) return {};
  const io::Frame& frame = *predicted.sites.frame;
  Dataset dataset = coordinates_under("Predictions with their 95% intervals", frame);
  const bool has_units =
      !frame.units.empty() && predicted.sites.truth.names == predicted.emulation.mean.names;
  for (const io::NamedArray& one : predicted.arrays()) {
    const std::string& name = one.name;
    Dataset::Array array = frame.array_of(one.values, predicted.sites.cells, NAN);
    array.attributes["_FillValue"] = NAN;
    if (has_units && !contains(predicted.emulation.theta.names, name))
      array.attributes["units"] = frame.units;
    add_result(dataset, name, std::move(array));
  }
  return dataset;
}

}  // namespace results

Dataset to_dataset(const JobResult& result) {
  const jobs::Findings::OfCommand& findings = results::findings_of(result).of_command;
  if (const auto* const regions = std::get_if<jobs::RegionsFindings>(&findings))
    return results::dataset_of(regions->found);
  if (const auto* const emulated = std::get_if<jobs::EmulateFindings>(&findings))
    return results::dataset_of(emulated->predicted);
  const auto* const study = std::get_if<jobs::StudyFindings>(&findings);
  if (study == nullptr || study->limits.empty() || !study->limits.front().found.sites.frame) return {};
  if (study->limits.front().name.empty()) return results::dataset_of(study->limits.front().found);

  const io::Frame& frame = *study->limits.front().found.sites.frame;
  Dataset all = results::coordinates_under("Regions of several limits", frame);
  for (const jobs::LimitFindings& limit : study->limits) {
    for (const auto& [name, array] : results::dataset_of(limit.found).arrays) {
      if (!frame.coordinates.arrays.contains(name)) all.arrays.add(limit.name + '/' + name, array);
    }
  }
  return all;
}

}  // namespace brink
