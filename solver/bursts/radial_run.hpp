#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <vector>

#include "solver/bursts/surroundings.hpp"
#include "solver/loads/blast_scale.hpp"
#include "solver/physics/mixture.hpp"
#include "solver/transfer/shells.hpp"

namespace brink::solver {

/// One burst in an unbounded gas at rest, on a radial grid that grows with the front. It runs on the CPU, and
/// gives every rank the same bits.
class RadialRun {
 public:
  /// It samples the gas at those distances. The progress is told the share of its way that the front has
  /// gone.
  RadialRun(const Problem& problem, const Burst& burst, const Surroundings& around,
            std::vector<double> probe_distances, std::function<void(double)> on_progress);

  /// Until the front is about to reach what surrounds it, or until that time.
  void advance(double until_time);
  [[nodiscard]] bool has_room() const { return front_ < 0.98 * last_front_; }
  /// Lets the front's radius grow by at most about that factor.
  void take_stretch(double growth, double until_time);
  /// Takes away what surrounds it within that radius. Its cells then grow to no more than that width.
  void make_room(double radius, double widest_cell);
  /// Goes on as a case's own cells would, if they lay along a radius.
  void follow_on(const Grid& cells, const Scheme& scheme, double until_time);
  /// Mixes it further, for a grid on which steps are dear. That changes impulses near it by up to 1%.
  void cool_fireball();

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] double front() const { return front_; }
  /// That of blast_length.
  [[nodiscard]] double length() const { return blast_length(geometry(), energy_, gas_.p); }
  [[nodiscard]] const Grid& grid() const { return problem_.grid; }
  [[nodiscard]] Geometry geometry() const { return problem_.geometry; }
  /// Per volume, less what the gas had before: mass, radial momentum, energy and fuel.
  [[nodiscard]] std::vector<double> excess(int variable) const;
  [[nodiscard]] Shells excess_in_shells() const;
  /// What it has added to the case's own part of the gas by now.
  struct Contents {
    double mass = 0;
    double energy = 0;
    double fuel = 0;
  };
  [[nodiscard]] Contents contents() const;
  /// What the gas at that distance remembers. Of a rise that is being followed, it tells nothing.
  [[nodiscard]] double memory_at(Quantity quantity, double distance) const;
  [[nodiscard]] GasState gas_in(Index cell) const;
  [[nodiscard]] double overpressure_in(Index cell) const { return gas_in(cell).p - gas_.p; }
  /// Before the burst.
  [[nodiscard]] const GasState& still_gas() const { return gas_; }

  struct Sample {
    double time;
    GasState state;
    double overpressure;
  };
  /// For each of the distances, from the first time at which the grid reached it.
  [[nodiscard]] const std::vector<std::vector<Sample>>& probes() const { return samples_; }

 private:
  void release(double radius);
  void solve_until(double until_time);
  void locate_front();
  void double_the_grid();
  void mix_core(double fastest_sound, bool counts_fuel);
  [[nodiscard]] Shells::Values state_in(Index cell) const;
  void resize(Index cells);
  [[nodiscard]] double volume(Index cell) const;

  Problem problem_;
  Mixture<1, double, 1> equations_;
  GasState gas_;
  Shells::Values undisturbed_;
  Contents released_;
  double copies_;  ///< of that in the radial grid
  std::vector<double> probe_distances_;
  std::function<void(double)> on_progress_;
  double last_front_ = 0;
  double widest_cell_ = HUGE_VAL;
  double energy_ = 0;  ///< of the burst and its mirror images

  double time_ = 0;
  Index step_ = 0;
  Shells::Profiles state_;  ///< The fuel is 0 but for a charge.
  std::map<Quantity, std::vector<double>> memories_;
  std::vector<std::vector<Sample>> samples_;
  double front_ = 0;
  double front_speed_ = 0;  ///< of the fastest wave near it
};

}  // namespace brink::solver
