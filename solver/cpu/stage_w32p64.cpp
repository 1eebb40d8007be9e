#include "solver/cpu/stage.hpp"

namespace brink::solver {

template StageFunction cpu_stage<weno::W32P64>(const System&);

}  // namespace brink::solver
