// The one pass of an FP32 stage, on the GPU. Each thread keeps the cells along its march in registers, and
// only the present plane is in shared memory. A thread finds the faces below its cell within the plane, and
// the one ahead of it. The block's last warp has no cells, and finds the faces at the tile's upper edges.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "solver/gpu/check.cuh"
#include "solver/one_pass/gpu_tiles.cuh"
#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/stage_inputs.hpp"

namespace brink::solver::cuda {

template <int Dim>
struct MarchShape {
  static constexpr int warps = Dim == 3 ? 8 : 5;
  static constexpr int threads = warps * warp_size;
  /// Of the tile.
  static constexpr int width = Dim == 3 ? warp_size : threads - warp_size;
  static constexpr int height = Dim == 3 ? warps - 1 : 1;
};

/// A cell with what its faces need, in packs of 16 bytes.
template <class Eq>
struct FullCell {
  using Real = Eq::Real;
  static constexpr int packs = divide_up(Eq::variables + 3, 4);

  Eq::State q;
  Real volume;
  Real p;
  Real sound_speed;

  __device__ static FullCell of(const Eq& equations, const Eq::State& q) {
    const auto w = equations.primitive(q);
    return {q, reciprocal(w.rho), w.p, equations.sound_speed(w)};
  }

  __device__ void store(float4* first, int stride) const {
    std::array<float4, packs> packed{};
    memcpy(&packed, this, sizeof(FullCell));
    unrolled<packs>([&]<int N>() { first[N * stride] = packed[N]; });
  }
  __device__ static FullCell load(const float4* first, int stride) {
    std::array<float4, packs> packed;
    unrolled<packs>([&]<int N>() { packed[N] = first[N * stride]; });
    FullCell cell;
    memcpy(&cell, &packed, sizeof(FullCell));
    return cell;
  }
};

template <class Eq, int R>
class March {
 public:
  using Real = Eq::Real;
  using State = Eq::State;
  using Cell = FullCell<Eq>;
  static constexpr int dimensions = Eq::dimensions;
  using Shape = MarchShape<dimensions>;

  /// The axes within a plane.
  static constexpr int flat_axes = larger(dimensions - 1, 1);
  static constexpr int pitch = dimensions == 3 ? Shape::width + 2 * R : Shape::threads + R;
  static constexpr int plane_size = pitch * (dimensions == 3 ? Shape::height + 2 * R : 1);
  static constexpr int face_pitch = Shape::width + 1;

  struct Shared {
    // These would take every thread's registers.
    std::array<SplittingSpeed<Real>, dimensions> splitting;
    std::array<Real, dimensions> inverse_spacing;
    Real duration;

    std::array<float4, std::size_t{Cell::packs} * plane_size> cells;
    /// The fluxes along each axis, in the faces' frame, and then the rates of cut cells.
    std::array<std::array<std::array<Real, Shape::threads + Shape::warps>, Eq::variables>, dimensions + 1>
        found;
  };

  __device__ March(const StageInputs<Eq>& inputs, const Marches<dimensions>& marches, const Box& tile,
                   const Stage<Real>& stage, Shared& shared)
      : inputs_(inputs),
        marches_(marches),
        tile_(tile),
        stage_(stage),
        shared_(shared),
        x_(dimensions == 3 ? lane() : thread()),
        y_(dimensions == 3 ? warp() : 0),
        has_cell_(x_ < tile.width && y_ < tile.height),
        place_(place_near(x_, y_)) {
    if (const int axis = thread(); axis < dimensions) {
      shared.splitting[axis] = inputs.rules.template splitting<Real>(axis);
      shared.inverse_spacing[axis] = static_cast<Real>(inputs.clock->inverse_spacing[axis]);
      if (axis == 0) shared.duration = static_cast<Real>(inputs.clock->dt) * stage.duration;
    }
    unrolled<rim_rounds>([&]<int N>() {
      const auto [x, y] = rim_cell(smaller(N * Shape::threads + thread(), rim_size - 1));
      rim_offsets_[N] = place_near(x, y) - place_;
      rim_spots_[N] = spot_of(x, y);
    });
    aim_at_words();
  }

