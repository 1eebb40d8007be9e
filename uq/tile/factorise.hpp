#pragma once

#include <string>

#include "uq/tile/cholesky.hpp"

namespace brink::uq {

TileLayout choose_layout(Index order, const SimulationSettings& settings, const Execution& execution);

/// About the bytes that each rank needs to factorise such a matrix and draw from it, if its tiles take
/// `tile_bytes`.
double memory_to_simulate(const TileLayout& layout, double tile_bytes, SimulationPrecision precision,
                          Device device);

/// Refuses such a matrix unless each rank has the bytes free. Collective.
void require_room(const TileLayout& layout, double bytes, Device device);

/// Factorises a correlation matrix as coarsely as the checks allow. A tolerance that the settings give is
/// obeyed. Otherwise, a breakdown or an error above 1% raises the precision; in FP64, a breakdown adds
/// jitter. Collective.
TileMatrix factorise(const Streams& streams, const TileLayout& layout, const TileGenerator& generate,
                     const SimulationSettings& settings, const Execution& execution, SimulatedSet& report,
                     std::vector<std::string>& warnings);

}  // namespace brink::uq
