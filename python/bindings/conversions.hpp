// Brink's values as Python's, and back.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <span>
#include <string>
#include <vector>

#include "brink/dataset.hpp"
#include "brink/field.hpp"

namespace brink::python {

namespace nb = nanobind;

using Numbers = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

/// Bytes that are not UTF-8, as a file's name may have, are replaced.
nb::str to_python(const std::string& text);
nb::object to_python(const Tree& tree);

// The arrays in these are views of memory that the owner keeps alive.
nb::object view_of(std::span<const double> values, std::span<const Index> shape, nb::handle owner);
nb::dict to_python(const Columns& columns, nb::handle owner);
/// The values with x varying fastest, and the cell centres along x, y and z.
nb::tuple to_python(const Field& field, nb::handle owner);
/// For each array, its dimensions, values and attributes; and then the dataset's attributes.
nb::tuple to_python(const Dataset& dataset, nb::handle owner);

/// Of None, booleans, numbers, strings, lists and dicts.
Tree tree_from(nb::handle value);
/// Of a contiguous array of doubles, or a list of strings.
Column column_from(nb::handle values);

}  // namespace brink::python
