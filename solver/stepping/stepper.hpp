#pragma once

#include <optional>

#include "brink/solver/simulation.hpp"
#include "platform/device/buffer.hpp"
#include "platform/device/thread_count.hpp"
#include "solver/boundary/halo_exchange.hpp"
#include "solver/diagnostics/probes.hpp"
#include "solver/loads/history.hpp"
#include "solver/loads/memories.hpp"
#include "solver/loads/wall_sensors.hpp"
#include "solver/stepping/planner.hpp"
#include "solver/stepping/stage.hpp"
#include "solver/walls/walls.hpp"

namespace brink::solver {

/// The time loop. The device takes whole batches of steps by itself, unless the next step depends on other
/// ranks or on functions that only the host can evaluate. All but the constructor and the queries are
/// collective.
class Stepper {
 public:
  /// The domain, the memories and the four copies of the state must outlive this.
  Stepper(const Domain& domain, Memories& memories, const std::array<Numbers, 4>& states,
          Execution execution);

  /// Puts NaN into the solid cells of every copy of the state.
  void blank_solids();
  /// It must come before the start.
  WallSensors& watch(std::unique_ptr<WallSensors> sensors) { return *(sensors_ = std::move(sensors)); }
  /// Checks the state of its step, which must be in place.
  void start(const Checkpoint& from);
  /// Steps until either limit, a failure or a pause. It returns whether it was asked to pause.
  bool advance(double until_time, Index until_step);
  /// Fills the present state's halos that lie within the grid, or wrap around it.
  void refresh_halos();

  [[nodiscard]] const Clock& clock() const { return clock_; }
  /// Of a load, in the whole grid.
  [[nodiscard]] double last_rise() const;
  /// In the whole grid, the first cell that the last check found unphysical.
  [[nodiscard]] const std::optional<Index3>& failed_cell() const { return failed_cell_; }
  /// Of the problem's integrands, at present. Collective.
  std::vector<double> integrals() { return history_.integrals(parts_, parts_.walls); }
  Probes& probes() { return probes_; }
  History& history() { return history_; }
  [[nodiscard]] WallSensors* sensors() const { return sensors_.get(); }
  [[nodiscard]] const WallView& walls() const { return parts_.walls; }

 private:
  [[nodiscard]] bool host_ends_steps() const;
  [[nodiscard]] double expected_end() const;
  [[nodiscard]] Index batch_size() const;
  void take_batch();
  void queue_step();
  void queue_stage(int stage);
  void follow_state(bool is_start);
  /// It returns the time of the last rise on any rank.
  double share_check();

  const Problem* problem_;
  const Medium* medium_;
  const Subdomain* subdomain_;
  Memories* memories_;
  Walls walls_;
  Buffer<Clock> device_clock_;
  Buffer<std::uint8_t> marks_;
  Buffer<TileWork> tile_work_;
  Disturbances disturbances_;
  GivenRates rates_;
  StageParts parts_;
  Execution execution_;
  Queue* queue_;
  Queue* side_queue_;
  std::unique_ptr<StageRunner> stage_;
  CoreAndRim regions_;
  Boundaries boundaries_;
  Planner planner_;
  HaloExchange exchange_;
  Probes probes_;
  History history_;
  std::unique_ptr<WallSensors> sensors_;
  Clock clock_;
  ThreadCount threads_;
  std::function<void()> recorded_step_;  ///< empty with several ranks, whose steps wait for messages
  std::optional<Index3> failed_cell_;
  bool pausing_ = false;
};

}  // namespace brink::solver
