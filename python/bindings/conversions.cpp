#include "python/bindings/conversions.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace brink::python {

nb::str to_python(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

nb::object to_python(const Tree& tree) {  // NOLINT(misc-no-recursion)
  switch (tree.kind()) {
    case Tree::Kind::null: return nb::none();
    case Tree::Kind::boolean: return nb::bool_(tree.boolean());
    case Tree::Kind::integer: return nb::int_(tree.integer());
    case Tree::Kind::real: return nb::float_(tree.number());
    case Tree::Kind::text: return to_python(tree.text());
    case Tree::Kind::list: {
      nb::list items;
      for (const Tree& item : tree.items()) items.append(to_python(item));
      return items;
    }
    case Tree::Kind::map: break;
  }
  nb::dict members;
  for (Index n = 0; n < tree.size(); ++n) members[to_python(tree.keys()[n])] = to_python(tree[n]);
  return members;
}

nb::object view_of(std::span<const double> values, std::span<const Index> shape, nb::handle owner) {
  const std::vector<std::size_t> lengths(shape.begin(), shape.end());
  static constexpr double nothing = 0;  // an empty array needs an address too
  return nb::cast(nb::ndarray<nb::numpy, const double>(values.empty() ? &nothing : values.data(),
                                                       lengths.size(), lengths.data(), owner));
}

nb::dict to_python(const Columns& columns, nb::handle owner) {
  nb::dict all;
  for (const auto& [name, column] : columns) {
    all[to_python(name)] = column.text.empty() ? view_of(column.numbers, std::array{column.size()}, owner)
                                               : to_python(Tree(column.text));
  }
  return all;
}

nb::tuple to_python(const Field& field, nb::handle owner) {
  const Block& block = field.block;
  std::vector<Index> shape;
  std::vector<std::vector<double>> centres(field.grid.dimensions);
  for (int axis = 0; axis < field.grid.dimensions; ++axis) {
    shape.insert(shape.begin(), block.cells[axis]);
    for (Index n = block.offset[axis]; n < block.offset[axis] + block.cells[axis]; ++n)
      centres[axis].push_back(field.grid.centre({n, n, n})[axis]);
  }
  return nb::make_tuple(view_of(field.values, shape, owner), centres);
}

nb::tuple to_python(const Dataset& dataset, nb::handle owner) {
  nb::dict arrays;
  for (const auto& [name, array] : dataset.arrays) {
    nb::object values = view_of(array.values.numbers, array.shape, owner);
    if (array.is_single) values = values.attr("astype")("float32");
    arrays[to_python(name)] =
        nb::make_tuple(to_python(Tree(array.dimensions)), values, to_python(array.attributes));
  }
  return nb::make_tuple(arrays, to_python(dataset.attributes));
}

Tree tree_from(nb::handle value) {  // NOLINT(misc-no-recursion)
  if (value.is_none()) return {};
  if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
  if (Index whole = 0; nb::isinstance<nb::int_>(value) && nb::try_cast(value, whole)) return whole;
  if (nb::isinstance<nb::str>(value)) return nb::cast<std::string>(value);
  if (nb::isinstance<nb::dict>(value)) {
    Tree members = Tree::map();
    for (const auto [key, member] : nb::borrow<nb::dict>(value))
      members[nb::cast<std::string>(key)] = tree_from(member);
    return members;
  }
  if (!nb::isinstance<nb::list>(value)) return nb::cast<double>(value);
  Tree items = Tree::list();
  for (const nb::handle item : value) items.push_back(tree_from(item));
  return items;
}

Column column_from(nb::handle values) {
  if (nb::isinstance<nb::list>(values)) return {.text = nb::cast<std::vector<std::string>>(values)};
  const auto numbers = nb::cast<Numbers>(values);
  return {.numbers = {numbers.data(), numbers.data() + numbers.size()}};
}

}  // namespace brink::python
