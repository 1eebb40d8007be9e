#include "solver/cpu/stage.hpp"

namespace brink::solver {

template StageFunction cpu_stage<weno::Df>(const System&);

}  // namespace brink::solver
