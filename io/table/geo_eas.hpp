#pragma once

#include <optional>
#include <string_view>

#include "io/table/layout.hpp"

namespace brink::io {

/// If the text has the header of Geo-EAS and GSLIB: a title, the number of columns, and a line for each name.
std::optional<TableLayout> geo_eas_layout(std::string_view text, const TableFormat& format);

}  // namespace brink::io
