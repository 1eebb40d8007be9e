// Whether a solid makes sense on its grid.
#pragma once

#include "brink/field.hpp"
#include "brink/solids.hpp"
#include "io/config/entry.hpp"

namespace brink::jobs {

enum class SolidSource { keys, mesh, map, terrain };

/// "[0, 0] to [2, 1]"
std::string span_in_words(const Shape::Bounds& bounds, int dimensions);

/// For a map of which no footprint lies in the grid.
[[noreturn]] void refuse_map_beside_grid(const io::Entry& entry, const Shape::Bounds& bounds,
                                         const Grid& grid);

/// Fails if it takes no cell or all, or if it is a mesh that seems to be in other units.
void check_solid(const io::Entry& entry, const Solid& solid, SolidSource source, const Grid& grid,
                 io::Words& warnings);

}  // namespace brink::jobs
