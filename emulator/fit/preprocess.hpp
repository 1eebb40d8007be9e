// The steps of `preprocess: auto` that come before any prediction.
#pragma once

#include <vector>

#include "brink/emulator.hpp"
#include "emulator/local_gp.hpp"

namespace brink::emulator {

/// The rows to train on. If rows with equal inputs always have equal outputs, repeats carry no information
/// and would flatter the calibration, so only the first of each is kept.
std::vector<Index> informative_rows(const Table& inputs, const Table& outputs);

/// Fits the input scales and the nugget where resolved settings lack them, on the CPU so that every device
/// gets the same. Returns the rows' tree, which it needs on the way.
NeighbourTree complete_settings(const Table& inputs, const Table& outputs, EmulatorSettings& settings);

}  // namespace brink::emulator
