#include "solver/loads/integrals.hpp"

#include "platform/device/loops.hpp"
#include "solver/state/equations.hpp"

namespace brink::solver {

Integrals::Integrals(const Domain& domain) : domain_(&domain) {
  std::vector<IntegrandView> views;
  for (const auto& integrand : domain.problem.integrands) {
    const Program& program = integrand->program;
    IntegrandView& view = views.emplace_back();
    view.program = program.view(programs_.emplace_back(domain.queue(), program.instructions).data());
    for (const Quantity input : integrand->inputs) view.inputs.at(view.input_count++) = input;
  }
  views_ = Buffer<IntegrandView>(domain.queue(), views);
  sums_ = Buffer<Sums>(domain.queue(), count() * Sheaves::count_in(domain.layout()));
}

void Integrals::record(const Sheaves& rows, Index first_entry, Queue& queue) const {
  if (count() == 0) return;
  const Layout& layout = domain_->layout();
  with_equations(layout, domain_->medium, [&]<class Eq>(const Eq& equations) {
    reduce_columns(queue, layout.cells[0], sums_.size(),
                   SumIntegrands<Eq>{{},
                                     rows,
                                     {equations, domain_->medium},
                                     CellCentres::of(domain_->problem.grid, domain_->subdomain.block),
                                     views_.data(),
                                     sums_.data()});
  });
  reduce_columns(queue, rows.count, count(),
                 SumTotals{{}, rows.history, sums_.data(), rows.count, first_entry});
}

}  // namespace brink::solver
