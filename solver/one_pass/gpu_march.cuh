// The one pass of an FP32 stage, on the GPU. Each thread keeps the cells along its march in registers. It
// finds the faces below its cell within a plane, and the one ahead of it.
#pragma once

#include "solver/gpu/check.cuh"
#include "solver/one_pass/gpu_rim.cuh"

namespace brink::solver::cuda {

template <class Eq, int R>
class March {
 public:
  using Real = Eq::Real;
  using State = Eq::State;
  using Cell = FullCell<Eq>;
  using Plane = SharedPlane<Eq, R>;
  static constexpr int dimensions = Eq::dimensions;
  using Shape = MarchShape<dimensions>;
  static constexpr int flat_axes = Shape::flat_axes;

  __device__ March(const StageInputs<Eq>& inputs, const Marches<dimensions>& marches, const Box& tile,
                   const Stage<Real>& stage, SharedMarch<Eq, R>& shared)
      : inputs_(inputs),
        marches_(marches),
        tile_(tile),
        stage_(stage),
        shared_(shared),
        x_(dimensions == 3 ? lane() : thread()),
        y_(dimensions == 3 ? warp() : 0),
        has_cell_(x_ < tile.width && y_ < tile.height),
        place_(marches.place_near(tile, {x_, y_}, R) + first_round * marches.z_stride) {
    if (const int axis = thread(); axis < dimensions) {
      shared.splitting[axis] = inputs.rules.template splitting<Real>(axis);
      shared.inverse_spacing[axis] = static_cast<Real>(inputs.clock->inverse_spacing[axis]);
      if (axis == 0) shared.duration = static_cast<Real>(inputs.clock->dt) * stage.duration;
    }
    aim_at_words();
  }

  __device__ void run() {
    fetch();
    if constexpr (dimensions > 1) {
      unrolled<window_size + first_round>([&]<int J>() {
        window_[J - first_round] = Cell::of(inputs_.equations, input_at(J - R - first_round));
      });
    }
    for (int round = first_round;; ++round) {
      weno::shift_in(window_, Cell::of(inputs_.equations, ahead_));
      shared_.plane(round).store(Plane::spot_of(x_, y_), window_[own + 2]);
      if (round > first_round) finish_plane(round);
      if (round + 1 == tile_.depth) break;
      place_ += marches_.z_stride;
      take_listed(shared_.plane(round + 1));
      fetch();
      if (round > first_round) {
        base_ = cell_at<Eq>(stage_.base, inputs_.layout, place_);
        find_flat_fluxes(shared_.plane(round + 1));
      }
      end_round<dimensions>();
    }
    if (stage_.is_last()) check_.publish(inputs_.clock->check);
  }

 private:
  /// The window's cell in the round's plane, and how many come after it.
  static constexpr int own = dimensions > 1 ? R - 1 : 0;
  static constexpr int lead = dimensions > 1 ? R : 2;
  static constexpr int window_size = own + 1 + lead;
  /// The lanes that fetch the row's words: the rough faces' for each axis, then the walls', then the cut
  /// cells'.
  static constexpr int cut_lane = 2 * dimensions;

  template <int Axis>
  [[nodiscard]] __device__ bool has_face() const {
    if (Axis == flat_axes) return has_cell_;
    return Axis == 0 ? x_ <= tile_.width && y_ < tile_.height : x_ < tile_.width && y_ <= tile_.height;
  }
  template <int Axis>
  [[nodiscard]] __device__ int face_spot() const {
    return Axis == flat_axes ? thread() : Plane::template face_spot_of<Axis>(x_, y_);
  }
  /// The row after the axes is that of the cut cells.
  [[nodiscard]] __device__ bool is_listed(int row) const { return (listed_ >> row & 1) != 0; }

  [[nodiscard]] __device__ State input_at(int planes_on) const {
    return cell_at<Eq>(stage_.input, inputs_.layout, place_ + planes_on * marches_.z_stride);
  }

