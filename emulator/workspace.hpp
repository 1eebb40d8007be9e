#pragma once

#include "emulator/ascent.hpp"
#include "emulator/model.hpp"

namespace brink::emulator {

/// Hands out consecutive pieces of one allocation. Without an allocation, it only measures.
class Arena {
 public:
  Arena() = default;
  BRINK_PORTABLE explicit Arena(double* memory) : memory_(memory) {}

  template <class T = double>
  BRINK_PORTABLE T* take(Index count) {
    double* const piece = memory_ == nullptr ? nullptr : memory_ + used_;
    used_ += divide_up<Index>(count * static_cast<Index>(sizeof(T)), sizeof(double));
    return reinterpret_cast<T*>(piece);
  }
  [[nodiscard]] BRINK_PORTABLE Index used() const { return used_; }

 private:
  double* memory_ = nullptr;
  Index used_ = 0;
};

/// The arrays that grow with the training rows or the candidates.
struct SearchSpace {
  double* row_distance;  ///< squared, from the site
  int* pool;             ///< the candidates' training rows, ascending
  int* taken;
  double* points;      ///< the candidates' inputs, column by column
  double* variance;    ///< v(c), given the design so far
  double* covariance;  ///< s(c), with the site, given the design so far
  double* columns;     ///< w_c = L⁻¹ k_c; entry j of all candidates is contiguous

  BRINK_PORTABLE SearchSpace(const Model& model, Arena& arena)
      : row_distance(arena.take(model.rows)),
        pool(arena.take<int>(model.candidates)),
        taken(arena.take<int>(model.candidates)),
        points(arena.take(Index{model.dimensions} * model.candidates)),
        variance(arena.take(model.candidates)),
        covariance(arena.take(model.candidates)),
        columns(arena.take(model.start < model.size ? Index{model.size} * model.candidates : 0)) {}
};

/// The arrays that grow only with the design; a GPU keeps them in shared memory if they fit.
struct DesignSpace {
  int width;       ///< of the matrix: the design, the site, then the outputs
  double* points;  ///< the design's inputs, row by row
  double* matrix;
  double* pivot_row;
  double* pivot_column;
  double* psi;  ///< YᵀK⁻¹Y for each output
  double* inverse_theta;
  double* ascent;

  BRINK_PORTABLE DesignSpace(const Model& model, Arena& arena)
      : width(model.size + 1 + model.output_count),
        points(arena.take(Index{model.size} * model.dimensions)),
        matrix(arena.take(Index{model.size} * width)),
        pivot_row(arena.take(width)),
        pivot_column(arena.take(model.size)),
        psi(arena.take(model.output_count)),
        inverse_theta(arena.take(model.dimensions)),
        ascent(arena.take(Ascent::storage_size(model.theta_count))) {}

  [[nodiscard]] BRINK_PORTABLE double& at(int row, int column) const {
    return matrix[Index{row} * width + column];
  }
};

/// The doubles that a SearchSpace or a DesignSpace takes.
template <class Space>
Index size_of(const Model& model) {
  Arena arena;
  [[maybe_unused]] const Space space(model, arena);
  return arena.used();
}

}  // namespace brink::emulator
