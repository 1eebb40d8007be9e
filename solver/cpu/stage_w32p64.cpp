#include "solver/cpu/stage.hpp"

namespace brink::solver {

template std::unique_ptr<StageRunner> cpu_stage<weno::W32P64>(const StageParts&, const Gas&);

}  // namespace brink::solver
