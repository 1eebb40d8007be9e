#pragma once

#include <optional>

#include "brink/solver.hpp"
#include "platform/device/buffer.hpp"
#include "platform/device/thread_count.hpp"
#include "solver/boundary/boundaries.hpp"
#include "solver/diagnostics/probes.hpp"
#include "solver/parallel/halo_exchange.hpp"
#include "solver/stage.hpp"

namespace brink::solver {

/// The time loop. Alone and between steady boundaries, the device takes whole batches of steps by itself.
/// Otherwise the host ends each step, because the next depends on the other ranks or on the user's functions.
/// All but the constructor and the queries are collective.
class Stepper {
 public:
  /// The problem, the subdomain and the system's arrays must outlive this. It brings its own clock.
  Stepper(const Problem& problem, const Subdomain& subdomain, const System& system, Execution execution,
          Queue& queue);

  /// Checks the state of that step, which must be in place.
  void start(double time, Index step, Index retried_steps);
  /// Steps until either limit, a failure or a pause. It returns whether it was asked to pause.
  bool advance(double until_time, Index until_step);
  /// Fills the present state's halos that lie within the grid, or wrap around it.
  void refresh_halos();

  [[nodiscard]] const Clock& clock() const { return clock_; }
  /// In the whole grid, the first cell that the last check found unphysical.
  [[nodiscard]] const std::optional<Index3>& failed_cell() const { return failed_cell_; }
  Probes& probes() { return probes_; }

 private:
  [[nodiscard]] bool host_ends_steps() const;
  [[nodiscard]] Index batch_size() const;
  void plan_step();
  WaveSpeeds evaluate_boundaries(bool at_start);
  void take_batch();
  void queue_step();
  void share_check();

  const Problem* problem_;
  const Subdomain* subdomain_;
  System system_;
  Execution execution_;
  Queue* queue_;
  StageFunction stage_;
  CoreAndRim regions_;
  Boundaries boundaries_;
  HaloExchange exchange_;
  Probes probes_;
  Clock clock_;
  Buffer<Clock> device_clock_;
  ThreadCount threads_;
  Buffer<TileWork> tile_work_;
  Buffer<std::uint8_t> marks_;
  std::function<void()> recorded_step_;  ///< empty with several ranks, whose steps wait for messages
  std::optional<Index3> failed_cell_;
  bool pausing_ = false;
};

}  // namespace brink::solver
