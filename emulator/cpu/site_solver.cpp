#include "emulator/site_solver.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <vector>

#include "emulator/cpu/team.hpp"
#include "emulator/design/alc.hpp"
#include "emulator/design/mspe.hpp"
#include "emulator/fit/local_fit.hpp"
#include "emulator/search/neighbour_search.hpp"
#include "platform/first_error.hpp"

namespace brink::emulator {
namespace {

using Search = NeighbourSearch<CpuTeam>;

/// One thread's scratch memory.
struct Workspace {
  CpuTeam team;
  std::array<double, Search::distances_size> distances{};
  std::vector<Ranked> lists;
  std::vector<Pack<CpuTeam::lanes>> table;
  std::vector<double> system;

  explicit Workspace(const Model& model)
      : lists(Search::lists_size(model)),
        table(Index{divide_up(model.candidates, CpuTeam::lanes)} * CandidateRows(model).count()),
        system(SystemLayout(model).size) {}
};

BRINK_VECTORISED void find_neighbours(const Model& model, const TreeView& tree, const Site& site,
                                      Workspace& space) {
  Search(space.team, model, tree, site, space.distances.data(), space.lists.data()).run();
}

BRINK_VECTORISED void choose_design(const Model& model, const Site& site, Workspace& space) {
  // Each pack's rows are adjacent, so that a step streams through the table once.
  const CandidateTable<CpuTeam::lanes> table{.slow = space.table.data(),
                                             .row_stride = 1,
                                             .pack_stride = CandidateRows(model).count(),
                                             .packs = divide_up(model.candidates, CpuTeam::lanes)};
  AlcSearch(space.team, model, site, table).run();
}

BRINK_VECTORISED void predict(const Model& model, const Site& site, Workspace& space) {
  fit_and_predict(space.team, model, site, space.system.data());
}

class CpuSolver final : public SiteSolver {
 public:
  CpuSolver(const Model& model, const TreeView& tree)
      : model_(model), tree_(tree), spaces_(omp_get_max_threads()) {}

  void solve(const Batch& batch) override {
    FirstError error;
#pragma omp parallel for schedule(dynamic)
    for (Index s = 0; s < batch.count; ++s) error.guard([&] { solve_site(batch.site(model_, s)); });
    error.rethrow();
  }

 private:
  void solve_site(const Site& site) {
    std::unique_ptr<Workspace>& space = spaces_[omp_get_thread_num()];
    if (!space) space = std::make_unique<Workspace>(model_);
    find_neighbours(model_, tree_, site, *space);
    std::copy_n(model_.theta, model_.theta_count, site.theta);
    for (int stage = 0; stage < model_.stages; ++stage) {
      if (model_.method == DesignMethod::mspe) {
        choose_design_by_mspe(model_, site);
      } else {
        choose_design(model_, site, *space);
      }
      if (model_.output_count > 0) predict(model_, site, *space);
    }
  }

  Model model_;
  TreeView tree_;
  std::vector<std::unique_ptr<Workspace>> spaces_;
};

}  // namespace

std::unique_ptr<SiteSolver> make_cpu_solver(const Model& model, const TreeView& tree) {
  return std::make_unique<CpuSolver>(model, tree);
}

double scratch_per_site(const Model& model) {
  const Index tables = model.method == DesignMethod::mspe ? 4 : 1;
  const Index doubles = tables * model.candidates * CandidateRows(model).count() + SystemLayout(model).size;
  return static_cast<double>(doubles * sizeof(double) + Search::lists_size(model) * sizeof(Ranked));
}

}  // namespace brink::emulator
