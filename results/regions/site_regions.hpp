// The outputs that `regions` and `study` share.
#pragma once

#include <string>

#include "results/commands.hpp"

namespace brink::results {

/// "rho is at or below 0.998"
std::string condition_of(const jobs::SiteRegions& found);
/// The sizes of the regions, as a sentence.
std::string answer_of(const jobs::SiteRegions& found);
/// What the confidence promises, as a sentence.
std::string guarantee_of(const jobs::SiteRegions& found);
void describe_sizes(const jobs::SiteRegions& found, Text& text);
/// Of the regions, if the sites make a map.
std::string confidence_of(const jobs::SiteRegions& found);
/// Empty unless the sites make a map.
std::string areas_in_words(const jobs::SiteRegions& found);
void describe_areas(const jobs::SiteRegions& found, Text& text);

/// The regions, over values of the sites if there are any, with a dot for each sample.
std::string draw_map(const jobs::SiteRegions& found, const std::vector<double>& values,
                     const std::string& quantity, jobs::Samples samples = {}, Table next = {});
/// That map without values, and the regions' sizes.
void add_regions(io::Report& report, const jobs::SiteRegions& found, const jobs::Samples& samples,
                 const Table& next = {});
/// That map over the mean, if the sites lie on a grid.
void add_mean(io::Report& report, const jobs::SiteRegions& found);

/// regions.h5, regions.csv, regions.vti or .vtp, and contours.vtp. For a GIS raster, also regions.tif and
/// regions.geojson, and for NetCDF, regions.nc.
void write_regions(const jobs::SiteRegions& found, const Saving& saving);

}  // namespace brink::results