  __device__ void aim_at_words() {
    const int first = x_ - lane();
    if (first > tile_.width || y_ > tile_.height || lane() > cut_lane) return;
    const int axis = lane() % dimensions;
    const PlaceSet& of_faces =
        lane() < dimensions ? inputs_.rough_fluxes.places : inputs_.walls.fluxes.places;
    const PlaceSet set = lane() == cut_lane ? inputs_.walls.rates.places : of_faces;
    const Index place =
        marches_.place(tile_.x + first, tile_.y + y_, tile_.z + first_round + (axis == flat_axes ? 2 : 1));
    if (set.words != nullptr) words_ = &set.word_of(axis * inputs_.layout.size + place);
  }

  /// Starts the loads for the round of the plane at `place_`.
  __device__ void fetch() {
    ahead_ = input_at(lead);
    if (words_ == nullptr) return;
    word_ = *words_;
    words_ += marches_.z_stride / PlaceSet::word_size;
  }

  __device__ void take_listed(Plane& plane) {
    const unsigned lanes = __ballot_sync(~0U, static_cast<int>(word_.members != 0));
    listed_ = 0;
    if (lanes == 0) return;
    const auto number_in = [&](int of_lane) {
      return (lanes >> of_lane & 1) != 0 ? word_of_lane(word_, of_lane).number_of(lane()) : PlaceSet::absent;
    };
    unrolled<dimensions>([&]<int Axis>() {
      const int of_rough = number_in(Axis);
      const int of_walls = number_in(dimensions + Axis);
      SharedValues<Eq>& fluxes = Axis == flat_axes ? shared_.fluxes_ahead : plane.fluxes[Axis % flat_axes];
      if (has_face<Axis>() && fluxes.start_copy(face_spot<Axis>(), inputs_, of_rough, of_walls))
        listed_ |= 1 << Axis;
    });
    const int of_cell = number_in(cut_lane);
    if (has_cell_ && shared_.cut_rates.start_copy(thread(), inputs_.walls.rates, of_cell))
      listed_ |= 1 << dimensions;
  }

  __device__ void find_flat_fluxes(Plane& plane) {
    unrolled<flat_axes>([&]<int Axis>() {
      if (!has_face<Axis>() || is_listed(Axis)) return;
      plane.fluxes[Axis].set(face_spot<Axis>(), shared_.template linear<Axis>([&]<int J>() {
        return J == R ? window_[own + 1] : plane.template in_stencil<Axis, J>(Plane::spot_of(x_, y_));
      }));
    });
  }

  /// Of the plane before the tile, only the face ahead is needed.
  __device__ void finish_plane(int plane) {
    State result;
    if (has_cell_) {
      State upper{};
      if constexpr (dimensions > 1) {
        upper = is_listed(flat_axes)
                    ? shared_.fluxes_ahead.at(thread())
                    : shared_.template linear<flat_axes>([&]<int J>() { return window_[J]; });
      }
      if (plane >= 0)
        result =
            update(plane, is_listed(dimensions) ? shared_.cut_rates.at(thread()) : net_inflow(plane, upper));
      lower_ = upper;
    }
    if (!stage_.is_last() || plane < 0) return;
    CellsCheck<Real> check;
    if (has_cell_) check_cell(inputs_.equations, result, place_, inputs_.walls, check);
    check_.add(check, inputs_.clock->check);
  }

