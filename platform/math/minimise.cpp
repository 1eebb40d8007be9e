#include "platform/math/minimise.hpp"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "platform/first_error.hpp"
#include "platform/stop_point.hpp"

namespace brink {
namespace {

struct Search {
  const std::function<double(std::span<const double>)>* objective;
  std::vector<double> best;
  double lowest = HUGE_VAL;
  double highest = 0;
  FirstError error;

  static double evaluate(unsigned count, const double* point, double* /*gradient*/, void* data) {
    Search& search = *static_cast<Search*>(data);
    double value = HUGE_VAL;
    search.error.guard([&] {
      stop_point();
      value = (*search.objective)({point, count});
    });
    if (!std::isfinite(value))
      return 2 * search.highest + 1;  // infinity would spoil the search's quadratic model
    search.highest = std::max(search.highest, value);
    if (value < search.lowest) {
      search.lowest = value;
      search.best.assign(point, point + count);
    }
    return value;
  }
};

}  // namespace

std::vector<double> minimise(const std::function<double(std::span<const double>)>& objective,
                             std::span<const BoundedVariable> unknowns, double tolerance) {
  std::vector<double> point;
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> steps;
  for (const BoundedVariable& unknown : unknowns) {
    point.push_back(std::clamp(unknown.start, unknown.lower, unknown.upper));
    lower.push_back(unknown.lower);
    upper.push_back(unknown.upper);
    steps.push_back(std::min(1.0, (unknown.upper - unknown.lower) / 4));
  }
  if (point.empty()) return point;

  Search search{.objective = &objective, .best = point};
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> method(
      nlopt_create(NLOPT_LN_BOBYQA, point.size()), nlopt_destroy);
  nlopt_set_min_objective(method.get(), Search::evaluate, &search);
  nlopt_set_lower_bounds(method.get(), lower.data());
  nlopt_set_upper_bounds(method.get(), upper.data());
  nlopt_set_initial_step(method.get(), steps.data());
  nlopt_set_xtol_abs1(method.get(), tolerance);
  nlopt_set_maxeval(method.get(), static_cast<int>(200 * point.size()));
  double minimum = 0;
  // Its status is ignored: a search that rounding ends has still done its work.
  nlopt_optimize(method.get(), point.data(), &minimum);
  search.error.rethrow();
  return search.best;
}

}  // namespace brink
