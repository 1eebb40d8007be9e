#include "app/kriging_results.hpp"

#include <boost/math/distributions/normal.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/names.hpp"
#include "io/pictures.hpp"

namespace brink::app {
namespace {

bool has_smoothness(const Covariance& covariance) {
  return CovarianceSettings{.model = covariance.model}.has_smoothness();
}

io::Json to_json(const ModelChecks& checks) {
  io::Json bins = io::Json::array();
  for (const VariogramBin& bin : checks.variogram) {
    bins.push_back({{"distance", bin.distance},
                    {"pairs", bin.pairs},
                    {"empirical", bin.empirical},
                    {"fitted", bin.fitted}});
  }
  io::Json left_out;
  if (!checks.residuals.empty()) {
    left_out = {{"count", checks.residuals.size()},
                {"mean", checks.mean},
                {"rms", checks.rms},
                {"kurtosis", checks.kurtosis},
                {"largest", checks.largest}};
  }
  return {{"leave_one_out", left_out}, {"variogram", bins}};
}

io::Json count_tiles(std::span<const SimulatedSet> sets) {
  io::Json counts;
  for (const auto& [name, precision] : tile_precision_names) {
    Index count = 0;
    for (const SimulatedSet& set : sets) count += std::ranges::count(set.precisions.tiles, precision);
    counts[name] = count;
  }
  return counts;
}

std::string quantile_plot(std::vector<double> residuals) {
  std::ranges::sort(residuals);
  io::Curve points{.label = "observations", .y = residuals, .is_joined = false};
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    points.x.push_back(quantile(boost::math::normal(),
                                (static_cast<double>(i) + 0.5) / static_cast<double>(residuals.size())));
  }
  const std::vector<double> ends{points.x.front(), points.x.back()};
  return io::line_plot({points, {.label = "the model", .x = ends, .y = ends}}, "standard normal quantile",
                       "standardised residual");
}

}  // namespace

io::Json to_json(const Covariance& covariance) {
  io::Json json{{"model", io::name_of(covariance_names, covariance.model)},
                {"variance", covariance.variance},
                {"range", covariance.range.size() == 1 ? io::Json(covariance.range.front())
                                                       : io::Json(covariance.range)}};
  if (has_smoothness(covariance)) json["smoothness"] = covariance.smoothness;
  json["noise_variance"] = covariance.noise_variance;
  return json;
}

io::Json summarise(const KrigedRegions& found) {
  Index sites = 0;
  double jitter = 0;
  io::Json sets = io::Json::array();
  for (const SimulatedSet& set : found.simulated) {
    sites += set.sites;
    jitter = std::max(jitter, set.jitter);
    sets.push_back({{"sites", set.sites},
                    {"tile_size", set.tile_size},
                    {"process_grid", set.process_grid},
                    {"tiles", count_tiles({&set, 1})},
                    {"tolerance", set.tolerance},
                    {"error", set.error},
                    {"tile_bytes", set.tile_bytes},
                    {"sent_bytes", set.sent_bytes}});
  }
  return {{"covariance", found.covariance.range.empty() ? io::Json() : to_json(found.covariance)},
          {"checks", to_json(found.checks)},
          {"simulated_sites", sites},
          {"tiles", count_tiles(found.simulated)},
          {"factorisations", sets},
          {"jitter", {{"observations", found.observation_jitter}, {"simulation", jitter}}}};
}

std::string describe(const Covariance& covariance) {
  return fmt::format(
      "{} with variance {:.4g}, range {:.4g}{} and noise variance {:.4g}",
      io::name_of(covariance_names, covariance.model), covariance.variance,
      fmt::join(covariance.range, " by "),
      has_smoothness(covariance) ? fmt::format(", smoothness {:.3g}", covariance.smoothness) : "",
      covariance.noise_variance);
}

void add_model_checks(io::Report& report, const KrigedRegions& found, const std::string& distance_unit) {
  const ModelChecks& checks = found.checks;
  if (checks.residuals.empty()) return;
  report.heading("Model checks");
  report.paragraph(fmt::format("The covariance is {}.", describe(found.covariance)));
  report.figure(quantile_plot(checks.residuals),
                fmt::format("Each of {} observations is predicted from the others. Under the model, the "
                            "errors over their standard deviations follow the line, with mean 0, root mean "
                            "square 1 and kurtosis 3. Here those are {:.2f}, {:.2f} and {:.1f}.",
                            checks.residuals.size(), checks.mean, checks.rms, checks.kurtosis));
  io::Curve empirical{.label = "observations", .is_joined = false};
  io::Curve fitted{.label = "the model", .x = {0}, .y = {found.covariance.noise_variance}};
  for (const VariogramBin& bin : checks.variogram) {
    empirical.x.push_back(bin.distance);
    empirical.y.push_back(bin.empirical);
    fitted.x.push_back(bin.distance);
    fitted.y.push_back(bin.fitted);
  }
  report.figure(io::line_plot({empirical, fitted}, "distance" + distance_unit, "semivariance"),
                "The variogram of the residuals from the trend. Short distances matter most; at long ones, "
                "taking out the trend lowers the points.");
}

void add_precision_map(io::Report& report, const KrigedRegions& found) {
  const auto largest = std::ranges::max_element(found.simulated, {}, &SimulatedSet::sites);
  if (largest == found.simulated.end() || largest->precisions.tile_rows < 2) return;
  const PrecisionMap& map = largest->precisions;
  std::vector<int> kinds;
  kinds.reserve(map.tiles.size());
  for (const TilePrecision precision : map.tiles) kinds.push_back(static_cast<int>(precision));
  io::Words labels;
  for (const auto& [name, precision] : tile_precision_names)
    labels.push_back(fmt::format("{}: {} tiles", name, std::ranges::count(map.tiles, precision)));
  report.heading("Simulation");
  report.figure(io::draw_triangle(map.tile_rows, kinds, labels),
                fmt::format("The precision of each tile in the factorisation of {} sites, in tiles of {}.",
                            largest->sites, largest->tile_size));
}

}  // namespace brink::app
