#include "reconstruction/lossy_placements.hpp"
#include "solver/cpu/stage.hpp"

namespace brink::solver {

template StageFunction cpu_stage<weno::Fp32>(const System&, const Scheme&);
template StageFunction cpu_stage<weno::W32P64Naive>(const System&, const Scheme&);

}  // namespace brink::solver
