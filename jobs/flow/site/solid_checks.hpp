// Whether a solid makes sense on its grid.
#pragma once

#include "brink/field.hpp"
#include "brink/solid.hpp"
#include "io/config/entry.hpp"

namespace brink::jobs {

enum class SolidSource { keys, mesh, map };

/// Fails if it takes no cell or all, or if it is a mesh that seems to be in other units.
void check_solid(const io::Entry& entry, const Solid& solid, SolidSource source, const Grid& grid,
                 io::Words& warnings);

}  // namespace brink::jobs
