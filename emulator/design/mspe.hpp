#pragma once

#include "emulator/model.hpp"

namespace brink::emulator {

/// Chooses a design from the site's pool by the mean squared prediction error (Gramacy and Apley 2015), which
/// adds to ALC's variance the error from not knowing θ. It needs a start of at least 3, and runs on the CPU.
void choose_design_by_mspe(const Model& model, const Site& site);

}  // namespace brink::emulator
