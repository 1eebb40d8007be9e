// The maps, tables and phrases that the reports on a site share.
#pragma once

#include "io/plot/report.hpp"
#include "jobs/deliverables/site_answer.hpp"

namespace brink::results {

inline constexpr Index most_rows_shown = 20;

/// "peak overpressure", for a field or a column.
std::string in_words(const std::string& quantity);
/// "Peak overpressure (kPa)"
std::string title_of(const std::string& quantity, const jobs::Display& display);

/// From the largest value down, with NaN last.
std::vector<Index> ranked(const std::vector<double>& values);
/// "3 buildings (a, b and 1 more)", or "3 of the 9 buildings (…)", of those rows. `remark` adds to each name.
std::string buildings_in_words(const jobs::SitePlan& plan, std::span<const Index> rows, bool of_all = false,
                               const std::function<std::string(Index)>& remark = {});
/// A further sentence, on the grid that would hold those that go on past an open side; empty if none does.
std::string grid_to_hold(const jobs::SitePlan& plan, std::span<const Index> rows);
/// "120 m², up to 14 m from the source"
std::string reach_in_words(const jobs::Reach& reach, const jobs::Display& display);
/// A distance that the grid's side may have cut short says so.
std::string distance_in_words(const jobs::Reach& reach, const jobs::Display& display);

/// Those columns of the first rows, with their titles and in their units. It says if there are more rows.
void add_table(io::Report& report, const Columns& table, const io::Words& names, std::span<const Index> rows,
               const jobs::Display& display, const std::string& file);

/// A field with the buildings' outlines, and the names of those in the list as far as there is room.
io::SiteMap plan_map(const jobs::SitePlan& plan, std::vector<double> values, std::span<const Index> named);
/// The buildings alone, each in the colour of its value.
io::SiteMap building_map(const jobs::SitePlan& plan, const std::vector<double>& values,
                         std::span<const Index> named);
/// Its values are of that quantity, and those are the levels of its bands, if there are any.
io::SiteMap showing(io::SiteMap map, const std::string& quantity, const std::vector<double>& levels,
                    const jobs::Display& display);

/// For the report's list of what it does not cover.
io::Words harm_caveats(const std::vector<jobs::Harm>& harms);
void explain_harms(io::Report& report, const std::vector<jobs::Harm>& harms);

}  // namespace brink::results
