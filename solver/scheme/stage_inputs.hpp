#pragma once

#include <memory>

#include "platform/device/queue.hpp"
#include "solver/physics/radial_cells.hpp"
#include "solver/physics/sources.hpp"
#include "solver/scheme/face_rules.hpp"
#include "solver/state/disturbances.hpp"
#include "solver/state/runge_kutta.hpp"

namespace brink::solver {

template <class Eq>
using RealOf = Eq::Real;

/// What a Runge-Kutta stage reads and writes, as pointers into one device's memory.
struct StageParts : States {
  FaceRules rules;
  SourceTerms sources;
  const Ring* rings = nullptr;  ///< along the block's last axis; null on a Cartesian grid
  WallView walls;
  Disturbances disturbances;
  Listed rough_fluxes{};  ///< of an FP32 state
};

template <class Eq>
struct StageInputs : StageParts {
  Eq equations;
};

/// The kernels of one scheme on one device.
class StageRunner {
 public:
  StageRunner() = default;
  StageRunner(const StageRunner&) = delete;
  StageRunner& operator=(const StageRunner&) = delete;
  virtual ~StageRunner() = default;

  /// Queues the part of a stage that needs nothing of the walls, if it takes only the whole block.
  virtual void prepare(int /*number*/, Queue& /*queue*/) {}
  /// Queues one stage for a region of the block, whose halo cells must be filled. The last stage adds the
  /// region to the clock's check. It does nothing if the clock has stopped.
  virtual void run(int number, const Block& region, Queue& queue) = 0;
  /// Whether a region may be less than the whole block.
  [[nodiscard]] virtual bool takes_parts() const { return true; }
  /// If so, its work cannot be recorded.
  [[nodiscard]] virtual bool waits_for_device() const { return false; }
};

/// For a scheme that keeps nothing between stages.
template <class Eq>
class PlainRunner : public StageRunner {
 public:
  using Function = void (*)(const StageInputs<Eq>& inputs, int number, const Block& region, Queue& queue);

  PlainRunner(const StageInputs<Eq>& inputs, Function function) : inputs_(inputs), function_(function) {}
  void run(int number, const Block& region, Queue& queue) override {
    function_(inputs_, number, region, queue);
  }

 private:
  StageInputs<Eq> inputs_;
  Function function_;
};

}  // namespace brink::solver
