// A Dataset's answers to what the NetCDF library is asked of a file, so that one reader serves both.
#pragma once

#include "io/netcdf/file.hpp"

namespace brink::io::netcdf {

/// Throws InputError unless the arrays' sizes agree with their dimensions.
std::vector<Variable> variables_of(const Dataset& dataset, const std::string& origin);

int attribute_type(const Dataset::Array& array, const char* attribute);
std::vector<double> attribute_numbers(const Dataset::Array& array, const char* attribute);

std::vector<double> box_of(const Dataset::Array& array, std::span<const std::size_t> start,
                           std::span<const std::size_t> count);

}  // namespace brink::io::netcdf
