#include "solver/boundary/given_rates.hpp"

#include <fmt/format.h>

#include "brink/errors.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// Sources::rates has all three momenta, whatever the grid.
int rate_number(const Problem& problem, int variable) {
  return variable > problem.grid.dimensions ? most_variables - 1 : variable;
}

}  // namespace

GivenRates::GivenRates(const Domain& domain) : domain_(&domain) {
  for (int variable = 0; variable < domain.layout().variables(); ++variable) {
    if (domain.problem.sources.rates[rate_number(domain.problem, variable)])
      tables_[variable] =
          Buffer<double>(domain.queue(), (vary_in_time() ? stage_times : 1) * domain.layout().size);
  }
}

double GivenRates::bytes_for(const Problem& problem, const Layout& layout) {
  const auto rates =
      std::ranges::count_if(problem.sources.rates, [](const FieldFunction& rate) { return rate != nullptr; });
  return static_cast<double>(rates * (problem.sources.steady ? 1 : stage_times) * layout.size) *
         sizeof(double);
}

bool GivenRates::vary_in_time() const {
  return !domain_->problem.sources.steady && has_given_rates(domain_->problem.sources);
}

SourceTerms GivenRates::terms() const {
  const Sources& sources = domain_->problem.sources;
  SourceTerms terms{.gravity = sources.gravity,
                    .time_stride = vary_in_time() ? domain_->layout().size : 0,
                    .exist = sources.gravity != Point{} || has_given_rates(sources)};
  std::ranges::transform(tables_, terms.given.begin(), &Buffer<double>::data);
  return terms;
}

void GivenRates::evaluate(StageTime when, double time) {
  if (vary_in_time() ? times_[when] == time : !std::isnan(times_[step_start])) return;
  const StageTime own = vary_in_time() ? when : step_start;
  const Index size = domain_->layout().size;
  times_[own] = NAN;
  for (int variable = 0; variable < most_variables; ++variable) {
    double* const table = tables_[variable].data();
    if (table == nullptr) continue;
    if (times_[step_end] == time) {  // a step starts where the last one ended
      domain_->queue().copy(table + own * size, table + step_end * size, size * sizeof(double));
    } else {
      tabulate(variable, time, table + own * size);
    }
  }
  times_[own] = time;
}

void GivenRates::tabulate(int variable, double time, double* array) const {
  constexpr std::array names{"rho", "momentum_x", "momentum_y", "momentum_z", "energy"};
  const Problem& problem = domain_->problem;
  const int number = rate_number(problem, variable);
  Field field = Field::zeros(problem.grid, domain_->subdomain.block);
  problem.sources.rates[number](field, time);
  for (Index n = 0; n < field.block.size(); ++n) {
    if (std::isfinite(field.values[n]) || domain_->solids.is_solid(domain_->layout().interior().cell(n)))
      continue;
    throw InputError(fmt::format("at time {:.6g}, the source of {} is {} at {}", time, names[number],
                                 describe_value(field.values[n]),
                                 describe_position(problem.grid, field.block.cell(n))));
  }
  domain_->write(field.block, field.values, {array});
}

}  // namespace brink::solver
