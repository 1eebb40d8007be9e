// Only compiled: its code must hold no FP64 instruction.
#include "reconstruction/placements.hpp"

__global__ void reconstruct_in_df(const brink::DoubleFloat* f, brink::DoubleFloat* faces) {
  using brink::weno::Df;
  using brink::weno::reconstruct;
  faces[0] = reconstruct<3, Df>(f, 1) + reconstruct<4, Df>(f, 2) + reconstruct<5, Df>(f, 3);
}
