#pragma once

#include <map>
#include <vector>

#include "solver/bursts/surroundings.hpp"

namespace brink::solver {

/// One burst in an unbounded gas at rest, on a radial grid that grows with the front. It runs on the CPU, and
/// gives every rank the same bits.
class RadialRun {
 public:
  RadialRun(const Problem& problem, const Burst& burst, const Surroundings& around);

  /// Until the front is about to reach what surrounds it, or until that time.
  void advance(double until_time);
  /// Mixes it further, for a grid on which steps are dear. That changes impulses near it by up to 1%.
  void cool_fireball();

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] double front() const { return front_; }
  [[nodiscard]] const Grid& grid() const { return problem_.grid; }
  [[nodiscard]] Geometry geometry() const { return problem_.geometry; }
  /// Per volume, less what the gas had before: mass, radial momentum and energy.
  [[nodiscard]] std::vector<double> excess(int variable) const;
  [[nodiscard]] const std::map<Quantity, std::vector<double>>& memories() const { return memories_; }

  struct Sample {
    double time;
    GasState state;
    double overpressure;
  };
  /// For each of the problem's probes, from the first time at which the grid reached it.
  [[nodiscard]] const std::vector<std::vector<Sample>>& probes() const { return samples_; }

 private:
  void release(const Burst& burst, double radius, double copies);
  void take_stretch(double until_time);
  void locate_front();
  void double_the_grid();
  void mix_core(double fastest_sound);
  [[nodiscard]] GasState gas_in(Index cell) const;
  [[nodiscard]] double volume(Index cell) const;

  Problem problem_;
  std::array<double, 3> undisturbed_{};
  std::vector<double> probe_distances_;
  double last_front_ = 0;
  double energy_ = 0;  ///< of the burst and its mirror images

  double time_ = 0;
  Index step_ = 0;
  std::array<std::vector<double>, 3> state_;
  std::map<Quantity, std::vector<double>> memories_;
  std::vector<std::vector<Sample>> samples_;
  double front_ = 0;
  double front_speed_ = 0;  ///< of the fastest wave near it
};

}  // namespace brink::solver
