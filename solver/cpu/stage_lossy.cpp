#include "reconstruction/lossy_placements.hpp"
#include "solver/cpu/stage.hpp"

namespace brink::solver {

template StageFunction cpu_stage<weno::Fp32>(const System&);
template StageFunction cpu_stage<weno::W32P64Naive>(const System&);

}  // namespace brink::solver
