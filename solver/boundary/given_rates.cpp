#include "solver/boundary/given_rates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "brink/errors.hpp"
#include "platform/device/loops.hpp"
#include "solver/explosions/burning.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// Sources::rates has all three momenta, whatever the grid.
int rate_number(const Problem& problem, int variable) {
  return variable > problem.grid.dimensions ? most_rates - 1 : variable;
}

bool have_programs(const Sources& sources) {
  return std::ranges::all_of(sources.rates, has_program);
}

/// The host evaluates a whole step's rates at once.
int copies_of_a_rate(const Sources& sources) {
  return sources.steady || have_programs(sources) ? 1 : stage_times;
}

}  // namespace

GivenRates::GivenRates(const Domain& domain, const WallView& walls, const Disturbances& disturbances)
    : domain_(&domain),
      programs_(domain.queue()),
      on_device_{.layout = domain.layout(),
                 .centres = CellCentres::of(domain.problem.grid, domain.subdomain.block),
                 .walls = walls,
                 .disturbances = disturbances} {
  const Sources& sources = domain.problem.sources;
  for (int variable = 0; variable <= domain.layout().energy(); ++variable) {
    const FieldFunction& rate = sources.rates[rate_number(domain.problem, variable)];
    if (!rate) continue;
    tables_[variable] = Buffer<double>(domain.queue(), copies_of_a_rate(sources) * domain.layout().size);
    on_device_.tables[variable] = tables_[variable].data();
    if (vary_on_device()) on_device_.programs[variable] = programs_.add(rate);
  }
}

double GivenRates::bytes_for(const Problem& problem, const Layout& layout) {
  const auto rates =
      std::ranges::count_if(problem.sources.rates, [](const FieldFunction& rate) { return rate != nullptr; });
  return static_cast<double>(rates * copies_of_a_rate(problem.sources) * layout.size) * sizeof(double);
}

bool GivenRates::vary_on_host() const {
  return copies_of_a_rate(domain_->problem.sources) > 1;
}

bool GivenRates::vary_on_device() const {
  const Sources& sources = domain_->problem.sources;
  return !sources.steady && has_given_rates(sources) && have_programs(sources);
}

SourceTerms GivenRates::terms() const {
  const Sources& sources = domain_->problem.sources;
  SourceTerms terms{.gravity = sources.gravity,
                    .time_stride = vary_on_host() ? domain_->layout().size : 0,
                    .exist = sources.gravity != Point{} || has_given_rates(sources),
                    .reactions = reactions_of(domain_->problem, domain_->subdomain.block)};
  std::ranges::copy(on_device_.tables, terms.given.begin());
  return terms;
}

void GivenRates::evaluate(StageTime when, double time) {
  if (vary_on_device() || (vary_on_host() ? times_[when] == time : !std::isnan(times_[step_start]))) return;
  const StageTime own = vary_on_host() ? when : step_start;
  const Layout& layout = domain_->layout();
  times_[own] = NAN;
  for (int variable = 0; variable < most_rates; ++variable) {
    if (tables_[variable].size() == 0) continue;
    double* const table = tables_[variable].data() + own * layout.size;
    if (times_[step_end] == time) {  // a step starts where the last one ended
      domain_->queue().copy(table, tables_[variable].data() + step_end * layout.size,
                            layout.size * sizeof(double));
      continue;
    }
    domain_->write(domain_->subdomain.block, checked_rates(variable, time).values, {table});
    if (on_device_.disturbances.are_tracked())
      for_each_entry(domain_->queue(), layout.cells[0], layout.rows(),
                     MarkSource{layout, table, on_device_.disturbances});
  }
  times_[own] = time;
}

void GivenRates::queue_tables(Clock* clock, int stage) const {
  if (!vary_on_device() || (stage > 0 && time_of_stage(stage) == time_of_stage(stage - 1))) return;
  TabulateRates body = on_device_;
  body.clock = clock;
  body.when = time_of_stage(stage);
  for_each_entry(domain_->queue(), body.layout.cells[0], body.layout.rows(), body);
}

void GivenRates::check_on_host(double time) const {
  for (int variable = 0; variable < most_rates && vary_on_device(); ++variable) {
    if (tables_[variable].size() > 0) static_cast<void>(checked_rates(variable, time));
  }
}

Field GivenRates::checked_rates(int variable, double time) const {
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
  return field;
}

}  // namespace brink::solver
