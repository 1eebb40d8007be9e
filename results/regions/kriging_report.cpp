#include "results/regions/kriging_report.hpp"

#include <boost/math/distributions/normal.hpp>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/plot/pictures.hpp"
#include "jobs/names.hpp"

namespace brink::results {
namespace {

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

std::string in_words(const Covariance& covariance) {
  return fmt::format(
      "{} with variance {:.4g}, range {:.4g}{}{} and noise variance {:.4g}",
      io::name_of(jobs::covariance_names, covariance.model), covariance.variance,
      fmt::join(covariance.range, " by "),
      covariance.angle != 0
          ? fmt::format(" with the first at {:.3g}° anticlockwise from the first axis", covariance.angle)
          : "",
      has_smoothness(covariance.model) ? fmt::format(", smoothness {:.3g}", covariance.smoothness) : "",
      covariance.noise_variance);
}

std::string in_words(const Misplaced& misplaced, Index left_out) {
  if (misplaced.is_void)
    return "Many sites lie far from any observation, as between lines or clusters, or beyond the surveyed "
           "area, which sites.inside or sites.within can leave out. Judging each observation from the others "
           "therefore says "
           "little of the sites, and gives no bound on how many are wrong.";
  const std::string opening = fmt::format(
      "As a check that needs no model, each of {} observations was judged from the others.", left_out);
  if (misplaced.sure == 0) return opening + " None was called sure, so this check says nothing.";
  if (misplaced.wrong == 0 && misplaced.bound > 0.5)
    return fmt::format("{} Only {} could be called sure, which is too few to test the regions.", opening,
                       misplaced.sure);
  return fmt::format(
      "{} Of the {} that were called surely inside or surely outside, {} {} wrong. If the observations lie "
      "at random among the sites, then with 95% confidence at most {:g}% of the sure sites are wrong.",
      opening, misplaced.sure, misplaced.wrong, misplaced.wrong == 1 ? "was" : "were",
      std::ceil(1000 * misplaced.bound) / 10);
}

void add_model_checks(io::Report& report, const KrigedRegions& found, const std::string& distance_unit) {
  const ModelChecks& checks = found.checks;
  if (checks.residuals.empty()) return;
  report.heading("Model checks");
  report.paragraph(fmt::format("The covariance is {}.", in_words(found.covariance)));
  if (const std::optional<RobustErrors>& robust = found.robust) {
    report.paragraph(
        fmt::format("The errors are Student's t with {:.3g} degrees of freedom. {:.0f}% of a site's variance "
                    "follows the scatter of the observations around it, and a variance of {:.4g} at short "
                    "range counts as part of the field.",
                    robust->degrees_of_freedom, 100 * robust->local_weight, robust->short_range_variance));
  }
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
  for (const auto& [name, precision] : jobs::tile_precision_names)
    labels.push_back(fmt::format("{}: {} tiles", name, std::ranges::count(map.tiles, precision)));
  report.heading("Simulation");
  report.figure(io::draw_triangle(map.tile_rows, kinds, labels),
                fmt::format("The precision of each tile in the factorisation of {} sites, in tiles of {}.",
                            largest->sites, largest->tile_size));
}

}  // namespace brink::results
