// The bands in which a map shades its values.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace brink::io {

using Rgb = std::array<std::uint8_t, 3>;

std::string css_of(const Rgb& colour);

/// The round values at which one band gives way to the next, rising. They grow by factors if the values span
/// a wide range.
std::vector<double> round_levels(std::vector<double> values);

/// From pale yellow through orange to deep red, ever darker; or from blue through white to red.
Rgb band_colour(std::size_t band, std::size_t levels, bool diverges);

}  // namespace brink::io