  [[nodiscard]] __device__ State net_inflow(int plane, const State& ahead) const {
    std::array<std::array<Real, dimensions>, Eq::variables> terms;
    unrolled<dimensions>([&]<int Axis>() {
      const SharedValues<Eq>& fluxes = shared_.plane(plane).fluxes[Axis % flat_axes];
      const State lower = Axis == flat_axes ? lower_ : fluxes.at(face_spot<Axis>());
      const State upper =
          Axis == flat_axes ? ahead : fluxes.at(face_spot<Axis>() + (Axis == 0 ? 1 : Shape::width));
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

  __device__ State update(int plane, State rate) {
    const Cell& cell = window_[own];
    if (inputs_.sources.exist) {
      const State source = inputs_.sources.template rate<Eq>(cell.q);
      unrolled<Eq::variables>([&]<int V>() {
        rate[V] += source[V] + static_cast<Real>(inputs_.sources.given_rate(V, stage_.number, place_));
      });
    }
    if constexpr (Eq::carried > 0) {
      if (inputs_.sources.reactions.template act_on<Eq>(cell.q))
        inputs_.sources.reactions.add(inputs_.equations, cell.q, *inputs_.clock, stage_.number,
                                      marches_.cell(tile_.x + x_, tile_.y + y_, tile_.z + plane), rate);
    }
    State result;
    Stage<Real> timed = stage_;
    timed.duration = shared_.duration;
    const auto apply = [&]<bool Blends>() {
      unrolled<Eq::variables>([&]<int V>() {
        result[V] = timed.template apply<Blends>(place_ + V * static_cast<unsigned>(inputs_.layout.size),
                                                 {base_[V], cell.q[V]}, rate[V]);
      });
    };
    stage_.blends() ? apply.template operator()<true>() : apply.template operator()<false>();
    if (smaller(cell.q[Eq::mass], cell.p) <= 0) inputs_.clock->check.overshot = 1;
    note_change(plane, rate);
    return result;
  }

  __device__ void note_change(int plane, const State& rate) {
    unrolled<Eq::variables>([&]<int V>() { change_ = std::fmax(change_, std::abs(rate[V])); });
    const int z = tile_.z + plane;
    if ((z + 1) % BrickMarks::brick != 0 && plane + 1 < tile_.depth) return;
    if (change_ > 0 && inputs_.disturbances.are_tracked())
      inputs_.disturbances.mark(marches_.cell(tile_.x + x_, tile_.y + y_, z));
    change_ = 0;
  }

  const StageInputs<Eq>& inputs_;
  const Marches<dimensions>& marches_;
  Box tile_;
  const Stage<Real>& stage_;  ///< of a step that lasts 1
  SharedMarch<Eq, R>& shared_;
  int x_;
  int y_;
  bool has_cell_;
  unsigned place_;
  const PlaceSet::Word* words_ = nullptr;

  std::array<Cell, window_size> window_{};
  State lower_{};
  State ahead_{};
  State base_{};
  PlaceSet::Word word_;
  unsigned listed_ = 0;
  WarpCheck check_;
  Real change_ = 0;  ///< the largest rate in the present brick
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
                                  Eq::dimensions == 3 ? (R == 3 && Eq::carried < most_carried ? 2 : 1) : 3)
    march_kernel(const __grid_constant__ StageInputs<Eq> inputs,
                 const __grid_constant__ Marches<Eq::dimensions> marches, uint2 across,
                 const __grid_constant__ std::array<Stage<RealOf<Eq>>, 2> even_and_odd) {
  using Shape = MarchShape<Eq::dimensions>;
  extern __shared__ float4 room[];
  auto& shared = *reinterpret_cast<SharedMarch<Eq, R>*>(room);
  const Clock& clock = *inputs.clock;
  if (!clock.running) return;
  const auto& stage = even_and_odd[clock.step & 1];
  const Box tile = marches.tile(blockIdx.x, Shape::width, Shape::height, across);
  // Other blocks may be marking these bricks, but to compute a uniform tile changes no bit.
  if (!inputs.disturbances.are_tracked() || clock.step == clock.probing_step ||
      __syncthreads_or(marches.sees_mark(inputs.disturbances, tile, R, thread(), Shape::threads)) != 0) {
    // The shuffle tells the compiler that the warp stays together.
    __shfl_sync(~0U, warp(), 0) == Shape::warps - 1
        ? MarchRim<Eq, R>(inputs, marches, tile, stage.input, shared).run()
        : March<Eq, R>(inputs, marches, tile, stage, shared).run();
  } else if (stage.is_last()) {
    check_skipped(inputs, marches, tile);
  }
}

}  // namespace brink::solver::cuda
