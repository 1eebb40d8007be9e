#include "io/netcdf/held.hpp"

#include <netcdf.h>

#include <algorithm>
#include <numeric>

#include "platform/require.hpp"

namespace brink::io::netcdf {

std::vector<Variable> variables_of(const Dataset& dataset, const std::string& origin) {
  std::vector<Dimension> known;
  std::vector<Variable> variables;
  for (const auto& [name, array] : dataset.arrays) {
    const int number_type = array.is_single ? NC_FLOAT : NC_DOUBLE;
    Variable variable{.origin = origin,
                      .name = name,
                      .type = array.values.text.empty() ? number_type : NC_STRING,
                      .held = &array};
    require(array.shape.size() == array.dimensions.size() && array.attributes.kind() == Tree::Kind::map,
            "{}: '{}' needs a length for each dimension, and a map of attributes", origin, name);
    double size = 1;
    for (std::size_t d = 0; d < array.shape.size(); ++d) {
      const auto length = static_cast<std::size_t>(array.shape[d]);
      const auto id = std::ranges::find(known, array.dimensions[d], &Dimension::name) - known.begin();
      if (id == std::ssize(known)) known.push_back({static_cast<int>(id), array.dimensions[d], length});
      require(known[id].length == length, "{}: the dimension {} has the lengths {} and {}", origin,
              known[id].name, known[id].length, length);
      variable.dimensions.push_back(known[id]);
      size *= static_cast<double>(length);
    }
    require(size == static_cast<double>(array.values.size()) &&
                (array.values.text.empty() || array.values.numbers.empty()),
            "{}: '{}' has {} values, and its shape needs {} of one kind", origin, name, array.values.size(),
            size);
    variables.push_back(std::move(variable));
  }
  return variables;
}

int attribute_type(const Dataset::Array& array, const char* attribute) {
  if (!array.attributes.contains(attribute)) return NC_NAT;
  return array.attributes[attribute].kind() == Tree::Kind::text ? NC_STRING : NC_DOUBLE;
}

std::vector<double> attribute_numbers(const Dataset::Array& array, const char* attribute) {
  if (!array.attributes.contains(attribute)) return {};
  const Tree& value = array.attributes[attribute];
  if (value.kind() != Tree::Kind::list) return {value.number()};
  std::vector<double> numbers;
  for (const Tree& item : value.items()) numbers.push_back(item.number());
  return numbers;
}

std::vector<double> box_of(const Dataset::Array& array, std::span<const std::size_t> start,
                           std::span<const std::size_t> count) {
  std::vector<double> box(std::reduce(count.begin(), count.end(), std::size_t{1}, std::multiplies()));
  const std::size_t row = count.empty() ? 1 : count.back();
  for (std::size_t first = 0; first < box.size(); first += row) {
    std::size_t from = 0;
    for (std::size_t d = count.size(), rest = first, stride = 1; d-- > 0;
         rest /= count[d], stride *= array.shape[d])
      from += (start[d] + rest % count[d]) * stride;
    std::copy_n(&array.values.numbers[from], row, &box[first]);
  }
  return box;
}

}  // namespace brink::io::netcdf
