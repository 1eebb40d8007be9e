#include <omp.h>

#include <vector>

#include "emulator/site.hpp"
#include "emulator/sites.hpp"
#include "emulator/team_cpu.hpp"

namespace brink::emulator {
namespace {

BRINK_VECTORISED void solve_vectorised(CpuTeam& team, const Model& model, const Batch& batch, Index site,
                                       double* memory) {
  Arena arena(memory);
  const SearchSpace search(model, arena);
  const DesignSpace space(model, arena);
  solve_site(team, model, batch, site, search, space);
}

}  // namespace

void solve_sites_on_cpu(const Model& model, const Batch& batch) {
  const Index size = size_of<SearchSpace>(model) + size_of<DesignSpace>(model);
  std::vector<double> memory(size * omp_get_max_threads());
#pragma omp parallel
  {
    CpuTeam team;
#pragma omp for schedule(dynamic)
    for (Index site = 0; site < batch.count; ++site) {
      solve_vectorised(team, model, batch, site, &memory[size * omp_get_thread_num()]);
    }
  }
}

}  // namespace brink::emulator