  __device__ void run() {
    if constexpr (dimensions > 1) begin();
    fetch();
    for (int plane = 0; plane < tile_.depth; ++plane) {
      weno::shift_in(window_, Cell::of(inputs_.equations, ahead_));
      share_plane();
      __syncthreads();
      const unsigned listed = take_listed();
      const unsigned place = place_;
      State base;
      if (has_cell_) base = cell_at<Eq>(stage_.base, inputs_.layout, place);
      place_ += marches_.z_stride;
      if (plane + 1 < tile_.depth) fetch();
      const State upper = find_linear_fluxes(listed);
      __pipeline_commit();
      __pipeline_wait_prior(0);
      __syncthreads();
      CellsCheck<Real> check;
      if (has_cell_) update(plane, place, listed, base, upper, check);
      if (stage_.is_last()) check_.add(check, inputs_.clock->check);
    }
    if (stage_.is_last()) check_.publish(inputs_.clock->check);
  }

 private:
  /// The plane's cells that are no thread's own: at both ends of each row, and in 3D below and above the
  /// rows.
  static constexpr int row_ends = dimensions == 3 ? 2 * R * Shape::height : R;
  static constexpr int rim_size = row_ends + (dimensions == 3 ? (2 * R - 1) * Shape::width : 0);
  static constexpr int rim_rounds = divide_up(rim_size, Shape::threads);
  static constexpr int window_size = dimensions > 1 ? 2 * R : 1;
  static constexpr int own = dimensions > 1 ? R - 1 : 0;
  /// The lanes that fetch the row's words: the rough faces' for each axis, then the walls', then the cut
  /// cells'.
  static constexpr int cut_lane = 2 * dimensions;

  __device__ static int2 rim_cell(int n) {
    if (dimensions < 3) return {n - R, 0};
    if (const int rest = n - (rim_size - row_ends); rest >= 0) {
      const int column = rest % (2 * R);
      return {column < R ? column - R : Shape::width + column - R, rest / (2 * R)};
    }
    const int row = n / Shape::width;
    return {n % Shape::width, row < R ? row - R : Shape::warps + row - R};
  }
  __device__ static int spot_of(int x, int y) { return x + R + (dimensions == 3 ? (y + R) * pitch : 0); }

  /// Past the halo, cells are repeated. Their faces are found, but never used.
  [[nodiscard]] __device__ unsigned place_near(int x, int y) const {
    return marches_.place(smaller(tile_.x + x, marches_.region.width + R - 1),
                          smaller(tile_.y + y, marches_.region.height + R - 1), tile_.z);
  }

  [[nodiscard]] __device__ bool is_helper() const { return warp() == Shape::warps - 1; }
  /// In 3D, the helper's lanes take the rows' last faces along x.
  [[nodiscard]] __device__ bool takes_row_end() const { return dimensions == 3 && is_helper(); }
  /// Where a face's flux is kept. Along x, a row has one more than cells.
  template <int Axis>
  [[nodiscard]] __device__ int face_spot() const {
    if (Axis > 0) return thread();
    return takes_row_end() ? lane() * face_pitch + Shape::width : y_ * face_pitch + x_;
  }
  template <int Axis>
  [[nodiscard]] __device__ bool has_face() const {
    if (Axis == flat_axes) return has_cell_;
    if (Axis == 1) return x_ < tile_.width && y_ <= tile_.height;
    return takes_row_end() ? lane() < tile_.height && tile_.width == Shape::width
                           : x_ <= tile_.width && y_ < tile_.height;
  }

  __device__ void aim_at_words() {
    const int first = x_ - lane();
    if (first > tile_.width || y_ > tile_.height || lane() > cut_lane) return;
    const int axis = lane() % dimensions;
    const PlaceSet& of_faces =
        lane() < dimensions ? inputs_.rough_fluxes.places : inputs_.walls.fluxes.places;
    const PlaceSet set = lane() == cut_lane ? inputs_.walls.rates.places : of_faces;
    const Index place = marches_.place(tile_.x + first, tile_.y + y_, tile_.z + (axis == flat_axes ? 1 : 0));
    if (set.words != nullptr) words_ = &set.word_of(axis * inputs_.layout.size + place);
  }

