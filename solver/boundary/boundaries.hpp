#pragma once

#include <array>
#include <memory>
#include <vector>

#include "brink/solver/problem.hpp"
#include "platform/device/buffer.hpp"
#include "solver/boundary/halo_loops.hpp"
#include "solver/boundary/programmed_sides.hpp"
#include "solver/domain/domain.hpp"

namespace brink::solver {

/// The grid's boundaries, where they touch one rank's block. States and conditions are evaluated into tables,
/// which the device copies into the halo. The host does that, but for expressions that vary in time.
class Boundaries {
 public:
  /// All must outlive this. The incoming waves have room for two fields, if the problem has any.
  Boundaries(const Domain& domain, const WallView& walls, Numbers incoming_waves);

  /// These two hold for all ranks.
  [[nodiscard]] bool vary_in_time() const { return vary_in_time_; }
  [[nodiscard]] bool vary_on_device() const { return programmed_ != nullptr; }

  /// Does the host's part, and returns the speeds of its states. Throws InputError for an unphysical one.
  WaveSpeeds evaluate(StageTime when, double time);
  /// The device's part, which it must have.
  void queue_tables(Clock* clock, Moments moments) const { programmed_->queue_tables(clock, moments); }
  /// Throws InputError if the host finds fault with that part.
  void check_on_host(double time);
  /// Sends what has been evaluated to the device.
  void upload();
  /// Before a step's first halos are filled, and after those from other ranks have come.
  void advance_incoming_waves(const States& states);
  void fill_halos(const States& states, const Disturbances& disturbances, int stage);
  /// Adds to the clock's check of the starting state or of a step's result, where a step may be too long for
  /// a side.
  void check_sides(const States& states, bool is_start) const;

 private:
  struct Table {
    int side = 0;
    Block cells;                    ///< in the grid's coordinates
    std::vector<Index> facing_gas;  ///< the numbers of those that are not behind a solid
    Index start = 0;                ///< in its store
    Index size = 0;                 ///< for one stage time
    bool steady = false;
    std::array<double, stage_times> time{};  ///< NaN until it is evaluated
    std::array<double, stage_times> speed{};

    [[nodiscard]] Index offset(StageTime when) const { return start + (steady ? 0 : when * size); }
  };

  /// Steady tables are kept apart from the others, so that they are sent only once.
  struct Store {
    std::vector<double> values;
    Buffer<double> on_device;
    bool has_changed = false;
  };

  /// The sides or axes that a loop has work on.
  struct Columns {
    std::array<int, 6> numbers{};
    int count = 0;
    Index most_cells = 0;

    void add(int number, const SideCells& cells) {
      if (count == 0 || numbers[count - 1] != number) numbers[count++] = number;
      most_cells = std::max(most_cells, cells.count);
    }
  };

  void add_to_loops(int side, const Boundary& boundary);
  void add_table(const Domain& domain, int side, bool steady);
  void program_varying_sides(const Domain& domain);
  void tabulate(Table& table, StageTime when, double time);
  double fill(const Table& table, double time, double* values) const;
  void point_to_tables(int stage);
  Store& store_of(bool steady) { return stores_[steady ? 0 : 1]; }

  const Problem* problem_;
  const Medium* medium_;
  Queue* queue_;
  Queue* side_queue_;
  Layout layout_;
  WallView walls_;
  const Ring* rings_;
  Numbers incoming_waves_;
  bool vary_in_time_ = false;
  std::array<SideRule, 6> rules_;
  Columns copied_axes_;
  Columns far_sides_;
  Columns passable_sides_;
  std::vector<Table> tables_;
  std::array<Store, 2> stores_;
  std::unique_ptr<ProgrammedSides> programmed_;
};

}  // namespace brink::solver
