#include "solver/cpu/stage.hpp"

namespace brink::solver {

template StageFunction cpu_stage<weno::Fp64>(const System&);

}  // namespace brink::solver