  /// The list that has a face, and its number there.
  struct Entry {
    const Listed* list;
    int number;
  };
  [[nodiscard]] __device__ Entry either(int of_rough, int of_walls) const {
    return of_walls != PlaceSet::absent ? Entry{&inputs_.walls.fluxes, of_walls}
                                        : Entry{&inputs_.rough_fluxes, of_rough};
  }
  [[nodiscard]] __device__ Entry look_up(int axis, unsigned place) const {
    const Index face = axis * inputs_.layout.size + place;
    const Listed& of_walls = inputs_.walls.fluxes;
    return either(inputs_.rough_fluxes.places.number_of(face),
                  of_walls.exist() ? of_walls.places.number_of(face) : PlaceSet::absent);
  }

  /// Fills the window, and finds the flux through the face behind the first plane.
  __device__ void begin() {
    const Entry entry = has_cell_ ? look_up(flat_axes, place_) : Entry{nullptr, PlaceSet::absent};
    unrolled<2 * R>([&]<int J>() {
      window_[J] = Cell::of(inputs_.equations,
                            cell_at<Eq>(stage_.input, inputs_.layout, place_ + (J - R) * marches_.z_stride));
    });
    __syncthreads();
    lower_ = linear<flat_axes>([&]<int J>() { return window_[J]; });
    if (entry.number != PlaceSet::absent)
      unrolled<Eq::variables>([&]<int V>() { lower_[V] = entry.list->template at<Real>(V, entry.number); });
  }

  /// Starts the loads for the plane at `place_`, a round before they are needed.
  __device__ void fetch() {
    const Layout& layout = inputs_.layout;
    ahead_ = cell_at<Eq>(stage_.input, layout, place_ + R * marches_.z_stride);
    unrolled<rim_rounds>([&]<int N>() {
      if (N * Shape::threads + thread() < rim_size)
        rim_[N] = cell_at<Eq>(stage_.input, layout, place_ + rim_offsets_[N]);
    });
    if (words_ == nullptr) return;
    word_ = *words_;
    words_ += marches_.z_stride / PlaceSet::word_size;
  }

  __device__ void share_plane() {
    window_[own].store(&shared_.cells[spot_of(x_, y_)], plane_size);
    unrolled<rim_rounds>([&]<int N>() {
      if (N * Shape::threads + thread() < rim_size)
        Cell::of(inputs_.equations, rim_[N]).store(&shared_.cells[rim_spots_[N]], plane_size);
    });
  }

  /// Starts to copy this thread's listed values into shared memory, and returns a bit for each row of `found`
  /// that has one.
  __device__ unsigned take_listed() {
    const unsigned lanes = __ballot_sync(~0U, word_.members != 0);
    unsigned listed = 0;
    const auto take = [&]<int Row>(const Entry& entry, int spot) {
      if (entry.number == PlaceSet::absent) return;
      listed |= 1 << Row;
      unrolled<Eq::variables>([&]<int V>() {
        __pipeline_memcpy_async(&shared_.found[Row][V][spot], &entry.list->template at<Real>(V, entry.number),
                                sizeof(Real));
      });
    };
    const auto number_in = [&](int of_lane) {
      return (lanes >> of_lane & 1) != 0 ? word_of_lane(word_, of_lane).number_of(lane()) : PlaceSet::absent;
    };
    if (takes_row_end() && has_face<0>())
      take.template operator()<0>(look_up(0, place_ - place_near(x_, y_) + place_near(Shape::width, lane())),
                                  face_spot<0>());
    if (lanes == 0) return listed;
    unrolled<dimensions>([&]<int Axis>() {
      const Entry entry = either(number_in(Axis), number_in(dimensions + Axis));
      if (has_face<Axis>() && (Axis > 0 || !takes_row_end()))
        take.template operator()<Axis>(entry, face_spot<Axis>());
    });
    const int of_cell = number_in(cut_lane);
    if (has_cell_) take.template operator()<dimensions>({&inputs_.walls.rates, of_cell}, thread());
    return listed;
  }

