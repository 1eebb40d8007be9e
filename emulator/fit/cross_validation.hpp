// The steps of `preprocess: auto` that predict training rows, each without itself.
#pragma once

#include <vector>

#include "brink/emulator.hpp"
#include "emulator/local_gp.hpp"

namespace brink::emulator {

class CrossValidation {
 public:
  CrossValidation(const Table& inputs, const Table& outputs, const EmulatorSettings& settings);

  /// A likelihood writes off an input whose effect is small or confined to a corner, and takes that effect
  /// for noise. This tries shorter scales for such inputs, and a smaller nugget if that is free to change.
  /// The model and the settings keep whatever predicts better.
  void retune_weak_inputs(LocalGp& model, EmulatorSettings& settings, bool nugget_is_free) const;

  /// For each output, the factor on its intervals with which they cover 95%.
  [[nodiscard]] std::vector<double> interval_factors(const LocalGp& model) const;

 private:
  /// The mean over outputs of the logarithm of the summed squared error.
  [[nodiscard]] double loss(const LocalGp& model) const;
  [[nodiscard]] bool has_gridded_input() const;

  const Table* inputs_;
  const Table* outputs_;
  std::vector<Index> rows_;
};

}  // namespace brink::emulator
