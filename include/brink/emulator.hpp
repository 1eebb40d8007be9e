// Local approximate Gaussian-process regression (Gramacy and Apley 2015): each site gets a small model of its
// own, on training rows chosen for it. The correlation is exp(−Σ (x_d − x'_d)² / θ_d) and the mean is zero.
#pragma once

#include <optional>
#include <vector>

#include "brink/execution.hpp"
#include "brink/table.hpp"

namespace brink {

/// nn takes the nearest rows; alc adds the row that most reduces the variance at the site.
enum class DesignMethod { nn, alc };

enum class ThetaFit { none, local };

struct ThetaBounds {
  double lower = 0;
  double upper = 0;
};

/// A gamma distribution.
struct ThetaPrior {
  double shape = 1;
  double rate = 0;
};

/// What is left empty is derived from the training inputs.
struct EmulatorSettings {
  DesignMethod method = DesignMethod::alc;
  int start = 6;              ///< The nearest rows, with which every design begins.
  int size = 50;              ///< The rows in a finished design.
  int candidates = 1000;      ///< The nearest rows among which alc chooses, the start included.
  std::vector<double> theta;  ///< Squared lengthscales: one, or one for each input.
  std::optional<ThetaBounds> theta_bounds;
  std::optional<ThetaPrior> theta_prior;
  std::optional<double> nugget;
  ThetaFit fit = ThetaFit::local;
  int stages = 1;  ///< Each further stage rebuilds the design with the site's fitted theta.
  bool save_designs = false;
};

/// Each table has a row for each site. The predictive distribution is Student's t.
struct Emulation {
  EmulatorSettings settings;  ///< As used, with nothing left empty.
  Table mean;                 ///< A column for each output, as in sd, lower and upper.
  Table sd;
  Table lower;  ///< The ends of the 95% interval.
  Table upper;
  Table theta;
  std::vector<Index> designs;  ///< If saved: settings.size training rows for each site, in order of choice.
};

/// The settings with defaults filled in and sizes cut to the rows there are. Throws InputError if invalid.
EmulatorSettings resolve(const EmulatorSettings& settings, const Table& inputs);

/// About the bytes that emulate() holds on the device, given resolved settings. Sites stream through it.
double memory_needed(const Table& inputs, const Table& outputs, const EmulatorSettings& settings,
                     Device device);

/// All outputs share a site's design and theta.
Emulation emulate(const Table& inputs, const Table& outputs, const Table& sites,
                  const EmulatorSettings& settings, const Execution& execution);

}  // namespace brink