  template <int Axis, class CellAt>
  [[nodiscard]] __device__ State linear(const CellAt& cell_of) const {
    OwnLine<Eq, R> room;
    const auto line = room.cells();
    unrolled<2 * R>([&]<int J>() {
      const Cell cell = cell_of.template operator()<J>();
      typename Eq::Primitives w{.rho = cell.q[Eq::mass], .velocity = {}, .p = cell.p};
      w.velocity[Axis] = unfused_product(cell.q[Eq::momentum + Axis], cell.volume);
      line.template set<Axis>(J, cell.q, w);
      line.sound_speed(J) = cell.sound_speed;
    });
    return linear_flux<R>(line, shared_.splitting[Axis]);
  }

  /// Returns that of the face ahead.
  __device__ State find_linear_fluxes(unsigned listed) {
    State upper{};
    if constexpr (dimensions > 1) {
      if (has_cell_ && (listed >> flat_axes & 1) == 0)
        upper = linear<flat_axes>([&]<int J>() { return window_[J]; });
    }
    unrolled<flat_axes>([&]<int Axis>() {
      if (!has_face<Axis>() || (listed >> Axis & 1) != 0) return;
      const int above = Axis == 0 && takes_row_end() ? spot_of(Shape::width, lane()) : spot_of(x_, y_);
      const State flux = linear<Axis>([&]<int J>() {
        return Axis == 1 && J == R
                   ? window_[own]
                   : Cell::load(&shared_.cells[above + (J - R) * (Axis == 0 ? 1 : pitch)], plane_size);
      });
      unrolled<Eq::variables>([&]<int V>() { shared_.found[Axis][V][face_spot<Axis>()] = flux[V]; });
    });
    return upper;
  }

  [[nodiscard]] __device__ State found_at(int row, int spot) const {
    State values;
    unrolled<Eq::variables>([&]<int V>() { values[V] = shared_.found[row][V][spot]; });
    return values;
  }

  [[nodiscard]] __device__ State net_inflow(int plane, const State& ahead) const {
    std::array<std::array<Real, dimensions>, Eq::variables> terms;
    unrolled<dimensions>([&]<int Axis>() {
      const int spot = Axis == 0 ? y_ * face_pitch + x_ : thread();
      const State lower = Axis == flat_axes ? lower_ : found_at(Axis, spot);
      const State upper = Axis == flat_axes ? ahead : found_at(Axis, spot + (Axis == 0 ? 1 : warp_size));
      const bool is_radial = dimensions < 3 && Axis == dimensions - 1 && inputs_.rings != nullptr;
      unrolled<Eq::variables>([&]<int V>() {
        constexpr int slot = typename Eq::Frame{Axis}.slot(V);
        terms[V][Axis] = is_radial
                             ? inputs_.rings[dimensions == 1 ? tile_.x + x_ : tile_.z + plane].inflow(
                                   lower[slot], upper[slot], slot == Eq::momentum ? window_[own].p : 0)
                             : unfused_product(lower[slot] - upper[slot], shared_.inverse_spacing[Axis]);
      });
    });
    State rate;
    unrolled<Eq::variables>([&]<int V>() { rate[V] = sum_over_axes<dimensions>(terms[V]); });
    return rate;
  }

  __device__ void update(int plane, unsigned place, unsigned listed, const State& base, State upper,
                         CellsCheck<Real>& check) {
    const Cell& cell = window_[own];
    if (dimensions > 1 && (listed >> flat_axes & 1) != 0) upper = found_at(flat_axes, thread());
    State rate = (listed >> dimensions & 1) != 0 ? found_at(dimensions, thread()) : net_inflow(plane, upper);
    lower_ = upper;
    if (inputs_.sources.exist) {
      const State source = inputs_.sources.template rate<Eq>(cell.q);
      unrolled<Eq::variables>([&]<int V>() {
        rate[V] += source[V] + static_cast<Real>(inputs_.sources.given_rate(V, stage_.number, place));
      });
    }
    State result;
    Stage<Real> timed = stage_;
    timed.duration = shared_.duration;
    const auto apply = [&]<bool Blends>() {
      unrolled<Eq::variables>([&]<int V>() {
        result[V] = timed.template apply<Blends>(place + V * static_cast<unsigned>(inputs_.layout.size),
                                                 {base[V], cell.q[V]}, rate[V]);
      });
    };
    stage_.blends() ? apply.template operator()<true>() : apply.template operator()<false>();
    if (smaller(cell.q[Eq::mass], cell.p) <= 0) inputs_.clock->check.overshot = 1;
    if (stage_.is_last()) check_cell(inputs_.equations, result, place, inputs_.walls, check);

    unrolled<Eq::variables>([&]<int V>() { has_changed_ |= std::abs(rate[V]) > 0; });
    const int z = tile_.z + plane;
    if ((z + 1) % BrickMarks::brick != 0 && plane + 1 < tile_.depth) return;
    if (has_changed_ && inputs_.disturbances.are_tracked())
      inputs_.disturbances.mark(marches_.cell(tile_.x + x_, tile_.y + y_, z));
    has_changed_ = false;
  }

