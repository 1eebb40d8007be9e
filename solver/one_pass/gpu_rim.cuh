#pragma once

#include "solver/one_pass/gpu_planes.cuh"

namespace brink::solver::cuda {

/// The last warp of a march. It lays out the cells around the tile, and finds the faces at its upper edges:
/// along x, a lane takes a row.
template <class Eq, int R>
class MarchRim {
 public:
  using Shape = MarchShape<Eq::dimensions>;
  using Plane = SharedPlane<Eq, R>;

  __device__ MarchRim(const StageInputs<Eq>& inputs, const Marches<Eq::dimensions>& marches, const Box& tile,
                      const RealOf<Eq>* input, SharedMarch<Eq, R>& shared)
      : inputs_(inputs), marches_(marches), tile_(tile), input_(input), shared_(shared) {
    unrolled<turns>([&]<int N>() { places_[N] = marches.place_near(tile, cell_of<N>(), R); });
  }

  __device__ void run() {
    fetch_cells(0);
    for (int round = first_round; round + 1 < tile_.depth; ++round) {
      unsigned listed = 0;
      unrolled<Shape::flat_axes>([&]<int Axis>() { listed |= take_listed<Axis>(round + 1) ? 1 << Axis : 0; });
      if (round + 2 < tile_.depth) {
        unrolled<turns>([&]<int N>() {
          if (has_cell<N>())
            shared_.plane(round).store(Plane::spot_of(cell_of<N>().x, cell_of<N>().y),
                                       FullCell<Eq>::of(inputs_.equations, cells_[N]));
        });
        unrolled<Shape::flat_axes>([&]<int Axis>() { fetch_words<Axis>(round + 2); });
      }
      if (round + 3 < tile_.depth) fetch_cells(round + 3);
      unrolled<Shape::flat_axes>([&]<int Axis>() {
        if (round > first_round && has_face<Axis>() && (listed >> Axis & 1) == 0) find_flux<Axis>(round + 1);
      });
      end_round<Eq::dimensions>();
    }
  }

 private:
  /// A turn takes a row below or above the tile, and the last turns take the ends of its own rows.
  static constexpr int rows = 2 * Plane::rows_below;
  static constexpr int row_ends = 2 * R * Shape::height;
  static constexpr int turns = rows + divide_up(row_ends, warp_size);

  template <int Turn>
  __device__ static bool has_cell() {
    return (Turn - rows) * warp_size + lane() < row_ends;
  }
  template <int Turn>
  __device__ static int2 cell_of() {
    const auto beside = [](int n, int extent) { return n < R ? n - R : extent + n - R; };
    if (Turn < rows) return {lane(), beside(Turn, Shape::height)};
    const int n = smaller((Turn - rows) * warp_size + lane(), row_ends - 1);
    return {beside(n % (2 * R), Shape::width), n / (2 * R)};
  }

  /// In a smaller tile, the threads without a cell find these faces.
  template <int Axis>
  [[nodiscard]] __device__ bool has_face() const {
    return Axis == 0 ? tile_.width == Shape::width && lane() < tile_.height
                     : tile_.height == Shape::height && lane() < tile_.width;
  }
  template <int Axis>
  __device__ static int2 above_face() {
    return Axis == 0 ? int2{Shape::width, lane()} : int2{lane(), Shape::height};
  }
  template <int Axis>
  __device__ static int face_spot() {
    return Plane::template face_spot_of<Axis>(above_face<Axis>().x, above_face<Axis>().y);
  }

  __device__ void fetch_cells(int plane) {
    unrolled<turns>([&]<int N>() {
      cells_[N] = cell_at<Eq>(input_, inputs_.layout, places_[N] + plane * marches_.z_stride);
    });
  }

  template <int Axis>
  __device__ void fetch_words(int plane) {
    if (!has_face<Axis>()) return;
    const auto [x, y] = above_face<Axis>();
    const unsigned face = Axis * static_cast<unsigned>(inputs_.layout.size) +
                          marches_.place(tile_.x + x, tile_.y + y, tile_.z + plane);
    rough_words_[Axis] = inputs_.rough_fluxes.places.word_of(face);
    if (inputs_.walls.fluxes.exist()) wall_words_[Axis] = inputs_.walls.fluxes.places.word_of(face);
  }

  template <int Axis>
  __device__ bool take_listed(int plane) {
    const unsigned bit = above_face<Axis>().x % PlaceSet::word_size;
    return shared_.plane(plane).fluxes[Axis].start_copy(
        face_spot<Axis>(), inputs_, rough_words_[Axis].number_of(bit), wall_words_[Axis].number_of(bit));
  }

  template <int Axis>
  __device__ void find_flux(int number) {
    Plane& plane = shared_.plane(number);
    const int spot = Plane::spot_of(above_face<Axis>().x, above_face<Axis>().y);
    plane.fluxes[Axis].set(face_spot<Axis>(), shared_.template linear<Axis>([&]<int J>() {
      return plane.template in_stencil<Axis, J>(spot);
    }));
  }

  const StageInputs<Eq>& inputs_;
  const Marches<Eq::dimensions>& marches_;
  Box tile_;
  const RealOf<Eq>* input_;
  SharedMarch<Eq, R>& shared_;
  std::array<unsigned, turns> places_;  ///< in the first plane
  std::array<typename Eq::State, turns> cells_;
  std::array<PlaceSet::Word, Shape::flat_axes> rough_words_{};
  std::array<PlaceSet::Word, Shape::flat_axes> wall_words_{};
};

}  // namespace brink::solver::cuda
