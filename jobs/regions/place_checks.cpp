#include "jobs/regions/place_checks.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "platform/device/portable.hpp"

namespace brink::jobs {
namespace {

/// The box around the observations, less some at each end of each axis.
class SurveyBox {
 public:
  explicit SurveyBox(const RegionsProblem& problem, Index left_out = 0) : problem_(&problem) {
    const Table& places = problem.locations;
    for (Index axis = 0; axis < places.columns(); ++axis) {
      std::vector<double> values(places.rows());
      for (Index row = 0; row < places.rows(); ++row) values[row] = coordinate(places.row(row), axis);
      std::ranges::sort(values);
      lower_.push_back(values[left_out]);
      upper_.push_back(values[places.rows() - 1 - left_out]);
      diagonal_ = std::hypot(diagonal_, upper_.back() - lower_.back());
    }
  }

  /// The rows that lie farther from it than so many of its diagonals; none if it is a point.
  [[nodiscard]] std::vector<Index> rows_beyond(const Table& points, double diagonals) const {
    std::vector<Index> rows;
    for (Index row = 0; row < points.rows() && diagonal_ > 0; ++row) {
      double gap_squared = 0;
      for (Index axis = 0; axis < points.columns(); ++axis) {
        const double value = coordinate(points.row(row), axis);
        gap_squared += square(value - std::clamp(value, lower_[axis], upper_[axis]));
      }
      if (gap_squared > square(diagonals * diagonal_)) rows.push_back(row);
    }
    return rows;
  }

  [[nodiscard]] double middle(int axis) const { return (lower_[axis] + upper_[axis]) / 2; }
  [[nodiscard]] std::string in_words() const {
    return fmt::format("[{}] span [{:.8g}] to [{:.8g}]", fmt::join(problem_->sites.names, ", "),
                       fmt::join(lower_, ", "), fmt::join(upper_, ", "));
  }

 private:
  [[nodiscard]] double coordinate(std::span<const double> point, Index axis) const {
    if (problem_->coordinates != Coordinates::lonlat || axis != 0) return point[axis];
    const double first = problem_->locations.at(0, 0);
    return first + std::remainder(point[0] - first, 360);
  }

  const RegionsProblem* problem_;
  std::vector<double> lower_;
  std::vector<double> upper_;
  double diagonal_ = 0;
};

/// That of most observations, which a few wild ones do not stretch.
SurveyBox core_of(const RegionsProblem& problem) {
  return SurveyBox(problem, problem.locations.rows() / 10);
}

std::vector<Index> far_sites(const RegionsProblem& problem) {
  return SurveyBox(problem).rows_beyond(problem.sites, 0.5);
}

void warn_of_stray_observations(const RegionsProblem& problem, Session& session) {
  const SurveyBox core = core_of(problem);
  const std::vector<Index> strays = core.rows_beyond(problem.locations, 20);
  if (strays.empty()) return;
  session.warn(
      fmt::format("{} of the observations, the first at [{:.10g}], lie very far from most, whose {}; a slip "
                  "in a coordinate spoils the fit everywhere",
                  strays.size(), fmt::join(problem.locations.row(strays.front()), ", "), core.in_words()));
}

std::optional<io::GlobePlace> place_on_globe(const RegionsJob& job, const io::Projection& crs) {
  const SurveyBox core = core_of(job.problem);
  return io::place_on_globe(crs, core.middle(0), core.middle(1));
}

void warn_of_unlikely_crs(const RegionsJob& job, const io::Projection& crs, Session& session) {
  // A zone is often used some way beyond its edge, as UTM's 33rd is for all of Norway.
  constexpr double usual_degrees_beyond = 15;
  const auto could_be_degrees = [](double value) { return std::abs(value) <= 360; };
  const std::optional<io::GlobePlace> place = place_on_globe(job, crs);
  if (!crs.in_degrees && std::ranges::all_of(job.problem.locations.values, could_be_degrees)) {
    session.warn(
        fmt::format(
            "the coordinates look like degrees, but {} is a map projection; degrees are usually EPSG:4326",
            crs.name),
        Severity::grave);
  } else if (!place || place->degrees_beyond_use > usual_degrees_beyond) {
    session.warn(fmt::format("the observations lie far outside the area that {} is for; check the crs, and "
                             "that east comes before north",
                             crs.name),
                 Severity::grave);
  }
}

}  // namespace

void check_places(const RegionsJob& job, Session& session) {
  const RegionsProblem& problem = job.problem;
  if (job.crs) warn_of_unlikely_crs(job, *job.crs, session);
  if (job.is_exact) return;
  warn_of_stray_observations(problem, session);
  if (std::ssize(far_sites(problem)) < problem.sites.rows()) return;
  session.warn(fmt::format("every site is far from the observations, whose {}; check the order and the units "
                           "of the coordinates",
                           SurveyBox(problem).in_words()),
               Severity::grave);
}

void warn_of_far_answers(const RegionsProblem& problem, const Regions& regions, Session& session) {
  std::vector<Index> sites = far_sites(problem);
  if (std::ssize(sites) == problem.sites.rows()) return;  // check_places has said so
  std::erase_if(sites, [&](Index site) { return regions.outer[site] && !regions.inner[site]; });
  if (sites.empty()) return;
  session.warn(fmt::format("the sure answers at {} of the sites, the first at [{:.10g}], rest on the trend "
                           "alone, because they are far from the observations, whose {}; check their "
                           "coordinates, or leave them out",
                           sites.size(), fmt::join(problem.sites.row(sites.front()), ", "),
                           SurveyBox(problem).in_words()),
               Severity::grave);
}

std::string place_in_words(const RegionsJob& job) {
  if (!job.crs) return {};
  const std::optional<io::GlobePlace> place = place_on_globe(job, *job.crs);
  if (!place) return {};
  return fmt::format("In {}, the observations lie around {:.3f}°{}, {:.3f}°{}.", job.crs->name,
                     std::abs(place->latitude), place->latitude < 0 ? 'S' : 'N', std::abs(place->longitude),
                     place->longitude < 0 ? 'W' : 'E');
}

}  // namespace brink::jobs