  const StageInputs<Eq>& inputs_;
  const Marches<dimensions>& marches_;
  Box tile_;
  const Stage<Real>& stage_;  ///< of a step that lasts 1
  Shared& shared_;
  int x_;
  int y_;
  bool has_cell_;
  unsigned place_;
  std::array<unsigned, rim_rounds> rim_offsets_;
  std::array<int, rim_rounds> rim_spots_;
  const PlaceSet::Word* words_ = nullptr;

  std::array<Cell, window_size> window_{};
  State lower_{};
  State ahead_{};
  std::array<State, rim_rounds> rim_{};
  PlaceSet::Word word_;
  WarpCheck check_;
  bool has_changed_ = false;  ///< in the present brick
};

/// A tile that is skipped is uniform, so one of its cells tells all, unless walls part it.
template <class Eq>
__device__ void check_skipped(const StageInputs<Eq>& inputs, const Marches<Eq::dimensions>& marches,
                              const Box& tile) {
  using Shape = MarchShape<Eq::dimensions>;
  const bool has_walls =
      inputs.walls.any() &&
      __syncthreads_or(marches.sees_mark(inputs.walls.bricks, tile, 0, thread(), Shape::threads)) != 0;
  if (!has_walls && warp() > 0) return;
  const int x = smaller(thread() % Shape::width, tile.width - 1);
  const int y = smaller(thread() / Shape::width, tile.height - 1);
  CellsCheck<RealOf<Eq>> check;
  for (int plane = 0; plane < (has_walls ? tile.depth : 1); ++plane) {
    const unsigned place = marches.place(tile.x + x, tile.y + y, tile.z + plane);
    check_cell(inputs.equations, inputs.layout.template load<Eq>(inputs.present(), place), place,
               inputs.walls, check);
  }
  WarpCheck of_warp;
  of_warp.add(check, inputs.clock->check);
  of_warp.publish(inputs.clock->check);
}

template <class Eq, int R>
__global__ void __launch_bounds__(MarchShape<Eq::dimensions>::threads,
                                  Eq::dimensions == 3 ? (R == 3 ? 2 : 1) : 3)
    march_kernel(const __grid_constant__ StageInputs<Eq> inputs,
                 const __grid_constant__ Marches<Eq::dimensions> marches, uint2 across,
                 const __grid_constant__ std::array<Stage<RealOf<Eq>>, 2> even_and_odd) {
  using Shape = MarchShape<Eq::dimensions>;
  __shared__ typename March<Eq, R>::Shared shared;
  const Clock& clock = *inputs.clock;
  if (!clock.running) return;
  const auto& stage = even_and_odd[clock.step & 1];
  const Box tile = marches.tile(blockIdx.x, Shape::width, Shape::height, across);
  // Other blocks may be marking these bricks, but to compute a uniform tile changes no bit.
  if (!inputs.disturbances.are_tracked() || clock.step == clock.probing_step ||
      __syncthreads_or(marches.sees_mark(inputs.disturbances, tile, R, thread(), Shape::threads)) != 0) {
    March<Eq, R>(inputs, marches, tile, stage, shared).run();
  } else if (stage.is_last()) {
    check_skipped(inputs, marches, tile);
  }
}

}  // namespace brink::solver::cuda
