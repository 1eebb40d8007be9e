#include "solver/cpu/stage.hpp"

namespace brink::solver {

template std::unique_ptr<StageRunner> cpu_stage<weno::Df>(const StageParts&, const Gas&);

}  // namespace brink::solver
